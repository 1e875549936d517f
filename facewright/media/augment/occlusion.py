"""Hiding part of an image."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.media.augment.photometric import Image


def cover(image: Image, corner_px: ArrayLike, size_px: ArrayLike, fill: int | Image) -> Image:
    """Cover a rectangle, given by the x and y of its top-left `corner_px` and by its `size_px`.

    `fill` is a grey level, or an image at least as large whose pixels at the same place are taken.
    """
    start, end = np.clip([corner_px, np.add(corner_px, size_px)], 0, image.shape[1::-1]).astype(int)
    inside, covered = np.s_[start[1] : end[1], start[0] : end[0]], image.copy()
    covered[inside] = fill[inside] if isinstance(fill, np.ndarray) else fill
    return covered


def cover_polygon(image: Image, corners_px: NDArray[np.floating], fill: Image) -> Image:
    """Cover the polygon with these (N, 2) `corners_px` by the same part of `fill`, an image of the same shape."""
    mask = cv2.fillPoly(np.zeros(image.shape[:2], np.uint8), [corners_px.astype(np.int32)], (1,))
    return np.asarray(cv2.copyTo(fill, mask, image.copy()))


def replicate_border(image: Image, top: int, bottom: int, left: int, right: int) -> Image:
    """Replace so many pixels on each side by the nearest that are left, as if a photo ended there."""
    inside = image[top : image.shape[0] - bottom, left : image.shape[1] - right]
    return np.asarray(cv2.copyMakeBorder(inside, top, bottom, left, right, cv2.BORDER_REPLICATE))
