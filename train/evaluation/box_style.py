"""How a detector's way of drawing boxes differs from that of the labels."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from facewright.core.boxes import overlaps

Boxes = NDArray[np.float64]  # (N, 4)
UNCHANGED = np.array([0.0, 0, 1, 1])
ROUGH_OVERLAP = 0.15  # which a box around the whole head, or around the eyes and the mouth alone, still has
_FEWEST_FACES = 5  # from which corners can be told from sides
_ON_FACE, _BETTER = 0.4, 0.15  # intersections over union: that of a box on a face, and a clear gain in it


def box_style(images: Iterable[tuple[Boxes, Boxes]], least_overlap: float) -> NDArray[np.float64]:
    """The median shift, in box sides, and stretch from the best detection on each face to its label.

    Each of the `images` has its detections, best first, and its labels. A detection is on a face if their intersection
    over union is above `least_overlap`.
    """
    changes = []
    for found, faces in images:
        for true, near in zip(faces, overlaps(faces, found) > least_overlap, strict=True):
            changes += [[*((true[:2] - box[:2]) / box[2:]), *(true[2:] / box[2:])] for box in found[near][:1]]
    return np.median(changes or [list(UNCHANGED)], axis=0)


def in_style(boxes: Boxes, style: NDArray[np.float64]) -> Boxes:
    """The `boxes` with a `style` from `box_style` applied."""
    return np.hstack([boxes[:, :2] + style[:2] * boxes[:, 2:], style[2:] * boxes[:, 2:]])


def are_corners(images: Sequence[tuple[Boxes, Boxes]]) -> bool:
    """Whether the detections in the `images`, given as for `box_style`, are really left, top, right and bottom.

    Read so, they must fit the labels better and be nearer to their centres, or they may only be large boxes.
    """
    if any((found[:, 2:] <= found[:, :2]).any() for found, _ in images):
        return False
    fits = []
    for found, faces in (image for image in images if all(map(len, image))):
        corners = np.hstack([found[:, :2], found[:, 2:] - found[:, :2]])
        for true, shares in zip(faces, overlaps(faces, corners), strict=True):
            if shares.max() > _ON_FACE:
                readings = np.array([found[shares.argmax()], corners[shares.argmax()]])
                offsets = np.linalg.norm(readings[:, :2] + readings[:, 2:] / 2 - true[:2] - true[2:] / 2, axis=1)
                fits.append([*overlaps(readings, true[None])[:, 0], *offsets / true[2:].max()])
    if len(fits) < _FEWEST_FACES:
        return False
    overlap_as_sides, overlap_as_corners, offset_as_sides, offset_as_corners = np.median(fits, axis=0)
    return bool(overlap_as_corners > overlap_as_sides + _BETTER and offset_as_corners < offset_as_sides / 2)
