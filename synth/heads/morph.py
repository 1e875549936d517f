"""Add weighted offsets to vertices."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel

_BLOCK = 4096  # numbers, which stay in the nearest cache while every shape is added to them


def morphed(vertices: NDArray[np.float32], terms: Iterable[tuple[float, NDArray[np.float32]]]) -> NDArray[np.float32]:
    """Add to a copy of (V, 3) `vertices` the `terms`, each a weight and offsets, in an order that no BLAS changes."""
    total = vertices.copy()
    for weight, offsets in terms:
        if weight:
            _add(total, float(weight), offsets)
    return total


@kernel
def add_shapes(vertices: NDArray[np.float32], weights: NDArray[np.float32], shapes: NDArray[np.int16]) -> None:
    """Add to (V, 3) `vertices`, in place, the (K, V, 3) `shapes`, each times one of the `weights`."""
    flat, rows = vertices.reshape(-1), shapes.reshape(len(shapes), -1)
    for start in range(0, len(flat), _BLOCK):
        total = flat[start : start + _BLOCK]
        for k in range(len(rows)):
            weight = weights[k]
            if weight != 0:
                step = rows[k, start : start + _BLOCK]
                for i in range(len(total)):
                    total[i] += weight * np.float32(step[i])


@kernel
def _add(total: NDArray[np.float32], weight: float, offsets: NDArray[np.float32]) -> None:
    flat, step = total.reshape(-1), offsets.ravel()
    for i in range(len(flat)):
        flat[i] += np.float32(weight) * step[i]
