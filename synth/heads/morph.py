"""Add weighted offsets to vertices."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel


def morphed(vertices: NDArray[np.float32], terms: Iterable[tuple[float, NDArray[np.float32]]]) -> NDArray[np.float32]:
    """Add to a copy of (V, 3) `vertices` the `terms`, each a weight and offsets, in an order that no BLAS changes."""
    total = vertices.copy()
    for weight, offsets in terms:
        if weight:
            _add(total, float(weight), offsets)
    return total


@kernel
def _add(total: NDArray[np.float32], weight: float, offsets: NDArray[np.float32]) -> None:
    flat, step = total.reshape(-1), offsets.ravel()
    for i in range(len(flat)):
        flat[i] += np.float32(weight) * step[i]
