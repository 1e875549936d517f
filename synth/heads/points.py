"""Reference points and landmarks, and how they are fixed to a mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

# Right and left are the face's own. The eyes are the centres of the openings, not the pupils.
POINT_NAMES = (
    "right_eye",
    "left_eye",
    "right_eyebrow",
    "left_eyebrow",
    "nose_bridge",
    "nose",
    "right_nostril",
    "left_nostril",
    "right_mouth_corner",
    "left_mouth_corner",
    "upper_lip",
    "lower_lip",
    "right_cheek",
    "left_cheek",
)

# For each of the 68 iBUG landmarks, the one that takes its place in a mirrored image.
MIRRORED_LANDMARKS = (
    *range(16, -1, -1),  # jaw
    *range(26, 16, -1),  # brows
    *(27, 28, 29, 30, 35, 34, 33, 32, 31),  # nose
    *(45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40),  # eyes
    *(54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55),  # outer lips
    *(64, 63, 62, 61, 60, 67, 66, 65),  # inner lips
)

# Landmarks that face each other across an opening, the upper one first.
LID_PAIRS = np.array([[(38, 40), (37, 41)], [(43, 47), (44, 46)]])  # right eye, then left; inner pair first
_FACING_PAIRS = [*LID_PAIRS.reshape(-1, 2).tolist(), (61, 67), (62, 66), (63, 65)]  # and the inner lips

BOX_PER_EYE_DISTANCE = 2.4
_JAW_SIDES = np.sign(np.arange(-8, 9))[:, None]


def mirrored_name(name: str) -> str:
    """The point that takes this one's place in a mirrored image."""
    side, _, rest = name.partition("_")
    return {"right": f"left_{rest}", "left": f"right_{rest}"}.get(side, name)


def uncrossed(landmarks: NDArray[np.float64]) -> NDArray[np.float64]:
    """The (68, 3) `landmarks` in head axes, with each pair that has crossed put on the seam midway between the two.

    Lips that are pressed together pass through each other in a mesh, where real ones would flatten.
    """
    met, heights = landmarks.copy(), landmarks[:, 1].tolist()
    for upper, lower in _FACING_PAIRS:
        if heights[upper] < heights[lower]:
            met[upper] = met[lower] = (landmarks[upper] + landmarks[lower]) / 2
    return met


def outermost_steps(pixels: NDArray[np.floating], rotation: NDArray[np.float64]) -> NDArray[np.intp]:
    """Given the pixels of all `Head.jaw_paths` and the head's rotation, the row in each path that lies furthest out."""
    across = (pixels @ (-rotation[1, 1], rotation[0, 1])).reshape(len(_JAW_SIDES), -1)
    return np.arange(0, len(pixels), across.shape[1]) + (across * _JAW_SIDES).argmax(1)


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


MIRRORED_POINTS = [POINT_NAMES.index(mirrored_name(name)) for name in POINT_NAMES]
