"""How reference points and landmarks are fixed to a mesh."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import FACING_PAIRS
from facewright.core.jit import inlined, kernel

LANDMARKS, JAW_POINTS = 68, 17
_CHIN = JAW_POINTS // 2
_FACING_PAIRS = np.array(FACING_PAIRS)
_SPLINE_STEPS = 64  # places between two points of the outline


@inlined
def uncross(landmarks: NDArray[np.float64]) -> None:
    """Put each pair of the (68, 3) `landmarks`, in head axes, that has crossed on the seam midway between the two.

    Lips that are pressed together pass through each other in a mesh, where real ones would flatten.
    """
    for pair in range(len(_FACING_PAIRS)):
        upper, lower = _FACING_PAIRS[pair, 0], _FACING_PAIRS[pair, 1]
        if landmarks[upper, 1] < landmarks[lower, 1]:
            for axis in range(3):
                landmarks[upper, axis] = landmarks[lower, axis] = (landmarks[upper, axis] + landmarks[lower, axis]) / 2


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


@dataclass(frozen=True, eq=False)
class Anchors:
    """Points as barycentric weights on triangles, so that they follow every morph."""

    corners: NDArray[np.int32]  # (N, 3) vertex indices
    weights: NDArray[np.float64]  # (N, 3)

    @classmethod
    def join(cls, groups: Sequence[Self]) -> Self:
        return cls(np.concatenate([g.corners for g in groups]), np.concatenate([g.weights for g in groups]))

    def __getitem__(self, rows: NDArray[np.intp]) -> Self:
        return type(self)(self.corners[rows], self.weights[rows])

    def locate(self, vertices: NDArray[np.floating]) -> NDArray[np.float64]:
        """The (N, 3) positions on a mesh with these vertices."""
        return (self.weights[:, None] @ vertices.take(self.corners, axis=0))[:, 0]
