"""Testing from start to finish: a saved model and labelled images in; metrics and a report out."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from facewright.core.folders import locked, require_vacant
from facewright.core.ledger import ASIDE, Ledger
from facewright.models import archive
from facewright.models.cascade.detector import Detector
from facewright.models.identification.identifier import Identifier
from facewright.train.evaluation.cases import Cases, PhotoCases
from facewright.train.evaluation.detection import detection_metrics
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.identification import NOBODY, guess, identification_metrics
from facewright.train.evaluation.inference import observe
from facewright.train.evaluation.sources import DataSource
from facewright.train.report.components import detector_parts, identifier_parts
from facewright.train.report.run import FILES, METRICS, ConfigText, Report
from facewright.train.report.text import counted

_KEYS = {"model", "data", "detection", "unreadable", "seconds"}  # by which an earlier assessment's metrics are known


@dataclass(frozen=True)
class EvaluationRun:
    """`conf/evaluate.yaml` explains each setting."""

    model: Path | None
    data: DataSource
    threshold: float = 0
    name_threshold: float = 0

    def load(self) -> tuple[Detector, Identifier | None, Cases]:
        detector, identifier = _models(self.model)
        return detector, identifier, self.data.read(identifier.names if identifier else ())

    def run(self, settings: ConfigText, out: Path, jobs: int | None = None) -> Report:
        """`out` must be vacant, or hold an earlier assessment."""
        require_vacant(out, *_earlier(out))
        detector, identifier, cases = self.load()
        with locked(out):
            require_vacant(out, *_earlier(out))
            Ledger(out).claim(out / name for name in FILES)
            report = self._test(settings, detector, identifier, cases, jobs)
            report.write(out)
        return report

    def _test(
        self, settings: ConfigText, detector: Detector, identifier: Identifier | None, cases: Cases, jobs: int | None
    ) -> Report:
        start = time.perf_counter()
        window, enrolled = (identifier.window, identifier.photos) if identifier else (None, None)
        seen = observe(detector, cases, jobs, window=window, threshold=self.threshold, enrolled=enrolled)
        guesses, notes = guess(identifier, seen, self.threshold) if identifier else None, []
        if guesses and (guesses.truth == NOBODY).all():
            guesses, notes = None, ["The labels name nobody, so only the identifier’s detector is scored."]
        if seen.unreadable:
            notes.append(f"{counted(len(seen.unreadable), 'image')} could not be read.")
        if seen.enrolled:
            notes.append(
                f"The figures leave out {counted(len(seen.enrolled), 'image')} that the identifier learned from."
            )
        if guesses and enrolled is None and isinstance(cases, PhotoCases):
            notes.append("This identifier does not know its enrolled photos, so any among these count; enrol again.")
        metrics: dict[str, Any] = {
            "model": str(self.model) if self.model else None,
            "data": str(self.data.path),
            "detection": detection_metrics(seen, self.threshold),
            **({"identification": identification_metrics(seen, guesses, self.name_threshold)} if guesses else {}),
            "unreadable": list(seen.unreadable),
            "enrolled": list(seen.enrolled),
            "seconds": {"test": round(time.perf_counter() - start, 1)},
        }
        faces = Evaluated(cases, seen, None, self.threshold)
        people = Evaluated(cases, seen, guesses, self.threshold, self.name_threshold) if guesses else None
        components = detector_parts(detector.cascade) + ([identifier_parts(identifier)] if identifier else [])
        title = f"{_short(self.model) if self.model else 'The shipped detector'} on {_short(self.data.path)}"
        return Report(title, settings, metrics, faces, people, components, notes=notes)


def _models(path: Path | None) -> tuple[Detector, Identifier | None]:
    """An identifier carries a detector."""
    if path is None or archive.kind_in(path) != Identifier.__name__:
        return Detector.load(path), None
    identifier = Identifier.load(path)
    return identifier.detector, identifier


def _earlier(out: Path) -> tuple[str, ...]:
    """The names in `out` that an earlier assessment accounts for."""
    allowed, ledger = (*FILES, *(path.name for path in out.glob(f"{ASIDE}-*"))), Ledger(out)
    if ledger.path.exists() and not ledger.wrote(out / METRICS):
        return allowed  # the ledger refuses whatever has changed, by its name
    with suppress(OSError, TypeError, ValueError):
        return allowed if set(json.loads((out / METRICS).read_bytes())) >= _KEYS else ()
    return ()


def _short(path: Path) -> str:
    return Path(*path.absolute().parts[-2:]).as_posix()
