"""Deciding which detections are of labelled faces.

Every dataset draws its boxes in its own way, so overlap would measure the convention. A detection is of a face if
their centres are less than an eye distance apart, and it is from 1.2 to 4.5 eye distances wide.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.boxes import intersections, overlaps
from facewright.core.face_points import BOX_PER_EYE_DISTANCE
from facewright.train.evaluation.box_style import UNCHANGED, in_style

FALSE_ALARM, IGNORED = -1, -2
_WIDTHS = 1.2, 4.5
_OVERLAP = 0.5  # with a tight box, as in WIDER FACE's rule
_INSIDE = 0.5  # the share of a detection that an ignored region must cover


def pair(
    found: ArrayLike,
    faces: ArrayLike,
    ignored: ArrayLike,
    size: tuple[int, int],
    style: NDArray = UNCHANGED,
    tight: ArrayLike | None = None,
) -> NDArray[np.int64]:
    """For each detection in `found`, best first, the nearest of the `faces` that no better one took.

    Any other is IGNORED if it lies in one of the `ignored` regions, and else a FALSE_ALARM. All three are (N, 4) boxes.
    Many datasets end their boxes at the image's edge, so a detection also counts if it fits once it is cut to the
    image's `size`, or once it is in the labels' `style`, as `box_style` gives that. It also counts if it overlaps a
    face's `tight` box, which in profile lies well behind the box around the face's points.
    """
    found, faces, ignored = (np.asarray(boxes, float).reshape(-1, 4) for boxes in (found, faces, ignored))
    inside = intersections(found, np.array([[0, 0, *size]]))[:, 0]
    distances = np.min([_distances(boxes, faces) for boxes in (found, inside, in_style(found, style))], axis=0)
    if tight is not None:
        shares = overlaps(inside, np.asarray(tight, float).reshape(-1, 4))
        distances = np.where(np.isinf(distances) & (shares >= _OVERLAP), 2 - shares, distances)  # beyond any fit
    covered = intersections(inside, ignored)[..., 2:].prod(axis=2) > _INSIDE * inside[:, 2:].prod(axis=1)[:, None]
    pairs = np.where(covered.any(axis=1), IGNORED, FALSE_ALARM)
    for index in np.flatnonzero(np.isfinite(distances).any(axis=1)):
        if np.isfinite(distances[index].min()):
            pairs[index] = distances[index].argmin()
            distances[:, pairs[index]] = np.inf
    return pairs


def _distances(found: NDArray[np.floating], faces: NDArray[np.float64]) -> NDArray[np.float64]:
    """(N, F) in eye distances, and infinite where the two do not fit."""
    eyes = faces[:, 2:].max(axis=1) / BOX_PER_EYE_DISTANCE
    centres, true_centres = (boxes[:, :2] + boxes[:, 2:] / 2 for boxes in (found, faces))
    distances = np.linalg.norm(centres[:, None] - true_centres, axis=2) / eyes
    widths = found[:, 2:].max(axis=1)[:, None] / eyes
    return np.where((distances < 1) & (widths > _WIDTHS[0]) & (widths < _WIDTHS[1]), distances, np.inf)
