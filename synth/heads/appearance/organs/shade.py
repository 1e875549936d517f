"""The shade under the lids and behind the lips, which is too fine for a shadow map."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel

# The first of the four landmarks along each upper lid, which run from the face's right to its left.
UPPER_LIDS = {"Right": 36, "Left": 42}

_REACH_M, _DARKEST = 0.0038, 0.3
_CORNER_M, _CORNER_DARKEST = 0.006, 0.6  # the eyeball also curves away into the shade of both corners
_WARMTH = 0.8, 1.05, 1.2  # powers of the light's share, for red, green and blue: shade beside skin is reddish


def lash_shade(canonical: NDArray[np.float32]) -> NDArray[np.float64]:
    """Return (V, 3) tints for skin at `canonical` places, which lashes shade on the upper lid and the outer corner."""
    x, y, z = 1000 * canonical.T
    side = np.abs(x)
    margin = 4.4 - 0.03 * (side - 33).clip(-13, 13) ** 2
    on_lid = np.exp(-(((y - margin - 1) / 3) ** 2)) * np.interp(side, (18, 28, 45, 52), (0, 0.8, 1, 0))
    in_corner = 0.7 * np.exp(-(((side - 45) / 5) ** 2) - (y / 4.5) ** 2)
    return (1 - 0.62 * np.maximum(on_lid, in_corner) * (z > -22))[:, None] ** _WARMTH


@kernel
def dim(colors: NDArray[np.float32], shaded: NDArray[np.intp], tint: NDArray[np.float32]) -> None:
    """Multiply the `shaded` rows of `colors` by a `tint`."""
    for v in shaded:
        for channel in range(3):
            colors[v, channel] *= tint[channel]


@kernel
def shade_under_lid(
    colors: NDArray[np.float32],
    vertices: NDArray[np.float32],
    shaded: NDArray[np.intp],
    corners: NDArray[np.int32],
    weights: NDArray[np.float64],
    first: int,
) -> None:
    """Darken the `colors` of the `shaded` `vertices` under the lid through four landmarks from the `first`.

    `corners` and `weights` are those of the landmarks' anchors.
    """
    lid = np.zeros((4, 2))
    for mark in range(4):
        for corner in range(3):
            for axis in range(2):
                lid[mark, axis] += weights[first + mark, corner] * vertices[corners[first + mark, corner], axis]
    for v in shaded:
        x, y = vertices[v, 0], vertices[v, 1]
        k = int(x > lid[1, 0]) + int(x > lid[2, 0])
        share = min(max((x - lid[k, 0]) / (lid[k + 1, 0] - lid[k, 0] + 1e-9), 0.0), 1.0)
        below = min(max((lid[k, 1] + share * (lid[k + 1, 1] - lid[k, 1]) - y) / _REACH_M, 0.0), 1.0)
        within = min(max(min(x - lid[0, 0], lid[3, 0] - x) / _CORNER_M, 0.0), 1.0)
        light = (_DARKEST + (1 - _DARKEST) * below) * (_CORNER_DARKEST + (1 - _CORNER_DARKEST) * within)
        for channel in range(3):
            colors[v, channel] *= light * (1 + (1 - _WARMTH[channel]) * (1 - light))  # near the power, and quicker
