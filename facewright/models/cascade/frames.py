"""Where windows lie in an image, and where faces do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import MIRRORED_POINTS, POINT_NAMES
from facewright.models.face import Face

_EYES = [POINT_NAMES.index(name) for name in ("right_eye", "left_eye")]
_MOUTH = [POINT_NAMES.index(name) for name in ("right_mouth_corner", "left_mouth_corner")]
CODE_SIZE = 2 * len(POINT_NAMES) + 4


@dataclass(frozen=True, eq=False)
class Columns:
    """A table: each field is an array with one row for each item. Indexing it selects rows."""

    def _columns(self) -> list[NDArray]:
        return list(vars(self).values())

    def __len__(self) -> int:
        return len(self._columns()[0])

    @property
    def shape(self) -> tuple[int]:
        """The number of rows, in the form that lets scikit-learn's model selection slice it like an array."""
        return (len(self),)

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(column[index] for column in self._columns()))

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        """One table with the rows of all the `tables`, in order."""
        return cls(*(np.concatenate(parts) for parts in zip(*(table._columns() for table in tables), strict=True)))


@dataclass(frozen=True, eq=False)
class Frames(Columns):
    """Squares in an image, which may be turned and mirrored.

    A frame's own coordinates start at its centre, and their unit is its size.
    """

    centres: NDArray[np.float64]  # (N, 2) pixels
    sizes: NDArray[np.float64]  # (N,) pixels
    angles: NDArray[np.float64]  # (N,) radians, clockwise
    mirrored: NDArray[np.bool_]  # (N,)

    @property
    def signs(self) -> NDArray[np.float64]:
        """(N,) −1 for a mirrored frame, and 1 for any other."""
        return 1.0 - 2.0 * self.mirrored

    @property
    def axes(self) -> NDArray[np.float64]:
        """(N, 2, 2): each frame's x axis, then its y axis, in pixels."""
        cos, sin, signs = np.cos(self.angles) * self.sizes, np.sin(self.angles) * self.sizes, self.signs
        return np.array([cos * signs, sin * signs, -sin, cos]).T.copy().reshape(-1, 2, 2)

    def to_image(self, points: NDArray) -> NDArray[np.float64]:
        """The pixels of (N, 14, 2) reference `points` in the frames. Mirroring swaps right and left."""
        return self._swapped(points) @ self.axes + self.centres[:, None]

    def from_image(self, points: NDArray) -> NDArray[np.float64]:
        """The inverse of `to_image`: where (N, 14, 2) `points` in pixels lie in the frames."""
        offsets = (points - self.centres[:, None]) / self.sizes[:, None, None] ** 2
        return self._swapped(offsets @ self.axes.transpose(0, 2, 1))

    def _swapped(self, points: NDArray) -> NDArray:
        return np.where(self.mirrored[:, None, None], points[:, MIRRORED_POINTS], points)


@dataclass(frozen=True, eq=False)
class Shapes(Columns):
    """The geometry of N faces, as arrays."""

    points: NDArray[np.float64]  # (N, 14, 2) pixels
    sizes: NDArray[np.float64]  # (N,) the box's side
    poses: NDArray[np.float64]  # (N, 3) yaw, pitch and roll in degrees

    @classmethod
    def of(cls, faces: Sequence[Mapping[str, Any]]) -> Self:
        """The shapes of `faces` as a sample's labels give them."""
        points = np.array([[face["points"][name] for name in POINT_NAMES] for face in faces], float)
        poses = np.array([[face["yaw_deg"], face["pitch_deg"], face["roll_deg"]] for face in faces], float)
        sizes = np.array([face["box"][2] for face in faces], float)
        return cls(points.reshape(-1, len(POINT_NAMES), 2), sizes, poses.reshape(-1, 3))

    @staticmethod
    def of_faces(faces: Sequence[Face]) -> "Shapes":
        """The shapes of `faces` as a model gives them. Each must have all 14 points."""
        return Shapes.of([vars(face) for face in faces])

    @property
    def centres(self) -> NDArray[np.float64]:
        """The (N, 2) centres of the boxes, each of which is the mean of the face's points."""
        return self.points.mean(axis=1)

    def frames(self, mirrored: NDArray[np.bool_] | None = None) -> Frames:
        """The boxes, turned to put the eyes above the mouth.

        `mirrored` says which to mirror. By default, they are those whose nose points to the left.
        """
        down = self.points[:, _MOUTH].sum(axis=1) - self.points[:, _EYES].sum(axis=1)
        mirrored = self.poses[:, 0] < 0 if mirrored is None else mirrored
        return Frames(self.centres, self.sizes, np.arctan2(-down[:, 0], down[:, 1]), mirrored)

    def encode(self, frames: Frames) -> NDArray[np.float32]:
        """The shapes' (N, CODE_SIZE) codes, which are what the aligners learn.

        A code is the points' x and y, the logarithm of the size, and the pose in radians, all relative to `frames`.
        """
        yaw, pitch, roll = np.radians(self.poses.T)
        rest = np.log(self.sizes / frames.sizes), yaw * frames.signs, pitch, (roll - frames.angles) * frames.signs
        return np.column_stack([frames.from_image(self.points).reshape(-1, CODE_SIZE - 4), *rest]).astype(np.float32)

    @classmethod
    def decode(cls, frames: Frames, codes: NDArray[np.float32]) -> Self:
        """The inverse of `encode`: the shapes that have these `codes` in these `frames`."""
        size, yaw, pitch, roll = codes[:, -4:].T
        poses = np.degrees(np.column_stack([yaw * frames.signs, pitch, roll * frames.signs + frames.angles]))
        points = frames.to_image(codes[:, :-4].reshape(-1, len(POINT_NAMES), 2))
        return cls(points, frames.sizes * np.exp(np.clip(size, -0.7, 0.7)), poses)
