"""One model on one set of labelled images."""

from dataclasses import dataclass

from facewright.train.evaluation.cases import Cases
from facewright.train.evaluation.identification import Guesses
from facewright.train.evaluation.observing import Observations


@dataclass(frozen=True, eq=False)
class Tested:
    cases: Cases
    seen: Observations
    guesses: Guesses | None = None  # an identifier's
    threshold: float = 0
    name_threshold: float = 0
