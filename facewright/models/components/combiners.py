"""The ways to make one score for each class from the components' outputs.

Each is called with (N, K, E) outputs, for N windows, K classes and E components, and gives (N, K) scores.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.components.linear import Linear
from facewright.models.stored import stored

F = np.float32


@stored("mean")
@dataclass(frozen=True)
class Mean:
    """The mean of the components' outputs."""

    def __call__(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return outputs.mean(axis=-1)


@stored("product")
@dataclass(frozen=True)
class Product:
    """The product of the components' softmax outputs, as the logarithm of their geometric mean."""

    def __call__(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return _log_softmax(outputs).mean(axis=-1)


@stored("sum")
@dataclass(frozen=True)
class Sum:
    """The sum of the components' softmax outputs, over their number."""

    def __call__(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.exp(_log_softmax(outputs)).mean(axis=-1)


@stored("vote")
@dataclass(frozen=True)
class Vote:
    """The share of the components whose highest output is the class's. The product adds less than one vote."""

    def __call__(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        votes = (outputs >= _with_rival(outputs).max(axis=1, keepdims=True)).sum(axis=-1, dtype=F)
        return (votes + 1 / (2 - Product()(outputs))) / F(outputs.shape[-1])


def _with_rival(outputs: NDArray[np.float32]) -> NDArray[np.float32]:
    """A lone class is up against the background, whose output is the opposite of its own."""
    return np.concatenate([outputs, -outputs], axis=1) if outputs.shape[1] == 1 else outputs


def _log_softmax(outputs: NDArray[np.float32]) -> NDArray[np.float32]:
    return outputs - np.logaddexp.reduce(_with_rival(outputs), axis=1, keepdims=True)


@stored("geometric", "linear", "expected", "signed")
@dataclass(frozen=True, eq=False)
class Geometric:
    """A `linear` function of the components' outputs and of their offsets from the `expected` corners.

    Unless it is `signed`, it reads only the offsets' sizes.
    """

    linear: Linear  # (1, 3E)
    expected: NDArray[np.float32]  # (E, 2)
    signed: bool

    def __call__(self, outputs: NDArray[np.float32], corners: NDArray[np.int64]) -> NDArray[np.float32]:
        weights, count = self.linear.weights[0], outputs.shape[-1]
        places = position_offsets(corners, self.expected, self.signed) @ weights[count:]
        return outputs @ weights[:count] + places[:, None] + self.linear.bias


def position_offsets(corners: NDArray[np.int64], expected: NDArray[np.float32], signed: bool) -> NDArray[np.float32]:
    """The (N, 2E) offsets of (N, E, 2) `corners` from the `expected` ones, or their sizes if not `signed`."""
    offsets = (corners.astype(F) - expected).reshape(len(corners), expected.size)
    return offsets if signed else np.abs(offsets)
