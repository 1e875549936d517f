"""Upright crops of faces and non-faces, as the hierarchy takes them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import MIRRORED_POINTS


@dataclass(frozen=True, eq=False)
class Windows:
    """Square `images` and their `points`. It slices like an array, so scikit-learn can split it."""

    images: NDArray[np.uint8]  # (N, S, S)
    points: NDArray[np.float32]  # (N, P, 2) pixels; for a non-face, where a face would have them

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the images."""
        return self.images.shape

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.images[index], self.points[index])

    def half_mirrored(self) -> Self:
        """A copy in which every second window is mirrored."""
        images, points = self.images.copy(), self.points.copy()
        images[1::2] = self.images[1::2, :, ::-1]
        points[1::2] = self.points[1::2, MIRRORED_POINTS] * (-1, 1) + (self.shape[2], 0)
        return type(self)(images, points)

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        """The windows of all the `parts`, in order."""
        return cls(np.concatenate([part.images for part in parts]), np.concatenate([part.points for part in parts]))
