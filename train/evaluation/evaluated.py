"""One model on one set of labelled images."""

from dataclasses import dataclass

from facewright.train.evaluation.cases import Cases
from facewright.train.evaluation.identification import Identifications
from facewright.train.evaluation.inference import DetectionResults


@dataclass(frozen=True, eq=False)
class Evaluated:
    """One model's results on one set of labelled images.

    Attributes:
        cases: The images.
        detections: What the detector found in them.
        identifications: The names that an identifier gave, if the model is one.
        threshold: The score at which a face counts as found.
        name_threshold: The score at which a face is named.
    """

    cases: Cases
    detections: DetectionResults
    identifications: Identifications | None = None
    threshold: float = 0
    name_threshold: float = 0
