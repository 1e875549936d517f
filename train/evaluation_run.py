"""Testing from start to finish: a saved model and labelled images in; metrics and a report out."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from facewright.core.errors import InputError
from facewright.core.folders import locked, require_vacant
from facewright.core.ledger import ASIDE, Ledger
from facewright.models.identification.identifier import Identifier
from facewright.models.loading import (
    DetectorSource,
    LandmarkSource,
    Model,
)
from facewright.models.protocols import FaceDetector
from facewright.synth.dataset import manifest
from facewright.train.benchmarks.benchmark import Benchmark
from facewright.train.benchmarks.layouts import read_benchmark
from facewright.train.benchmarks.reporting import benchmark_report
from facewright.train.evaluation.cases import Cases, PhotoCases
from facewright.train.evaluation.detection import detection_metrics
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.identification import NOBODY, identification_metrics, identify_faces
from facewright.train.evaluation.inference import run_detector
from facewright.train.evaluation.models import TestedModels
from facewright.train.evaluation.sources import DataSource
from facewright.train.report.model_exhibits import model_exhibits
from facewright.train.report.run import FILES, METRICS, ConfigText, Report
from facewright.train.report.text import counted

_NEEDS = {"detector": "a detector", "landmarks": "a landmark model", "embedding": "an embedding network"}
_KEYS = {"model", "data", "detection", "unreadable", "seconds"}  # by which an earlier evaluation's metrics are known


@dataclass(frozen=True)
class EvaluationRun:
    """One run of `evaluate`. `conf/evaluate.yaml` explains each setting; the models may be objects too."""

    model: Path | Model | None
    data: DataSource
    threshold: float = 0
    name_threshold: float = 0
    landmarks: LandmarkSource = None
    detector: DetectorSource = None  # for a model that finds no faces itself

    def load(self) -> Callable[[ConfigText, int | None], Report]:
        """Open the models and the labelled images. Returns the test, which takes the settings and the jobs."""
        models = TestedModels.around(self.model, self.detector, self.landmarks)
        models = replace(models, min_face=self.data.min_face, threshold=self.threshold)
        if benchmark := self._benchmark(models):
            if benchmark.tests not in models.kinds:
                raise InputError(
                    f"{self.data.path}: {benchmark.title} tests {_NEEDS[benchmark.tests]}; give one with model=FILE"
                )
            return partial(self._score, benchmark, models)
        if models.embedder:
            raise InputError(f"{self.data.path}: an embedder is tested on pairs; give data=pairs.txt, in LFW's form")
        cases = self.data.read(models.identifier.names if models.identifier else ())
        return partial(self._test, models.detector, models.identifier, cases)

    def run(self, settings: ConfigText, out: Path, jobs: int | None = None) -> Report:
        """Test the model with `jobs` workers, and write the report, which shows the `settings`, to `out`.

        That folder must be vacant, or hold an earlier evaluation.
        """
        require_vacant(out, *_earlier(out))
        test = self.load()
        with locked(out):
            require_vacant(out, *_earlier(out))
            Ledger(out).claim(out / name for name in FILES)
            report = test(settings, jobs)
            report.write(out)
        return report

    def _benchmark(self, models: TestedModels) -> Benchmark | None:
        """For an identifier, a folder holds people, whatever else lies in it."""
        path = self.data.path
        if not path.exists() or (path / manifest.NAME).exists() or (models.identifier and path.is_dir()):
            return None
        return read_benchmark(path, self.data.images)

    @property
    def _title(self) -> str:
        model = self.model or self.landmarks or self.detector
        return f"{'The shipped detector' if model is None else _short(model)} on {_short(self.data.path)}"

    @property
    def _sources(self) -> dict[str, str | None]:
        others = {key: _name(each) for key in ("detector", "landmarks") if (each := getattr(self, key)) is not None}
        return {"model": None if self.model is None else _name(self.model), **others, "data": str(self.data.path)}

    def _score(self, benchmark: Benchmark, models: TestedModels, settings: ConfigText, jobs: int | None) -> Report:
        start, result = time.perf_counter(), benchmark.score(models, jobs if models.allows_threads else 1)
        metrics: dict[str, Any] = {
            **self._sources,
            "enrolled": [],
            "seconds": {"test": round(time.perf_counter() - start, 1)},
        }
        return benchmark_report(self._title, settings, [(benchmark, result)], metrics)

    def _test(
        self,
        detector: FaceDetector,
        identifier: Identifier | None,
        cases: Cases,
        settings: ConfigText,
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
            **self._sources,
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
        return Report(self._title, settings, metrics, faces, people, components, notes=notes)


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
