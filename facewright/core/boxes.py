"""Boxes as rows of x, y, width and height."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray


def intersections(boxes: NDArray[np.floating], others: NDArray[np.floating]) -> NDArray[np.floating]:
    """(N, M, 4): the box that each of the (N, 4) `boxes` shares with each of the (M, 4) `others`."""
    starts = np.maximum(boxes[:, None, :2], others[:, :2])
    ends = np.minimum(boxes[:, None, :2] + boxes[:, None, 2:], others[:, :2] + others[:, 2:])
    return np.concatenate([starts, np.maximum(ends - starts, 0)], axis=2)


def overlaps(boxes: NDArray[np.floating], others: NDArray[np.floating]) -> NDArray[np.floating]:
    """(N, M): the intersection over union of each of the (N, 4) `boxes` with each of the (M, 4) `others`."""
    shared = intersections(boxes, others)[..., 2:].prod(axis=2)
    return shared / np.maximum(boxes[:, None, 2:].prod(axis=2) + others[:, 2:].prod(axis=1) - shared, 1e-12)


def clipped(boxes: NDArray[np.floating], shape: tuple[int, ...]) -> NDArray[np.floating]:
    """(N, 4): the part of each of the (N, 4) `boxes` that lies in an image of this `shape`."""
    return intersections(boxes, np.array([[0, 0, shape[1], shape[0]]], boxes.dtype))[:, 0]


def non_maximum_suppression(boxes: Sequence[Sequence[float]], scores: NDArray, overlap: float) -> NDArray[np.int64]:
    """The indices of the `boxes`, best `scores` first, less those with more than this `overlap` with a better one."""
    positive = scores - scores.min(initial=0) + 1  # OpenCV takes no others
    return np.array(cv2.dnn.NMSBoxes(boxes, positive.tolist(), 0, overlap), np.int64)
