"""A fitted cascade of regressions, from a detector's rough shapes to exact points, landmarks and poses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.frames import CODE_SIZE, Frames, Shapes
from facewright.models.cascade.refinement.marked import Marked
from facewright.models.cascade.refinement.reframing import CODE_SIZES, reframed
from facewright.models.cascade.refinement.shape_indexed import Images, ShapeIndexedFeatures, pick
from facewright.models.components.linear import Linear
from facewright.models.stored import stored

_BATCH = 64


@stored("regression", "features", "weights", "prior", "moves")
@dataclass(frozen=True, eq=False)
class Regression:
    """A low-rank regression from `features` to a better code, which is a shape as `Marked` encodes it."""

    features: ShapeIndexedFeatures
    weights: NDArray[np.int8]  # (R, D) from the features to R moves
    prior: Linear  # from the code itself to the same moves
    moves: Linear  # from those to the change in the code

    def __call__(self, images: Images, frames: Frames, codes: NDArray[np.float32]) -> NDArray[np.float32]:
        """Better codes for the faces in the `images` that now have these `codes` in these `frames`."""
        return codes + self.moves(self._projection(self.features(images, frames, codes)) + self.prior(codes))

    @cached_property
    def _projection(self) -> Linear:
        return Linear(self.weights.astype(np.float32), np.zeros(len(self.weights), np.float32))


@stored("regression_stage", "borders_deg", "regressions", "smallest_px")
@dataclass(frozen=True, eq=False)
class RegressionStage:
    """One of the `regressions` for each range of yaw between `borders_deg`.

    Faces that look to the left are mirrored first.
    """

    borders_deg: tuple[float, ...]
    regressions: tuple[Regression, ...]
    smallest_px: float  # a smaller face has nothing more to show, and is left as it is

    def __call__(
        self, images: Images, frames: Frames, codes: NDArray[np.float32], flipped: NDArray[np.bool_]
    ) -> tuple[Frames, NDArray[np.float32]]:
        """New `frames` and better `codes` for faces in the `images`. The `flipped` ones are mirrored if frontal."""
        yaws_deg = np.degrees(codes[:, -3]) * frames.signs
        views = np.searchsorted(self.borders_deg, np.abs(yaws_deg))
        frames, codes = reframed(frames, codes, (yaws_deg < 0) ^ (flipped & (views == 0)))
        views[frames.sizes < self.smallest_px] = -1
        for view in set(views.tolist()) - {-1}:
            own = np.flatnonzero(views == view)
            codes[own] = self.regressions[view](pick(images, own), frames[own], codes[own])
        return frames, codes


@stored("refiner", "means", "stages")
@dataclass(frozen=True, eq=False)
class Refiner:
    """The `stages` of regressions that `PointRefiner` learns. One refiner can serve many threads."""

    means: NDArray[np.float32]  # (Y, C) the mean code at yaws evenly spaced from 0 to 90°
    stages: tuple[RegressionStage, ...]

    def __post_init__(self) -> None:
        if self.means.ndim != 2 or self.means.shape[1] not in CODE_SIZES:  # kernels would run past the end
            raise ValueError(f"mean codes of shape {self.means.shape} fit no set of points")

    @property
    def has_landmarks(self) -> bool:
        """Whether it places the 68 landmarks as well as the 14 points."""
        return self.means.shape[1] > CODE_SIZE

    def __call__(self, images: Images, rough: Shapes) -> Marked:
        """Refine the `rough` shapes of faces in the `images`. Only their boxes, angles and yaws matter.

        Each face is refined twice, the second time mirrored if it is frontal, and the results are averaged.
        """
        if len(rough) > _BATCH:
            batches = np.split(np.arange(len(rough)), range(_BATCH, len(rough), _BATCH))
            return Marked.join([self(pick(images, batch), rough[batch]) for batch in batches])
        twice = np.repeat(np.arange(len(rough)), 2)
        second = np.arange(len(twice)) % 2 == 1
        images, (frames, codes) = pick(images, twice), self.start(rough[twice])
        for stage in self.stages:
            frames, codes = stage(images, frames, codes, second)
        faces = Marked.decode(frames, codes)
        columns = faces.points, faces.sizes, faces.poses, faces.landmarks
        return Marked(*((column[::2] + column[1::2]) / 2 for column in columns))

    def start(self, rough: Shapes) -> tuple[Frames, NDArray[np.float32]]:
        """The frames of the `rough` shapes, and the codes of the mean faces with the same yaws."""
        nearest = np.rint(np.minimum(np.abs(rough.poses[:, 0]), 90) / 90 * (len(self.means) - 1)).astype(int)
        return rough.frames(), self.means[nearest]
