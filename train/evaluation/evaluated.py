"""One model on one set of labelled images."""

from dataclasses import dataclass

from facewright.train.evaluation.cases import Cases
from facewright.train.evaluation.identification import Identifications
from facewright.train.evaluation.inference import DetectionResults


@dataclass(frozen=True, eq=False)
class Evaluated:
    cases: Cases
    seen: DetectionResults
    guesses: Identifications | None = None  # an identifier's
    threshold: float = 0
    name_threshold: float = 0
