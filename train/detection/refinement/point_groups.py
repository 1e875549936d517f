"""Which points are moved together, and where a regression looks in order to move them."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import POINT_NAMES

_JAW = 17
_JAW_WEIGHT = 0.5  # the outline is vaguer than the other landmarks, and would otherwise take up most of a low rank

# Landmarks, reference points, and the part's share of the probes.
_PARTS = (
    (range(17, 22), ("right_eyebrow",), 0.12),
    (range(22, 27), ("left_eyebrow",), 0.12),
    (range(36, 42), ("right_eye",), 0.14),
    (range(42, 48), ("left_eye",), 0.14),
    (range(29, 36), ("nose", "right_nostril", "left_nostril"), 0.18),
    (range(48, 68), ("right_mouth_corner", "left_mouth_corner", "upper_lip", "lower_lip"), 0.3),
)


@dataclass(frozen=True, eq=False)
class PointGroup:
    """Points that one regression moves together."""

    positions: NDArray[np.int64]  # (P,) in a code, which has the landmarks and then the reference points
    weights: NDArray[np.float32]  # (P,) how much each matters
    share: float  # of a regression's probes and of its rank
    gives_pose: bool  # whether its regression gives the size and the pose as well

    def probes(self, mean_px: NDArray, count: int, spacing_px: float) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The `count` spots of a lattice of `spacing_px` that lie nearest to the group in the mean shape `mean_px`.

        Each is given as a position in a code, and an offset from there.
        """
        points = mean_px[self.positions]
        steps = np.arange(-count // 4 - 1, count // 4 + 2) * spacing_px
        lattice = np.array(list(product(steps, steps))) + points.mean(axis=0)
        distances = np.linalg.norm(lattice[:, None] - points, axis=2)
        chosen = np.sort(np.argsort(((distances + 1) / self.weights).min(axis=1), kind="stable")[:count])
        nearest = distances[chosen].argmin(axis=1)
        return self.positions[nearest], (lattice[chosen] - points[nearest]).astype(np.float32)


def whole_face(landmarks: int) -> list[PointGroup]:
    """One group of all the points, for faces with this many `landmarks`: 68 or none."""
    weights = np.ones(landmarks + len(POINT_NAMES), np.float32)
    weights[: min(_JAW, landmarks)] = _JAW_WEIGHT
    return [PointGroup(np.arange(len(weights)), weights, 1.0, gives_pose=True)]


def face_parts(landmarks: int) -> list[PointGroup]:
    """The brows, eyes, nose and mouth, for faces with this many `landmarks`.

    A regression that sees only one part cannot learn how the renderer combines them.
    """
    parts = []
    for numbers, names, share in _PARTS:
        positions = np.array([*(numbers if landmarks else ()), *(landmarks + POINT_NAMES.index(n) for n in names)])
        parts.append(PointGroup(positions, np.ones(len(positions), np.float32), share, gives_pose=False))
    return parts
