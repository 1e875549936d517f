"""Huang, Blanz and Heisele (2002), "Face Recognition with Support Vector Machines and 3D Head Models"."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.core.limits import Positive
from facewright.models.components.component import Component
from facewright.models.components.features import Grey
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.combiners import Stacked, Svm
from facewright.train.components.machines import LinearSvm, PolynomialSvm
from facewright.train.evaluation.exhibits import Section
from facewright.train.papers.comparing import SystemResults
from facewright.train.papers.context import StudyContext
from facewright.train.papers.crops import Crops
from facewright.train.papers.detectors import DetectorSettings, Hierarchies, whole_face
from facewright.train.papers.grown_components import with_components
from facewright.train.papers.huang_results import recognition_section
from facewright.train.papers.locating import BestWindows, WindowSearch
from facewright.train.training_run import TrainingPlan

_MOST = 9000  # windows that a polynomial SVM learns from: all those of six people


@dataclass(frozen=True)
class Huang2002:
    """The 2002 paper's experiments. `conf/experiment/huang2002.yaml` explains each setting."""

    detectors: DetectorSettings
    stacked: tuple[str, ...]
    cost: Positive
    roll_deg: float

    scenes: ClassVar = "ambient", "directed", "regular", "rotated"
    tests: ClassVar = "regular", "rotated"

    def __post_init__(self) -> None:
        if not set(self.stacked) <= set(POINT_NAMES):
            raise InputError(f"stacked must list some of {', '.join(POINT_NAMES)}")

    def run(self, plan: TrainingPlan, context: StudyContext) -> tuple[TrainingPlan, Sequence[Section]]:
        """Run them in the `context`. Returns the `plan` with the components that they grew, and the results."""
        heads = context.data.heads
        known = context.renders_of_people("faces", heads, "ambient", "directed")
        tests = {name: context.renders_of_people(name, heads, name) for name in self.tests}
        notes = []
        if context.data.probes:
            photos = {
                "photos": context.photos("photos"),
                "rotated-photos": context.photos("rotated-photos", self.roll_deg),
            }
            notes.append(context.provenance(photos["photos"]))
            tests |= {name: own[np.isin(own.names, known.names)] for name, own in photos.items()}
        examples, growths = self.detectors.prepare(context, known)

        def fit() -> Hierarchies:
            geometrical = Svm(positions=True, signed=True)
            parts = self.detectors.of_components(examples, growths, 1.0, [geometrical], context.jobs)
            return Hierarchies((*parts, whole_face(examples, LinearSvm(self.detectors.cost))))

        side = context.data.scales.window.side_px
        parts, whole = (
            WindowSearch(each, side) for each in context.run("detectors", Hierarchies, fit, ["detection-growth"]).each
        )
        stacked = [growths[POINT_NAMES.index(name)] for name in self.stacked]
        scores = self._scores(context, "Component", parts, [growth.best for growth in stacked], known, tests)
        scores |= self._scores(context, "Whole", whole, [], known, tests)
        section = recognition_section(scores, known, tests)
        return with_components(plan, growths, stacked), [replace(section, text=" ".join([section.text, *notes]))]

    def _scores(
        self,
        context: StudyContext,
        kind: str,
        search: WindowSearch,
        components: Sequence[Component],
        known: Crops,
        tests: Mapping[str, Crops],
    ) -> dict[str, NDArray[np.float32]]:
        """The linear and the polynomial system's (N, K) distances, on all the tests in turn."""
        scales, tested, stage = context.data.scales, Crops.join(list(tests.values())), kind.lower()
        locate = partial(search.locate, known.images, scales.middle_px, context.jobs)
        places = context.run(f"{stage}-places", BestWindows, locate, ["detectors"], scales)

        def score() -> SystemResults:
            labels = np.unique(known.names, return_inverse=True)[1]
            training_windows = places.cut(known.images, search.side_px)
            found = search.locate(tested.images, scales.sides_px, context.jobs).cut(tested.images, search.side_px)
            machines = {"linear": LinearSvm(self.cost, True), "polynomial": PolynomialSvm(self.cost, True, _MOST)}
            classifier = ComponentClassifier(
                components,
                features=Grey(),
                combiner=Stacked(),
                whole=not components,
                floor=-math.inf,
                n_jobs=context.jobs,
            )
            return SystemResults.of(
                {
                    f"{kind} {name}": classifier.set_params(machine=machine)
                    .fit(training_windows, labels)
                    .decision_function(found)
                    for name, machine in machines.items()
                }
            )

        return context.run(
            f"{stage}-scores", SystemResults, score, [f"{stage}-places", *tests], components, self.cost
        ).by_name()
