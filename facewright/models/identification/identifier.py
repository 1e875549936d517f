"""The trained face identifier."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Self

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from facewright.core.files import replacing
from facewright.media.images import grey
from facewright.models import archive
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.combiners import Mean
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.windows import Windows
from facewright.models.face import Candidate, NamedFace
from facewright.models.identification.calibration import Calibration
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.models.pipeline import foreign_parts, storable
from facewright.models.protocols import FaceDetector
from facewright.models.stored import stored

log = logging.getLogger(__name__)
_JITTERS = (0, 0, 1), (2, 0, 1), (-2, 0, 1), (0, 2, 1), (0, -2, 1), (0, 0, 0.94), (0, 0, 1.06)  # x, y and zoom


def face_windows(image: Pyramid | list[Pyramid], shapes: Shapes, window: Window) -> Windows:
    """Cut an upright `window` at each of the `shapes`, from one `image` or from one for each.

    None is mirrored, since a face's two sides differ.
    """
    frames = shapes.frames(np.zeros(len(shapes), bool))
    return Windows(window.cut(image, frames), window.locate(frames, shapes.points))


def best_outputs(
    hierarchy: Hierarchy, windows: Windows, searches: bool
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """The `hierarchy`'s outputs and corners for the `windows`, as `Hierarchy.outputs` gives them.

    With `searches`, each output is the highest over a few small shifts and zooms, since the points may be off.
    """
    jitters, side = _JITTERS if searches else _JITTERS[:1], windows.shape[1]
    images = np.empty((len(jitters), *windows.shape), np.uint8)
    for (x, y, zoom), own in zip(jitters, images, strict=True):
        matrix = np.column_stack([zoom * np.eye(2), np.add((x, y), (1 - zoom) * (side - 1) / 2)])
        for source, target in zip(windows.images, own, strict=True):
            Pyramid(source).warp(0, matrix, target)
    maps = hierarchy.features.maps(images.reshape(-1, side, side))
    outputs, corners = hierarchy.outputs(maps, np.tile(windows.points, (len(jitters), 1, 1)))
    return outputs.reshape(len(jitters), len(windows), *outputs.shape[1:]).max(axis=0), corners[: len(windows)]


@stored("identifier", "detector", "names", "window", "hierarchy", "searches", "calibration", "zero", "photos")
@dataclass(frozen=True, eq=False)
class Identifier:
    """Names faces: `Identifier.load("identifier.npz").identify(read_image("photo.jpg"))`.

    Attributes:
        detector: Finds the faces, and gives each its 14 points.
        names: The enrolled people.
        window: The size at which each face is cut out.
        hierarchy: The component classifiers and their combiner.
        searches: Whether each component takes its best output over small shifts and zooms.
        calibration: Puts the components' outputs on one scale.
        zero: The evidence that gives a score of 0.
        photos: The hashes of the photos that it learned from, or None if its file does not say.
    """

    detector: FaceDetector
    names: tuple[str, ...]
    window: Window
    hierarchy: Hierarchy
    searches: bool
    calibration: Calibration
    zero: float
    photos: PhotoHashes | None = None

    @property
    def needs_color(self) -> bool:
        """Whether a grey image may give other results. That depends on the detector alone."""
        return getattr(self.detector, "needs_color", True)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read the identifier in the file at `path`."""
        return archive.load(cls, Path(path))

    def save(self, path: Path | str) -> None:
        """Write the identifier to `path`, with its detector and its landmark model.

        If one of those is an object of your own, the file holds only its name and a warning says so. Open such a file
        with `load_identifier(path, detector=..., landmarks=...)`.
        """
        with replacing(Path(path)) as file:
            self.write(file)

    def write(self, file: IO[bytes]) -> None:
        """As `save`, but to an open binary `file`."""
        for name in foreign_parts(self.detector):
            log.warning("a file cannot hold the %s object: give it to load_identifier when you open the file", name)
        archive.write(replace(self, detector=storable(self.detector)), file)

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
        pyramid, pixels, named = Pyramid(grey(image)), np.asarray(image), []
        pixels = pixels[..., :3] if pixels.shape[2:] in ((3,), (4,)) else pyramid.image
        faces = self.detector.detect(pixels, min_face=min_face, threshold=threshold)
        windows = face_windows(pyramid, Shapes.of_faces(faces), self.window)
        for face, scores in zip(faces, self.scores(windows), strict=True):
            ranked = tuple(Candidate(self.names[k], float(scores[k])) for k in np.argsort(-scores, kind="stable"))
            name = ranked[0].name if ranked[0].score >= name_threshold else None
            named.append(NamedFace(**vars(face), name=name, candidates=ranked))
        return named

    def scores(self, windows: Windows) -> NDArray[np.float32]:
        """The (N, K) scores of the `windows` for each of the `names`.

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
