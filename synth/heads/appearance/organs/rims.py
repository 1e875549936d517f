"""The wet rims of the eyes: the caruncles, and the lower lids' inner edges."""

import numpy as np
from numpy.typing import NDArray

# The bounds of an eye's wet rim on the mean head, in millimetres: distances from the midline, and heights.
_RIM_BELOW = (17.5, 18.6, 20, 24, 31, 36, 41, 43.5), (9, -2.6, -3, -3.6, -4.4, -4.3, -3, 9)
_RIM_ABOVE = (18.6, 21.5, 22.5), (-0.4, 1.8, -1)


def on_wet_rim(canonical: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Return which of some (V, 3) `canonical` places of the skin lie on a rim."""
    x, y, z = 1000 * canonical.T
    side = np.abs(x)
    return (y > np.interp(side, *_RIM_BELOW)) & (y < np.interp(side, *_RIM_ABOVE)) & (z > -12)
