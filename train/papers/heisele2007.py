"""Heisele, Serre and Poggio (2007), "A Component-based Framework for Face Detection and Identification"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from facewright.core.errors import InputError
from facewright.train.evaluation.exhibits import Section
from facewright.train.papers.context import StudyContext
from facewright.train.papers.detectors import DetectorSettings
from facewright.train.papers.grown_components import with_components
from facewright.train.papers.heisele_detection import DetectionTest
from facewright.train.papers.heisele_identification import IdentifierComparison
from facewright.train.papers.heisele_results import detection_section, identification_section
from facewright.train.training_run import TrainingPlan


@dataclass(frozen=True)
class Heisele2007:
    """The 2007 paper's experiments. `conf/experiment/heisele2007.yaml` explains each setting."""

    detectors: DetectorSettings
    detection_test: DetectionTest
    identifiers: IdentifierComparison
    within_deg: float

    scenes: ClassVar = "training", "validation", "test"
    tests: ClassVar = ("test",)

    def run(self, plan: TrainingPlan, context: StudyContext) -> tuple[TrainingPlan, Sequence[Section]]:
        """Run them in the `context`. Returns the `plan` with the components that they grew, and the results."""
        heads, data = context.data.heads, context.data
        if data.probes:
            stages, source, faces = ("photos", "photos"), "photos", context.photos("photos")
            notes = [context.provenance(faces)]
            faces, probes = faces[np.abs(faces.yaws_deg) <= self.within_deg], faces
            if not len(faces):
                raise InputError(f"{data.probes[0]}: no face is within study.within_deg={self.within_deg:g} of yaw")
        else:
            stages, source, notes = ("test-faces", "test"), "renders", []
            faces = context.renders("test-faces", plan.test.faces)
            real = heads and heads.real_people  # who have no head but the fitted one
            probes = context.renders_of_people("test", heads if real else None, "test")
        training, validation = (context.renders_of_people(name, heads, name) for name in ("training", "validation"))
        probes = probes[np.isin(probes.names, training.names)]

        trained = self.detection_test.train(context, self.detectors, context.renders("faces", plan.training.faces))
        scores = self.detection_test.run(context, trained, stages[0], faces)
        predictions, growths = self.identifiers.run(context, trained, training, validation, stages[1], probes)
        sections: Sequence[Section] = (
            detection_section(*scores, faces.names, source, self.detection_test.shortlist),
            identification_section(predictions, probes, self.within_deg, source),
        )
        sections = tuple(replace(each, text=" ".join([each.text, *notes])) for each in sections)
        return with_components(plan, trained.growths, growths), sections
