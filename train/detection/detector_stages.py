"""The stages that make a detector."""

from dataclasses import dataclass, replace
from functools import cache

from facewright.core.cache import key_of
from facewright.models.cascade.detector import ComponentDetector
from facewright.models.cascade.refinement.refiner import Refiner
from facewright.models.cascade.stages import default_stages
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset
from facewright.train.components.growing import Growth
from facewright.train.detection.calibration import FaceScores, at_rates, face_scores, with_recall
from facewright.train.detection.negatives import Negatives, NegativeSources
from facewright.train.detection.positives import Positives
from facewright.train.detection.procedural import Grey
from facewright.train.detection.refinement.estimator import PointRefiner
from facewright.train.detection.tiles import Tiles, collect_tiles
from facewright.train.detection.training import DetectorFit, DetectorTrainer
from facewright.train.stages import Stages


@dataclass(frozen=True, eq=False)
class TrainedDetector:
    """What a `DetectorPlan` makes.

    Attributes:
        detector: The model.
        growths: How each view's components grew.
        false_alarm_factor: How many times the plan's rates of false alarms a score of 0 allows.
        key: The key of all that the model depends on.
    """

    detector: ComponentDetector
    growths: tuple[tuple[Growth, ...], ...]
    false_alarm_factor: float
    key: str


@dataclass(frozen=True, eq=False)
class DetectorPlan:
    """All the settings that make a detector.

    Attributes:
        negatives: Where the non-faces come from.
        trainer: Fits the scanner and the views.
        false_alarms: For each view, the rate per megapixel at a score of 0.
        min_recall: Of the `unseen` faces that are found at all, the share that must score 0, even if the rates rise.
        unseen: Renders of heads that training does not show.
        points: Fits the refiner.
    """

    negatives: NegativeSources
    trainer: DetectorTrainer
    false_alarms: dict[tuple[float, float], float]
    min_recall: float
    unseen: RenderedDataset
    points: PointRefiner

    def run(
        self, faces: RenderedDataset | StoredDataset, photos: list[Grey], stages: Stages, jobs: int | None
    ) -> TrainedDetector:
        """Learn from rendered `faces` and from `photos` without any, in `jobs` threads. `stages` caches each step."""
        trainer = self.trainer

        @cache
        def training_data() -> tuple[Positives, Negatives]:
            tiles = stages.run("faces", key_of(faces.fingerprint), Tiles, lambda: collect_tiles(faces, jobs))
            negatives = self.negatives.sampler(photos, tiles)
            return Positives.of(tiles, trainer.copies, trainer.augment, negatives, jobs), negatives

        def fit_points() -> Refiner:
            positives, _ = training_data()
            return replace(self.points, n_jobs=jobs).fit(positives.images, positives.shapes).refiner_

        sources = faces.fingerprint, self.negatives.fingerprint
        fit = stages.run("detector", key_of(sources, trainer), DetectorFit, lambda: trainer.fit(*training_data(), jobs))
        refiner = stages.run(
            "points", key_of(sources, trainer.copies, trainer.augment, self.points), Refiner, fit_points
        )
        strict = at_rates(fit.cascade, self.false_alarms)
        key = key_of(sources, trainer, self.false_alarms, self.unseen.fingerprint)
        scores = stages.run(
            "threshold", key, FaceScores, lambda: face_scores(strict, collect_tiles(self.unseen, jobs), jobs)
        )
        cascade, factor = with_recall(strict, scores, self.min_recall)
        detector = ComponentDetector(replace(cascade, stages=default_stages(refiner)))
        return TrainedDetector(detector, fit.growths, factor, key_of(key, self.min_recall, self.points))
