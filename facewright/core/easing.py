"""The S-shaped curve by which one thing fades into another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel


def ease(low: float, high: float, value: float) -> float:
    """Return 0 where `value` is at `low` or beyond, 1 where it is at `high` or beyond, and a smooth rise between."""
    share = min(max((value - low) / (high - low), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def smoothstep(low: float, high: float, values: NDArray[np.floating]) -> NDArray[np.float32]:
    """Return `ease` from `low` to `high` for each of the `values`."""
    return _smoothstep(float(low), float(high), np.ascontiguousarray(values, np.float32).ravel()).reshape(values.shape)


@inlined
def s_curve(share: Any) -> Any:
    """Within a kernel, `ease` from 0 to 1 for a `share` that lies between them: a float32, or lanes of them."""
    return share * share * (np.float32(3) - np.float32(2) * share)


@kernel
def _smoothstep(low: float, high: float, values: NDArray[np.float32]) -> NDArray[np.float32]:
    eased, start, scale = np.empty_like(values), np.float32(low), np.float32(1 / (high - low))
    for k in range(len(values)):
        eased[k] = s_curve(min(max((values[k] - start) * scale, np.float32(0)), np.float32(1)))
    return eased
