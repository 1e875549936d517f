"""The S-shaped curve by which one thing fades into another."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel


def ease(low: float, high: float, value: float) -> float:
    """Return 0 where `value` is at `low` or beyond, 1 where it is at `high` or beyond, and a smooth rise between."""
    share = min(max((value - low) / (high - low), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def smoothstep(low: float, high: float, values: NDArray[np.floating]) -> NDArray[np.float32]:
    """Return `ease` from `low` to `high` for each of the `values`."""
    return _smoothstep(float(low), float(high), np.ascontiguousarray(values, np.float32).ravel()).reshape(values.shape)


@kernel
def _smoothstep(low: float, high: float, values: NDArray[np.float32]) -> NDArray[np.float32]:
    eased, start, scale = np.empty_like(values), np.float32(low), np.float32(1 / (high - low))
    for k in range(len(values)):
        share = min(max((values[k] - start) * scale, np.float32(0)), np.float32(1))
        eased[k] = share * share * (np.float32(3) - np.float32(2) * share)
    return eased
