"""How evenly a face is lit. An embedding can be trusted less when half of the face lies in deep shadow."""

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.media.augment.alignment import alignment
from facewright.media.augment.geometric import warp

_SIDE_PX, _BLUR_PX = 32, 5
_POINTS = 4  # how many of the darkest, and of the lightest, are compared
_EVEN = 0.6  # nearly all everyday photos have about this ratio of their darkest points to their lightest, or more


def evenness(image: NDArray[np.uint8], points: NDArray[np.floating]) -> float:
    """From near 0 for a face that is half black to 1 for one in soft light, given an `image` and its 14 `points`."""
    crop, points = warp(image, points, alignment(points, _SIDE_PX), _SIDE_PX)
    columns, rows = np.clip(points, 0, _SIDE_PX - 1).astype(int).T
    levels = np.sort(cv2.blur(crop, (_BLUR_PX, _BLUR_PX))[rows, columns].reshape(len(points), -1).mean(axis=1)) + 1
    return min(float(levels[:_POINTS].mean() / levels[-_POINTS:].mean()) / _EVEN, 1)
