"""The kinds of classifier that a component can have.

Each `fit` takes (N, D) rows, labels from 0 up or `BACKGROUND`, and perhaps the duals of a similar problem to start
from. It learns each class against all other rows, with outputs near 1 for the class and near −1 for the rest.
"""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.models.components.linear import Linear
from facewright.models.components.polynomial import Polynomial
from facewright.train.components.polynomial import fit_polynomials
from facewright.train.components.ridge import fit_ridge
from facewright.train.components.splits import thinned
from facewright.train.components.svm import Solution, fit_svms


@dataclass(frozen=True)
class Ridge:
    damping: float = 0.03  # as a share of the features' mean variance
    background_weight: float = 6.0  # the background counts as this many classes

    def __post_init__(self) -> None:
        if min(self.damping, self.background_weight) <= 0:
            raise InputError("damping and background_weight must be above 0")

    def fit(self, rows: NDArray, labels: NDArray[np.int64], start: NDArray | None = None) -> Solution[Linear]:
        classifier = fit_ridge(rows, labels, self.damping, self.background_weight)
        return Solution(classifier, np.zeros((0, len(rows)), np.float32))


@dataclass(frozen=True)
class LinearSvm:
    cost: float = 1.0  # C, for features of unit length
    distances: bool = False  # whether outputs are distances from the hyperplane, in those units

    def __post_init__(self) -> None:
        if self.cost <= 0:
            raise InputError("cost must be above 0")

    def fit(self, rows: NDArray, labels: NDArray[np.int64], start: NDArray | None = None) -> Solution[Linear]:
        return fit_svms(rows, labels, self.cost, start, distances=self.distances)


@dataclass(frozen=True)
class PolynomialSvm:
    cost: float = 1.0
    distances: bool = False
    samples: int = 8000  # the Gram matrix takes 4 × this² bytes, so larger labels are thinned to fit

    def __post_init__(self) -> None:
        if self.cost <= 0 or self.samples < 2:
            raise InputError("cost must be above 0, and samples 2 or more")

    def fit(self, rows: NDArray, labels: NDArray[np.int64], start: NDArray | None = None) -> Solution[Polynomial]:
        kept, duals = thinned(labels, self.samples), np.zeros((labels.max() + 1, len(rows)), np.float32)
        own = np.ascontiguousarray((duals if start is None else start)[:, kept])
        classifier, lengths = fit_polynomials(rows[kept], labels[kept], self.cost, own)
        if self.distances:
            lengths = np.maximum(lengths, np.float32(1e-12))
            classifier = replace(classifier, coefficients=classifier.coefficients / lengths[:, None])
        duals[:, kept] = own
        return Solution(classifier, duals)


Machine: TypeAlias = Ridge | LinearSvm | PolynomialSvm
