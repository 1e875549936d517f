"""The trained face detector."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import grey
from facewright.models import archive
from facewright.models.cascade.cascade import Cascade
from facewright.models.cascade.critic import Critic
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.cascade.refinement.landmark_shapes import LandmarkShapes
from facewright.models.cascade.refinement.refiner import Refiner
from facewright.models.cascade.suppression import strongest
from facewright.models.face import SMALLEST_FACE_PX, Face

SHIPPED = Path(str(files("facewright.assets") / "detector.npz"))
_OVERLAP = 0.45
_SAME = 0.7  # boxes that overlap more share one second look
_DOUBT = 0.3  # how far below the threshold a window may score and still get one
_CRITIC_DOUBT = 0.8  # and still be shown to the critic
_PER_OCTAVE = 0.05
_BATCH = 64


@dataclass(frozen=True, eq=False)
class Detector:
    """Finds faces: `Detector.load().detect(read_image("photo.jpg"))`. One detector can serve many threads."""

    cascade: Cascade
    refiner: Refiner | None = None  # without one, points are rougher and there are no landmarks
    critic: Critic | None = None

    @classmethod
    def load(cls, path: Path | str | None = None) -> Self:
        """A saved detector, or by default the one that comes with Facewright."""
        return archive.load(cls, Path(path or SHIPPED))

    def save(self, path: Path | str) -> None:
        archive.save(self, Path(path))

    def detect(self, image: NDArray[np.uint8], *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """The faces in an (H, W, 3) RGB or (H, W) grey image, best first. `min_face` is the box's side in pixels."""
        return self.find(Pyramid(grey(image)), min_face, threshold)[0]

    def find(self, image: Pyramid, min_face: float, threshold: float) -> tuple[list[Face], Shapes]:
        """`detect`, with the same faces as arrays too."""
        if not min_face >= SMALLEST_FACE_PX:
            raise InputError(f"the smallest face must be at least {SMALLEST_FACE_PX} pixels, not {min_face:g}")
        batches = [(b.shapes, b.scores) for b in self.cascade.candidates(image, min_face)]
        shapes = Shapes.join([Shapes.of([]), *(shapes for shapes, _ in batches)])
        scores = np.concatenate([np.empty(0), *(scores for _, scores in batches)])
        shapes, scores = self._reviewed(image, shapes, scores, threshold)
        shapes, scores = shapes[scores >= threshold], scores[scores >= threshold]
        best = strongest(shapes, scores, _OVERLAP, nested=True)
        shapes = shapes[best]
        if self.refiner and len(shapes):
            shapes = LandmarkShapes.join(
                [self.refiner(image, shapes[n : n + _BATCH]) for n in range(0, len(shapes), _BATCH)]
            )
        return [_face(shapes[n : n + 1], score) for n, score in enumerate(scores[best].tolist())], shapes

    def _reviewed(self, image: Pyramid, shapes: Shapes, scores: NDArray, threshold: float) -> tuple[Shapes, NDArray]:
        """The candidates that come near the threshold, with their final scores."""
        doubt = _CRITIC_DOUBT if self.critic else _DOUBT
        likely = np.flatnonzero(scores + _size_prior(shapes) >= threshold - doubt)
        likely = likely[strongest(shapes[likely], scores[likely], _SAME, nested=False)]
        shapes, scores, prior = shapes[likely], scores[likely], _size_prior(shapes[likely])
        if not len(shapes):
            return shapes, scores
        if not self.critic:
            return shapes, self.cascade.second_look(image, shapes) + prior
        first, better = self.critic.look(image, shapes)
        near = self.critic.blend(scores, first) + prior >= threshold - _DOUBT
        if not near.any():
            return shapes[near], scores[near]
        second, better = self.critic.look(image, better[near], flip=True)
        own = (first[near] + second) / 2
        return better, self.critic.blend(self.cascade.second_look(image, shapes[near]), own) + prior[near]


def landmark_detector(path: Path | str | None) -> Detector:
    """A detector that finds landmarks: by default the shipped one."""
    detector = Detector.load(path)
    if not (detector.refiner and detector.refiner.has_landmarks):
        raise InputError(f"{path}: this detector has learned no landmarks, since its heads had none")
    return detector


def _size_prior(shapes: Shapes) -> NDArray[np.float64]:
    """An image has far fewer large windows than small ones, but not far fewer large faces."""
    return _PER_OCTAVE * np.log2(np.minimum(shapes.sizes, 160) / 20)


def _face(shape: Shapes, score: float) -> Face:
    size, (x, y), (yaw, pitch, roll) = shape.sizes.item(), shape.centres[0].tolist(), shape.poses[0].tolist()
    points = {name: (px, py) for name, (px, py) in zip(POINT_NAMES, shape.points[0].tolist(), strict=True)}
    landmarks = tuple(map(tuple, shape.landmarks[0].tolist())) if isinstance(shape, LandmarkShapes) else ()
    return Face((x - size / 2, y - size / 2, size, size), score, yaw, pitch, roll, points, landmarks)
