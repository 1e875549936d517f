"""A face detector and a landmark model, joined into one model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from facewright.models.face import Face
from facewright.models.protocols import FaceDetector, LandmarkModel


class LandmarkDetector(FaceDetector, LandmarkModel, Protocol):
    """A detector whose faces have points, and which can place them on other faces too. `load_detector` gives one."""


@dataclass(frozen=True, eq=False)
class FacePipeline:
    """A `LandmarkDetector` that is made of any detector and any landmark model.

    Attributes:
        detector: Finds the faces.
        landmarks: Places the points, the landmarks and the pose of each.
        only_missing: Whether a face that the detector already gave landmarks keeps them.
    """

    detector: FaceDetector
    landmarks: LandmarkModel
    only_missing: bool = False

    def detect(self, image: NDArray[np.uint8], *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """See `FaceDetector.detect`."""
        faces = list(self.detector.detect(image, min_face=min_face, threshold=threshold))
        wanted = [index for index, face in enumerate(faces) if not (self.only_missing and face.landmarks)]
        for index, face in zip(wanted, self.place_landmarks(image, [faces[index] for index in wanted]), strict=True):
            faces[index] = face
        return faces

    def place_landmarks(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> list[Face]:
        """See `LandmarkModel.place_landmarks`."""
        return self.landmarks.place_landmarks(image, faces) if faces else []
