"""Faces as geometry, with their landmarks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import MIRRORED_LANDMARKS
from facewright.models.cascade.frames import CODE_SIZE, Frames, Shapes

_MIRRORED = np.array(MIRRORED_LANDMARKS)


@dataclass(frozen=True, eq=False)
class Marked(Shapes):
    """`Shapes` with landmarks. As in iBUG's 2D convention, the jaw's 17 follow the face's outline in the image."""

    landmarks: NDArray[np.float64]  # (N, 68, 2) pixels; (N, 0, 2) for heads that have none

    @classmethod
    def of(cls, faces: Sequence[Mapping[str, Any]]) -> Self:
        """The shapes of `faces` as a sample's labels give them. They have landmarks only if every face does."""
        shapes, landmarks = Shapes.of(faces), np.empty((len(faces), 0, 2))
        if all("landmarks" in face for face in faces):
            rows = [[*face.get("outline", face["landmarks"][:17]), *face["landmarks"][17:]] for face in faces]
            landmarks = np.array(rows, float).reshape(-1, len(_MIRRORED), 2)
        return cls(shapes.points, shapes.sizes, shapes.poses, landmarks)

    def moved(self, scales: NDArray, offsets: NDArray | float = 0.0) -> Self:
        """The faces in images that are scaled by (N, 2) `scales` in x and y, then shifted by `offsets` in pixels."""
        by, shift = scales[:, None], np.broadcast_to(offsets, scales.shape)[:, None]
        sizes = self.sizes * np.sqrt(scales.prod(axis=1))
        return type(self)(self.points * by + shift, sizes, self.poses, self.landmarks * by + shift)

    def encode(self, frames: Frames) -> NDArray[np.float32]:
        """The landmarks' x and y in the `frames`, followed by the code that `Shapes.encode` gives."""
        inside = (self.landmarks - frames.centres[:, None]) @ frames.axes.mT / frames.sizes[:, None, None] ** 2
        flat = _swapped(inside, frames).reshape(len(self), 2 * inside.shape[1])
        return np.concatenate([flat, super().encode(frames)], axis=1, dtype=np.float32)

    @classmethod
    def decode(cls, frames: Frames, codes: NDArray[np.float32]) -> Self:
        """The inverse of `encode`: the shapes that have these `codes` in these `frames`."""
        shapes = Shapes.decode(frames, codes[:, -CODE_SIZE:])
        inside = codes[:, :-CODE_SIZE].reshape(len(codes), (codes.shape[1] - CODE_SIZE) // 2, 2)
        landmarks = _swapped(inside, frames) @ frames.axes + frames.centres[:, None]
        return cls(shapes.points, shapes.sizes, shapes.poses, landmarks)


def _swapped(landmarks: NDArray, frames: Frames) -> NDArray:
    return np.where(frames.mirrored[:, None, None], landmarks[:, _MIRRORED[: landmarks.shape[1]]], landmarks)
