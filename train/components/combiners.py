"""The combiners that are learned. The fixed rules, which learn nothing, are in `facewright.models`."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.streams import stream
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
    """A linear SVM that all classes share: it learns whether a window is of a class from its outputs for that class."""

    knock_out: float = 0.0  # the share of components that are covered in extra covered of the positives
    outputs: bool = True
    positions: bool = False  # whether it sees how far from its expected place each component was found
    signed: bool = False  # and on which side

    def __post_init__(self) -> None:
        if not (self.outputs or self.positions) or not 0 <= self.knock_out < 1:
            raise InputError("the combiner needs outputs, positions or both, and knock_out from 0 to below 1")

    def fit(self, held_out: ComponentOutputs, floor: float) -> Linear | Geometric:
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
    """No first layer: one classifier takes all the components' features."""


Combiner: TypeAlias = Mean | Vote | Product | Sum | Svm | Stacked
