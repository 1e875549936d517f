"""A face detector and a landmark model, joined into one model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import as_array
from facewright.models.detector import Detector
from facewright.models.face import Face
from facewright.models.protocols import FaceDetector, LandmarkModel
from facewright.models.stored import FORMS, stored


@stored("pipeline", "detector", "landmarks")
@dataclass(frozen=True, eq=False)
class FacePipeline(Detector):
    """A `Detector` that is made of any detector and any landmark model.

    Attributes:
        detector: Finds the faces.
        landmarks: Places the points, the landmarks and the pose of each.
    """

    detector: FaceDetector
    landmarks: LandmarkModel

    def detect(self, image: NDArray[np.uint8] | Image, *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """See `Detector.detect`."""
        image = as_array(image)
        return self.complete(image, self.rough_faces(image, min_face, threshold))

    def rough_faces(self, image: NDArray[np.uint8], min_face: float, threshold: float) -> list[Face]:
        """What the detector alone finds in the `image`, with `min_face` and `threshold` as for `detect`."""
        found = self.detector.detect(image, min_face=min_face, threshold=threshold)
        return _faces_in(found, f"{type(self.detector).__name__}.detect")

    def complete(self, image: NDArray[np.uint8], found: Sequence[Face]) -> list[Face]:
        """The faces that the detector `found` in the `image`, with their landmarks."""
        return self.place_landmarks(image, found)

    def place_landmarks(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> list[Face]:
        """See `LandmarkModel.place_landmarks`."""
        method = f"{type(self.landmarks).__name__}.place_landmarks"
        placed = _faces_in(self.landmarks.place_landmarks(image, faces), method) if faces else []
        if len(placed) != len(faces) or not all(face.points.keys() >= set(POINT_NAMES) for face in placed):
            raise InputError(f"{method} must return every face that it is given, with all 14 points")
        return placed

    def place_landmarks_batch(self, images: Sequence[NDArray[np.uint8]], faces: Sequence[Face]) -> list[Face]:
        """`place_landmarks` for one of the `faces` in each of the `images`."""
        return place_landmarks_batch(self.landmarks, images, faces)


@stored("fallback_pipeline", "detector", "landmarks")
@dataclass(frozen=True, eq=False)
class FallbackPipeline(FacePipeline):
    """A pipeline whose landmark model serves only the faces that the detector leaves without points or landmarks."""

    def complete(self, image: NDArray[np.uint8], found: Sequence[Face]) -> list[Face]:
        """See `FacePipeline.complete`."""
        faces = list(found)
        lacking = [index for index, face in enumerate(faces) if not (face.points and face.landmarks)]
        for index, face in zip(lacking, self.place_landmarks(image, [faces[index] for index in lacking]), strict=True):
            faces[index] = face
        return faces


@stored("absent_model", "name")
@dataclass(frozen=True)
class AbsentModel:
    """What a file holds in place of a detector, a landmark model or an embedder that cannot be stored.

    Attributes:
        name: The name of that object's class.
    """

    name: str

    def detect(self, image: NDArray[np.uint8], *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """Refuse, and say how to supply a detector."""
        self._refuse("detector")

    def place_landmarks(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> list[Face]:
        """Refuse, and say how to supply a landmark model."""
        self._refuse("landmarks")

    def embed(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
        """Refuse, and say how to supply an embedder."""
        self._refuse("embedder")

    def _refuse(self, role: str) -> NoReturn:
        raise InputError(
            f"the identifier was enrolled with an object of the class {self.name}, which its file cannot hold; "
            f"give one again, as in load_identifier(path, {role}=...)"
        )


def _faces_in(answer: object, method: str) -> list[Face]:
    """The faces in the `answer` of a `method` that may be the user's own."""
    if isinstance(answer, Iterable):
        faces = list(answer)
        if all(isinstance(face, Face) for face in faces):
            return faces
    raise InputError(f"{method} must return a list of facewright.Face")


def place_landmarks_batch(
    model: LandmarkModel, images: Sequence[NDArray[np.uint8]], faces: Sequence[Face]
) -> list[Face]:
    """Let the `model` place landmarks on one of the `faces` in each of the `images`, all at once if it can."""
    if batched := getattr(model, "place_landmarks_batch", None):
        return batched(images, faces)
    return [model.place_landmarks(image, [face])[0] for image, face in zip(images, faces, strict=True)]


def without_refinement(detector: FaceDetector) -> FaceDetector:
    """A quicker form of the `detector` if it offers one, for when rough points will do."""
    return quicker() if (quicker := getattr(detector, "without_refinement", None)) else detector


def landmark_model_of(detector: Detector) -> LandmarkModel:
    """The part of the `detector` that places landmarks, which may be all of it."""
    return detector.landmarks if isinstance(detector, FacePipeline) else detector


def foreign_parts(model: object) -> list[str]:
    """The class names of the user's own objects within a `model`.

    Such an object cannot be stored or fingerprinted, and nothing says that threads or processes can share it.
    """
    if isinstance(model, FacePipeline):
        return list(dict.fromkeys(foreign_parts(model.detector) + foreign_parts(model.landmarks)))
    return [] if type(model) in FORMS else [type(model).__name__]


def storable(model: Any) -> Any:
    """The `model`, with an `AbsentModel` in place of each of its `foreign_parts`."""
    if isinstance(model, FacePipeline):
        return replace(model, detector=storable(model.detector), landmarks=storable(model.landmarks))
    return AbsentModel(type(model).__name__) if foreign_parts(model) else model
