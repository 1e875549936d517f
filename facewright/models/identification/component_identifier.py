"""The papers' identifier: a hierarchy of component classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.media.images import grey
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.combiners import Mean
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.windows import Windows
from facewright.models.face import Face
from facewright.models.identification.calibration import Calibration
from facewright.models.identification.identifier import Identifier
from facewright.models.stored import stored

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
class ComponentIdentifier(Identifier):
    """The identifier that `facewright train` makes.

    Attributes:
        window: The size at which each face is cut out.
        hierarchy: The component classifiers and their combiner.
        searches: Whether each component takes its best output over small shifts and zooms.
        calibration: Puts the components' outputs on one scale.
        zero: The evidence that gives a score of 0.
    """

    window: Window
    hierarchy: Hierarchy
    searches: bool
    calibration: Calibration
    zero: float

    @property
    def needs_color(self) -> bool:
        """Whether a grey image may give other results. That depends on the detector alone."""
        return getattr(self.detector, "needs_color", True)

    def score_faces(self, image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.float32]:
        """See `Identifier.score_faces`."""
        return self.scores(face_windows(Pyramid(grey(image)), Shapes.of_faces(faces), self.window))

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
