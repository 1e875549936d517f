"""Testing from start to finish: a model or its predictions, and labelled images, in; metrics and a report out."""

import json
import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from facewright.core.errors import InputError
from facewright.core.folders import locked, require_vacant
from facewright.core.ledger import ASIDE, Ledger
from facewright.models.loading import DetectorSource, LandmarkSource, Model
from facewright.synth.dataset import manifest
from facewright.synth.dataset.stored import StoredDataset
from facewright.train.audit.design import Design
from facewright.train.audit.report import with_audit
from facewright.train.benchmarks.benchmark import Benchmark, Tested
from facewright.train.benchmarks.layouts import read_benchmark
from facewright.train.benchmarks.named_faces import verify_named_faces
from facewright.train.benchmarks.reporting import benchmark_report, with_benchmarks
from facewright.train.evaluation.cases import Cases, ImageFile, PhotoCases, RenderCases
from facewright.train.evaluation.detection import detection_metrics
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.identification import identification_metrics, identify_faces
from facewright.train.evaluation.inference import DetectionResults, run_detector, run_on_true_faces, score_predictions
from facewright.train.evaluation.models import TestedModels
from facewright.train.evaluation.prediction_file import read_predictions
from facewright.train.evaluation.predictions import FaceFunction, Predictions
from facewright.train.evaluation.sources import DataSource
from facewright.train.report.model_exhibits import model_exhibits
from facewright.train.report.run import FILES, METRICS, ConfigText, Report
from facewright.train.report.text import counted

log = logging.getLogger(__name__)
_NEEDS = {"detector": "a detector", "landmarks": "a landmark model", "embedding": "an embedding network"}
_NO_PAIRS = "an embedder is tested on pairs, so give LFW's pairs.txt, or two named people and two faces of one"
_UNKNOWN_PHOTOS = "This identifier does not know its enrolled photos, so any among these count; enrol again."
_KEYS = {"model", "data", "unreadable", "seconds"}  # by which an earlier evaluation's metrics are known


@dataclass(frozen=True)
class EvaluationRun:
    """One run of `evaluate`. `conf/evaluate.yaml` explains each setting; the models may be objects too."""

    model: Path | Model | None
    data: DataSource
    threshold: float = 0
    name_threshold: float = 0
    landmarks: LandmarkSource = None
    detector: DetectorSource = None  # for a model that finds no faces itself
    predictions: Path | FaceFunction | None = None  # in place of any model

    def load(self) -> Callable[[ConfigText, int | None], Report]:
        """Open the models and the labelled images. Returns the test, which takes the settings and the jobs."""
        if self.predictions is not None:
            return self._load_predictions(self.predictions)
        if isinstance(self.model, Path) and self.model.suffix in (".json", ".jsonl"):
            raise InputError(f"{self.model}: not a Facewright model; give a file of found faces as predictions=FILE")
        models = TestedModels.around(self.model, self.detector, self.landmarks)
        models = replace(models, min_face=self.data.min_face, threshold=self.threshold)
        if benchmark := self._benchmark(is_identifier=bool(models.identifier)):
            if benchmark.tests not in models.kinds:
                raise InputError(
                    f"{self.data.path}: {benchmark.title} tests {_NEEDS[benchmark.tests]}; give one with model=FILE"
                )
            return partial(self._score, benchmark, models)
        cases = self.data.read(models.identifier.names if models.identifier else ())
        if models.embedder and isinstance(cases, PhotoCases) and not cases.has_names:
            raise InputError(f"{self.data.path}: {_NO_PAIRS}")
        if (design := _design_of(cases)) and "detector" not in models.kinds and self.detector is None:
            return partial(self._audit_alone, models, cases, design)
        return partial(self._test, models, cases, design)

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

    def _load_predictions(self, source: Path | FaceFunction) -> Callable[[ConfigText, int | None], Report]:
        if any(each is not None for each in (self.model, self.detector, self.landmarks)):
            raise InputError("predictions take the place of a model; give no model, detector_path or landmarks too")

        def predictions(files: Sequence[ImageFile]) -> Predictions:
            read = read_predictions(source, files, self.data.path) if isinstance(source, Path) else source
            return Predictions(_name(source), read, self.threshold)

        if benchmark := self._benchmark(is_identifier=False):
            files = [(image.path, None) for image in benchmark.images if image.path]
            return partial(self._score, benchmark, predictions(files))
        cases = self.data.read()
        return partial(self._test, predictions(cases.files()), cases, _design_of(cases))

    def _benchmark(self, *, is_identifier: bool) -> Benchmark | None:
        """For an identifier, a folder holds people, whatever else lies in it."""
        path = self.data.path
        if not path.exists() or (path / manifest.NAME).exists() or (is_identifier and path.is_dir()):
            return None
        return read_benchmark(path, self.data.images)

    @property
    def _title(self) -> str:
        model = self.predictions or self.model or self.landmarks or self.detector
        return f"{'The shipped detector' if model is None else _short(model)} on {_short(self.data.path)}"

    @property
    def _sources(self) -> dict[str, str | None]:
        others = {
            key: _name(each)
            for key in ("detector", "landmarks", "predictions")
            if (each := getattr(self, key)) is not None
        }
        return {"model": None if self.model is None else _name(self.model), **others, "data": str(self.data.path)}

    def _score(self, benchmark: Benchmark, models: Tested, settings: ConfigText, jobs: int | None) -> Report:
        start, result = time.perf_counter(), benchmark.score(models, jobs if models.allows_threads else 1)
        if isinstance(models, Predictions):
            models.require(benchmark.tests, benchmark.title)
        metrics = {**self._sources, "enrolled": [], **_seconds_since(start)}
        return _with_notes(benchmark_report(self._title, settings, [(benchmark, result)], metrics), models)

    def _audit_alone(
        self, models: TestedModels, cases: Cases, design: Design, settings: ConfigText, jobs: int | None
    ) -> Report:
        """A landmark model or an embedder is given the true faces, or it would be blamed for a detector's misses."""
        start, results = time.perf_counter(), run_on_true_faces(models.embedder or models.detector, cases, jobs)
        metrics = {**self._sources, **_left_out(results), **_seconds_since(start)}
        report = Report(self._title, settings, metrics, None, None, [], notes=["The model is given each true face."])
        return with_audit(report, design, Evaluated(cases, results), models.kinds)

    def _test(
        self, models: Tested, cases: Cases, design: Design | None, settings: ConfigText, jobs: int | None
    ) -> Report:
        start = time.perf_counter()
        if isinstance(models, Predictions):
            identifier, components = None, []
            detections = score_predictions(models, cases, self.threshold)
        else:
            identifier, embedder = models.identifier, models.embedder
            components = model_exhibits(identifier or embedder or models.detector)
            detections = run_detector(
                models.detector, cases, jobs, identifier=identifier, threshold=self.threshold, embedder=embedder
            )
        faces, people, notes = Evaluated(cases, detections, None, self.threshold), None, _left_out_notes(detections)
        metrics: dict[str, Any] = {**self._sources, "detection": detection_metrics(detections, self.threshold)}
        if identifier and not any(face.name for face in detections.faces):
            notes.append("The labels name nobody, so only the identifier’s detector is scored.")
        elif identifier:
            identifications = identify_faces(identifier, detections, self.threshold)
            people = Evaluated(cases, detections, identifications, self.threshold, self.name_threshold)
            metrics["identification"] = identification_metrics(detections, identifications, self.name_threshold)
            if identifier.photos is None and isinstance(cases, PhotoCases):
                notes.append(_UNKNOWN_PHOTOS)
        metrics |= _left_out(detections) | _seconds_since(start)
        report = _with_notes(Report(self._title, settings, metrics, faces, people, components, notes=notes), models)
        if design:
            return with_audit(report, design, faces, models.kinds)
        if verified := verify_named_faces(faces):
            return with_benchmarks(report, [verified])
        if models.kinds == ("embedding",):
            raise InputError(f"{self.data.path}: {_NO_PAIRS}")
        if any(face.embedding for face in detections.faces):
            return replace(report, notes=[*report.notes, f"The embeddings are not scored: {_NO_PAIRS}."])
        return report


def _design_of(cases: Cases) -> Design | None:
    dataset = cases.datasets[0] if isinstance(cases, RenderCases) else None
    return Design.read(dataset) if isinstance(dataset, StoredDataset) else None


def _left_out(detections: DetectionResults) -> dict[str, Any]:
    return {"unreadable": list(detections.unreadable), "enrolled": list(detections.enrolled)}


def _left_out_notes(detections: DetectionResults) -> list[str]:
    notes = []
    if detections.unreadable:
        notes.append(f"{counted(len(detections.unreadable), 'image')} could not be read.")
    if detections.enrolled:
        images = counted(len(detections.enrolled), "image")
        notes.append(f"The figures leave out {images} that the identifier learned from.")
    return notes


def _seconds_since(start: float) -> dict[str, Any]:
    return {"seconds": {"test": round(time.perf_counter() - start, 1)}}


def _with_notes(report: Report, models: Tested) -> Report:
    if not isinstance(models, Predictions):
        return report
    for doubt in models.doubts:
        log.warning("%s: %s", models.name, doubt)
    metrics = {**report.metrics, "unpredicted": models.unpredicted}
    return replace(report, metrics=metrics, notes=[*report.notes, *models.notes, *models.doubts])


def _earlier(out: Path) -> tuple[str, ...]:
    """The names in `out` that an earlier evaluation accounts for."""
    allowed, ledger = (*FILES, *(path.name for path in out.glob(f"{ASIDE}-*"))), Ledger(out)
    if ledger.path.exists() and not ledger.wrote(out / METRICS):
        return allowed  # the ledger refuses whatever has changed, by its name
    with suppress(OSError, TypeError, ValueError):
        return allowed if set(json.loads((out / METRICS).read_bytes())) >= _KEYS else ()
    return ()


def _name(source: object) -> str:
    return str(source) if isinstance(source, Path | str) else getattr(source, "__name__", type(source).__name__)


def _short(source: object) -> str:
    return Path(*source.absolute().parts[-2:]).as_posix() if isinstance(source, Path) else _name(source)
