"""Hydra overrides in, plain dictionaries out."""

import difflib
import itertools
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from typing import Any, cast

from facewright.synth.errors import InputError

Config = dict[str, Any]

_HYDRA_LOCK = threading.Lock()
_PATH_KEYS = ("out", "path", "detector_path", "preset", "dataset", "model", "data")


def compose(name: str, overrides: Sequence[str] = ()) -> Config:
    """`conf/<name>.yaml` with overrides as they are typed on the command line."""
    return _compose(name, [_for_hydra(override) for override in overrides])


def run_experiment(name: str, argv: Sequence[str], job: Callable[[Config, Path], object], usage: str) -> int:
    """Call `job` with the config and the output folder; after `-m`, once for each combination of swept values."""
    if "-h" in argv or "--help" in argv:
        print(usage.strip())
        return 0
    overrides = [_for_hydra(word) for word in argv if word not in ("-m", "--multirun", "--config")]
    swept = "-m" in argv or "--multirun" in argv
    configs = [_compose(name, run) for run in (_combinations(overrides) if swept else [overrides])]
    if "--config" in argv:
        import yaml

        print(yaml.safe_dump_all(configs, sort_keys=False, default_flow_style=None, allow_unicode=True), end="")
        return 0
    out = Path(configs[0]["out"]).expanduser() if configs[0]["out"] else _new_folder(name)
    if not swept:
        job(configs[0], out)
        return 0
    from facewright.synth.folders import require_vacant

    require_vacant(out, *(path.name for path in out.glob("[0-9]*") if path.name.isdigit()))
    status = 0
    for number, config in enumerate(configs):
        try:
            job(config, out / str(number))
        except (InputError, OSError) as error:
            print(f"facewright: run {number}: {error}", file=sys.stderr)
            status = 1
    return status


def _compose(name: str, overrides: list[str]) -> Config:
    import hydra
    from hydra.errors import HydraException, MissingConfigException
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException

    try:
        with _own_hydra(), hydra.initialize_config_module("facewright.conf", version_base="1.3"):
            return cast(Config, OmegaConf.to_container(hydra.compose(name, overrides), resolve=True))
    except MissingConfigException as error:
        group, _, option = str(error.missing_cfg_file).rpartition("/")
        raise InputError(f"{group}={option}: choose from {', '.join(error.options or ())}") from None
    except (HydraException, OmegaConfBaseException) as error:
        raise InputError(_explained(name, overrides, error)) from None


@contextmanager
def _own_hydra() -> Iterator[None]:
    """Hydra keeps one global state, which the user's program may be using too."""
    from hydra.core.global_hydra import GlobalHydra

    with _HYDRA_LOCK:
        theirs = GlobalHydra.instance().hydra
        GlobalHydra.instance().clear()
        try:
            yield
        finally:
            GlobalHydra.instance().hydra = theirs


def _explained(name: str, overrides: list[str], error: Exception) -> str:
    """Hydra's own advice, to add an unknown key with `+`, would only hide a typing mistake."""
    if overrides:
        known = list(_keys(_compose(name, [])))
        for override in overrides:
            key = override.partition("=")[0]
            if key not in known and key not in _groups() and "@" not in key and not key.startswith("+"):
                close = difflib.get_close_matches(key, known, 1) or [k for k in known if k.endswith(f".{key}")]
                return f"{key} is not a setting" + (
                    f"; did you mean {close[0]}?" if close else "; --config lists them all"
                )
            if "," in override and override in str(error):
                return f"{override}: write a list as [a,b], or add -m for one run with each value"
    return f"cannot read the settings {' '.join(overrides)}: {str(error).splitlines()[0]}"


def _keys(config: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in config.items():
        yield prefix + key
        if isinstance(value, Mapping):
            yield from _keys(value, f"{prefix}{key}.")


def _groups() -> set[str]:
    return {entry.name for entry in files("facewright.conf").iterdir() if entry.is_dir()}


def _for_hydra(override: str) -> str:
    """Quote paths, and spell out where a group goes: `test.hair=none` is `hair@test.hair=none`."""
    key, equals, value = str(override).lstrip("+").partition("=")
    if not equals or not key or key[0] in "-~":
        raise InputError(f"{override}: expected KEY=VALUE; --help shows examples")
    parent, _, last = key.rpartition(".")
    if re.fullmatch(r"(test\.heads|heads|people)\.points(\.\w+)?", key):
        return f"++{key}={value}"
    if last in _PATH_KEYS and value != "null":
        from hydra.core.override_parser.types import Quote, QuotedString

        text = str(Path(value).expanduser()) if value.startswith("~") else value
        return f"{key}=" + QuotedString(text.replace("${", r"\${"), Quote.single).with_quotes()
    if last == "sweep":
        return f"sweep@{parent or '_global_'}={value}"
    if parent in ("", "test") and last in _groups() and value != "null" and not value.startswith("{"):
        value = re.sub(r"^([-\d.]+|true|false)$", r"'\1'", value)  # an option is a name, whatever it looks like
        return f"{last}@{key}={value}" if parent else f"{key}={value}"
    return f"{key}={value.replace('±', '+-')}"


def _combinations(overrides: list[str]) -> list[list[str]]:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.errors import HydraException

    try:
        axes = [
            [f"{parsed.get_key_element()}={value}" for value in parsed.sweep_string_iterator()]
            if parsed.is_sweep_override()
            else [typed]
            for typed, parsed in zip(overrides, OverridesParser.create().parse_overrides(overrides), strict=True)
        ]
    except HydraException as error:
        raise InputError(f"cannot sweep {' '.join(overrides)}: {str(error).splitlines()[0]}") from None
    if not all(axes):
        raise InputError(f"{overrides[axes.index([])]}: the sweep is empty")
    return [list(run) for run in itertools.product(*axes)]


def _new_folder(name: str) -> Path:
    stem = Path("outputs", f"{name}-{datetime.now():%Y%m%d-%H%M%S}")
    return next(path for n in itertools.count(1) if not (path := Path(f"{stem}-{n}") if n > 1 else stem).exists())
