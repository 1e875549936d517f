"""The commands that take Hydra overrides: one run, or with `-m` a sweep."""

import itertools
from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from facewright.config.compose import Config, compose
from facewright.config.overrides import CONFIG_DIR
from facewright.core.errors import InputError


@dataclass(frozen=True)
class HydraCommand:
    """A command whose arguments are Hydra overrides. Its functions must pickle, as a sweep may run on other machines.

    Attributes:
        name: The name of its config.
        usage: What `--help` prints.
        check: Refuses a config with a bad setting, and does no work.
        job: Fills the output folder as a config says, and prints the result.
    """

    name: str
    usage: str
    check: Callable[[Config], object]
    job: Callable[[Config, Path], object]

    @property
    def typed_name(self) -> str:
        """The name by which users know it. A command's second config, such as `train_network`, starts with that."""
        return self.name.partition("_")[0]

    def main(self, argv: Sequence[str]) -> int:
        """Run the command with the arguments `argv`, and return its exit status."""
        options, typed = _parse(argv)
        if options.help:
            print(self.usage.strip())
            return 0
        if options.multirun:
            from facewright.config.sweeps.space import plan_sweep

            sweep = plan_sweep(self.name, typed, options.maximize, options.minimize)
            configs = [config for _, config in sweep.runs]
        elif options.maximize or options.minimize:
            raise InputError("--maximize and --minimize are for a search: add -m hydra/sweeper=optuna")
        else:
            configs = [compose(self.name, typed)]
        if options.config:
            import yaml

            print(
                yaml.safe_dump_all(map(dict, configs), sort_keys=False, default_flow_style=None, allow_unicode=True),
                end="",
            )
            return 0
        out = Path(str(configs[0]["out"])).expanduser() if configs[0]["out"] else _new_folder(self.typed_name)
        if options.multirun:
            from facewright.config.sweeps.multirun import run_sweep

            return run_sweep(self, sweep, out)
        self.job(configs[0], out)
        return 0


def _parse(argv: Sequence[str]) -> tuple[Namespace, list[str]]:
    """Split the arguments into flags and overrides."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for names in (["-h", "--help"], ["-m", "--multirun"], ["--config"]):
        parser.add_argument(*names, action="store_true")
    for names in (["--config-dir", "-cd"], ["--maximize"], ["--minimize"]):
        parser.add_argument(*names, action="append", default=[])
    try:
        options, typed = parser.parse_known_args(argv)
    except ArgumentError as error:
        raise InputError(str(error)) from None
    return options, typed + [f"{CONFIG_DIR}={folder}" for folder in options.config_dir]


def _new_folder(name: str) -> Path:
    stem = Path("outputs", f"{name}-{datetime.now():%Y%m%d-%H%M%S}")
    return next(path for n in itertools.count(1) if not (path := Path(f"{stem}-{n}") if n > 1 else stem).exists())
