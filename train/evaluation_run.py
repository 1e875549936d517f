"""Testing from start to finish: a saved model and labelled images in; metrics and a report out."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from facewright.core.folders import locked, require_vacant
from facewright.core.ledger import ASIDE, Ledger
from facewright.models.identification.identifier import Identifier
from facewright.models.loading import LandmarkSource, Model, load_for_photos
from facewright.models.protocols import FaceDetector
from facewright.train.evaluation.cases import Cases, PhotoCases
from facewright.train.evaluation.detection import detection_metrics
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.identification import NOBODY, identification_metrics, identify_faces
from facewright.train.evaluation.inference import run_detector
from facewright.train.evaluation.sources import DataSource
from facewright.train.report.model_exhibits import model_exhibits
from facewright.train.report.run import FILES, METRICS, ConfigText, Report
from facewright.train.report.text import counted

_KEYS = {"model", "data", "detection", "unreadable", "seconds"}  # by which an earlier evaluation's metrics are known


@dataclass(frozen=True)
class EvaluationRun:
    """One run of `evaluate`. `conf/evaluate.yaml` explains each setting; the models may be objects too."""

    model: Path | Model | None
    data: DataSource
    threshold: float = 0
    name_threshold: float = 0
    landmarks: LandmarkSource = None

    def load(self) -> tuple[FaceDetector, Identifier | None, Cases]:
        """Open the detector, the identifier if the model is one, and the labelled images."""
        detector, identifier = load_for_photos(self.model, self.landmarks)
        return detector, identifier, self.data.read(identifier.names if identifier else ())

    def run(self, settings: ConfigText, out: Path, jobs: int | None = None) -> Report:
        """Test the model with `jobs` workers, and write the report, which shows the `settings`, to `out`.

        That folder must be vacant, or hold an earlier evaluation.
        """
        require_vacant(out, *_earlier(out))
        detector, identifier, cases = self.load()
        with locked(out):
            require_vacant(out, *_earlier(out))
            Ledger(out).claim(out / name for name in FILES)
            report = self._test(settings, detector, identifier, cases, jobs)
            report.write(out)
        return report

    def _test(
        self,
        settings: ConfigText,
        detector: FaceDetector,
        identifier: Identifier | None,
        cases: Cases,
        jobs: int | None,
    ) -> Report:
        start = time.perf_counter()
        window, enrolled = (identifier.window, identifier.photos) if identifier else (None, None)
        detections = run_detector(detector, cases, jobs, window=window, threshold=self.threshold, enrolled=enrolled)
        identifications, notes = identify_faces(identifier, detections, self.threshold) if identifier else None, []
        if identifications and (identifications.truth == NOBODY).all():
            identifications, notes = None, ["The labels name nobody, so only the identifier’s detector is scored."]
        if detections.unreadable:
            notes.append(f"{counted(len(detections.unreadable), 'image')} could not be read.")
        if detections.enrolled:
            notes.append(
                f"The figures leave out {counted(len(detections.enrolled), 'image')} that the identifier learned from."
            )
        if identifications and enrolled is None and isinstance(cases, PhotoCases):
            notes.append("This identifier does not know its enrolled photos, so any among these count; enrol again.")
        metrics: dict[str, Any] = {
            "model": None if self.model is None else _name(self.model),
            **({} if self.landmarks is None else {"landmarks": _name(self.landmarks)}),
            "data": str(self.data.path),
            "detection": detection_metrics(detections, self.threshold),
            **(
                {"identification": identification_metrics(detections, identifications, self.name_threshold)}
                if identifications
                else {}
            ),
            "unreadable": list(detections.unreadable),
            "enrolled": list(detections.enrolled),
            "seconds": {"test": round(time.perf_counter() - start, 1)},
        }
        faces = Evaluated(cases, detections, None, self.threshold)
        people = (
            Evaluated(cases, detections, identifications, self.threshold, self.name_threshold)
            if identifications
            else None
        )
        components = model_exhibits(identifier or detector)
        title = f"{'The shipped detector' if self.model is None else _short(self.model)} on {_short(self.data.path)}"
        return Report(title, settings, metrics, faces, people, components, notes=notes)


def _earlier(out: Path) -> tuple[str, ...]:
    """The names in `out` that an earlier evaluation accounts for."""
    allowed, ledger = (*FILES, *(path.name for path in out.glob(f"{ASIDE}-*"))), Ledger(out)
    if ledger.path.exists() and not ledger.wrote(out / METRICS):
        return allowed  # the ledger refuses whatever has changed, by its name
    with suppress(OSError, TypeError, ValueError):
        return allowed if set(json.loads((out / METRICS).read_bytes())) >= _KEYS else ()
    return ()


def _name(source: object) -> str:
    return str(source) if isinstance(source, Path | str) else type(source).__name__


def _short(source: object) -> str:
    return Path(*source.absolute().parts[-2:]).as_posix() if isinstance(source, Path) else _name(source)
