"""`facewright evaluate`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.config.compose import Config
from facewright.config.hydra_command import HydraCommand
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.train.evaluation_run import EvaluationRun
    from facewright.train.report.run import Report

USAGE = """
usage: facewright evaluate data=PATH [KEY=VALUE ...] [-m] [--config]

Score a saved detector or identifier on labelled images. Writes metrics.json and report.html.

  data=PATH            a rendered dataset, a COCO file, or a folder with a folder of photos for each
                       person; whoever is not enrolled in the identifier is a stranger
  model=FILE           by default, the detector that comes with Facewright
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
  facewright evaluate -m out=compared model=a/detector.npz,b/detector.npz data=faces
"""


def main(argv: list[str]) -> int:
    return HydraCommand("evaluate", USAGE, _check, _evaluate_and_print).main(argv)


def evaluate(config: Config, out: Path) -> "Report":
    """Score what a composed `evaluate` config describes."""
    from facewright.commands.reporting import settings_of
    from facewright.config.workers import job_count

    return _assessment(config).run(settings_of("evaluate", config), out, job_count(config))


def _check(config: Config) -> None:
    from facewright.config.workers import job_count

    job_count(config)
    _assessment(config).load()


def _assessment(config: Config) -> "EvaluationRun":
    if not config["data"]:
        raise InputError("say what to test on with data=PATH: a rendered dataset, a COCO file or folders of people")
    from facewright.config.settings import build
    from facewright.models.face import SMALLEST_FACE_PX
    from facewright.train.evaluation.sources import DataSource
    from facewright.train.evaluation_run import EvaluationRun

    min_face = None if config["min_face"] is None else build(float, "min_face", config["min_face"])
    if min_face is not None and min_face < SMALLEST_FACE_PX:
        raise InputError(f"min_face={min_face:g}: the smallest face must be at least {SMALLEST_FACE_PX} pixels")
    model, images = (None if path is None else Path(path) for path in (config["model"], config["images"]["path"]))
    split, category = (None if config[key] is None else str(config[key]) for key in ("split", "category"))
    thresholds = (build(float, key, config[key]) for key in ("threshold", "name_threshold"))
    return EvaluationRun(model, DataSource(Path(config["data"]), split, images, category, min_face), *thresholds)


def _evaluate_and_print(config: Config, out: Path) -> None:
    from facewright.commands.reporting import print_results

    report = evaluate(config, out)
    print_results(report, out)
    for name in report.metrics["enrolled"]:
        print(f"facewright: {name}: the identifier was enrolled from this photo, so it is left out", file=sys.stderr)
    for message in (unreadable := report.metrics["unreadable"]):
        print(f"facewright: {message}", file=sys.stderr)
    if unreadable:
        raise InputError(f"the figures leave out {len(unreadable):,} of the images")
