"""What `Identifier.load` gives, whichever kind of identifier a file holds."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Self

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from facewright.core.files import replacing
from facewright.media.images import as_array
from facewright.models import archive
from facewright.models.face import Candidate, Face, NamedFace
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.models.pipeline import foreign_parts, storable
from facewright.models.protocols import FaceDetector

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Identifier(ABC):
    """Names faces: `Identifier.load("identifier.npz").identify(read_image("photo.jpg"))`.

    Attributes:
        detector: Finds the faces, and gives each its 14 points.
        names: The enrolled people.
        photos: The hashes of the photos that it learned from, or None if its file does not say.
    """

    detector: FaceDetector
    names: tuple[str, ...]
    photos: PhotoHashes | None = field(default=None, kw_only=True)

    @property
    def needs_color(self) -> bool:
        """Whether a grey image may give other results."""
        return True

    @property
    def foreign_parts(self) -> list[str]:
        """The class names of the user's own objects within it, which neither files nor threads can share."""
        return foreign_parts(self.detector)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read the identifier in the file at `path`."""
        return archive.load(cls, Path(path))

    def save(self, path: Path | str) -> None:
        """Write the identifier to `path`, with its detector, its landmark model and any embedder.

        If one of those is an object of your own, the file holds only its name and a warning says so. Open such a file
        with `load_identifier(path, detector=..., landmarks=..., embedder=...)`.
        """
        with replacing(Path(path)) as file:
            self.write(file)

    def write(self, file: IO[bytes]) -> None:
        """As `save`, but to an open binary `file`."""
        for name in self.foreign_parts:
            log.warning("a file cannot hold the %s object: give it to load_identifier when you open the file", name)
        archive.write(self._storable(), file)

    def _storable(self) -> Self:
        return replace(self, detector=storable(self.detector))

    def identify(
        self, image: NDArray[np.uint8] | Image, *, min_face: float = 40, threshold: float = 0, name_threshold: float = 0
    ) -> list[NamedFace]:
        """The faces that the detector finds, each with its best candidate's name if that scores high enough.

        Args:
            image: An RGB or grey image.
            min_face: The side in pixels of the smallest box to look for.
            threshold: The detector's lowest score to report.
            name_threshold: The lowest score that gets a name.
        """
        image, named = as_array(image), []
        faces = self.detector.detect(image, min_face=min_face, threshold=threshold)
        for face, scores in zip(faces, self.score_faces(image, faces), strict=True):
            ranked = tuple(Candidate(self.names[k], float(scores[k])) for k in np.argsort(-scores, kind="stable"))
            name = ranked[0].name if ranked[0].score >= name_threshold else None
            named.append(NamedFace(**vars(face), name=name, candidates=ranked))
        return named

    @abstractmethod
    def score_faces(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
        """The (N, K) scores of the `faces` of an `image` for each of the `names`. Each face must have its 14 points."""
