"""From overrides as people type them to Hydra's grammar."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from facewright.core.errors import InputError

CONFIG_DIR = "config_dir"
PRESETS = ("task", "sweep")  # groups whose options set keys all over a scene
SUFFIXES = (".yaml", ".yml")
_PATH_KEYS = (
    "out",
    "path",
    "detector_path",
    "preset",
    "dataset",
    "model",
    "data",
    "backgrounds",
    "environments",
    "benchmark",
    "landmarks",
    "predictions",
    "calibration",
)


def for_hydra(typed: Sequence[str], *, swept: bool = False) -> tuple[list[str], Path | None]:
    """Return the `typed` overrides as Hydra takes them, and the user's config folder if one of them names it.

    With `swept`, they are those of a sweep, in which commas separate the values of several runs.
    """
    words = [str(word) for word in typed]
    if chooses_network(words):  # what is quick for the component models means nothing to a network
        words = [f"{word}_network" if word == "experiment=quick" else word for word in words]
    named = [word for word in words if word.startswith(f"{CONFIG_DIR}=")]
    if len(named) > 1:
        raise InputError(f"{' '.join(named)}: give one config folder")
    folder = Path(named[0].partition("=")[2]).expanduser().absolute() if named else None
    if folder is not None and not folder.is_dir():
        raise InputError(f"{folder}: " + ("not a folder" if folder.exists() else "no such folder"))
    added = groups_in(folder) - builtin_groups() if folder else set()
    return [_spelled_out(word, added, swept) for word in words if word not in named], folder


def chooses_network(typed: Sequence[str]) -> bool:
    """Return whether the `typed` overrides of `facewright train` ask for a network."""
    return any(str(word).startswith("network=") for word in typed)


def builtin_groups() -> set[str]:
    """Return the names of the config groups that come with Facewright."""
    return groups_in(builtin_folder())


def builtin_option(name: str) -> Path | None:
    """Return Facewright's own file for a `name` such as `light/soft`, or None."""
    return option_file(builtin_folder(), name)


def option_file(folder: Path, name: str) -> Path | None:
    """Return the file in `folder` for a `name` such as `light/dusk`, or None."""
    paths = (folder / f"{name.removesuffix('.yaml')}{suffix}" for suffix in SUFFIXES)
    return next((path for path in paths if path.is_file()), None)


def groups_in(folder: Path) -> set[str]:
    """Return the names of the config groups in a `folder`."""
    return {entry.name for entry in folder.iterdir() if entry.is_dir() and entry.name[0] not in "._"}


def is_hydras(override: str) -> bool:
    """Return whether an `override` sets up Hydra itself, as a choice of launcher does."""
    return bool(re.match(r"[+~]*hydra[./]", override))


def quoted(text: object) -> str:
    """Quote `text` so that Hydra takes it letter for letter."""
    from hydra.core.override_parser.types import Quote, QuotedString

    return QuotedString(str(text).replace("${", r"\${"), Quote.single).with_quotes()


def typed_key(key: str) -> str:
    """Return the key that the user typed for a `key` that `for_hydra` has spelled out."""
    group, _, package = key.lstrip("+").partition("@")
    return group if package in ("", "_global_") else f"{package}.{group}" if group in PRESETS else package


def builtin_folder() -> Path:
    """Return the folder of the configs that come with Facewright."""
    return Path(str(files("facewright.conf")))


def _spelled_out(override: str, added_groups: set[str], swept: bool) -> str:
    """Quote paths, and spell out where a group goes: `test.hair=none` is `hair@test.hair=none`."""
    if is_hydras(override):
        if not swept:
            raise InputError(f"{override}: Hydra's own settings are for sweeps; add -m")
        return override
    key, equals, value = override.lstrip("+").partition("=")
    if not equals or not key or key[0] in "-~":
        name = key.lstrip("-")
        hint = f"as in {name}={value or '...'}" if key.startswith("--") else "also for a path, as in out=DIR"
        raise InputError(f"{override}: expected KEY=VALUE, {hint}; --help shows examples")
    parent, _, last = key.rpartition(".")
    if re.fullmatch(r"(test\.)?heads\.attachments(\.\w+){1,2}", key):
        return f"++{key}={_path(value) if last in ('path', 'texture') else value}"
    if hook := re.fullmatch(r"((?:test\.)?hooks\.(?:effects|face_labels|labels)\.[^.]+)(\..+)?", key):
        if value.startswith("{") or hook[2] not in (None, ".function"):
            return f"++{key}={value}"
        return f"++{hook[1]}.function={','.join(map(_path, value.split(',') if swept else [value]))}"
    if re.fullmatch(r"(test\.heads|heads|people)\.points(\.\w+)?|audit\.factors(\.\w+)+", key):
        return f"++{key}={value}"
    if last in _PATH_KEYS and not parent.endswith("labels"):
        is_list = swept and key != "out" and "," in value and not _exists(value)
        return f"{key}={','.join(map(_path, value.split(',') if is_list else [value]))}"
    if key == "cluster" and value != "null":
        return f"{key}={quoted(value)}"
    if last in PRESETS:
        return f"{last}@{parent or '_global_'}={value}"
    is_choice = key in added_groups or (parent in ("", "test") and last in builtin_groups())
    if is_choice and value != "null" and not value.startswith("{"):
        # An option is a name, whatever it looks like.
        value = ",".join(_name(option) for option in value.split(","))
        return f"{last}@{key}={value}" if parent else f"{'+' * (key in added_groups)}{key}={value}"
    return f"{key}={value.replace('±', '+-')}"


def _path(typed: str) -> str:
    return typed if typed == "null" else quoted(Path(typed).expanduser() if typed.startswith("~") else typed)


def _exists(typed: str) -> bool:
    try:
        return Path(typed).expanduser().exists()
    except OSError:  # a long list is too long a name
        return False


def _name(option: str) -> str:
    return quoted(option) if re.fullmatch(r"[-\d.]+|true|false|null|[^'\"(]*[^\x00-\x7f].*", option) else option
