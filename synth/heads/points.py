"""Reference points and landmarks, and how they are fixed to a mesh."""

from dataclasses import dataclass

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

BOX_PER_EYE_DISTANCE = 2.4


def mirrored_name(name: str) -> str:
    """The point that takes this one's place in a mirrored image."""
    side, _, rest = name.partition("_")
    return {"right": f"left_{rest}", "left": f"right_{rest}"}.get(side, name)


@dataclass(frozen=True, eq=False)
class Anchors:
    """Points as barycentric weights on triangles, so that they follow every morph."""

    corners: NDArray[np.int32]  # (N, 3) vertex indices
    weights: NDArray[np.float64]  # (N, 3)

    def locate(self, vertices: NDArray[np.floating]) -> NDArray[np.float64]:
        """The (N, 3) positions on a mesh with these vertices."""
        return (self.weights[:, None] @ vertices.take(self.corners, axis=0))[:, 0]
