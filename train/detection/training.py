"""Fitting the detector's cascade."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.limits import Count, Positive, Share, Within
from facewright.core.parallel import cores
from facewright.core.streams import stream
from facewright.core.threads import in_threads
from facewright.core.validation import check_fields
from facewright.models.cascade.cascade import Cascade
from facewright.models.cascade.pyramid import Window
from facewright.models.cascade.stages import default_stages
from facewright.models.cascade.view_classifier import ViewClassifier, central_features
from facewright.models.components.component import Component
from facewright.models.components.features import Features
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.linear import Linear
from facewright.models.components.windows import Windows
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.combiners import Svm
from facewright.train.components.growing import Grower, Growth
from facewright.train.components.machines import LinearSvm
from facewright.train.components.mlp import MlpTrainer
from facewright.train.components.svm import BACKGROUND
from facewright.train.detection.aligning import fit_aligner
from facewright.train.detection.augment import Augmenter
from facewright.train.detection.calibration import calibrated
from facewright.train.detection.hard_negative_mining import mine
from facewright.train.detection.negatives import Negatives
from facewright.train.detection.positives import Positives
from facewright.train.detection.scanner_training import ScannerTrainer

log = logging.getLogger(__name__)
_MIN_FACES = 30  # a view with fewer is left out


@dataclass(frozen=True, eq=False)
class ViewExamples:
    """What the view of `yaw_deg` learns from, `faces` and `non_faces`, and the `aligner` that it already has."""

    yaw_deg: tuple[float, float]
    aligner: Linear
    faces: Windows
    non_faces: NDArray[np.uint8]  # (N, S, S), the latest found last

    def labelled(self, skip: int = 0) -> tuple[Windows, NDArray[np.int64]]:
        """The windows and their labels, without the first `skip` non-faces."""
        return labelled_windows(self.faces, self.non_faces[skip:])


def labelled_windows(faces: Windows, non_faces: NDArray[np.uint8]) -> tuple[Windows, NDArray[np.int64]]:
    """The windows of `faces`, then (N, S, S) `non_faces` with the faces' mean points; and the labels of them all."""
    points = np.broadcast_to(faces.points.mean(axis=0), (len(non_faces), *faces.points.shape[1:]))
    labels = np.repeat([0, BACKGROUND], [len(faces), len(non_faces)])
    return Windows.join([faces, Windows(non_faces, points)]), labels


@dataclass(frozen=True, eq=False)
class DetectorFit:
    """A calibrated `cascade` that has no refiner yet."""

    cascade: Cascade
    growths: tuple[tuple[Growth, ...], ...]  # how each view's components grew


@dataclass(frozen=True)
class DetectorTrainer:
    """Fits the scanner and the views. `conf/detector/default.yaml` explains each setting."""

    views_deg: tuple[tuple[float, float], ...]
    window: Window
    features: Features
    copies: Count
    faces: Annotated[int, Within(_MIN_FACES)]
    jitter: Annotated[float, Within(0)]
    cost: Positive
    search: Share
    knock_out: Annotated[float, Within(0, 0.99)]
    floor: float
    gate: float
    rounds: int
    images: Count
    keep: Count
    augment: Augmenter
    scanner: ScannerTrainer
    grow: Grower
    units: MlpTrainer

    def __post_init__(self) -> None:
        check_fields(self)
        if not all(low < high for low, high in self.views_deg) or list(self.views_deg) != sorted(self.views_deg):
            raise InputError("views_deg must be ranges [low,high], in rising order")

    def fit(self, positives: Positives, negatives: Negatives, jobs: int | None = None) -> DetectorFit:
        """Fit to `positives`, the renders after `copies` and `augment`, and to `negatives`, in `jobs` threads."""
        rng = stream("views", negatives.seed)
        views = [yaw_deg for yaw_deg in self.views_deg if len(positives.facing(yaw_deg, rng, _MIN_FACES)) == _MIN_FACES]
        if not views:
            raise InputError(f"{len(positives) // self.copies} training faces are too few: no view has {_MIN_FACES}")
        log.info("  fitting the scanner")
        scanner = self.scanner.fit(positives, negatives, views, jobs)
        log.info("  fitting the aligners")
        examples = self.view_examples(positives, negatives, views, jobs)
        easy = len(examples[0].non_faces)
        growths: list[Sequence[Growth]] = [() for _ in views]
        for round_ in range(self.rounds + 1):
            if round_ == self.rounds:
                log.info("  growing components")
                skips = [easy if len(own.non_faces) > easy + _MIN_FACES else 0 for own in examples]
                growths = [self.grow.grow_all(*x.labelled(n), jobs) for x, n in zip(examples, skips, strict=True)]
            faces, non_faces = sum(len(x.faces) for x in examples), sum(len(x.non_faces) for x in examples)
            log.info("  fitting on %d faces and %d non-faces", faces, non_faces)
            shapes = [[growth.best for growth in grown] for grown in growths]
            fitted = in_threads(
                lambda pair: self.fit_view(*pair, jobs), zip(examples, shapes, strict=True), min(cores(jobs), 3)
            )
            cascade = Cascade(scanner, self.window, tuple(fitted), default_stages())
            if round_ < self.rounds:
                images = self.images // 3 + 1 if round_ == 0 else self.images  # the first classifier errs everywhere
                mined = mine(cascade, negatives, f"hard negatives {round_ + 1}", images, self.keep, jobs)
                found = zip(examples, mined.alarms, strict=True)
                examples = [replace(x, non_faces=np.concatenate([x.non_faces, new.windows])) for x, new in found]
        log.info("  calibrating the scores")
        return DetectorFit(calibrated(cascade, negatives, self.images // 3 + 1, jobs), tuple(map(tuple, growths)))

    def view_examples(
        self, positives: Positives, negatives: Negatives, views: Sequence[tuple[float, float]], jobs: int | None
    ) -> list[ViewExamples]:
        """For each of the `views`, fit an aligner and cut windows from the `positives`, in `jobs` threads.

        All start with the same easy non-faces from the `negatives`.
        """
        count = self.keep // 200 + 2
        easy = in_threads(lambda i: negatives.windows("first views", i, self.window, 100), range(count), jobs)
        non_faces = np.concatenate(list(easy))

        def prepare(yaw_deg: tuple[float, float]) -> ViewExamples:
            rng = stream(f"view {yaw_deg}", negatives.seed)
            faces = positives.facing((yaw_deg[0] - 10, yaw_deg[1] + 10), rng, self.faces)
            frames = faces.frames(rng, rng.uniform(0.01, 0.07, len(faces)))
            maps = central_features(self.features.maps(faces.cut(self.window, frames)), self.features)
            aligner = fit_aligner(maps, faces.codes(frames), 1.0)
            faces = positives.facing(yaw_deg, rng, self.faces)
            frames = faces.frames(rng, self.jitter)
            windows = Windows(faces.cut(self.window, frames), self.window.locate(frames, faces.shapes.points))
            return ViewExamples(yaw_deg, aligner, windows, non_faces)

        return list(in_threads(prepare, views, jobs, "aligners"))

    def fit_view(self, examples: ViewExamples, components: Sequence[Component], jobs: int | None) -> ViewClassifier:
        """Fit one view to its `examples`, with the global component and these `components`, in `jobs` threads."""
        hierarchy: Hierarchy = (
            ComponentClassifier(
                components,
                features=self.features,
                machine=LinearSvm(self.cost),
                search=self.search,
                combiner=Svm(self.knock_out),
                floor=self.floor,
                units=self.units if components else None,
                n_jobs=jobs,
            )
            .fit(*examples.labelled())
            .hierarchy_
        )
        return ViewClassifier(
            examples.yaw_deg, examples.faces.points.mean(axis=0), examples.aligner, hierarchy, self.gate
        )
