"""The three things that a model can do with an image. Evaluation, enrolment, fitting and annotation know only these.

An image is an (H, W, 3) RGB or (H, W) grey array of `uint8`.

A model may also offer any of these, which only save time or work:

- `needs_color = False`, if a grey image serves it as well as a colour one;
- `has_landmarks`, which says whether a detector's own faces have landmarks;
- `without_refinement()`, a quicker detector whose points may be rough;
- `place_landmarks_batch(images, faces)`, for one face in each of many images.
"""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from facewright.models.face import Face


@runtime_checkable
class FaceDetector(Protocol):
    """Anything that finds faces."""

    def detect(self, image: NDArray[np.uint8], *, min_face: float = 40, threshold: float = 0) -> list[Face]:
        """The faces in the `image`, best first. A face needs only its `box` and its `score`.

        Args:
            image: Where to look.
            min_face: The side in pixels of the smallest box to look for.
            threshold: The lowest score to report. 0 is a good threshold, and −1 gives the whole useful range.
        """


@runtime_checkable
class LandmarkModel(Protocol):
    """Anything that places points on faces that have been found."""

    def place_landmarks(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> list[Face]:
        """The same `faces` of the `image`, in the same order, with their points, landmarks and pose."""


@runtime_checkable
class Embedder(Protocol):
    """Anything that turns a face into a vector that is alike for the photos of one person."""

    def embed(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
        """An (N, D) unit vector for each of the `faces` of the `image`, which must have their points."""
