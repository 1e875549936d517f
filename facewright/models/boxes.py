"""Boxes as rows of x, y, width and height."""

import numpy as np
from numpy.typing import NDArray


def overlaps(boxes: NDArray[np.floating], others: NDArray[np.floating]) -> NDArray[np.floating]:
    """(N, M): the intersection over union of each of the (N, 4) `boxes` with each of the (M, 4) `others`."""
    ends = np.minimum(boxes[:, None, :2] + boxes[:, None, 2:], others[:, :2] + others[:, 2:])
    shared = np.maximum(ends - np.maximum(boxes[:, None, :2], others[:, :2]), 0).prod(axis=2)
    return shared / np.maximum(boxes[:, None, 2:].prod(axis=2) + others[:, 2:].prod(axis=1) - shared, 1e-12)
