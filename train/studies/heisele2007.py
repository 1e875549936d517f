"""Heisele, Serre and Poggio (2007), "A Component-based Framework for Face Detection and Identification"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from facewright.synth.errors import InputError
from facewright.train.evaluation.exhibits import Section
from facewright.train.pipeline import Plan
from facewright.train.studies.bench import Bench
from facewright.train.studies.detectors import Detectors
from facewright.train.studies.handover import with_components
from facewright.train.studies.heisele_detection import DetectionTest
from facewright.train.studies.heisele_identification import Identifiers
from facewright.train.studies.heisele_results import detection_section, identification_section


@dataclass(frozen=True)
class Heisele2007:
    """`conf/experiment/heisele2007.yaml` explains each setting."""

    detectors: Detectors
    detection_test: DetectionTest
    identifiers: Identifiers
    within_deg: float

    scenes: ClassVar = "training", "validation", "test"
    tests: ClassVar = ("test",)

    def run(self, plan: Plan, bench: Bench) -> tuple[Plan, Sequence[Section]]:
        heads, material = bench.heads(), bench.material
        if material.probes:
            stages, source, faces = ("photos", "photos"), "photos", bench.photos("photos")
            notes = [bench.provenance(faces)]
            faces, probes = faces[np.abs(faces.yaws_deg) <= self.within_deg], faces
            if not len(faces):
                raise InputError(f"{material.probes[0]}: no face is within study.within_deg={self.within_deg:g} of yaw")
        else:
            stages, source, notes = ("test-faces", "test"), "renders", []
            faces = bench.renders("test-faces", plan.test.faces)
            real = material.people and isinstance(material.people.source, tuple)  # who have no head but the fitted one
            probes = bench.portraits("test", heads if real else None, "test")
        training, validation = (bench.portraits(name, heads, name) for name in ("training", "validation"))
        probes = probes[np.isin(probes.names, training.names)]

        trained = self.detection_test.train(bench, self.detectors, bench.renders("faces", plan.training.faces))
        scores = self.detection_test.run(bench, trained, stages[0], faces)
        guesses, growths = self.identifiers.run(bench, trained, training, validation, stages[1], probes)
        sections: Sequence[Section] = (
            detection_section(*scores, faces.names, source, self.detection_test.shortlist),
            identification_section(guesses, probes, self.within_deg, source),
        )
        sections = tuple(replace(each, text=" ".join([each.text, *notes])) for each in sections)
        return with_components(plan, trained.growths, growths), sections
