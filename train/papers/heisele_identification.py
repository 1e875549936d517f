"""Section 5 of the 2007 paper: component identifiers against global ones, with and without occlusion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from facewright.core.limits import Count, Positive, Within
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.combiners import Product, Sum, Vote
from facewright.models.components.component import Component
from facewright.models.components.features import Grey
from facewright.models.components.windows import Windows
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.combiners import Combiner, Stacked, Svm
from facewright.train.components.growing import Grower, Growth
from facewright.train.components.machines import LinearSvm, Machine, PolynomialSvm
from facewright.train.papers.baselines import equalised, fit_lda, nearest_in_eigenspace
from facewright.train.papers.comparing import SystemResults
from facewright.train.papers.context import StudyContext
from facewright.train.papers.crops import Crops, square_frames
from facewright.train.papers.detectors import Growths
from facewright.train.papers.heisele_detection import TrainedDetectors
from facewright.train.papers.locating import BestWindows, WindowSearch

SYSTEMS = {
    "vote": "Majority vote",
    "product": "Maximum product",
    "sum": "Maximum sum",
    "svm": "Linear SVM",
    "detection": "Linear SVM, detection components",
    "single": "The global component alone",
    "stacked": "Stacked features",
    "lda": "Global LDA",
    "pca": "Global PCA",
    "global": "Global polynomial SVM",
}
_COMBINERS: dict[str, Combiner] = {"vote": Vote(), "product": Product(), "sum": Sum(), "svm": Svm()}


@dataclass(frozen=True)
class IdentifierComparison:
    """Trains and tests the paper's identifiers. Its stages follow `detectors`, `training` and `validation`.

    Attributes:
        cost: The SVMs' C.
        global_px: The side that the global component is resized to.
        dimensions: The number of dimensions of the eigenspace.
        grow: Grows the components.
    """

    cost: Positive
    global_px: Annotated[int, Within(16, 256)]
    dimensions: Count
    grow: Grower

    def run(
        self,
        context: StudyContext,
        trained: TrainedDetectors,
        training: Crops,
        validation: Crops,
        stage: str,
        test: Crops,
    ) -> tuple[SystemResults, tuple[Growth, ...]]:
        """The (3, N) names that each system gives the `test` faces from that `stage` of the `context`, and the
        components.

        The faces are clear; occluded; and occluded, but located while they were clear. The `trained` detectors locate
        them, and the systems learn from `training` and `validation`.
        """
        scales, known = context.data.scales, Crops.join([training, validation])
        side, (names, labels) = scales.window.side_px, np.unique(known.names, return_inverse=True)
        searches = {"components": WindowSearch(trained.within[0], side), "global": trained.polynomial}
        after, common = ["detectors", "training", "validation"], (scales, trained.polynomial.shortlist)

        def training_windows(kind: str) -> Windows:
            locate = partial(searches[kind].locate, known.images, scales.middle_px, context.jobs)
            return context.run(f"{kind}-places", BestWindows, locate, after, common).cut(known.images, side)

        def tested(kind: str) -> Windows:
            covered = test.occluded(context.data.test_seed).images
            clear, hidden = (
                searches[kind].locate(each, scales.sides_px, context.jobs) for each in (test.images, covered)
            )
            return Windows.join([clear.cut(test.images, side), hidden.cut(covered, side), clear.cut(covered, side)])

        def grow() -> Growths:
            return Growths(
                tuple(self.grow.grow_all(parts, labels, context.jobs, np.arange(len(known)) >= len(training)))
            )

        def predict() -> SystemResults:
            predictions = self._of_components(
                parts, labels, tested("components"), growths, trained.growths, context.jobs
            )
            predictions |= self._of_whole_faces(equalised(faces.images), labels, equalised(tested("global").images))
            return SystemResults.of({title: names[predictions[key]].reshape(3, -1) for key, title in SYSTEMS.items()})

        parts, faces = training_windows("components"), training_windows("global")
        growths = context.run("identification-growth", Growths, grow, ["components-places"], self.grow).each
        after = ["identification-growth", "global-places", stage]
        return context.run("predictions", SystemResults, predict, after, self, context.data.test_seed), growths

    def _of_components(
        self,
        known: Windows,
        labels: NDArray[np.int64],
        tested: Windows,
        growths: Sequence[Growth],
        detection_growths: Sequence[Growth],
        jobs: int | None,
    ) -> dict[str, NDArray[np.int64]]:
        known, tested = (_with_global(windows, self.global_px) for windows in (known, tested))
        maps = Grey().maps(tested.images)
        whole = Component(len(growths), 0, self.global_px, 0, self.global_px)

        def fit(grown: Sequence[Growth], machine: Machine, combiner: Combiner) -> ComponentClassifier:
            components = [whole, *(growth.best for growth in grown)]
            return ComponentClassifier(
                components,
                features=Grey(),
                machine=machine,
                combiner=combiner,
                whole=False,
                floor=-math.inf,
                n_jobs=jobs,
            ).fit(known, labels)

        machine = PolynomialSvm(self.cost)
        first = fit(growths, machine, Svm())
        outputs, corners = first.hierarchy_.outputs(maps, tested.points)
        scores = {key: first.recombined(each).combine(outputs, corners) for key, each in _COMBINERS.items()}
        scores["single"] = outputs[..., 0]
        scores["detection"] = fit(detection_growths, machine, Svm()).decision_function(tested)
        scores["stacked"] = fit(growths, LinearSvm(self.cost), Stacked()).decision_function(tested)
        return {key: own.argmax(axis=1) for key, own in scores.items()}

    def _of_whole_faces(
        self, known: NDArray, labels: NDArray[np.int64], tested: NDArray
    ) -> dict[str, NDArray[np.int64]]:
        return {
            "lda": fit_lda(known, labels)(tested).argmax(axis=1),
            "pca": labels[nearest_in_eigenspace(known, tested, self.dimensions)],
            "global": PolynomialSvm(self.cost).fit(known, labels).classifier(tested).argmax(axis=1),
        }


def _with_global(windows: Windows, side_px: int) -> Windows:
    """Below each window, the square around its points, resized, with one more point at that square's corner.

    A margin of the window's last row lies between, for components that reach below it.
    """
    low, high = windows.points.min(axis=1), windows.points.max(axis=1)
    frames = square_frames((low + high) / 2, np.maximum((high - low).max(axis=1), 1))
    squares = Window(side_px, side_px).cut([Pyramid(image) for image in windows.images], frames)
    height, width = windows.shape[1:]
    top = height + height // 2
    images = np.pad(windows.images, ((0, 0), (0, top + side_px - height), (0, max(side_px - width, 0))), "edge")
    images[:, top:, :side_px] = squares
    corners = np.broadcast_to(np.array([0, top], np.float32), (len(windows), 1, 2))
    return Windows(images, np.concatenate([windows.points, corners], axis=1))
