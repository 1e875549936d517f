"""What a sweep will run, worked out before Hydra starts it."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import IntervalSweep, Override
from hydra.types import RunMode
from omegaconf import DictConfig

from facewright.config.compose import Config, compose, compose_run, own_hydra
from facewright.config.messages import explaining
from facewright.config.overrides import for_hydra, is_hydras, typed_key
from facewright.config.user_folder import searching
from facewright.core.errors import InputError

MOST_RUNS = 10_000
_FOLDER_KEYS = ("hydra.sweep.", "hydra.run.", "hydra.output_subdir", "hydra.job.chdir", "hydra.searchpath")


@dataclass(frozen=True)
class SweepSpace:
    """What a sweep will run.

    Attributes:
        overrides: The overrides for Hydra's multirun.
        runs: Each run's own overrides and its config. For a search, these are samples with each value or bound once.
        objectives: For a search, "maximize" or "minimize" by metric.
        at_once: How many runs share this machine's cores.
        config_folder: The user's own, if there is one.
    """

    overrides: list[str]
    runs: list[tuple[list[str], Config]]
    objectives: dict[str, str]
    at_once: int
    config_folder: Path | None


def plan_sweep(name: str, typed: Sequence[str], maximized: Sequence[str], minimized: Sequence[str]) -> SweepSpace:
    """Work out the runs of the command `name` from the overrides as they were `typed`.

    A search needs at least one metric that is to be `maximized` or `minimized`.
    """
    overrides, folder = for_hydra(typed, swept=True)
    for override in overrides:
        if override.lstrip("+").startswith(_FOLDER_KEYS):
            raise InputError(f"{override}: Facewright chooses the folders; see out=DIR and --config-dir")
    with own_hydra() as hydra, explaining(overrides, lambda: compose(name)):
        settings = hydra.compose_config(name, overrides + searching(folder), RunMode.MULTIRUN).hydra
        written = [f"{key}={value}" for key, value in (settings.sweeper.get("params") or {}).items()]
        ours = for_hydra(written, swept=True)[0] + [word for word in overrides if not is_hydras(word)]
        parsed = OverridesParser.create(hydra.config_loader).parse_overrides(ours)
        is_search = "optuna" in settings.sweeper._target_
        axes = list({each.get_key_element(): _values(each, is_search) for each in parsed}.values())
    objectives = dict.fromkeys(maximized, "maximize") | dict.fromkeys(minimized, "minimize")
    if objectives and not is_search:
        raise InputError("--maximize and --minimize are for a search: add hydra/sweeper=optuna")
    if is_search and not objectives:
        raise InputError("say what Optuna is to look for, as in --maximize detection.ap")
    runs = [(run, compose_run(name, run, folder)) for run in (_samples(axes) if is_search else _grid(axes))]
    theirs = [word for word in overrides if is_hydras(word)] + searching(folder)
    if is_search:
        directions = ",".join(objectives.values())
        theirs.append(f"hydra.sweeper.direction={directions if len(objectives) == 1 else f'[{directions}]'}")
    if written:  # they are among ours, and spelled out
        theirs.append("hydra.sweeper.params=null")
    batch = settings.sweeper.n_jobs if is_search else settings.sweeper.get("max_batch_size") or len(runs)
    return SweepSpace(ours + theirs, runs, objectives, _at_once(settings.launcher, batch), folder)


def values_of(overrides: Sequence[str]) -> dict[str, object]:
    """Return the values of one run's `overrides` by their typed keys: numbers as such, and all else as text."""
    values: dict[str, object] = {}
    for each in OverridesParser.create().parse_overrides(list(overrides)):
        value: object = each.value()
        if isinstance(value, str):
            value = value.replace(r"\${", "${")
        elif type(value) not in (int, float):
            value = each.get_value_element_as_str()
        values[typed_key(each.get_key_element())] = value
    return values


def _values(override: Override, is_search: bool) -> list[str]:
    key, value = override.get_key_element(), override.value()
    if not override.is_sweep_override():
        return [str(override.input_line)]
    if isinstance(value, IntervalSweep):
        if not is_search:
            raise InputError(f"{override.input_line}: an interval needs hydra/sweeper=optuna; or list the values")
        return [f"{key}={bound}" for bound in (value.start, value.end)]
    values = list(itertools.islice(override.sweep_string_iterator(), MOST_RUNS + 1))
    if not values:
        raise InputError(f"{override.input_line}: the sweep is empty")
    return [
        f"{key}={each}" for each in ([values[0], values[-1]] if is_search and override.is_range_sweep() else values)
    ]


def _grid(axes: list[list[str]]) -> list[list[str]]:
    if math.prod(map(len, axes)) > MOST_RUNS:
        raise InputError(f"a sweep may have {MOST_RUNS:,} runs at most; hydra/sweeper=optuna searches larger spaces")
    return [list(run) for run in itertools.product(*axes)]


def _samples(axes: list[list[str]]) -> list[list[str]]:
    return [[axis[turn % len(axis)] for axis in axes] for turn in range(max(map(len, axes), default=1))]


def _at_once(launcher: DictConfig, batch: int) -> int:
    from joblib import effective_n_jobs

    if "Joblib" in launcher._target_:
        return min(effective_n_jobs(launcher.n_jobs), batch)
    return batch if "LocalLauncher" in launcher._target_ else 1
