"""Training the papers' detectors: on faces in the middle of their windows, and on patterns from non-face images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from facewright.core.limits import Count, Positive, Within
from facewright.core.streams import stream
from facewright.core.threads import in_threads
from facewright.models.cascade.pyramid import Window
from facewright.models.components.features import Grey
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.linear import Linear
from facewright.models.components.windows import Windows
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.combiners import Svm
from facewright.train.components.growing import Grower, Growth
from facewright.train.components.machines import LinearSvm, Machine
from facewright.train.components.splits import held_out
from facewright.train.detection.training import labelled_windows
from facewright.train.papers.context import StudyContext
from facewright.train.papers.crops import Crops
from facewright.train.papers.non_faces import at_random, face_like


@dataclass(frozen=True, eq=False)
class DetectionExamples:
    """Training `windows`, whose `labels` are 0 for a face and BACKGROUND for any other."""

    windows: Windows
    labels: NDArray[np.int64]

    @classmethod
    def of(cls, faces: Windows, non_faces: NDArray[np.uint8]) -> "DetectionExamples":
        """The windows of `faces`, and (N, S, S) `non_faces` that get the faces' mean points."""
        return cls(*labelled_windows(faces, non_faces))

    def __getitem__(self, index: NDArray) -> "DetectionExamples":
        return DetectionExamples(self.windows[index], self.labels[index])


@dataclass(frozen=True, eq=False)
class Growths:
    """The growth of `each` component, as the result of a stage."""

    each: tuple[Growth, ...]


@dataclass(frozen=True, eq=False)
class Hierarchies:
    """`each` of several hierarchies, as the result of a stage."""

    each: tuple[Hierarchy, ...]


@dataclass(frozen=True)
class DetectorSettings:
    """How the papers' detectors are trained. Its stages follow one that is named `faces`.

    Attributes:
        non_faces: How many patterns are cut at random.
        bootstrapped: How many of a whole-face SVM's worst false alarms are added.
        images: How many images with no face both come from.
        cost: The SVMs' C.
        grow: Grows the components.
    """

    non_faces: Annotated[int, Within(30)]
    bootstrapped: int
    images: Count
    cost: Positive
    grow: Grower

    def prepare(self, context: StudyContext, faces: Crops) -> tuple[DetectionExamples, tuple[Growth, ...]]:
        """Make the training set from the `faces` and grow the components, as stages of the `context`.

        Cross-validation keeps a third of the examples for itself.
        """
        inputs = self.non_faces, self.bootstrapped, self.images, self.cost, context.data.negatives.fingerprint
        examples = context.run("examples", DetectionExamples, lambda: self._examples(context, faces), ["faces"], inputs)
        testing = held_out(examples.labels, 3) & (self.grow.criterion == "validation")

        def grow() -> Growths:
            return Growths(tuple(self.grow.grow_all(examples.windows, examples.labels, context.jobs, testing)))

        return examples[~testing], context.run("detection-growth", Growths, grow, ["examples"], self.grow).each

    def of_components(
        self,
        examples: DetectionExamples,
        growths: Sequence[Growth],
        search: float | Literal["window"],
        combiners: Sequence[Svm],
        jobs: int | None,
    ) -> list[Hierarchy]:
        """Fit the components of the `growths` to the `examples` once, and put each of the `combiners` on top.

        `search` is as for `ComponentClassifier`, and `jobs` is the number of workers.
        """
        classifier = ComponentClassifier(
            [growth.best for growth in growths],
            features=Grey(),
            machine=LinearSvm(self.cost),
            whole=False,
            search=search,
            harden=False,
            floor=-math.inf,
            n_jobs=jobs,
        ).fit(examples.windows, examples.labels)
        return [classifier.recombined(combiner) for combiner in combiners]

    def _examples(self, context: StudyContext, crops: Crops) -> DetectionExamples:
        faces, window = crops.windows(context.data.scales), context.data.scales.window
        images = scenery(context, self.images, testing=False)
        others = at_random(images, self.non_faces, window.side_px, stream("non-faces", context.data.negatives.seed))
        if self.bootstrapped:
            first = whole_face(DetectionExamples.of(faces, others), LinearSvm(self.cost)).experts[0].classifier
            assert isinstance(first, Linear)
            weights, whole = first.weights.reshape(faces.shape[1:]), Window(window.side_px, window.side_px)
            hard = face_like(images, weights, self.bootstrapped, window.side_px, whole, context.jobs)
            others = np.concatenate([others, hard])
        return DetectionExamples.of(faces, others)


def whole_face(examples: DetectionExamples, machine: Machine) -> Hierarchy:
    """Fit the `machine` to the whole windows of the `examples`."""
    classifier = ComponentClassifier(features=Grey(), machine=machine, floor=-math.inf, n_jobs=1)
    return classifier.fit(examples.windows, examples.labels).hierarchy_


def scenery(context: StudyContext, count: int, testing: bool) -> list[NDArray[np.uint8]]:
    """`count` images with no face from the `context`'s sources. Each is made of four pictures.

    Those for `testing` are all procedural.
    """
    sources = context.data.negatives
    negatives = sources.sampler([] if testing else sources.read_photos())
    purpose, seed = ("testing", context.data.test_seed) if testing else ("training", sources.seed)

    def draw(index: int) -> NDArray[np.uint8]:
        rng = stream(f"scenery for {purpose}", seed, index)
        return np.block([[negatives.scenery(rng) for _ in range(2)] for _ in range(2)])

    return list(in_threads(draw, range(count), context.jobs))
