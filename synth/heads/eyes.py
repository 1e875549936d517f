"""The two movements that blend shapes cannot make truly: an eyeball's turn, and lids that meet on every face."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import LID_PAIRS
from facewright.core.jit import inlined, kernel
from facewright.synth.heads.points import Anchors

SIDES = "Right", "Left"
GAZE_SHAPES = tuple(f"eyeLook{way}{side}" for way in ("Down", "In", "Out", "Up") for side in reversed(SIDES))
GAZE_PER_WEIGHT_DEG = 30  # how far a weight of 1 on one of `GAZE_SHAPES` turns the eyeball
SHAPE_GAZE_DEG = 23  # the gaze for which the lids of those shapes are modelled

LID_LIFT_M, LID_DROP_M = 0.003, 0.004  # how far the upper lid follows a gaze of weight 1, upward and downward
RETRACTION_M = 0.003  # of the eyeball in a full blink: a shape moves the lid in a straight line, which cuts through it
RETRACTION_DOWN = 0.4  # the share of it that goes with a downward gaze of weight 1

_CORNEA_SHARE = 0.12  # of an eyeball's depth, at its front: the cornea stands out of the sphere
_OVERLAP_PER_M = 25  # the lids close by a larger share towards the nose, where they would leave a slit
_OVERLAP_REACH_M = 0.006
_LEAST_BLINK_M = 0.001  # a shape that moves a lid's landmarks less than this cannot be steered by them


def gaze_angles(weights: Mapping[str, float], side: str) -> tuple[float, float]:
    """Return the yaw and the pitch, in radians, that the `weights` of `GAZE_SHAPES` ask of the eye on one `side`."""
    down, inward, outward, up = [weights.get(name, 0.0) for name in GAZE_SHAPES[side == "Right" :: 2]]
    leftward = outward - inward if side == "Left" else inward - outward
    return math.radians(GAZE_PER_WEIGHT_DEG * leftward), math.radians(GAZE_PER_WEIGHT_DEG * (up - down))


def gaze_rotation(weights: Mapping[str, float], side: str) -> NDArray[np.float64]:
    """Return the turn, in head axes, that the `weights` of `GAZE_SHAPES` ask of the eye on one `side`.

    It takes the line of sight from z to (sin yaw cos pitch, sin pitch, cos yaw cos pitch).
    """
    yaw, pitch = gaze_angles(weights, side)
    sy, cy, sp, cp = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
    return np.array([(cy, -sy * sp, sy * cp), (0, cp, sp), (-sy, -cy * sp, cy * cp)])


@kernel
def turn_eyeball(vertices: NDArray[np.float32], eyeball: NDArray[np.intp], rotation: NDArray[np.float64]) -> None:
    """Give the `eyeball`'s rows of `vertices` a `rotation` about the centre of the sphere that fits its white best."""
    middle, moments, pull = np.zeros(3), np.zeros((3, 3)), np.zeros(3)
    front = back = vertices[eyeball[0], 2]
    for v in eyeball:
        front, back = max(front, vertices[v, 2]), min(back, vertices[v, 2])
    white, count = np.empty_like(eyeball), 0
    for v in eyeball:
        white[count] = v
        count += vertices[v, 2] <= front - _CORNEA_SHARE * (front - back)
    for v in white[:count]:
        for i in range(3):
            middle[i] += vertices[v, i] / count
    for v in white[:count]:
        offset = vertices[v, 0] - middle[0], vertices[v, 1] - middle[1], vertices[v, 2] - middle[2]
        for i in range(3):
            pull[i] += offset[i] * (offset[0] ** 2 + offset[1] ** 2 + offset[2] ** 2) / 2
            for j in range(3):
                moments[i, j] += offset[i] * offset[j]
    _solve(moments, pull.reshape(3, 1))
    x0, y0, z0 = middle[0] + pull[0], middle[1] + pull[1], middle[2] + pull[2]
    for v in eyeball:
        x, y, z = vertices[v, 0] - x0, vertices[v, 1] - y0, vertices[v, 2] - z0
        for i in range(3):
            vertices[v, i] = middle[i] + pull[i] + rotation[i, 0] * x + rotation[i, 1] * y + rotation[i, 2] * z


def close_lids(
    vertices: NDArray[np.float32],
    landmarks: Anchors,
    side: str,
    blink: NDArray[np.float32],
    share: float,
    lift_m: float,
) -> None:
    """Take a `share` off the gap between the lids on one `side`, in place, and part lids that have crossed.

    The `blink` shape's (V, 3) offsets are modelled on one face with no other expression, so they overshoot on a
    narrower eye and fall short on a wider one. They are scaled to the gap between the lids' `landmarks` on these
    `vertices`, and what then remains at each pair of landmarks is spread over the lid around it. The upper lid
    is first raised by `lift_m`.
    """
    _close_lids(vertices, landmarks.corners, landmarks.weights, LID_PAIRS[SIDES.index(side)], blink, share, lift_m)


@kernel
def _close_lids(
    vertices: NDArray[np.float32],
    corners: NDArray[np.int32],
    weights: NDArray[np.float64],
    pairs: NDArray[np.intp],
    blink: NDArray[np.float32],
    share: float,
    lift_m: float,
) -> None:
    gaps, travel, upper_x = np.zeros((2, 3)), np.zeros(2), np.zeros(2)
    for pair, lid, corner in np.ndindex(2, 2, 3):
        v, weight = corners[pairs[pair, lid], corner], weights[pairs[pair, lid], corner]
        upper_x[pair] += weight * (1 - lid) * vertices[v, 0]
        travel[pair] += weight * (1 - 2 * lid) * blink[v, 1]
        for i in range(3):
            gaps[pair, i] += weight * (1 - 2 * lid) * vertices[v, i]
    if share == 0 and lift_m == 0 and min(gaps[0, 1], gaps[1, 1]) >= 0:
        return

    inner_x, span = upper_x[0], upper_x[1] - upper_x[0]
    rest, reach = np.zeros((2, 3)), np.zeros((2, 2))  # the change still due at each pair, and the pairs' say in it
    if max(travel[0], travel[1]) > -_LEAST_BLINK_M or abs(span) < _LEAST_BLINK_M:
        scale, overlap, span = share, 0.0, 1.0
    else:
        for pair, i in np.ndindex(2, 3):
            opened = max(float(gaps[pair, i]) + lift_m, 0.0) if i == 1 else gaps[pair, i]
            rest[pair, i] = (1 - share) * opened - gaps[pair, i]
        scale, overlap = (rest[0, 1] + rest[1, 1]) / (travel[0] + travel[1]), share * _OVERLAP_PER_M
        for pair, lid, corner in np.ndindex(2, 2, 3):
            v, weight = corners[pairs[pair, lid], corner], (1 - 2 * lid) * weights[pairs[pair, lid], corner]
            extra, inner, outer = _shares(vertices[v, 0] - inner_x, span, blink[v, 1])
            reach[pair, 0] += weight * inner
            reach[pair, 1] += weight * outer
            for i in range(3):
                rest[pair, i] -= weight * (scale + overlap * extra) * blink[v, i]
        _solve(reach, rest)

    for k in range(len(vertices)):
        if blink[k, 0] != 0 or blink[k, 1] != 0 or blink[k, 2] != 0:
            extra, inner, outer = _shares(vertices[k, 0] - inner_x, span, blink[k, 1])
            for i in range(3):
                vertices[k, i] += (scale + overlap * extra) * blink[k, i] + inner * rest[0, i] + outer * rest[1, i]


@inlined
def _shares(from_inner_m: float, span_m: float, blink_y: float) -> tuple[float, float, float]:
    """How far a vertex is past the inner pair towards the nose, and how much it follows the inner and the outer."""
    along, drop = from_inner_m / span_m, max(-blink_y, 0.0)
    outer = min(max(along, 0.0), 1.0)
    return min(max(-along, 0.0) * abs(span_m), _OVERLAP_REACH_M), drop * (1 - outer), drop * outer


@inlined
def _solve(matrix: NDArray[np.float64], values: NDArray[np.float64]) -> None:
    """Replace `values` by the solution, for a matrix that needs no pivoting. Numba's own solver would load SciPy."""
    for k in range(len(matrix)):
        pivot = matrix[k, k] + 1e-12  # a flat eye has no centre along its normal
        for column in range(k + 1, len(matrix)):
            matrix[k, column] /= pivot
        for column in range(values.shape[1]):
            values[k, column] /= pivot
        for row in range(len(matrix)):
            if row != k:
                for column in range(k + 1, len(matrix)):
                    matrix[row, column] -= matrix[row, k] * matrix[k, column]
                for column in range(values.shape[1]):
                    values[row, column] -= matrix[row, k] * values[k, column]
