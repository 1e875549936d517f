"""Training from start to finish: renders in; models, metrics and a report out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from facewright.core.cache import key_of
from facewright.core.ledger import Ledger
from facewright.core.parallel import one_thread
from facewright.models import archive
from facewright.models.cascade.detector import ComponentDetector
from facewright.models.identification.component_identifier import ComponentIdentifier
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset
from facewright.train.benchmarks.benchmark import Benchmark
from facewright.train.benchmarks.reporting import with_benchmarks
from facewright.train.components.growing import Growth
from facewright.train.detection.detector_stages import DetectorPlan
from facewright.train.detection.procedural import Grey
from facewright.train.evaluation.cases import RenderCases
from facewright.train.evaluation.detection import detection_metrics
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.exhibits import Section, as_data
from facewright.train.evaluation.identification import identification_metrics, identify_faces
from facewright.train.evaluation.inference import DetectionResults, run_detector
from facewright.train.evaluation.models import TestedModels
from facewright.train.identification.identifier_stages import IdentifierPlan
from facewright.train.report.components import component_name, detector_parts, identifier_parts
from facewright.train.report.galleries import training_samples
from facewright.train.report.run import COMPONENTS, FILES, ConfigText, Report, withdraw_report
from facewright.train.stages import Stages, open_stages

DETECTOR, IDENTIFIER = "detector.npz", "identifier.npz"
_NOTE = "The test images are unseen renders, which are easier than photos."
_LOWERED = (
    "To find detector.min_recall of unseen faces, the detector allows about {:.0f} times the false alarms that"
    " detector.false_alarms asks for; more renders, or more varied heads, would need fewer."
)


@dataclass(frozen=True, eq=False)
class Renders:
    """The images for training or for testing: `faces` for the detector, `people` and `strangers` for the identifier."""

    faces: RenderedDataset | StoredDataset
    people: RenderedDataset
    strangers: RenderedDataset


class Study(Protocol):
    """Experiments that run before the models are trained, and may settle parts of their plan."""

    def run(self, plan: "TrainingPlan", stages: Stages, jobs: int | None) -> tuple["TrainingPlan", Sequence[Section]]:
        """Run the experiments through the `stages` with `jobs` workers. Returns the final `plan` and the results."""


@dataclass(frozen=True, eq=False)
class TrainingPlan:
    """The `training` and `test` images, how to make the `detector` and the `identifier`, and any `study`."""

    training: Renders
    test: Renders
    detector: DetectorPlan
    identifier: IdentifierPlan
    study: Study | None = None
    benchmark: Benchmark | None = None


def run(plan: TrainingPlan, settings: ConfigText, out: Path, jobs: int | None = None) -> Report:
    """Carry out the `plan` with `jobs` workers, and write the models, their test results and the report to `out`.

    The report shows the `settings`. The metrics' `left_out` names each photo of a person that could not be used.
    """
    with one_thread():
        for renders in (plan.training, plan.test):
            for dataset in (renders.faces, renders.people):
                dataset[0]  # a head that cannot be loaded fails here, before the folder is made
        hashes, problems = plan.identifier.check()
        photos = plan.detector.negatives.read_photos()
        with open_stages(out) as stages:
            ledger = Ledger(out)
            ledger.claim(out / name for name in (DETECTOR, IDENTIFIER, *FILES))
            report = _run(plan, settings, photos, hashes, stages, ledger, jobs)
            report = replace(report, metrics={**report.metrics, "left_out": problems})
            if plan.benchmark:
                result = plan.benchmark.score(TestedModels.around(out / DETECTOR), jobs)
                report = with_benchmarks(report, [(plan.benchmark, result)])
            report.write(out)
    return report


def _run(
    plan: TrainingPlan,
    settings: ConfigText,
    photos: list[Grey],
    hashes: PhotoHashes,
    stages: Stages,
    ledger: Ledger,
    jobs: int | None,
) -> Report:
    out = ledger.folder
    plan, study = plan.study.run(plan, stages, jobs) if plan.study else (plan, ())
    trained = plan.detector.run(plan.training.faces, photos, stages, jobs)
    withdraw_report(ledger, COMPONENTS)
    with ledger.replacing(out / DETECTOR) as file:
        archive.write(trained.detector, file)
    detector = archive.load(ComponentDetector, out / DETECTOR)  # saving rounds the weights, so the file is tested
    identifier, growths, identifier_key = plan.identifier.run(detector, trained.key, stages, jobs)
    with ledger.replacing(out / IDENTIFIER) as file:
        archive.write(replace(identifier, photos=hashes), file)
    identifier = ComponentIdentifier.load(out / IDENTIFIER)

    def test(name: str, naming: ComponentIdentifier | None, *datasets: RenderedDataset | StoredDataset) -> Evaluated:
        cases, model_key = RenderCases(datasets), identifier_key if naming else trained.key
        key = key_of(model_key, name, [dataset.fingerprint for dataset in datasets])
        detections = stages.run(
            name, key, DetectionResults, lambda: run_detector(detector, cases, jobs, identifier=naming)
        )
        return Evaluated(cases, detections, identify_faces(identifier, detections) if naming else None)

    faces = test("test-faces", None, plan.test.faces)
    people = test("test-people", identifier, plan.test.people, plan.test.strangers)
    assert people.identifications
    views = zip(detector.cascade.views, trained.growths, strict=True)
    metrics = {
        "detection": detection_metrics(faces.detections) | {"false_alarm_factor": round(trained.false_alarm_factor, 1)},
        "identification": identification_metrics(people.detections, people.identifications),
        **({"study": [as_data(section) for section in study]} if study else {}),
        "components": {
            "detection": [{"yaw_deg": list(view.yaw_deg), "grown": _described(grown)} for view, grown in views],
            "identification": _described(growths),
        },
        "seconds": stages.seconds,
        "reused": stages.reused,
    }
    components = [*detector_parts(detector.cascade, trained.growths), identifier_parts(identifier, growths)]
    samples = [
        training_samples("The detector’s training images", plan.training.faces, named=False),
        training_samples("The identifier’s training images", plan.training.people, named=True),
    ]
    title = f"Training report: {Path(*out.absolute().parts[-1 - out.name.isdigit() :])}"  # a sweep's runs are numbers
    notes = [_LOWERED.format(trained.false_alarm_factor)] if trained.false_alarm_factor >= 2 else []
    return Report(title, settings, metrics, faces, people, components, samples, study, [*notes, _NOTE])


def _described(growths: Sequence[Growth]) -> dict[str, Any]:
    """Each component's reach in pixels, and its error after each step."""
    return {
        component_name(growth.best): asdict(growth.best) | {"errors": [round(error, 4) for error in growth.errors]}
        for growth in growths
    }
