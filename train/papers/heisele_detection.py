"""Section 4 of the 2007 paper: six component detectors, two global ones and two Haar cascades."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.core.limits import Count
from facewright.media.images import find_images, read_grey
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.components.hierarchy import Hierarchy
from facewright.train.components.combiners import Svm
from facewright.train.components.growing import Growth
from facewright.train.components.machines import LinearSvm, PolynomialSvm
from facewright.train.components.svm import BACKGROUND
from facewright.train.papers.comparing import SystemResults
from facewright.train.papers.context import StudyContext
from facewright.train.papers.crops import Crops
from facewright.train.papers.detectors import DetectionExamples, DetectorSettings, Hierarchies, scenery, whole_face
from facewright.train.papers.haar_cascade import HaarCascade, cascade_scores, stock_cascade
from facewright.train.papers.haar_training import HaarTrainer
from facewright.train.papers.locating import WindowSearch, in_batches
from facewright.train.papers.non_faces import face_like, lda_weights
from facewright.train.papers.scales import resized
from facewright.train.papers.scanning import Scan

_INPUTS = {"outputs": Svm(), "positions": Svm(outputs=False, positions=True), "both": Svm(positions=True)}
_SEARCHES = {"a": "whole window", "b": "search regions"}
SYSTEMS = {
    f"{letter}{number}": f"{letter}{number}: {search}, {inputs}"
    for letter, search in _SEARCHES.items()
    for number, inputs in enumerate(_INPUTS, 1)
} | {
    "linear": "Global linear SVM",
    "polynomial": "Global polynomial SVM",
    "output": "Viola-Jones, by output",
    "detections": "Viola-Jones, by detections",
    "retrained": "Viola-Jones, retrained",
}
_MOST_PIXELS = 1e6  # of a background


@dataclass(frozen=True, eq=False)
class TrainedDetectors:
    """The detectors that the paper compares.

    Attributes:
        anywhere: Systems a1 to a3, whose components search the whole window.
        within: Systems b1 to b3, in which the same components search their regions.
        linear: The global linear SVM.
        polynomial: The global polynomial SVM.
        cascade: The Haar cascade that is retrained on the same windows.
        growths: How the components grew.
        examples: What they all learned from.
    """

    anywhere: Sequence[Hierarchy]
    within: Sequence[Hierarchy]
    linear: WindowSearch
    polynomial: WindowSearch
    cascade: HaarCascade
    growths: tuple[Growth, ...]
    examples: DetectionExamples


@dataclass(frozen=True)
class DetectionTest:
    """Trains the paper's detectors, and scores faces and non-faces with them.

    Attributes:
        non_faces: How many face-like patterns are tested.
        images: How many images they are taken from.
        backgrounds: A folder of photos to take in place of procedural images.
        shortlist: How many of the linear SVM's best windows at each scale the polynomial one scores.
        cascade: Retrains Viola and Jones's detector.
    """

    non_faces: Count
    images: Count
    backgrounds: Path | None
    shortlist: Count
    cascade: HaarTrainer

    def __post_init__(self) -> None:
        if self.backgrounds and not find_images(self.backgrounds):
            raise InputError(f"{self.backgrounds}: the folder holds no images")

    def train(self, context: StudyContext, detectors: DetectorSettings, faces: Crops) -> TrainedDetectors:
        """Train every detector on the `faces` as the settings `detectors` say, as stages of the `context`."""
        examples, growths = detectors.prepare(context, faces)

        def fit() -> Hierarchies:
            fit_six = partial(
                detectors.of_components, examples, growths, combiners=[*_INPUTS.values()], jobs=context.jobs
            )
            machines = LinearSvm(detectors.cost), PolynomialSvm(detectors.cost, samples=len(examples.labels))
            return Hierarchies((*fit_six("window"), *fit_six(1.0), *(whole_face(examples, each) for each in machines)))

        def boost() -> HaarCascade:
            windows, others = examples.windows.images, examples.labels == BACKGROUND
            images, seed = scenery(context, detectors.images, testing=False), context.data.negatives.seed
            return self.cascade.fit(windows[~others], windows[others], images, seed, context.jobs)

        cascade = context.run("cascade", HaarCascade, boost, ["detection-growth"], self.cascade)
        *six, linear, polynomial = context.run("detectors", Hierarchies, fit, ["detection-growth"]).each
        side = context.data.scales.window.side_px
        searches = WindowSearch(linear, side), WindowSearch(linear, side, polynomial, self.shortlist)
        return TrainedDetectors(six[:3], six[3:], *searches, cascade, growths, examples)

    def run(
        self, context: StudyContext, trained: TrainedDetectors, stage: str, faces: Crops
    ) -> tuple[SystemResults, SystemResults]:
        """The `trained` detectors' scores for the `faces`, which come from that `stage` of the `context`, and for
        non-faces.

        The systems `a 0`, `b 0` and so on are single components.
        """
        photos = find_images(self.backgrounds)[: self.images] if self.backgrounds else []

        def non_faces() -> SystemResults:
            images = [_read(photo) for photo in photos] or scenery(context, self.images, testing=True)
            windows, others = trained.examples.windows.images, trained.examples.labels == BACKGROUND
            weights, scales = lda_weights(windows[~others], windows[others]), context.data.scales
            # The pattern fills the window at the middle scale, as a face does.
            around = replace(scales.crop, box_px=scales.crop.box_px * scales.window.side_px / scales.window.box_px)
            hard = face_like(images, weights, self.non_faces, scales.window.side_px / 2, around, context.jobs)
            return _scores(context, trained, hard)

        common = context.data.scales, self.shortlist
        return (
            context.run(
                "face-scores",
                SystemResults,
                lambda: _scores(context, trained, faces.images),
                ["detectors", "cascade", stage],
                common,
                len(faces),
            ),
            context.run(
                "non-face-scores",
                SystemResults,
                non_faces,
                ["detectors", "cascade"],
                common,
                self.non_faces,
                self.images,
                context.data.test_seed,
                digest(photos),
            ),
        )


def _read(photo: Path) -> NDArray[np.uint8]:
    image = Pyramid(read_grey(photo))
    return image.level(max(int(np.ceil(np.log2(image.image.size / _MOST_PIXELS) / 2)), 0))


def _scores(context: StudyContext, trained: TrainedDetectors, images: NDArray[np.uint8]) -> SystemResults:
    """Each system's highest output in each image, over all scales and places."""
    scales, count = context.data.scales, len(trained.growths)

    def at_scale(batch: NDArray[np.uint8]) -> NDArray[np.float32]:
        scan, combined, own = Scan(batch, scales.window.side_px, trained.anywhere[0].experts), [], []
        for hierarchies in (trained.anywhere, trained.within):
            outputs, corners = scan.outputs(hierarchies[0].experts)
            combined += [each.combine(outputs, corners).reshape(len(batch), -1).max(axis=1) for each in hierarchies]
            own += [*outputs.reshape(len(batch), -1, count).max(axis=1).T]
        return np.array([*own, *combined])

    def search(batch: NDArray[np.uint8]) -> NDArray[np.float32]:
        return np.max([at_scale(resized(batch, side)) for side in scales.sides_px], axis=0)

    zooms = scales.largest_px / np.array(scales.sides_px[::-1])
    values = [
        *np.hstack(in_batches(search, images, context.jobs)),
        *(each.locate(images, scales.sides_px, context.jobs).scores for each in (trained.linear, trained.polynomial)),
        *cascade_scores(stock_cascade(), images, zooms * scales.window.box_px).T,
        trained.cascade.depths(images, zooms * scales.window.side_px),
    ]
    parts = [f"{letter} {index}" for letter in _SEARCHES for index in range(count)]
    return SystemResults((*parts, *SYSTEMS.values()), np.array(values))
