"""The ways to make one score for each class from the components' outputs.

`fit` gives what a `Hierarchy` stores. The fixed rules learn nothing, and are stored as they are.
"""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.streams import stream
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
class _Rule:
    def fit(self, findings: ComponentOutputs, floor: float) -> Self:
        return self


@dataclass(frozen=True)
class Mean(_Rule):
    """The mean output."""

    def __call__(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return outputs.mean(axis=-1)


@dataclass(frozen=True)
class Product(_Rule):
    """The product of the components' softmax outputs, as the logarithm of their geometric mean."""

    def __call__(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return _log_softmax(outputs).mean(axis=-1)


@dataclass(frozen=True)
class Sum(_Rule):
    """The sum of the components' softmax outputs, over their number."""

    def __call__(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.exp(_log_softmax(outputs)).mean(axis=-1)


@dataclass(frozen=True)
class Vote(_Rule):
    """The share of the components whose highest output is the class's. The product adds less than one vote."""

    def __call__(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        votes = (outputs >= _with_rival(outputs).max(axis=1, keepdims=True)).sum(axis=-1, dtype=F)
        return (votes + 1 / (2 - Product()(outputs))) / F(outputs.shape[-1])


def _with_rival(outputs: NDArray[np.float32]) -> NDArray[np.float32]:
    """A lone class is up against the background, whose output is the opposite of its own."""
    return np.concatenate([outputs, -outputs], axis=1) if outputs.shape[1] == 1 else outputs


def _log_softmax(outputs: NDArray[np.float32]) -> NDArray[np.float32]:
    return outputs - np.logaddexp.reduce(_with_rival(outputs), axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Geometric:
    """A fitted linear function of the components' outputs, then their offsets from where they are expected."""

    linear: Linear  # (1, 3E)
    expected: NDArray[np.float32]  # (E, 2)
    signed: bool

    def __call__(self, outputs: NDArray[np.float32], corners: NDArray[np.int64]) -> NDArray[np.float32]:
        weights, count = self.linear.weights[0], outputs.shape[-1]
        places = _offsets(corners, self.expected, self.signed) @ weights[count:]
        return outputs @ weights[:count] + places[:, None] + self.linear.bias


def _offsets(corners: NDArray[np.int64], expected: NDArray[np.float32], signed: bool) -> NDArray[np.float32]:
    offsets = (corners.astype(F) - expected).reshape(len(corners), expected.size)
    return offsets if signed else np.abs(offsets)


@dataclass(frozen=True)
class Svm:
    """A linear SVM that all classes share: it learns whether a window is of a class from its outputs for that class."""

    knock_out: float = 0.0  # the share of components that are covered in extra copies of the positives
    outputs: bool = True
    positions: bool = False  # whether it sees how far from its expected place each component was found
    signed: bool = False  # and on which side

    def __post_init__(self) -> None:
        if not (self.outputs or self.positions) or not 0 <= self.knock_out < 1:
            raise InputError("the combiner needs outputs, positions or both, and knock_out from 0 to below 1")

    def fit(self, findings: ComponentOutputs, floor: float) -> Linear | Geometric:
        _, classes, count = findings.outputs.shape
        rows = np.maximum(findings.outputs, floor).reshape(-1, count)
        matches = (findings.labels[:, None] == np.arange(classes)).ravel()
        if self.positions:
            offsets = _offsets(findings.corners, findings.expected, self.signed)
            rows = np.hstack([rows, np.repeat(offsets, classes, axis=0)])
        if self.knock_out:
            if not np.isfinite(floor):
                raise InputError("knock_out needs a floor, which is what a covered component gives")
            copies = rows[matches]
            copies[:, :count][stream("knock out").random((len(copies), count)) < self.knock_out] = floor
            rows, matches = np.concatenate([rows, copies]), np.concatenate([matches, np.ones(len(copies), bool)])
        labels, cost = np.where(matches, 0, BACKGROUND), 100 / len(rows)
        if not self.positions:
            return fit_svms(rows, labels, cost).classifier
        gains = 1 / np.maximum(rows.std(axis=0), F(1e-3))
        gains[:count] *= self.outputs
        linear = fit_svms(rows * gains, labels, cost).classifier
        return Geometric(Linear(linear.weights * gains, linear.bias), findings.expected, self.signed)


@dataclass(frozen=True)
class Stacked:
    """No first layer: one classifier takes all the components' features."""


Combiner: TypeAlias = Mean | Vote | Product | Sum | Svm | Stacked
