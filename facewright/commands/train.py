"""The command `facewright train`."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.config.compose import Config
from facewright.config.hydra_command import HydraCommand
from facewright.config.overrides import chooses_network
from facewright.core.errors import InputError

if TYPE_CHECKING:
    from facewright.train.report.run import Report
    from facewright.train.training_run import TrainingPlan

USAGE = """
usage: facewright train [KEY=VALUE ...] [-m] [--config]

Train a face detector and a face identifier on renders, and test both on others. Writes
detector.npz, identifier.npz, metrics.json and report.html. Run again into the same
folder, it repeats only the stages whose inputs have changed.

With network=detector|landmarks|embedding, train that network instead, with PyTorch, and
write DIR/<network>.onnx. The same command resumes a run that was interrupted.

  out=DIR count=N seed=0 jobs=N experiment=quick|heisele2007|huang2002
  heads=builtin|meshes|morphable heads.path=PATH            whom the detector learns from
  people=builtin|meshes|morphable|photos people.path=PATH   whom the identifier learns to name
  dataset=DIR          train the detector on an earlier `facewright render`
  benchmark=PATH       also score on WIDER FACE, 300-W or LFW
  negatives.path=DIR   photos with no faces
  test.KEY=VALUE       any of render's keys, for the test scene; without `test.`, for training
  cluster=tcp://HOST:PORT   render and grow components on a Dask cluster
  --config             print every key with its value, and stop
  --config-dir DIR     a folder of your own config groups and experiments
  -m                   one run in DIR/<n>/ for each of several values, as in seed=1,2, then a comparison

examples:
  facewright train out=models
  facewright train out=nets network=landmarks experiment=quick
  facewright train out=team people=meshes people.path=scans
  facewright train out=grey detector.features.kind=grey test.pose.yaw_deg=-60..60
"""
_PAPER_PRESETS = {"heisele2007", "huang2002"}
_NETWORK_PRESETS = {"quick_network", "shipped_detector", "shipped_landmarks", "shipped_embedding"}


def main(argv: list[str]) -> int:
    """Run the command with the arguments `argv`, and return its exit status."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("facewright").setLevel(logging.INFO)
    return HydraCommand(config_name(argv), USAGE, _check, _train_and_print).main(argv)


def config_name(overrides: Sequence[str]) -> str:
    """Return the name of the config that these `overrides` apply to: networks have one of their own."""
    is_network = chooses_network(overrides)
    for word in map(str, overrides):
        presets = set(word.partition("=")[2].split(",")) if word.startswith("experiment=") else set()
        if is_network and presets & _PAPER_PRESETS:
            raise InputError(f"{word} is for the component models; leave out network=")
        if not is_network and (word.startswith("network.") or presets & _NETWORK_PRESETS):
            raise InputError(f"{word} is for a network; add network=detector, landmarks or embedding")
    return "train_network" if is_network else "train"


def train(config: Config, out: Path) -> "Report":
    """Train the models that a composed `config` describes, write them to the folder `out`, and return the report."""
    from facewright.commands.reporting import settings_of
    from facewright.config.workers import cluster_of, job_count
    from facewright.synth.dataset.rendered import RenderedDataset
    from facewright.train.annotation.sidecars import keep_sidecars

    jobs = job_count(config)
    if "network" in config:
        from facewright.config.networks import build_network_plan

        network = build_network_plan(config)
        from facewright.train.networks.run import run as run_network

        with cluster_of(config):
            report = run_network(network, settings_of("train_network", config), out, jobs)
        datasets = [network.training, network.test]
    else:
        from facewright.train.training_run import run

        plan = plan_training(config)
        with cluster_of(config):
            report = run(plan, settings_of("train", config), out, jobs)
        datasets = [plan.training.people, plan.training.faces, plan.test.faces]
    keep_sidecars([each.cast.population for each in datasets if isinstance(each, RenderedDataset)], out)
    return report


def plan_training(config: Config) -> "TrainingPlan":
    """Check a composed `config` and return its plan, with a paper's comparisons if it asks for them."""
    from facewright.config.training import build_plan

    plan = build_plan(config)
    if not config["study"]:
        return plan
    from facewright.commands.papers import build_study

    return replace(plan, study=build_study(config))


def _check(config: Config) -> None:
    from facewright.config.networks import build_network_plan
    from facewright.config.workers import job_count

    job_count(config)
    (build_network_plan if "network" in config else plan_training)(config)


def _train_and_print(config: Config, out: Path) -> None:
    from facewright.commands.reporting import print_results

    report = train(config, out)
    print_results(report, out)
    if left_out := [*report.metrics.get("left_out", ()), *report.metrics.get("unreadable", ())]:
        raise InputError(
            "\n".join([*left_out, f"the models are written, but leave out {len(left_out):,} of the photos"])
        )
