"""How a detector's way of drawing boxes differs from that of the labels."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from facewright.core.boxes import overlaps

Boxes = NDArray[np.float64]  # (N, 4)
UNCHANGED = np.array([0.0, 0, 1, 1])
_FEWEST_FACES = 5  # from which corners can be told from sides


def box_style(images: Iterable[tuple[Boxes, Boxes]], least_overlap: float) -> NDArray[np.float64]:
    """The median shift, in box sides, and stretch from the best detection on each face to its label.

    Each of the `images` has its detections, best first, and its labels. A detection is on a face if their intersection
    over union is above `least_overlap`.
    """
    changes = []
    for found, faces in images:
        for true, near in zip(faces, overlaps(faces, found) > least_overlap, strict=True):
            changes += [[*((true[:2] - box[:2]) / box[2:]), *(true[2:] / box[2:])] for box in found[near][:1]]
    return np.median(changes or [UNCHANGED], axis=0)


def in_style(boxes: Boxes, style: NDArray[np.float64]) -> Boxes:
    """The `boxes` with a `style` from `box_style` applied."""
    return np.hstack([boxes[:, :2] + style[:2] * boxes[:, 2:], style[2:] * boxes[:, 2:]])


def are_corners(images: Sequence[tuple[Boxes, Boxes]]) -> bool:
    """Whether the detections in the `images`, given as for `box_style`, are really left, top, right and bottom."""
    if any((found[:, 2:] <= found[:, :2]).any() for found, _ in images):
        return False
    fits = [
        [
            overlaps(faces, boxes).max(axis=1)
            for boxes in (found, np.hstack([found[:, :2], found[:, 2:] - found[:, :2]]))
        ]
        for found, faces in images
        if len(found) and len(faces)
    ]
    as_sides, as_corners = np.hstack(fits) if fits else np.zeros((2, 0))
    is_near = as_corners > 0.4
    return bool(is_near.sum() >= _FEWEST_FACES and as_corners.mean() > as_sides.mean() + 0.15 * is_near.mean())
