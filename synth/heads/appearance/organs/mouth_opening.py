"""Where the lips meet on the mean head, and how much light gets between them.

Each function takes the (V, 3) `canonical` places of a topology's vertices. `upward` is the y of each one's normal.
"""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.organs.arches import light_past_lips
from facewright.synth.heads.measures import LIPS_Y_M


def between_lips(canonical: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Return which `canonical` places lie on the lips' insides, which touch when the mouth is shut."""
    return _near_opening(canonical, 0.025, 0.0011)


def with_lips_apart(canonical: NDArray[np.float32], upward: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the `canonical` places, with each lip's inside moved to its own side of the painted line between the lips.

    Where the lips overlap, the lower one is that which faces `upward`.
    """
    places, (x, y, _) = canonical.copy(), canonical.T
    clear, inside = np.interp(np.abs(x), (0.02, 0.024), (0.0012, 0.0003)), _near_opening(canonical, 0.024, 0.003)
    is_lower = y - 0.0015 * upward < LIPS_Y_M
    apart = np.where(is_lower, np.minimum(y, LIPS_Y_M - clear), np.maximum(y, LIPS_Y_M + clear / 2))
    places[inside, 1] = apart[inside]
    return places


def light_on_lips(canonical: NDArray[np.float32], upward: NDArray[np.float32]) -> NDArray[np.floating]:
    """Return the least openness of parted lips at `canonical` places, or 0. What faces `upward` gets more light."""
    return _near_opening(canonical, 0.03, 0.006) * np.where(upward > 0, 0.5, 0.22) * light_past_lips(canonical)


def light_in_mouth(canonical: NDArray[np.float32], is_teeth: NDArray[np.bool_]) -> NDArray[np.floating]:
    """Return the share of the light that reaches `canonical` places in an open mouth.

    What `is_teeth` gets the most. The tongue lies behind the opening, and the lining beside it.
    """
    x, y, _ = (canonical - (0, LIPS_Y_M, 0)).T
    behind_opening = np.interp(np.hypot(x / 0.024, y / 0.018), (0.55, 1), (0.6, 0.25))
    return light_past_lips(canonical) * np.where(is_teeth, 1, behind_opening)


def _near_opening(canonical: NDArray[np.float32], half_width_m: float, half_height_m: float) -> NDArray[np.bool_]:
    x, y, z = canonical.T
    return (np.abs(y - LIPS_Y_M) < half_height_m) & (np.abs(x) < half_width_m) & (z > -0.01)
