"""The trained face identifier."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from facewright.media.images import grey
from facewright.models import archive
from facewright.models.cascade.detector import Detector
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.combiners import Mean
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.windows import Windows
from facewright.models.face import Candidate, NamedFace
from facewright.models.identification.calibration import Calibration
from facewright.models.identification.photo_hashes import PhotoHashes

_LOOKS = (0, 0, 1), (2, 0, 1), (-2, 0, 1), (0, 2, 1), (0, -2, 1), (0, 0, 0.94), (0, 0, 1.06)  # x, y and zoom


def face_windows(image: Pyramid | list[Pyramid], shapes: Shapes, window: Window) -> Windows:
    """Upright windows of located faces. None is mirrored, since a face's two sides differ."""
    frames = shapes.frames(np.zeros(len(shapes), bool))
    return Windows(window.cut(image, frames), window.locate(frames, shapes.points))


def best_outputs(
    hierarchy: Hierarchy, windows: Windows, searches: bool
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """As `Hierarchy.outputs`. With `searches`, each is the highest over a few looks, as points may be off."""
    looks, side = _LOOKS if searches else _LOOKS[:1], windows.shape[1]
    images = np.empty((len(looks), *windows.shape), np.uint8)
    for (x, y, zoom), own in zip(looks, images, strict=True):
        matrix = np.column_stack([zoom * np.eye(2), np.add((x, y), (1 - zoom) * (side - 1) / 2)])
        for source, target in zip(windows.images, own, strict=True):
            Pyramid(source).warp(0, matrix, target)
    maps = hierarchy.features.maps(images.reshape(-1, side, side))
    outputs, corners = hierarchy.outputs(maps, np.tile(windows.points, (len(looks), 1, 1)))
    return outputs.reshape(len(looks), len(windows), *outputs.shape[1:]).max(axis=0), corners[: len(windows)]


@dataclass(frozen=True, eq=False)
class Identifier:
    """Names faces: `Identifier.load("identifier.npz").identify(read_image("photo.jpg"))`."""

    detector: Detector
    names: tuple[str, ...]
    window: Window
    hierarchy: Hierarchy
    searches: bool
    calibration: Calibration
    zero: float  # the evidence at a score of 0
    photos: PhotoHashes | None = None  # of those that it learned from; None if the file does not say

    @classmethod
    def load(cls, path: Path | str) -> Self:
        return archive.load(cls, Path(path))

    def save(self, path: Path | str) -> None:
        archive.save(self, Path(path))

    def identify(
        self, image: NDArray[np.uint8] | Image, *, min_face: float = 40, threshold: float = 0, name_threshold: float = 0
    ) -> list[NamedFace]:
        """The faces that `Detector.detect` finds, each with its best candidate's name if that scores high enough."""
        pyramid, named = Pyramid(grey(image)), []
        faces, shapes = self.detector.find(pyramid, min_face, threshold)
        for face, scores in zip(faces, self.scores(face_windows(pyramid, shapes, self.window)), strict=True):
            ranked = tuple(Candidate(self.names[k], float(scores[k])) for k in np.argsort(-scores, kind="stable"))
            name = ranked[0].name if ranked[0].score >= name_threshold else None
            named.append(NamedFace(**vars(face), name=name, candidates=ranked))
        return named

    def scores(self, windows: Windows) -> NDArray[np.float32]:
        """(N, K), in the order of `names`.

        The combiner orders the candidates, and the first one's score is its calibrated evidence: votes and softmax
        outputs say who is likeliest, but not whether that is likely. `Mean` is the evidence itself.
        """
        outputs, corners = best_outputs(self.hierarchy, windows, self.searches)
        evidence = self.calibration.evidence(outputs) - self.zero
        if isinstance(self.hierarchy.combiner, Mean):
            return evidence
        combined = self.hierarchy.combine(outputs, corners)
        best = np.take_along_axis(evidence, combined.argmax(axis=1)[:, None], axis=1)
        return combined - combined.max(axis=1, keepdims=True) + best
