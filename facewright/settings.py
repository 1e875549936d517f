"""From a part of a config to the frozen dataclass that it describes."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from facewright.scenes import whole_number
from facewright.synth.errors import InputError

Settings = TypeVar("Settings")


def build(kind: type[Settings], key: str, written: Any) -> Settings:
    """Check the value of `key` against a type. Among several dataclasses, its `kind` chooses by lower-case name."""
    return _build(kind, key, written)


def _build(kind: Any, key: str, written: Any) -> Any:
    if written is None and NoneType in get_args(kind):
        return None
    if kind is bool:
        if not isinstance(written, bool):
            raise InputError(f"{key}={written}: expected true or false")
        return written
    if kind is int:
        return whole_number(key, written, least=0)
    if kind is float:
        if isinstance(written, bool) or not isinstance(written, int | float) or not math.isfinite(written):
            raise InputError(f"{key}={written}: expected a number")
        return float(written)
    if get_origin(kind) is tuple:
        first, *rest = get_args(kind)
        if not isinstance(written, list) or not written or (rest != [...] and len(written) != 1 + len(rest)):
            raise InputError(f"{key}={written}: expected a list" + ("" if rest == [...] else f" of {1 + len(rest)}"))
        return tuple(_build(first, key, item) for item in written)
    if not isinstance(written, Mapping):
        raise InputError(f"{key}={written}: this is a group of settings; --config lists its keys")
    if get_origin(kind) is UnionType:
        options = {option.__name__.lower(): option for option in get_args(kind)}
        if str(written["kind"]) not in options:
            raise InputError(f"{key}.kind={written['kind']}: choose from {', '.join(options)}")
        kind = options[written["kind"]]
    assert is_dataclass(kind) and isinstance(kind, type)
    types = get_type_hints(kind)
    values = {
        field.name: _build(types[field.name], f"{key}.{field.name}", written[field.name]) for field in fields(kind)
    }
    try:
        return kind(**values)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
