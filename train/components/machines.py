"""The kinds of classifier that a component can have.

Each `fit` takes (N, D) rows, labels from 0 up or `BACKGROUND`, and perhaps the duals of a similar problem to start
from. It learns each class against all other rows, with outputs near 1 for the class and near −1 for the rest.
"""

from dataclasses import dataclass, replace
from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

from facewright.core.limits import Positive, Within
from facewright.core.validation import check_fields
from facewright.models.components.linear import Linear
from facewright.models.components.polynomial import Polynomial
from facewright.train.components.polynomial import fit_polynomials
from facewright.train.components.ridge import fit_ridge
from facewright.train.components.splits import thinned
from facewright.train.components.svm import Solution, fit_svms


@dataclass(frozen=True)
class Ridge:
    """A regularised least-squares classifier, which fits all classes in one solve."""

    damping: Positive = 0.03  # as a share of the features' mean variance
    background_weight: Positive = 6.0  # the background counts as this many classes

    def __post_init__(self) -> None:
        check_fields(self)

    def fit(self, rows: NDArray, labels: NDArray[np.int64], start: NDArray | None = None) -> Solution[Linear]:
        """Fit to `rows` with these `labels`. It has no duals, so `start` is ignored."""
        classifier = fit_ridge(rows, labels, self.damping, self.background_weight)
        return Solution(classifier, np.zeros((0, len(rows)), np.float32))


@dataclass(frozen=True)
class LinearSvm:
    """A linear support vector machine for each class."""

    cost: Positive = 1.0  # C, for features of unit length
    distances: bool = False  # whether outputs are distances from the hyperplane, in those units

    def __post_init__(self) -> None:
        check_fields(self)

    def fit(self, rows: NDArray, labels: NDArray[np.int64], start: NDArray | None = None) -> Solution[Linear]:
        """Fit to `rows` with these `labels`, from the duals `start` if there are any."""
        return fit_svms(rows, labels, self.cost, start, distances=self.distances)


@dataclass(frozen=True)
class PolynomialSvm:
    """A support vector machine with a quadratic kernel for each class. `cost` and `distances` are as in `LinearSvm`."""

    cost: Positive = 1.0
    distances: bool = False
    samples: Annotated[int, Within(2)] = 8000  # the most rows, since the Gram matrix takes 4 × this² bytes

    def __post_init__(self) -> None:
        check_fields(self)

    def fit(self, rows: NDArray, labels: NDArray[np.int64], start: NDArray | None = None) -> Solution[Polynomial]:
        """Fit to `rows` with these `labels`, from the duals `start` if there are any."""
        chosen, duals = thinned(labels, self.samples), np.zeros((labels.max() + 1, len(rows)), np.float32)
        own = np.ascontiguousarray((duals if start is None else start)[:, chosen])
        classifier, lengths = fit_polynomials(rows[chosen], labels[chosen], self.cost, own)
        if self.distances:
            lengths = np.maximum(lengths, np.float32(1e-12))
            classifier = replace(classifier, coefficients=classifier.coefficients / lengths[:, None])
        duals[:, chosen] = own
        return Solution(classifier, duals)


Machine: TypeAlias = Ridge | LinearSvm | PolynomialSvm
