"""Keeping the lips from passing through each other."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.morph import morphed
from facewright.synth.heads.points import Anchors

_INNER_LIPS = slice(61, 68)  # the upper lip's three landmarks, a corner, and the lower lip's three in reverse
_PARTING_SHAPES = "mouthLowerDownLeft", "mouthLowerDownRight"
_LEAST_TRAVEL_M = 0.001  # shapes that part the lips less than this cannot be steered by their landmarks


def lip_gaps_m(vertices: NDArray[np.float32], landmarks: Anchors) -> list[float]:
    """Return how far the upper lip is above the lower at their three pairs of inner `landmarks` on `vertices`."""
    heights = (vertices[landmarks.corners[_INNER_LIPS], 1] * landmarks.weights[_INNER_LIPS]).sum(1).tolist()
    return [heights[k] - heights[-1 - k] for k in range(3)]


def parted(
    vertices: NDArray[np.float32], landmarks: Anchors, shapes: Mapping[str, NDArray[np.float32]]
) -> NDArray[np.float32]:
    """Return `vertices` in which a lower lip that has crossed the upper one's `landmarks` is lowered until they meet.

    It is moved by the expression `shapes` that lower it. A head without them stays as it is.
    """
    gaps = lip_gaps_m(vertices, landmarks)
    if min(gaps) >= 0 or not all(name in shapes for name in _PARTING_SHAPES):
        return vertices
    travel = np.sum([lip_gaps_m(shapes[name], landmarks) for name in _PARTING_SHAPES], axis=0)
    if travel.min() < _LEAST_TRAVEL_M:
        return vertices
    return morphed(vertices, [(-(gaps / travel).min(), shapes[name]) for name in _PARTING_SHAPES])
