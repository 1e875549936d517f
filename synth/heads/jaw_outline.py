"""The jaw's landmarks as a camera sees them: on the face's outline, and evenly spaced along it."""

import math

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.heads.points import JAW_POINTS

_CHIN = JAW_POINTS // 2
_SPLINE_STEPS = 64  # places between two points of the outline


@kernel
def outermost_steps(pixels: NDArray[np.floating], rotation: NDArray[np.float64]) -> NDArray[np.intp]:
    """Given the `pixels` of all `Head.jaw_paths` and the head's `rotation`, each path's row that lies furthest out."""
    rows, steps = np.empty(JAW_POINTS, np.intp), len(pixels) // JAW_POINTS
    for path in range(JAW_POINTS):
        side, furthest = int(path > _CHIN) - int(path < _CHIN), 0.0
        for row in range(path * steps, (path + 1) * steps):
            out = side * (pixels[row, 1] * rotation[0, 1] - pixels[row, 0] * rotation[1, 1])
            if row == path * steps or out > furthest:
                rows[path], furthest = row, out
    return rows


@kernel
def even_spacing(pixels: NDArray[np.floating]) -> NDArray[np.float64]:
    """The (17, 17) matrix that slides the outline's points, now at these `pixels`, along the curve through them.

    Afterwards they are evenly spaced in the image on each side of the chin, which is how iBUG's labellers put them.
    The curve is a Catmull-Rom spline that ends straight.
    """
    lengths, matrix, last = np.zeros(JAW_POINTS), np.zeros((JAW_POINTS, JAW_POINTS)), JAW_POINTS - 1
    for k in range(last):
        lengths[k + 1] = lengths[k] + math.hypot(pixels[k + 1, 0] - pixels[k, 0], pixels[k + 1, 1] - pixels[k, 1])
    before = 0
    for point in range(JAW_POINTS):
        start = _CHIN if point > _CHIN else 0
        wanted = lengths[start] + (lengths[start + _CHIN] - lengths[start]) * (point - start) / _CHIN
        while before < last - 1 and lengths[before + 1] <= wanted:
            before += 1
        share = min((wanted - lengths[before]) / max(lengths[before + 1] - lengths[before], 1e-12), 1.0)
        place = before + int(share * _SPLINE_STEPS + 0.5) / _SPLINE_STEPS
        for knot in range(before - 1, before + 3):
            t, end = abs(place - knot), min(max(knot, 0), last)
            weight = (1.5 * t - 2.5) * t * t + 1 if t < 1 else ((2.5 - 0.5 * t) * t - 4) * t + 2
            if knot == end:
                matrix[point, knot] += weight
            else:  # a knot beyond the end is its neighbour's mirror image
                matrix[point, end] += 2 * weight
                matrix[point, 2 * end - knot] -= weight
    return matrix
