"""How reference points and landmarks are fixed to a mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import FACING_PAIRS
from facewright.core.jit import inlined

LANDMARKS, JAW_POINTS = 68, 17
_FACING_PAIRS = np.array(FACING_PAIRS)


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


@dataclass(frozen=True, eq=False)
class Anchors:
    """Points as barycentric weights on triangles, so that they follow every morph."""

    corners: NDArray[np.int32]  # (N, 3) vertex indices
    weights: NDArray[np.float64]  # (N, 3)

    @classmethod
    def join(cls, groups: Sequence[Self]) -> Self:
        """The points of all the `groups`, in their order."""
        return cls(np.concatenate([g.corners for g in groups]), np.concatenate([g.weights for g in groups]))

    def __getitem__(self, rows: NDArray[np.intp]) -> Self:
        return type(self)(self.corners[rows], self.weights[rows])

    def locate(self, vertices: NDArray[np.floating]) -> NDArray[np.float64]:
        """The (N, 3) positions on a mesh with these `vertices`."""
        return (self.weights[:, None] @ vertices.take(self.corners, axis=0))[:, 0]
