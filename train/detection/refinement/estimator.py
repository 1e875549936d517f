"""Learning to refine points: the supervised descent method, with a regression for each stage and range of yaw."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from facewright.core.errors import InputError
from facewright.core.limits import Count, Positive, Within
from facewright.core.streams import stream
from facewright.core.threads import in_threads
from facewright.models.cascade.frames import Frames, Shapes
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.cascade.refinement.marked import Marked
from facewright.models.cascade.refinement.refiner import Refiner, Regression, RegressionStage
from facewright.models.cascade.refinement.shape_indexed import Images, pick
from facewright.models.components.features import Gradients
from facewright.train.detection.refinement.point_groups import PointGroup, face_parts, whole_face
from facewright.train.detection.refinement.regression_training import RegressionTrainer

_MIN_FACES = 30
_OVERLAP_DEG = 10  # how far beyond its own range of yaw a regression learns
_JITTER = 0.2  # of the first error; it stands in for how much worse each stage does on faces that it has not seen
_LEAST_DETAIL = 0.3  # a face that is enlarged more than this for a stage after the second is left out of it
_RUN = 2048


@dataclass(frozen=True)
class StageSchedule:
    """A run of stages that differ only in how large they see the face: its box is one of `boxes_px` in each."""

    boxes_px: tuple[Annotated[int, Within(16, 160)], ...]
    probes: Count  # spots at which each stage reads the features
    rank: Count  # independent ways in which it can change a shape
    damping: Positive  # of the ridge regressions


_WHOLE, _PARTS, _FEATURES = (
    StageSchedule((32, 48, 64), 130, 32, 1.5),
    StageSchedule((80, 112), 80, 48, 12),
    Gradients(8, 0),
)


@dataclass(eq=False)
class PointRefiner(BaseEstimator):
    """Learns to go from rough shapes to the 14 points, the 68 landmarks and the pose.

    What is learned is `refiner_`, which needs no scikit-learn.

    Attributes:
        whole: The first stages, which move the whole face.
        parts: The later stages, which move each of its parts alone.
        features: What the regressions read.
        borders_deg: The borders between ranges of yaw, each of which has its own regression in every stage.
        faces: The most faces that a regression learns from.
        error: How far off the rough shapes are, as a share of the box.
        seed: The seed of those errors.
        n_jobs: The number of threads; by default, one for each core.
    """

    whole: StageSchedule = _WHOLE
    parts: StageSchedule = _PARTS
    features: Gradients = _FEATURES
    borders_deg: tuple[float, ...] = (22, 55)
    faces: Annotated[int, Within(_MIN_FACES)] = 8000
    error: Annotated[float, Within(0)] = 0.05
    seed: int = 0
    n_jobs: int | None = None

    def fit(self, images: list[Pyramid], truth: Marked) -> Self:
        """Learn from the `truth` about faces that each have their own one of the `images`, already augmented."""
        if len(images) != len(truth):
            raise ValueError(f"{len(images)} images do not go with {len(truth)} faces")
        if min(len(truth), self.faces) < _MIN_FACES:
            raise InputError(f"refining points needs {_MIN_FACES} faces or more, not {min(len(truth), self.faces)}")
        if not self.whole.boxes_px or not all(a < b for a, b in pairwise([0, *self.borders_deg, 180])):
            raise InputError("refining points needs a whole-face stage, and borders_deg that rise from above 0")
        rng, refiner = stream("refiner", self.seed), Refiner(_means(truth), ())
        faces = Marked.decode(*refiner.start(disturbed(truth, rng, self.error)))
        for number, (parts, trainer) in enumerate(self._schedule(truth.landmarks.shape[1])):
            smallest_px = trainer.box_px * _LEAST_DETAIL * (number > 1)
            usable = np.flatnonzero(truth.sizes >= smallest_px)
            if len(usable) < _MIN_FACES:
                continue
            if refiner.stages:
                faces = self._advance(refiner.stages[-1], images, faces)
                faces = disturbed(faces, rng, _JITTER * self.error / number)
            regressions = self._regressions(trainer, parts, pick(images, usable), faces[usable], truth[usable])
            refiner = replace(
                refiner, stages=(*refiner.stages, RegressionStage(tuple(self.borders_deg), regressions, smallest_px))
            )
        self.refiner_ = refiner
        return self

    def predict(self, images: Images, rough: Shapes) -> Marked:
        """Refine the `rough` shapes. `images` is one image for all of them, or a list with one for each."""
        check_is_fitted(self)
        return self.refiner_(images, rough)

    def score(self, images: Images, truth: Marked) -> float:
        """Minus the points' mean distance from the `truth` in the `images`, as a share of the box.

        The starts are off by `error`.
        """
        found = self.predict(images, disturbed(truth, stream("refiner's test", self.seed), self.error))
        return -float((np.linalg.norm(found.points - truth.points, axis=2) / truth.sizes[:, None]).mean())

    def _schedule(self, landmarks: int) -> list[tuple[list[PointGroup], RegressionTrainer]]:
        return [
            (parts, RegressionTrainer(self.features, box_px, stages.probes, stages.rank, stages.damping))
            for parts, stages in ((whole_face(landmarks), self.whole), (face_parts(landmarks), self.parts))
            for box_px in stages.boxes_px
        ]

    def _regressions(
        self,
        trainer: RegressionTrainer,
        parts: list[PointGroup],
        images: list[Pyramid],
        faces: Marked,
        truth: Marked,
    ) -> tuple[Regression, ...]:
        def fit(yaw_deg: tuple[float, float]) -> Regression:
            rng, (low, high) = stream(f"refiner {yaw_deg}", self.seed, trainer.box_px), yaw_deg
            beyond = np.abs(np.abs(faces.poses[:, 0]) - (low + high) / 2) - (high - low) / 2
            near = beyond <= max(_OVERLAP_DEG, np.sort(beyond)[_MIN_FACES - 1])
            chosen = np.sort(rng.permutation(np.flatnonzero(near))[: self.faces])
            own = faces[chosen]
            frames = own.frames(None if low > 0 else rng.random(len(own)) < 0.5)
            return trainer.fit(parts, pick(images, chosen), frames, own.encode(frames), truth[chosen].encode(frames))

        return tuple(in_threads(fit, pairwise([0, *self.borders_deg, 180]), self.n_jobs))

    def _advance(self, stage: RegressionStage, images: list[Pyramid], faces: Marked) -> Marked:
        def advance(start: int) -> Marked:
            some = faces[start : start + _RUN]
            frames, flipped = some.frames(), np.arange(len(some)) % 2 == 1
            return Marked.decode(*stage(images[start : start + _RUN], frames, some.encode(frames), flipped))

        return Marked.join(list(in_threads(advance, range(0, len(faces), _RUN), self.n_jobs)))


def disturbed(faces: Marked, rng: Generator, error: float) -> Marked:
    """The `faces`, moved by `rng` about `error` of their size off centre, and as far in scale, angle and yaw."""
    true = faces.frames()
    x, y, scale, angle, yaw = rng.standard_normal((5, len(faces))) * error * rng.uniform(0.2, 1.4, len(faces))
    centres = true.centres + np.column_stack([x, y]) * true.sizes[:, None]
    frames = Frames(centres, true.sizes * np.exp(1.7 * scale), true.angles + 2 * angle, true.mirrored)
    moved = Marked.decode(frames, faces.encode(true))
    return replace(moved, poses=moved.poses + np.outer(np.degrees(4 * yaw), (1, 0, 0)))


def _means(truth: Marked) -> NDArray[np.float32]:
    codes, yaws = truth.encode(truth.frames()), np.abs(truth.poses[:, 0])
    nearest = np.argsort(np.abs(yaws - np.linspace(0, 90, 10)[:, None]), axis=1)[:, : len(truth) // 20 + 1]
    return codes[nearest].mean(axis=1)
