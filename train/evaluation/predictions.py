"""The faces that someone else's model found, from a file or from a function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.core.boxes import overlaps
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import rgb
from facewright.models.face import Face
from facewright.train.evaluation.box_style import ROUGH_OVERLAP, Boxes, are_corners
from facewright.train.evaluation.predicted_face import predicted_face
from facewright.train.evaluation.prediction_file import PredictionFile

FaceFunction = Callable[[NDArray[np.uint8]], Iterable[Face | Mapping[str, Any]] | None]
_FIELDS = {"landmarks": "68 landmarks", "embedding": "an embedding"}  # that a benchmark may test
_LEAST_ON_FACES = 0.25  # of the boxes that could each have a face
_MOST_NAMES = 14  # of points, in a note


class Predictions:
    """Faces that another program found. A test takes them in place of `TestedModels`, and runs no model on them.

    Args:
        name: What messages call them.
        source: A file that has been read, or a function of an (H, W, 3) RGB image that returns its faces.
        threshold: The lowest score of a face, where a benchmark draws no curve over it.
    """

    kinds: tuple[str, ...] = "detector", "landmarks", "embedding"  # see `TestedModels.kinds`

    def __init__(self, name: str, source: PredictionFile | FaceFunction, threshold: float = 0) -> None:
        self.name, self.source, self.threshold = name, source, threshold
        self._fields: set[str] = set()
        self._point_names: set[str] = set()
        self._dimensions: set[int] = set()
        self._best_score = -np.inf
        self._boxes_miss = False
        for faces in source.faces.values() if isinstance(source, PredictionFile) else ():
            self._record(faces)

    @property
    def allows_threads(self) -> bool:
        """See `TestedModels.allows_threads`."""
        return isinstance(self.source, PredictionFile)

    def boxes(self, image: NDArray[np.uint8], path: Path | None, *_: float) -> list[Face]:
        """All faces of the `image` in the file at `path`, best first, whatever their sizes and their scores."""
        if isinstance(self.source, PredictionFile):
            faces = self.source.faces.get(path, ()) if path else ()
        else:
            written = self.source(np.array(rgb(image)))
            if isinstance(written, Mapping | str) or not isinstance(written, Iterable | None):
                raise InputError(f"{self.name}, on {path}: it must return a list of faces")
            written = [] if written is None else list(written)
            try:
                self._record(faces := [predicted_face(face) for face in written])
            except ValueError as error:
                raise InputError(f"{self.name}, on {path}: {error}") from None
        return sorted(faces, key=lambda face: -face.score)

    def faces(self, image: NDArray[np.uint8], path: Path | None) -> list[Face]:
        """Those faces of the `image` in the file at `path` that reach the threshold."""
        return [face for face in self.boxes(image, path) if face.score >= self.threshold]

    def embedding(self, image: NDArray[np.uint8], face: Face) -> NDArray[np.float32] | None:
        """The vector that was given for a `face` of the `image`."""
        return np.array(face.embedding, np.float32) if face.embedding else None

    def require(self, field: str, title: str) -> None:
        """Refuse if no face so far has the `field` that the benchmark with this `title` tests."""
        if field in _FIELDS and field not in self._fields:
            raise InputError(f"{self.name}: no face has {_FIELDS[field]}, which {title} tests")

    def require_pixel_boxes(self, images: Sequence[tuple[Boxes, Boxes]]) -> None:
        """Refuse boxes in another form than ours, or else doubt them if they miss the faces.

        The `images` are given as for `box_style`.
        """
        if 0 < max((found.max(initial=0) for found, _ in images), default=0) <= 1.5:
            raise InputError(f"{self.name}: its boxes are shares of the image; give [x, y, width, height] in pixels")
        if are_corners(images):
            raise InputError(f"{self.name}: its boxes are [left, top, right, bottom]; give [x, y, width, height]")
        possible = sum(min(len(found), len(faces)) for found, faces in images)
        on_faces = sum((overlaps(faces, found) > ROUGH_OVERLAP).any(axis=1).sum() for found, faces in images)
        self._boxes_miss = bool(on_faces < _LEAST_ON_FACES * possible)

    @property
    def unpredicted(self) -> list[str]:
        """The test images that a file does not name."""
        return list(map(str, self.source.unpredicted)) if isinstance(self.source, PredictionFile) else []

    @property
    def notes(self) -> list[str]:
        """What a reader of the figures must know of the images that a file names."""
        notes = []
        if isinstance(file := self.source, PredictionFile):
            if missing := len(file.unpredicted):
                what = "COCO result" if file.is_coco else "line"
                notes.append(
                    f"There is no {what} for {missing:,} of the {missing + len(file.faces):,} images, so nothing "
                    "counts as found there."
                )
            if file.untested:
                notes.append(f"The test does not use {file.untested:,} of the files that the predictions name.")
        return notes

    @property
    def doubts(self) -> list[str]:
        """The signs that the faces so far are not written as they were meant."""
        doubts = []
        if unknown := sorted(self._point_names.difference(POINT_NAMES)):
            names = ", ".join(unknown[:_MOST_NAMES])
            doubts.append(f"These points are not scored, since no reference point has their name: {names}.")
        if -np.inf < self._best_score < self.threshold:
            doubts.append(f"No score reaches {self.threshold:g}; set threshold= to the model’s own.")
        if self._boxes_miss:
            doubts.append("Hardly any box is on a face; boxes must be [x, y, width, height] in the image’s own pixels.")
        return doubts

    def _record(self, faces: Sequence[Face]) -> None:
        self._fields |= {field for field in _FIELDS if any(getattr(face, field) for face in faces)}
        self._point_names |= {name for face in faces for name in face.points}
        self._best_score = max([self._best_score, *(face.score for face in faces)])
        self._dimensions |= {len(face.embedding) for face in faces if face.embedding}
        if len(self._dimensions) > 1:
            raise ValueError(f"it gives embeddings of {min(self._dimensions)} numbers and of {max(self._dimensions)}")
