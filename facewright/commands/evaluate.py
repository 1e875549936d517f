"""`facewright evaluate`."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from facewright.config.compose import Config
from facewright.config.hydra_command import HydraCommand
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.models.loading import LandmarkSource, Model
    from facewright.train.evaluation.predictions import FaceFunction
    from facewright.train.evaluation_run import EvaluationRun
    from facewright.train.report.run import Report

log = logging.getLogger(__name__)

USAGE = """
usage: facewright evaluate data=PATH [KEY=VALUE ...] [-m] [--config]

Score a face model, Facewright's or anyone's, on labelled images. Writes metrics.json and report.html.
On a dataset from `render task=audit`, the report ranks what hurts the model most.

  data=PATH            a rendered dataset, a COCO file, or a folder with a folder of photos for each
                       person; whoever is not enrolled in the identifier is a stranger. Or a benchmark
                       as downloaded: WIDER FACE, photos with 300-W's .pts files, or LFW's pairs.txt
  model=FILE           an .npz or .onnx file; by default, the detector that comes with Facewright
  predictions=FILE     another program's faces, in place of a model: lines as `detect --json` prints
                       them, or COCO results. A face needs only a box and a score
  detector_path=FILE   finds the faces for a landmark network, an embedding network or an identifier
  landmarks=FILE       a landmark model, in place of the detector's own
  out=DIR jobs=N
  min_face=PX threshold=0 name_threshold=0     as in `detect` and `identify`
  split=NAME           of a dataset or an export
  category=NAME images.path=DIR                for a COCO file
  --config             print every key with its value, and stop
  --config-dir DIR     a folder of your own config groups and experiments
  -m                   one run in DIR/<n>/ for each of several values, then a comparison

examples:
  facewright evaluate out=scores data=photos/annotations.json
  facewright evaluate out=scores model=team.npz data=new-photos
  facewright evaluate out=scores model=nets/embedding.onnx data=lfw/pairs.txt
  facewright evaluate out=scores data=audit predictions=theirs.jsonl
  facewright evaluate -m out=compared model=a/detector.npz,b/detector.npz data=faces
"""


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
    return HydraCommand("evaluate", USAGE, _check, _evaluate_and_print).main(argv)


def evaluate(
    config: Config,
    out: Path,
    model: "Model | None" = None,
    landmarks: "LandmarkSource" = None,
    predictions: "FaceFunction | None" = None,
) -> "Report":
    """Score what a composed `evaluate` `config` describes, and write the results to `out`.

    The objects `model`, `landmarks` and `predictions` take the place of the files that the config names.
    """
    from facewright.commands.reporting import settings_of
    from facewright.config.workers import job_count

    evaluation = _evaluation(config, model, landmarks, predictions)
    report = evaluation.run(settings_of("evaluate", config), out, job_count(config))
    if missing := report.metrics.get("unpredicted"):
        listed = f"{out / 'metrics.json'} lists them under unpredicted"
        log.warning(
            "%s: images with no prediction: %d, from %s; %s", evaluation.predictions, len(missing), missing[0], listed
        )
    return report


def _check(config: Config) -> None:
    from facewright.config.workers import job_count

    job_count(config)
    _evaluation(config).load()


def _evaluation(
    config: Config,
    model: "Model | None" = None,
    landmarks: "LandmarkSource" = None,
    predictions: "FaceFunction | None" = None,
) -> "EvaluationRun":
    if not config["data"]:
        raise InputError("say what to test on with data=PATH: a rendered dataset, a COCO file or folders of people")
    from facewright.core.validation import validate
    from facewright.train.evaluation.sources import DataSource
    from facewright.train.evaluation_run import EvaluationRun

    def setting(kind: Any, key: str) -> Any:
        return validate(kind, key, config[key])

    images = validate(Path | None, "images.path", config["images"]["path"])
    source = {key: config[key] for key in ("split", "category", "min_face")}
    return EvaluationRun(
        setting(Path | None, "model") if model is None else model,
        validate(DataSource, "", source | {"path": setting(Path, "data"), "images": images}),
        setting(float, "threshold"),
        setting(float, "name_threshold"),
        setting(Path | None, "landmarks") if landmarks is None else landmarks,
        setting(Path | None, "detector_path"),
        setting(Path | None, "predictions") if predictions is None else predictions,
    )


def _evaluate_and_print(config: Config, out: Path) -> None:
    from facewright.commands.reporting import print_results

    report = evaluate(config, out)
    if report.audit:
        _print_audit(report, out)
    else:
        print_results(report, out)
    for name in report.metrics["enrolled"]:
        print(f"facewright: {name}: the identifier was enrolled from this photo, so it is left out", file=sys.stderr)
    for message in (unreadable := report.metrics["unreadable"]):
        print(f"facewright: {message}", file=sys.stderr)
    if unreadable:
        raise InputError(f"the figures leave out {len(unreadable):,} of the images")


def _print_audit(report: "Report", out: Path) -> None:
    from facewright.train.evaluation.exhibits import VERDICT, Table
    from facewright.train.report.run import PAGE
    from facewright.train.report.text import as_text

    tables = (each for section in report.audit for each in section.exhibits if isinstance(each, Table))
    print(*(as_text(table) for table in tables if VERDICT in table.columns), report.summary, sep="\n\n")
    print(f"{out / PAGE} shows the rest. The ranges are 95% confidence intervals.")
