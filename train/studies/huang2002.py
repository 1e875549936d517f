"""Huang, Blanz and Heisele (2002), "Face Recognition with Support Vector Machines and 3D Head Models"."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from facewright.synth.errors import InputError
from facewright.synth.heads.points import POINT_NAMES
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.combiners import Stacked, Svm
from facewright.train.components.component import Component
from facewright.train.components.features import Grey
from facewright.train.components.machines import LinearSvm, PolynomialSvm
from facewright.train.evaluation.exhibits import Section
from facewright.train.pipeline import Plan
from facewright.train.studies.bench import Bench
from facewright.train.studies.comparing import Results
from facewright.train.studies.crops import Crops
from facewright.train.studies.detectors import Detectors, Hierarchies, whole_face
from facewright.train.studies.handover import with_components
from facewright.train.studies.huang_results import recognition_section
from facewright.train.studies.locating import Finder, Places

_MOST = 9000  # windows that a polynomial SVM learns from: all those of six people


@dataclass(frozen=True)
class Huang2002:
    """`conf/experiment/huang2002.yaml` explains each setting."""

    detectors: Detectors
    stacked: tuple[str, ...]
    cost: float
    roll_deg: float

    scenes: ClassVar = "ambient", "directed", "regular", "rotated"
    tests: ClassVar = "regular", "rotated"

    def __post_init__(self) -> None:
        if self.cost <= 0 or not set(self.stacked) <= set(POINT_NAMES):
            raise InputError(f"cost must be above 0, and stacked must list some of {', '.join(POINT_NAMES)}")

    def run(self, plan: Plan, bench: Bench) -> tuple[Plan, Sequence[Section]]:
        heads = bench.heads()
        known = bench.portraits("faces", heads, "ambient", "directed")
        tests = {name: bench.portraits(name, heads, name) for name in self.tests}
        notes = []
        if bench.material.probes:
            photos = {"photos": bench.photos("photos"), "rotated-photos": bench.photos("rotated-photos", self.roll_deg)}
            notes.append(bench.provenance(photos["photos"]))
            tests |= {name: own[np.isin(own.names, known.names)] for name, own in photos.items()}
        examples, growths = self.detectors.prepare(bench, known)

        def fit() -> Hierarchies:
            geometrical = Svm(positions=True, signed=True)
            parts = self.detectors.of_components(examples, growths, 1.0, [geometrical], bench.jobs)
            return Hierarchies((*parts, whole_face(examples, LinearSvm(self.detectors.cost))))

        side = bench.material.scales.window.side_px
        parts, whole = (
            Finder(each, side) for each in bench.run("detectors", Hierarchies, fit, ["detection-growth"]).each
        )
        kept = [growths[POINT_NAMES.index(name)] for name in self.stacked]
        scores = self._scores(bench, "Component", parts, [growth.best for growth in kept], known, tests)
        scores |= self._scores(bench, "Whole", whole, [], known, tests)
        section = recognition_section(scores, known, tests)
        return with_components(plan, growths, kept), [replace(section, text=" ".join([section.text, *notes]))]

    def _scores(
        self,
        bench: Bench,
        kind: str,
        finder: Finder,
        components: Sequence[Component],
        known: Crops,
        tests: Mapping[str, Crops],
    ) -> dict[str, NDArray[np.float32]]:
        """The linear and the polynomial system's (N, K) distances, on all the tests in turn."""
        scales, tested, stage = bench.material.scales, Crops.join(list(tests.values())), kind.lower()
        locate = partial(finder.locate, known.images, scales.middle_px, bench.jobs)
        places = bench.run(f"{stage}-places", Places, locate, ["detectors"], scales)

        def score() -> Results:
            labels = np.unique(known.names, return_inverse=True)[1]
            learned = places.cut(known.images, finder.side_px)
            found = finder.locate(tested.images, scales.sides_px, bench.jobs).cut(tested.images, finder.side_px)
            machines = {"linear": LinearSvm(self.cost, True), "polynomial": PolynomialSvm(self.cost, True, _MOST)}
            classifier = ComponentClassifier(
                components,
                features=Grey(),
                combiner=Stacked(),
                whole=not components,
                floor=-math.inf,
                n_jobs=bench.jobs,
            )
            return Results.of(
                {
                    f"{kind} {name}": classifier.set_params(machine=machine)
                    .fit(learned, labels)
                    .decision_function(found)
                    for name, machine in machines.items()
                }
            )

        return bench.run(
            f"{stage}-scores", Results, score, [f"{stage}-places", *tests], components, self.cost
        ).by_name()
