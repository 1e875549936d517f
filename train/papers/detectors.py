"""Training the papers' detectors: on faces in the middle of their windows, and on patterns from non-face images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.streams import stream
from facewright.core.threads import in_threads
from facewright.models.cascade.pyramid import Window
from facewright.models.components.combiners import Svm
from facewright.models.components.features import Grey
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.linear import Linear
from facewright.models.components.windows import Windows
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.growing import Grower, Growth
from facewright.train.components.machines import LinearSvm, Machine
from facewright.train.components.splits import held_out
from facewright.train.components.svm import BACKGROUND
from facewright.train.papers.context import StudyContext
from facewright.train.papers.crops import Crops
from facewright.train.papers.non_faces import at_random, face_like


@dataclass(frozen=True, eq=False)
class Examples:
    windows: Windows
    labels: NDArray[np.int64]

    @classmethod
    def of(cls, faces: Windows, non_faces: NDArray[np.uint8]) -> "Examples":
        points = np.broadcast_to(faces.points.mean(axis=0), (len(non_faces), *faces.points.shape[1:]))
        labels = np.repeat([0, BACKGROUND], [len(faces), len(non_faces)])
        return cls(Windows.join([faces, Windows(non_faces, points)]), labels)

    def __getitem__(self, index: NDArray) -> "Examples":
        return Examples(self.windows[index], self.labels[index])


@dataclass(frozen=True, eq=False)
class Growths:
    each: tuple[Growth, ...]


@dataclass(frozen=True, eq=False)
class Hierarchies:
    each: tuple[Hierarchy, ...]


@dataclass(frozen=True)
class Detectors:
    """Its stages follow one named `faces`."""

    non_faces: int  # cut at random
    bootstrapped: int  # a whole-face SVM's worst false alarms in the same images
    images: int
    cost: float
    grow: Grower

    def __post_init__(self) -> None:
        if self.non_faces < 30 or self.images < 1 or self.cost <= 0:
            raise InputError("non_faces must be 30 or more, and images and cost above 0")

    def prepare(self, context: StudyContext, faces: Crops) -> tuple[Examples, tuple[Growth, ...]]:
        """The training set, and the components. Cross-validation keeps a third of the examples for itself."""
        inputs = self.non_faces, self.bootstrapped, self.images, self.cost, context.material.negatives.fingerprint
        examples = context.run("examples", Examples, lambda: self._examples(context, faces), ["faces"], inputs)
        testing = held_out(examples.labels, 3) & (self.grow.criterion == "validation")

        def grow() -> Growths:
            return Growths(tuple(self.grow.grow_all(examples.windows, examples.labels, context.jobs, testing)))

        return examples[~testing], context.run("detection-growth", Growths, grow, ["examples"], self.grow).each

    def of_components(
        self,
        examples: Examples,
        growths: Sequence[Growth],
        search: float | Literal["window"],
        combiners: Sequence[Svm],
        jobs: int | None,
    ) -> list[Hierarchy]:
        """One first layer under each combiner."""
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

    def _examples(self, context: StudyContext, crops: Crops) -> Examples:
        faces, window = crops.windows(context.material.scales), context.material.scales.window
        images = scenery(context, self.images, testing=False)
        others = at_random(images, self.non_faces, window.side_px, stream("non-faces", context.material.negatives.seed))
        if self.bootstrapped:
            first = whole_face(Examples.of(faces, others), LinearSvm(self.cost)).experts[0].classifier
            assert isinstance(first, Linear)
            weights, whole = first.weights.reshape(faces.shape[1:]), Window(window.side_px, window.side_px)
            hard = face_like(images, weights, self.bootstrapped, window.side_px, whole, context.jobs)
            others = np.concatenate([others, hard])
        return Examples.of(faces, others)


def whole_face(examples: Examples, machine: Machine) -> Hierarchy:
    classifier = ComponentClassifier(features=Grey(), machine=machine, floor=-math.inf, n_jobs=1)
    return classifier.fit(examples.windows, examples.labels).hierarchy_


def scenery(context: StudyContext, count: int, testing: bool) -> list[NDArray[np.uint8]]:
    """Images with no face, each of four pictures. Those for `testing` are all procedural."""
    sources = context.material.negatives
    negatives = sources.supply([] if testing else sources.read_photos())
    purpose, seed = ("testing", context.material.test_seed) if testing else ("training", sources.seed)

    def draw(index: int) -> NDArray[np.uint8]:
        rng = stream(f"scenery for {purpose}", seed, index)
        return np.block([[negatives.scenery(rng) for _ in range(2)] for _ in range(2)])

    return list(in_threads(draw, range(count), context.jobs))
