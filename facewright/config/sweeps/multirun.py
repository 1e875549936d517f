"""A sweep on Hydra's multirun, from the checks to the comparison."""

import itertools
import logging
import os
import shutil
import sys
from pathlib import Path

from facewright.config.compose import own_hydra
from facewright.config.hydra_command import HydraCommand
from facewright.config.overrides import quoted
from facewright.config.sweeps import comparison
from facewright.config.sweeps.measures import STUDY, metric_names
from facewright.config.sweeps.runs import Run, Runner, described, recorded_runs
from facewright.config.sweeps.space import SweepSpace, values_of
from facewright.config.workers import cluster_of
from facewright.core.errors import InputError
from facewright.core.folders import locked, require_vacant
from facewright.core.ledger import ASIDE, Ledger
from facewright.core.parallel import cores
from facewright.train import stages

_WORK = ".sweep"


def run_sweep(command: HydraCommand, sweep: SweepSpace, out: Path) -> int:
    """Run the `command` for each point of the `sweep` into `out/<n>/`, and compare the runs.

    Returns the exit status, which is 0 if no run failed.
    """
    _check(command, sweep)
    marker = out / f".{command.name}-sweep"  # it is the ledger too
    if marker.exists():
        numbered = (path.name for path in out.glob("[0-9]*") if path.name.isdigit())
        left = (path.name for start in (_WORK, ASIDE) for path in out.glob(f"{start}*"))
        require_vacant(out, marker.name, *left, stages.FOLDER, *comparison.FILES, *numbered)
    else:
        require_vacant(out)
    with locked(out):
        ledger = Ledger(out, marker.name)
        ledger.claim(out / name for name in comparison.FILES)
        for name in comparison.FILES:
            ledger.remove(out / name)
        if command.typed_name == "train":
            stages.share_stages(out)
        work = _new_work_folder(out)
        try:
            failure = _launch(command, sweep, out, work)
            runs = recorded_runs(work)
        finally:
            if not (work / ".submitit").exists():
                shutil.rmtree(work, ignore_errors=True)
        if not sweep.objectives:
            lost = f"it did not finish: {failure}"
            runs = {n: runs.get(n, Run(n, values_of(run), lost)) for n, (run, _) in enumerate(sweep.runs)}
        if runs:
            comparison.compare(command.typed_name, [runs[number] for number in sorted(runs)], sweep.objectives, ledger)
        if failure or any(run.error for run in runs.values()):
            if work.exists():
                print(f"facewright: the jobs' logs are in {work / '.submitit'}", file=sys.stderr)
            return 1
        shutil.rmtree(work, ignore_errors=True)
    return 0


def _new_work_folder(out: Path) -> Path:
    """A sweep deletes only the one that it has made: an earlier one holds the logs of jobs that failed."""
    paths = (out.absolute() / (f"{_WORK}-{number}" if number > 1 else _WORK) for number in itertools.count(1))
    work = next(path for path in paths if not os.path.lexists(path))
    work.mkdir()
    return work


def _check(command: HydraCommand, sweep: SweepSpace) -> None:
    names = metric_names(command.name)
    for metric in sweep.objectives:
        if metric not in names and not (metric.startswith(f"{STUDY}.") and sweep.runs[0][1].get("study")):
            raise InputError(f"{metric} is not a metric of `{command.typed_name}`; choose from {', '.join(names)}")
    values = [values_of(run) for run, _ in sweep.runs]
    swept = comparison.swept_keys(values)
    for own, (_, config) in zip(values, sweep.runs, strict=True):
        try:
            command.check(config)
        except InputError as error:
            which = " ".join(f"{key}={own[key]}" for key in swept)
            raise InputError(f"with {which}: {error}" if which else str(error)) from None
    if "cluster" in (first := sweep.runs[0][1]):
        with cluster_of(first):
            pass


def _launch(command: HydraCommand, sweep: SweepSpace, out: Path, work: Path) -> str | None:
    """Returns what stopped the launcher or the sweeper, if anything did."""
    jobs = max(cores(None) // sweep.at_once, 1) if sweep.at_once > 1 else None
    level = logging.getLogger("facewright").level
    runner = Runner(command, out, work, tuple(sweep.objectives), jobs, level, sweep.config_folder)
    quiet = ["hydra.output_subdir=null", "hydra.job.chdir=false", "hydra/job_logging=none", "hydra/hydra_logging=none"]
    folders = [f"hydra.sweep.dir={quoted(work)}", "hydra.sweep.subdir=${hydra.job.num}"]
    logging.getLogger("hydra_plugins").setLevel(logging.CRITICAL)  # each failure is reported once, by its run
    try:
        with own_hydra() as hydra:
            hydra.multirun(command.name, runner, sweep.overrides + quiet + folders, with_log_configuration=False)
    except Exception as error:
        failure = described(error)
        print(f"facewright: the sweep stopped: {failure}", file=sys.stderr)
        return failure
    return None
