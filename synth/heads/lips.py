"""Keeping the lips from passing through each other."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import FACING_PAIRS
from facewright.core.jit import kernel
from facewright.synth.heads.morph import morphed
from facewright.synth.heads.points import Anchors

_LIP_PAIRS = np.array(FACING_PAIRS[-3:])
_PARTING_SHAPES = "mouthLowerDownLeft", "mouthLowerDownRight"
_LEAST_TRAVEL_M = 0.001  # shapes that part the lips less than this cannot be steered by their landmarks


def lip_gaps_m(vertices: NDArray[np.float32], landmarks: Anchors) -> list[float]:
    """Return how far the upper lip is above the lower at their three pairs of inner `landmarks` on `vertices`."""
    return gaps_m(vertices, landmarks.corners, landmarks.weights, _LIP_PAIRS).tolist()


@kernel
def gaps_m(
    vertices: NDArray[np.float32], corners: NDArray[np.int32], weights: NDArray[np.float64], pairs: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Return how far the first of each of the `pairs` is above the second, for anchors' `corners` and `weights`."""
    gaps = np.zeros(len(pairs))
    for k in range(len(pairs)):
        upper, lower = pairs[k, 0], pairs[k, 1]
        for corner in range(3):
            gaps[k] += weights[upper, corner] * vertices[corners[upper, corner], 1]
            gaps[k] -= weights[lower, corner] * vertices[corners[lower, corner], 1]
    return gaps


def parted(
    vertices: NDArray[np.float32], landmarks: Anchors, shapes: Mapping[str, NDArray[np.float32]]
) -> NDArray[np.float32]:
    """Return `vertices` in which a lower lip that has crossed the upper one's `landmarks` is lowered until they meet.

    It is moved by the expression `shapes` that lower it. A head without them stays as it is.
    """
    gaps = lip_gaps_m(vertices, landmarks)
    if min(gaps) >= 0 or not all(name in shapes for name in _PARTING_SHAPES):
        return vertices
    left, right = (lip_gaps_m(shapes[name], landmarks) for name in _PARTING_SHAPES)
    travel = [sum(both) for both in zip(left, right, strict=True)]
    if min(travel) < _LEAST_TRAVEL_M:
        return vertices
    weight = max(-gap / each for gap, each in zip(gaps, travel, strict=True))
    return morphed(vertices, [(weight, shapes[name]) for name in _PARTING_SHAPES])
