"""From a part of a config to the frozen dataclass that it describes."""

import math
import re
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from facewright.core.errors import InputError

Settings = TypeVar("Settings")


def build(kind: type[Settings], key: str, written: Any) -> Settings:
    """Check the value of `key` against a type. Among several dataclasses, its `kind` chooses by lower-case name.

    A field that is left out keeps its default.
    """
    return _build(kind, key, written)


def unquoted(value: object) -> object:
    """A number that was written in quotes is that number."""
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,15}(\.\d+)?", value):
        return float(value) if "." in value else int(value)
    return value


def whole_number(key: str, value: object, least: int = 1, most: int | None = None) -> int:
    value = unquoted(value)
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or value % 1 != 0
        or not least <= value <= (most or value)
    ):
        raise InputError(f"{key}={value}: expected a whole number from {least} " + (f"to {most}" if most else "up"))
    return int(value)


def _build(kind: Any, key: str, written: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        if written is None and NoneType in get_args(kind):
            return None
        return _build(
            _chosen([option for option in get_args(kind) if option is not NoneType], key, written), key, written
        )
    if get_origin(kind) is Literal:
        if written not in get_args(kind):
            raise InputError(f"{key}={written}: choose from {', '.join(map(str, get_args(kind)))}")
        return written
    if kind in (str, Path):
        if written is None or isinstance(written, list | Mapping):
            raise InputError(f"{key}={written}: expected a {'path' if kind is Path else 'name'}")
        return kind(str(written))
    if kind is bool:
        if not isinstance(written, bool):
            raise InputError(f"{key}={written}: expected true or false")
        return written
    if kind is int:
        return whole_number(key, written, least=0)
    if kind is float:
        written = unquoted(written)
        if isinstance(written, bool) or not isinstance(written, int | float) or not math.isfinite(written):
            raise InputError(f"{key}={written}: expected a number")
        return float(written)
    if get_origin(kind) is tuple:
        first, *rest = get_args(kind)
        if not isinstance(written, list) or not written or (rest != [...] and len(written) != 1 + len(rest)):
            raise InputError(f"{key}={written}: expected a list" + ("" if rest == [...] else f" of {1 + len(rest)}"))
        return tuple(_build(first, key, item) for item in written)
    assert is_dataclass(kind) and isinstance(kind, type)
    types, group = get_type_hints(kind), _group(key, written)
    for field in fields(kind):
        if field.name not in group and field.default is field.default_factory is MISSING:
            raise InputError(f"{key}.{field.name} is missing")
    names = [field.name for field in fields(kind) if field.name in group]
    values = {name: _build(types[name], f"{key}.{name}", group[name]) for name in names}
    try:
        return kind(**values)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def _chosen(kinds: list[Any], key: str, written: Any) -> Any:
    if len(kinds) == 1:
        return kinds[0]
    options, name = {kind.__name__.lower(): kind for kind in kinds}, str(_group(key, written).get("kind"))
    if name not in options:
        raise InputError(f"{key}.kind={name}: choose from {', '.join(options)}")
    return options[name]


def _group(key: str, written: Any) -> Mapping[str, Any]:
    if not isinstance(written, Mapping):
        raise InputError(f"{key}={written}: this is a group of settings; --config lists its keys")
    return written
