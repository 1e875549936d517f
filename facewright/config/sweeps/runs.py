"""One run of a sweep, wherever the launcher puts it."""

import json
import logging
import sys
import time
import traceback
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import cast

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from facewright.config.compose import completed, plain
from facewright.config.hydra_command import HydraCommand
from facewright.config.sweeps.measures import figures_of
from facewright.config.sweeps.space import values_of
from facewright.core.errors import InputError, message_of

log = logging.getLogger(__name__)
_RECORD = "run.json"


@dataclass(frozen=True)
class Run:
    """What is recorded of one run.

    Attributes:
        number: Its place in the sweep, which is also the name of its folder.
        values: The values of all its overrides, by key.
        error: Why it failed, if it did.
        seconds: How long it took.
    """

    number: int
    values: dict[str, object]
    error: str | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Runner:
    """Hydra's task. It leaves a record in Hydra's folder for the run, so that no launcher has to bring one back.

    Attributes:
        command: What each run runs.
        out: The sweep's folder.
        work: The folder for all that Hydra and its launchers write.
        objectives: The metrics that a search optimises.
        jobs: How many workers a run has if its config does not say.
        log_level: The level of Facewright's logger in each run.
        config_folder: The user's own, if there is one.
    """

    command: HydraCommand
    out: Path
    work: Path
    objectives: tuple[str, ...]
    jobs: int | None
    log_level: int
    config_folder: Path | None

    def __call__(self, composed: DictConfig) -> float | list[float] | None:
        """Run the `composed` config, and return any objectives. A failure is not raised, as it would end the sweep."""
        logging.basicConfig(format="%(message)s")
        logging.getLogger("facewright").setLevel(self.log_level)
        hydra = HydraConfig.get()
        overrides = cast(list[str], OmegaConf.to_container(hydra.overrides.task))
        number, values = hydra.job.num, values_of(overrides)
        folder, start, error, scores = self.out / str(number), time.perf_counter(), None, []
        log.info("run %d: %s", number, " ".join(f"{key}={value}" for key, value in values.items()))
        try:
            config = completed(plain(composed), self.command.name, overrides, self.config_folder)
            with redirect_stdout(sys.stderr):  # stdout is the comparison's
                self.command.job(config | {"out": str(folder), "jobs": config["jobs"] or self.jobs}, folder)
            scores = self._scores(folder)
        except Exception as caught:
            error = described(caught)
            print(f"facewright: run {number}: {error}", file=sys.stderr)
        run = Run(number, values, error, round(time.perf_counter() - start, 1))
        (self.work / str(number) / _RECORD).write_text(json.dumps(asdict(run)), "utf-8")
        return scores[0] if len(scores) == 1 else scores or None

    def _scores(self, folder: Path) -> list[float]:
        if not self.objectives:
            return []
        found = {figure.key: figure.estimate.value for figure in figures_of(folder, self.objectives)}
        if missing := [key for key in self.objectives if found.get(key) is None]:
            raise InputError(f"{folder}: it measured no {missing[0]}")
        return [cast(float, found[key]) for key in self.objectives]


def described(error: Exception) -> str:
    """Describe an `error` in one line. If the input is not to blame, its traceback goes to stderr."""
    if isinstance(error, InputError | OSError):
        return " ".join(message_of(error).splitlines())
    traceback.print_exception(error)
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def recorded_runs(work: Path) -> dict[int, Run]:
    """Read the records that runs have left in the folder `work`, by their numbers."""
    runs = (Run(**json.loads(path.read_bytes())) for path in work.glob(f"[0-9]*/{_RECORD}"))
    return {run.number: run for run in runs}
