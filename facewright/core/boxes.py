"""Boxes as rows of x, y, width and height."""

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
