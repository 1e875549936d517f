"""Non-maximum suppression."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.models.cascade.frames import Shapes


def non_maximum_suppression(shapes: Shapes, scores: NDArray, overlap: float, *, nested: bool) -> NDArray[np.int64]:
    """The indices, best first, of the `shapes` that no box with higher `scores` overlaps too much.

    `overlap` is the share of the larger box's area that two may have in common. With `nested` the share is of the
    smaller box, so that a box inside another counts as a repeat of it.
    """
    order = np.argsort(-scores, kind="stable")
    return order[_survivors(shapes.centres[order], shapes.sizes[order], overlap, nested)]


@kernel
def _survivors(centres: NDArray[np.float64], sizes: NDArray[np.float64], overlap: float, nested: bool) -> NDArray:
    chosen, count = np.empty(len(sizes), np.int64), 0
    for i in range(len(sizes)):
        for j in chosen[:count]:
            small, large = min(sizes[i], sizes[j]), max(sizes[i], sizes[j])
            width = min(max((small + large) / 2 - abs(centres[i, 0] - centres[j, 0]), 0), small)
            height = min(max((small + large) / 2 - abs(centres[i, 1] - centres[j, 1]), 0), small)
            if width * height > overlap * (small if nested else large) ** 2:
                break
        else:
            chosen[count] = i
            count += 1
    return chosen[:count]
