"""Changes that move pixels, and the labels' points with them. Points count from the image's top-left corner."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.media.augment.photometric import Image

Points = NDArray[Any]  # (..., 2) pixels


def similarity(
    centre: ArrayLike, scale: float, angle_rad: float, side_px: int, *, stretch: float = 1, mirror: bool = False
) -> NDArray[np.float64]:
    """The (2, 3) matrix from an image to a square crop of it.

    Args:
        centre: The point that comes to the crop's middle.
        scale: The crop's pixels to one of the image.
        angle_rad: The clockwise tilt in the image of what comes out upright.
        side_px: The crop's side.
        stretch: How many times wider than high things become.
        mirror: Whether left and right change places. The caller must then swap the names of paired points.
    """
    cos, sin, wide = scale * math.cos(angle_rad), scale * math.sin(angle_rad), math.sqrt(stretch)
    across = -wide if mirror else wide
    linear = np.array([[cos * across, sin * across], [-sin / wide, cos / wide]])
    return np.column_stack([linear, side_px / 2 - linear @ np.asarray(centre)])


def transformed(points: Points, matrix: NDArray[np.float64]) -> Points:
    """(..., 2) `points` under a (2, 3) affine `matrix`."""
    return points @ matrix[:, :2].T + matrix[:, 2]


def warp(
    image: Image, points: Points, matrix: NDArray[np.float64], side_px: int, outside: Image | None = None
) -> tuple[Image, Points]:
    """A square crop of `side_px` under a (2, 3) affine `matrix`, and where the (..., 2) `points` fall in it.

    Beyond the image its border repeats, or else the crop shows `outside`, an image of the crop's own shape.
    """
    moved, shrink = transformed(points, matrix), 1 / math.hypot(*matrix[:, 0])
    if shrink >= 1.5:  # sampling alone would alias, so the part that is needed is averaged down first
        corners = transformed(
            side_px * np.indices((2, 2)).reshape(2, 4).T, np.asarray(cv2.invertAffineTransform(matrix))
        )
        last = np.subtract(image.shape[1::-1], 1)
        start, end = np.clip([corners.min(axis=0) - shrink, corners.max(axis=0) + shrink], 0, last).astype(int)
        part = image[start[1] : end[1] + 1, start[0] : end[0] + 1]
        size = np.ceil(np.divide(part.shape[1::-1], shrink)).astype(int)
        image, scales = resize(part, np.ones(2), *size.tolist())
        matrix = np.column_stack([matrix[:, :2] / scales, transformed(start, matrix)])
    centred = np.column_stack([matrix[:, :2], transformed(np.full(2, 0.5), matrix) - 0.5])  # as OpenCV counts pixels
    border = cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_TRANSPARENT
    crop = cv2.warpAffine(
        image, centred, (side_px, side_px), None if outside is None else outside.copy(), borderMode=border
    )
    return np.asarray(crop), moved


def resize(image: Image, points: Points, width: int, height: int) -> tuple[Image, Points]:
    """The image averaged to a new `width` and `height`, and where the (..., 2) `points` fall in it."""
    resized = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
    return np.asarray(resized), points * np.divide((width, height), image.shape[1::-1])


def rescale(image: Image, scale: float) -> tuple[Image, NDArray[np.float64]]:
    """The `image` at about this `scale`, and its exact scales in x and y.

    Halving and then interpolating is several times quicker than averaging by any other factor.
    """
    done = 1.0
    while scale <= done / 2 and min(image.shape[:2]) > 1:
        even = image[: len(image) & -2, : image.shape[1] & -2]
        image, done = np.asarray(cv2.resize(even, None, None, 0.5, 0.5, cv2.INTER_AREA)), done / 2
    size = [max(round(side * scale / done), 1) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size)), done * np.divide(size, image.shape[1::-1])
