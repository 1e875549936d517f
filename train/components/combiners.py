"""The combiners that are learned. The fixed rules, which learn nothing, are in `facewright.models`."""

from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.limits import Within
from facewright.core.streams import stream
from facewright.core.validation import check_fields
from facewright.models.components.combiners import Geometric, Mean, Product, Sum, Vote, position_offsets
from facewright.models.components.linear import Linear
from facewright.train.components.svm import BACKGROUND, fit_svms

F = np.float32


@dataclass(frozen=True, eq=False)
class ComponentOutputs:
    """What the first layer gives on windows that it has not learned from."""

    outputs: NDArray[np.float32]  # (N, K, E)
    corners: NDArray[np.int64]  # (N, E, 2) where each component was found
    expected: NDArray[np.float32]  # (E, 2) the mean of where it truly is on a face
    labels: NDArray[np.int64]  # (N,)


@dataclass(frozen=True)
class Svm:
    """A linear SVM that all classes share. It tells whether a window is of a class from that class's outputs.

    Attributes:
        knock_out: The share of components that are treated as covered, in extra copies of the positives.
        outputs: Whether it reads the components' outputs.
        positions: Whether it reads how far from its expected place each component was found.
        signed: Whether it also reads on which side.
    """

    knock_out: Annotated[float, Within(0, 0.99)] = 0.0
    outputs: bool = True
    positions: bool = False
    signed: bool = False

    def __post_init__(self) -> None:
        check_fields(self)
        if not (self.outputs or self.positions):
            raise InputError("the combiner needs outputs, positions or both")

    def fit(self, held_out: ComponentOutputs, floor: float) -> Linear | Geometric:
        """Learn from the first layer's outputs on `held_out` windows, which are first raised to the `floor`."""
        _, classes, count = held_out.outputs.shape
        rows = np.maximum(held_out.outputs, floor).reshape(-1, count)
        matches = (held_out.labels[:, None] == np.arange(classes)).ravel()
        if self.positions:
            offsets = position_offsets(held_out.corners, held_out.expected, self.signed)
            rows = np.hstack([rows, np.repeat(offsets, classes, axis=0)])
        if self.knock_out:
            if not np.isfinite(floor):
                raise InputError("knock_out needs a floor, which is what a covered component gives")
            covered = rows[matches]
            covered[:, :count][stream("knock out").random((len(covered), count)) < self.knock_out] = floor
            rows, matches = np.concatenate([rows, covered]), np.concatenate([matches, np.ones(len(covered), bool)])
        labels, cost = np.where(matches, 0, BACKGROUND), 100 / len(rows)
        if not self.positions:
            return fit_svms(rows, labels, cost).classifier
        gains = 1 / np.maximum(rows.std(axis=0), F(1e-3))
        gains[:count] *= self.outputs
        linear = fit_svms(rows * gains, labels, cost).classifier
        return Geometric(Linear(linear.weights * gains, linear.bias), held_out.expected, self.signed)


@dataclass(frozen=True)
class Stacked:
    """Asks for no first layer: one classifier takes the features of all the components."""


Combiner: TypeAlias = Mean | Vote | Product | Sum | Svm | Stacked
