"""`facewright train`."""

import logging
from pathlib import Path
from typing import Any

from facewright.config import Config, run_experiment

USAGE = """
usage: facewright train [KEY=VALUE ...] [-m] [--config]

Train a face detector and a face identifier on renders, and test both on others. Writes
detector.npz, identifier.npz, metrics.json and contact-sheet.jpg. Run again into the same
folder, it repeats only the stages whose inputs have changed.

  out=DIR count=N seed=0 jobs=N experiment=quick|release
  heads=builtin|meshes|morphable heads.path=PATH     whom the detector learns from
  people=builtin|meshes|morphable people.path=PATH   whom the identifier learns to name
  dataset=DIR          train the detector on an earlier `facewright render`
  negatives.path=DIR   photos with no faces
  test.KEY=VALUE       any of render's keys, for the test scene; without `test.`, for training
  --config             print every key with its value, and stop
  -m                   one run in DIR/<n>/ for each of several values, as in seed=1,2

examples:
  facewright train out=models
  facewright train out=team people=meshes people.path=scans
  facewright train out=grey detector.features.kind=grey test.pose.yaw_deg=-60..60
"""


def main(argv: list[str]) -> int:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("facewright").setLevel(logging.INFO)
    return run_experiment("train", argv, _train_and_print, USAGE)


def train(config: Config, out: Path) -> dict[str, Any]:
    """Train what a composed `train` config describes, and return the metrics."""
    import yaml

    from facewright.annotating import keep_sidecars
    from facewright.plan import build_plan
    from facewright.scenes import job_count
    from facewright.synth.dataset.rendered import RenderedDataset
    from facewright.train.pipeline import run

    jobs = job_count(config)
    plan = build_plan(config)
    metrics = run(plan, out, jobs)
    datasets = plan.training.people, plan.training.faces, plan.test.faces
    keep_sidecars([each.cast.population for each in datasets if isinstance(each, RenderedDataset)], out)
    (out / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False, default_flow_style=None), "utf-8")
    return metrics


def _train_and_print(config: Config, out: Path) -> None:
    metrics = train(config, out)
    detection, identification = metrics["detection"], metrics["identification"]
    accuracy = identification["accuracy"] or 0
    found = f"AP {detection['ap']:.3f}, and recall {detection['recall'] or 0:.1%} at threshold 0"
    print(f"{out / 'detector.npz'}: {found}, on {detection['faces']:,} unseen rendered faces")
    print(f"{out / 'identifier.npz'}: {accuracy:.1%} right on {identification['faces']:,} unseen renders")
