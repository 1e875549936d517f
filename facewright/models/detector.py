"""What `Detector.load` gives, whichever kind of model a file holds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from facewright.models import archive
from facewright.models.face import Face


class Detector(ABC):
    """Finds faces and places their landmarks: `Detector.load().detect(read_image("photo.jpg"))`.

    It is a `FaceDetector` and a `LandmarkModel`, and one detector can serve many threads.
    """

    @staticmethod
    def load(path: Path | str | None = None) -> "Detector":
        """Read the detector at `path`, or by default the one that comes with Facewright."""
        from facewright.models.loading import load_detector  # which imports the kinds of detector, and so this module

        return load_detector(path or None)

    def save(self, path: Path | str) -> None:
        """Write the detector to `path`, in place of any file there."""
        archive.save(self, Path(path))

    @abstractmethod
    def detect(self, image: NDArray[np.uint8] | Image, *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """The faces in an `image`, best first.

        Args:
            image: An (H, W, 3) RGB or (H, W) grey array of `uint8`, or a PIL image of any mode.
            min_face: The side in pixels of the smallest box to look for.
            threshold: The lowest score to report.
        """

    @abstractmethod
    def place_landmarks(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> list[Face]:
        """See `LandmarkModel.place_landmarks`."""
