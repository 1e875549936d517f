"""A fitted linear function."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.stored import stored

_BLOCK = 1 << 18  # values that are converted to floats at a time


@stored("linear", "weights", "bias")
@dataclass(frozen=True, eq=False)
class Linear:
    """A function from D values to K: their product with `weights`, plus a `bias`."""

    weights: NDArray[np.float32]  # (K, D)
    bias: NDArray[np.float32]  # (K,)

    def __post_init__(self) -> None:
        if self.weights.ndim != 2 or self.bias.shape != self.weights.shape[:1]:
            raise ValueError(f"weights of shape {self.weights.shape} do not go with a bias of shape {self.bias.shape}")

    def __call__(self, rows: NDArray) -> NDArray[np.float32]:
        """The (N, K) outputs for (N, ...) `rows` of D values each."""
        size = self.weights.shape[1]
        step = max(_BLOCK // size, 64)
        if len(rows) > step:
            return np.concatenate([self(rows[start : start + step]) for start in range(0, len(rows), step)])
        return rows.astype(np.float32, order="C").reshape(len(rows), size) @ self.weights.T + self.bias
