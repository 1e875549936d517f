"""Fitting the papers' component identifier."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.core.limits import Share
from facewright.core.threads import in_threads
from facewright.models.cascade.pyramid import Window
from facewright.models.components.component import Component
from facewright.models.components.features import Features
from facewright.models.components.windows import Windows
from facewright.models.identification.calibration import Calibration
from facewright.models.identification.component_identifier import ComponentIdentifier, best_outputs
from facewright.models.protocols import FaceDetector
from facewright.train.components.combiners import Combiner, Stacked
from facewright.train.components.fitter import HierarchyFitter
from facewright.train.components.growing import Grower, Growth
from facewright.train.components.machines import Machine
from facewright.train.components.svm import BACKGROUND

log = logging.getLogger(__name__)
_FEWEST = 4  # windows of a person, and of unseen strangers
_BATCH = 48  # windows that are scored at once; about so many of a person's give their mean output


def check_components(reaches: Sequence[object] | None) -> None:
    """Refuse the `reaches` of components unless there is one for each point, or they are left to be grown."""
    if reaches is not None and len(reaches) != len(POINT_NAMES):
        raise InputError(f"components needs a [left,right,up,down] for all {len(POINT_NAMES)} points")


def given_components(global_px: int, reaches: Sequence[tuple[int, int, int, int]]) -> list[Component]:
    """A global component that reaches `global_px` unless that is 0, and then one with each point's `reaches`."""
    whole = [Component(None, *[global_px] * 4)] if global_px else []
    return whole + [Component(point, *reach) for point, reach in enumerate(reaches)]


@dataclass(frozen=True, eq=False)
class IdentifierFit:
    """An `identifier`, and the `growths` of its components, which are empty if the components were given."""

    identifier: ComponentIdentifier
    growths: tuple[Growth, ...]


@dataclass(frozen=True)
class IdentifierTrainer:
    """Fits an identifier. `conf/identifier/default.yaml` explains each setting."""

    window: Window
    features: Features
    machine: Machine
    combiner: Combiner
    search: bool
    components: tuple[tuple[int, int, int, int], ...] | None
    global_px: int
    grow: Grower
    strangers_named: Share
    margins: tuple[tuple[float, float], ...]
    stacked_margin: float

    def __post_init__(self) -> None:
        check_components(self.components)

    def fit(
        self, detector: FaceDetector, people: Mapping[str, Windows], strangers: Windows, jobs: int | None = None
    ) -> IdentifierFit:
        """Fit an identifier to the windows of people and of strangers.

        Args:
            detector: Becomes part of the identifier.
            people: Each person's windows, by name.
            strangers: The first three quarters are negatives for everyone, so that one person is gallery enough. The
                rest are not learned from, but set the outputs' scale and the threshold for naming.
            jobs: The number of workers; None is one for each core.
        """
        seen, unseen = strangers[: len(strangers) * 3 // 4], strangers[len(strangers) * 3 // 4 :]
        for who, own in [*people.items(), ("the strangers", unseen)]:
            if len(own) < _FEWEST:
                raise InputError(f"there are too few faces of {who} to learn from")
        groups = [seen, *people.values()]
        windows, labels = Windows.join(groups), np.repeat(np.arange(BACKGROUND, len(people)), list(map(len, groups)))
        components, growths = self._components(windows, labels, jobs)
        log.info("  fitting on %d faces of %d people, and %d of strangers", (labels >= 0).sum(), len(people), len(seen))
        fitter = HierarchyFitter(
            components, features=self.features, machine=self.machine, combiner=self.combiner, whole=False, n_jobs=jobs
        )
        hierarchy = fitter.fit(windows, labels).hierarchy_

        def outputs(own: Windows) -> NDArray[np.float32]:
            return best_outputs(hierarchy, own, self.search)[0]

        unseen = unseen[::2]  # the others are their mirror images
        batches = (unseen[start : start + _BATCH] for start in range(0, len(unseen), _BATCH))
        of_unseen = np.concatenate(list(in_threads(outputs, batches, jobs)))
        samples = (own[:: len(own) // _BATCH + 1] for own in people.values())
        calibration = Calibration.fit(of_unseen, in_threads(outputs, samples, jobs))
        zero = self._threshold(calibration.evidence(of_unseen))
        return IdentifierFit(
            ComponentIdentifier(detector, tuple(people), self.window, hierarchy, self.search, calibration, zero),
            growths,
        )

    def _components(
        self, windows: Windows, labels: NDArray[np.int64], jobs: int | None
    ) -> tuple[list[Component], tuple[Growth, ...]]:
        given = given_components(self.global_px, self.components or ())
        if self.components is not None:
            return given, ()
        log.info("  growing components")
        first = int((labels == BACKGROUND).sum()) if labels.max() > 0 else 0  # a lone person's rivals are the strangers
        growths = tuple(self.grow.grow_all(windows[first:], labels[first:], jobs))
        return given + [growth.best for growth in growths], growths

    def _threshold(self, strangers: NDArray[np.float32]) -> float:
        """Above nearly all the strangers' (N, K) evidence, and no lower than the margin for a gallery of this size."""
        sizes, margins = np.transpose(sorted(self.margins))
        margin = float(np.interp(np.log1p(strangers.shape[1]), np.log1p(sizes), margins))
        margin *= self.stacked_margin if isinstance(self.combiner, Stacked) else 1
        return max(margin, float(np.quantile(strangers.max(axis=1), 1 - self.strangers_named)))
