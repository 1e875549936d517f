"""Fitting the identifier."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from facewright.synth.errors import InputError
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.features import Features
from facewright.train.components.growing import Grower, Growth
from facewright.train.components.svm import BACKGROUND
from facewright.train.components.windows import Windows
from facewright.train.detection.detector import Detector
from facewright.train.detection.pyramid import Window
from facewright.train.identification.identifier import Identifier
from facewright.train.identification.portraits import Portraits

log = logging.getLogger(__name__)
_MIN_PORTRAITS = 4


@dataclass(frozen=True, eq=False)
class IdentifierFit:
    identifier: Identifier
    growths: tuple[Growth, ...]


@dataclass(frozen=True)
class IdentifierTrainer:
    """`conf/identifier/default.yaml` explains each setting."""

    window: Window
    features: Features
    cost: float
    knock_out: float
    strangers_named: float
    grow: Grower

    def __post_init__(self) -> None:
        if self.cost <= 0 or not 0 <= self.strangers_named <= 1:
            raise InputError("cost must be above 0, and strangers_named from 0 to 1")

    def fit(
        self, detector: Detector, people: Portraits, strangers: Portraits, jobs: int | None = None
    ) -> IdentifierFit:
        """Half of the strangers are negatives for everyone, so that one person is gallery enough.
        The other half set the threshold for naming.
        """
        names, labels = np.unique(people.names, return_inverse=True)
        labels = labels[people.found]
        counts = np.bincount(labels, minlength=len(names))
        if not len(names) or min(counts.min(), len(strangers.windows) // 2) < _MIN_PORTRAITS:
            who = (
                names[counts.argmin()]
                if len(names) and counts.min() < _MIN_PORTRAITS
                else "the people or the strangers"
            )
            raise InputError(f"the detector found fewer than {_MIN_PORTRAITS} faces in the renders of {who}")
        half = len(strangers.windows) // 2
        windows = Windows.join([people.windows, strangers.windows[:half]])
        everyone = np.concatenate([labels, np.full(half, BACKGROUND)])

        log.info("  growing components")
        rivals, truth = (people.windows, labels) if len(names) > 1 else (windows, everyone)
        growths = self.grow.grow_all(rivals, truth, jobs)
        log.info("  fitting on %d faces of %d people, and %d of strangers", len(labels), len(names), half)
        classifier = ComponentClassifier(
            [growth.best for growth in growths],
            features=self.features,
            cost=self.cost,
            knock_out=self.knock_out,
            n_jobs=jobs,
        )
        identifier = Identifier(
            detector, tuple(names.tolist()), self.window, classifier.fit(windows, everyone).hierarchy_, 0.0
        )
        highest = identifier.scores(strangers.windows[half:]).max(axis=1)
        # Built-in strangers may be too easy to tell from scanned people, so never go below the combiner's boundary.
        zero = max(float(np.quantile(highest, 1 - self.strangers_named)), 0.0)
        return IdentifierFit(replace(identifier, zero=zero), tuple(growths))
