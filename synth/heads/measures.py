"""Measures of the mean head that many parts share. Lengths are metres, in head axes."""

import numpy as np
from numpy.typing import NDArray

TYPICAL_BOX_M = 0.15  # the side of a face's box
TEXELS_PER_BOX_PX = 2.4  # of the skin's texture, at which a texel is a little smaller than a pixel
LIPS_Y_M = -0.068  # the height at which the lips meet
_JAW_SLOPE = 0.45  # the jaw's rise towards the back


def height_along_jaw(points: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the y that (..., 3) `points` reach when they slide, parallel to the jaw, to z = 0.

    It tells the face from the throat, which lies behind the chin at the same height.
    """
    return points[..., 1] + _JAW_SLOPE * points[..., 2]
