"""The aligned crop that face recognition uses."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES

ALIGNED_PX = 112
_ROWS = [
    POINT_NAMES.index(name) for name in ("right_eye", "left_eye", "nose", "right_mouth_corner", "left_mouth_corner")
]
# Where ArcFace's crops (Deng and others, 2019) have those five points, counted from the first pixel's centre.
_ARCFACE = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)
_TEMPLATE = _ARCFACE + (0.5 + 0.5j)


def alignment(points: NDArray[np.floating], side_px: int = ALIGNED_PX) -> NDArray[np.float64]:
    """The (2, 3) similarity that best takes a face's (14, 2) reference `points` to ArcFace's crop at `side_px`."""
    source, target = points[_ROWS] @ (1, 1j), _TEMPLATE * side_px / ALIGNED_PX
    centred = source - source.mean()
    factor = np.vdot(centred, target) / np.vdot(centred, centred)
    shift = target.mean() - factor * source.mean()
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])
