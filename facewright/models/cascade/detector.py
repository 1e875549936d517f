"""The detector that `facewright train` makes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from facewright.core.face_points import POINT_NAMES
from facewright.media.images import grey
from facewright.models.cascade.candidates import Candidates
from facewright.models.cascade.cascade import Cascade
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.cascade.refinement.marked import Marked
from facewright.models.cascade.refinement.refiner import Refiner
from facewright.models.cascade.rough_shapes import rough_shape
from facewright.models.cascade.stages import RefinementStage
from facewright.models.detector import Detector
from facewright.models.face import Face, check_min_face
from facewright.models.stored import stored


@stored("detector", "cascade")
@dataclass(frozen=True, eq=False)
class ComponentDetector(Detector):
    """Finds faces and places their landmarks with a cascade that ends in the papers' hierarchy of components.

    Attributes:
        cascade: Its stages and their classifiers.
    """

    cascade: Cascade
    needs_color: ClassVar[bool] = False  # so that photos can be read in grey

    def detect(self, image: NDArray[np.uint8] | Image, *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """See `Detector.detect`."""
        return self.find(Pyramid(grey(image)), min_face, threshold)[0]

    def find(self, image: Pyramid, min_face: float, threshold: float) -> tuple[list[Face], Shapes]:
        """As `detect`, for an `image` that is already a pyramid. The faces are returned as `Shapes` too."""
        check_min_face(min_face)
        found = Candidates.join(self.cascade.run(image, min_face, threshold))
        scores = enumerate(found.scores.tolist())
        return [Face(score=score, **_geometry(found.shapes, n)) for n, score in scores], found.shapes

    def place_landmarks(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> list[Face]:
        """The same `faces` of the `image`, with this detector's points, landmarks, pose and box.

        A face needs only a box, which any detector may have drawn. Its points and pose are used if it has them.
        """
        return self._place([Pyramid(grey(image))] * len(faces), faces)

    def place_landmarks_batch(self, images: Sequence[NDArray[np.uint8]], faces: Sequence[Face]) -> list[Face]:
        """As `place_landmarks`, for `faces` that each lie in their own one of the `images`."""
        return self._place([Pyramid(grey(image)) for image in images], faces)

    def _place(self, images: list[Pyramid], faces: Sequence[Face]) -> list[Face]:
        if not faces:
            return []
        shapes = Shapes.join([rough_shape(self.cascade, *pair) for pair in zip(images, faces, strict=True)])
        if refiner := self.refiner:
            shapes = refiner(images, shapes)
        return [replace(face, outline=(), uncertainty={}, **_geometry(shapes, n)) for n, face in enumerate(faces)]

    @property
    def refiner(self) -> Refiner | None:
        """What places the exact points. Without one, points are rougher and there are no landmarks."""
        return next((stage.refiner for stage in self.cascade.stages if isinstance(stage, RefinementStage)), None)

    @property
    def has_landmarks(self) -> bool:
        """Whether faces get the 68 landmarks, which a detector learns only from heads that have them."""
        return self.refiner is not None and self.refiner.has_landmarks

    def without_refinement(self) -> Self:
        """A quicker detector that finds the same faces, with rougher points and no landmarks."""
        stages = tuple(stage for stage in self.cascade.stages if not isinstance(stage, RefinementStage))
        return replace(self, cascade=replace(self.cascade, stages=stages))


def _geometry(shapes: Shapes, index: int) -> dict[str, Any]:
    """The fields of a `Face` that one of the `shapes` gives."""
    size, points = shapes.sizes[index].item(), shapes.points[index]
    x, y = points.mean(axis=0).tolist()
    landmarks = shapes.landmarks[index].tolist() if isinstance(shapes, Marked) else []
    return {
        "box": (x - size / 2, y - size / 2, size, size),
        **dict(zip(("yaw_deg", "pitch_deg", "roll_deg"), shapes.poses[index].tolist(), strict=True)),
        "points": dict(zip(POINT_NAMES, map(tuple, points.tolist()), strict=True)),
        "landmarks": tuple(map(tuple, landmarks)),
    }
