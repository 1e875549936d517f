"""Options that name their class with Hydra's key `_target_`: head sources, back ends and networks.

A `_target_` names a frozen dataclass of settings, whose module is imported only when the option is chosen. Importing
runs code, so a `_target_` is resolved only from a composed config, never from a dataset's manifest or a model file.
"""

import pkgutil
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import yaml

from facewright.config.overrides import builtin_folder
from facewright.core.errors import InputError
from facewright.core.validation import validate

TARGET = "_target_"
_HEADS = {"heads", "people"}  # the groups that name a head source


def instantiate(key: str, written: Mapping[str, Any], method: str, shared: Collection[str] = ()) -> Any:
    """Import the dataclass that a group's `_target_` names, and return it filled with the group's validated values.

    Args:
        key: The group's dotted name, for messages.
        written: The group's values.
        method: A method that the class must have.
        shared: Keys of the group that others read. Any other key must be a field of the class.
    """
    kind = target_class(key, written, method)
    known = {field.name for field in fields(kind)}
    if unknown := [name for name in written if name not in {TARGET, *known, *shared}]:
        takes = ", ".join(sorted(known)) or "none"
        raise InputError(f"{key}.{unknown[0]} is not a setting of {kind.__name__}, which takes {takes}")
    return validate(kind, key, written)


def target_class(key: str, written: Mapping[str, Any], method: str | None = None) -> type:
    """Import the dataclass that the `_target_` of the group `written` at `key` names. It must have any `method`."""
    target = validate(str, f"{key}.{TARGET}", written.get(TARGET))
    try:
        kind = pkgutil.resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        advice = "its module must be installed or on PYTHONPATH"
        raise InputError(f"{key}.{TARGET}={target}: cannot be imported ({error}); {advice}") from error
    if not (isinstance(kind, type) and is_dataclass(kind) and (method is None or hasattr(kind, method))):
        raise InputError(f"{key}.{TARGET}={target}: expected a dataclass" + (f" with `{method}()`" if method else ""))
    return kind


@cache
def builtin_targets(group: str) -> dict[str, dict[str, Any]]:
    """Return the values of each of Facewright's own options in `group` that has a `_target_`, by its name."""
    paths = sorted((builtin_folder() / group).glob("*.yaml"))
    options = {path.stem: yaml.safe_load(path.read_bytes()) for path in paths}
    return {name: values for name, values in options.items() if TARGET in values}


def builtin_target(group: str, key: str, name: object) -> dict[str, Any]:
    """Return the values of the built-in option of `group` with this `name`, which is the value of `key`."""
    options = builtin_targets(group)
    if str(name) not in options:
        raise InputError(f"{key}={name}: choose from {', '.join(options)}")
    return options[str(name)]


def with_builtin_names(config: dict[str, Any]) -> dict[str, Any]:
    """Return a `config` in which built-in head sources and back ends are known by their names alone.

    So `heads=meshes` and `heads.kind=meshes` give the same config, and what a dataset records of its config does not
    change when a class moves.
    """
    named = dict(config)
    sources = [option[TARGET] for option in builtin_targets("heads").values()] if config.keys() & _HEADS else []
    for key, value in config.items():
        if not isinstance(value, dict):
            continue
        if key in _HEADS and value.get(TARGET) in sources:
            named[key] = {name: each for name, each in value.items() if name != TARGET}
        elif key == "renderer":
            named[key] = next((name for name, option in builtin_targets(key).items() if option == value), value)
        elif key == "test":
            named[key] = with_builtin_names(value)
    return named
