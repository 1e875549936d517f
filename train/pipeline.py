"""Training from start to finish: renders in; models, metrics and a contact sheet out."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.stored import StoredDataset
from facewright.synth.heads.points import POINT_NAMES
from facewright.synth.images import write_image
from facewright.train.archive import replacing
from facewright.train.components.growing import Growth
from facewright.train.detection.detector import Detector
from facewright.train.detection.plan import DetectorPlan
from facewright.train.detection.procedural import Grey
from facewright.train.evaluation.detection import detection_metrics
from facewright.train.evaluation.drawing import contact_sheet
from facewright.train.evaluation.identification import identification_metrics
from facewright.train.identification.identifier import Identifier
from facewright.train.identification.portraits import Portraits, collect_portraits
from facewright.train.identification.training import IdentifierFit, IdentifierTrainer
from facewright.train.stages import Stages, key_of, open_stages


@dataclass(frozen=True, eq=False)
class Renders:
    faces: RenderedDataset | StoredDataset  # for the detector
    people: RenderedDataset  # for the identifier
    strangers: RenderedDataset


@dataclass(frozen=True, eq=False)
class Plan:
    training: Renders
    test: Renders
    detector: DetectorPlan
    identifier: IdentifierTrainer


@dataclass(frozen=True)
class Scores:
    text: str  # JSON


def run(plan: Plan, out: Path, jobs: int | None = None) -> dict[str, Any]:
    """Write the models and their test results to `out`, and return the metrics."""
    for renders in (plan.training, plan.test):
        for dataset in (renders.faces, renders.people):
            dataset[0]  # a head that cannot be loaded fails here, before the folder is made
    photos = plan.detector.negatives.read_photos()
    with open_stages(out) as stages:
        return _run(plan, photos, stages, out, jobs)


def _run(plan: Plan, photos: list[Grey], stages: Stages, out: Path, jobs: int | None) -> dict[str, Any]:
    detector, detection_growths, key = plan.detector.run(plan.training.faces, photos, stages, jobs)
    for stale in ("metrics.json", "config.yaml", "contact-sheet.jpg"):  # they would describe other models if this fails
        (out / stale).unlink(missing_ok=True)
    detector.save(out / "detector.npz")
    detector = Detector.load(out / "detector.npz")  # saving rounds the weights, and what is tested is what was saved

    def portraits(name: str, dataset: RenderedDataset) -> Portraits:
        own_key = key_of(key, dataset.fingerprint, window := plan.identifier.window)
        return stages.run(name, own_key, Portraits, lambda: collect_portraits(dataset, detector, window, jobs))

    def fit_identifier() -> IdentifierFit:
        people, strangers = portraits("people", plan.training.people), portraits("strangers", plan.training.strangers)
        return plan.identifier.fit(detector, people, strangers, jobs)

    identifier_key = key_of(key, plan.training.people.fingerprint, plan.training.strangers.fingerprint, plan.identifier)
    fitted = stages.run("identifier", identifier_key, IdentifierFit, fit_identifier)
    fitted.identifier.save(out / "identifier.npz")
    identifier = Identifier.load(out / "identifier.npz")

    def test_detector() -> Scores:
        return Scores(json.dumps(detection_metrics(detector, plan.test.faces, jobs)))

    detection = stages.run("test-faces", key_of(key, plan.test.faces.fingerprint), Scores, test_detector)
    tested = portraits("test-people", plan.test.people), portraits("test-strangers", plan.test.strangers)
    views = zip(detector.cascade.views, detection_growths, strict=True)
    metrics = {
        "detection": json.loads(detection.text),
        "identification": identification_metrics(identifier, *tested),
        "components": {
            "detection": [{"yaw_deg": view.yaw_deg, "grown": _described(growths)} for view, growths in views],
            "identification": _described(fitted.growths),
        },
        "seconds": stages.seconds,
        "reused": stages.reused,
    }
    write_image(out / "contact-sheet.jpg", contact_sheet(identifier, plan.test.people))
    with replacing(out / "metrics.json") as file:
        file.write(json.dumps(metrics, indent=1, ensure_ascii=False).encode())
    return metrics


def _described(growths: tuple[Growth, ...]) -> dict[str, Any]:
    """Each component's reach in pixels, and its cross-validation error after each step."""
    return {
        name: asdict(growth.best) | {"errors": [round(error, 4) for error in growth.errors]}
        for name, growth in zip(POINT_NAMES, growths, strict=True)
    }
