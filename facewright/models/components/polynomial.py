"""Fitted SVMs with a second-degree polynomial kernel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.models.stored import stored

_BLOCK = 1024
F = np.float32


@stored("polynomial", "supports", "mean", "scale", "coefficients")
@dataclass(frozen=True, eq=False)
class Polynomial:
    """SVMs that share their `supports`. Rows lose the `mean` and are multiplied by `scale` before the kernel."""

    supports: NDArray  # (M, D) as they were cut
    mean: NDArray[np.float32]  # (D,)
    scale: float
    coefficients: NDArray[np.float32]  # (K, M)

    def __post_init__(self) -> None:
        if self.supports.shape != (self.coefficients.shape[1], len(self.mean)):
            raise ValueError(f"supports of shape {self.supports.shape} do not go with their mean and coefficients")

    def __call__(self, rows: NDArray) -> NDArray[np.float32]:
        """The (N, K) outputs for (N, ...) `rows` of D values each."""
        if len(rows) > _BLOCK:
            return np.concatenate([self(rows[start : start + _BLOCK]) for start in range(0, len(rows), _BLOCK)])
        rows = (rows.reshape(len(rows), len(self.mean)).astype(F) - self.mean) * F(self.scale)
        return quadratic_kernel(rows @ self._standard.T) @ self.coefficients.T

    @cached_property
    def _standard(self) -> NDArray[np.float32]:
        return (self.supports.astype(F) - self.mean) * F(self.scale)


def quadratic_kernel(products: NDArray[np.float32]) -> NDArray[np.float32]:
    """Turn dot `products` into the kernel's values, (1 + x · y)², in place."""
    products += 1
    return np.square(products, out=products)
