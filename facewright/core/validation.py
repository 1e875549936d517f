"""Checking settings against their types, with messages that name the key, the value and what was expected.

msgspec converts and checks each single value. This module walks groups and lists, so that it can name the key.
"""

import sys
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints, overload

import msgspec

from facewright.core.errors import InputError
from facewright.core.limits import Within

Settings = TypeVar("Settings")
_UNLIMITED = {int: Within(0), float: Within(-sys.float_info.max, sys.float_info.max)}
_VAST, _TINY = 1e12, 1e-12  # messages leave out a limit that only keeps a number finite, or above 0


class InvalidValue(ValueError):
    """A single value does not suit its type. The message says what was expected, and names no key."""


@overload
def validate(kind: type[Settings], key: str, value: object) -> Settings: ...
@overload
def validate(kind: Any, key: str, value: object) -> Any: ...
def validate(kind: Any, key: str, value: object) -> Any:
    """Return a part of a config as an instance of a type, or raise an `InputError` that names the key at fault.

    Args:
        kind: A dataclass, a tuple, a mapping with names for keys, an optional type, or anything that `convert` takes.
            A dataclass takes the keys that it has fields for, and fields that are left out have their defaults. In a
            union of dataclasses, the key `kind` chooses one by its name in lower case.
        key: The dotted name of this part of the config, for messages. It is empty for a whole config.
        value: What the config holds there.
    """
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return value
    if origin in (Union, UnionType):
        if value is None and NoneType in arguments:
            return None
        return validate(_chosen_type([each for each in arguments if each is not NoneType], key, value), key, value)
    if origin is tuple:
        return _validate_tuple(arguments, key, value)
    if origin in (dict, Mapping):
        entries = _as_group(key, value).items()
        return {str(name): validate(arguments[1], _dotted(key, name), each) for name, each in entries}
    if isinstance(kind, type) and is_dataclass(kind):
        return value if isinstance(value, kind) else _validate_dataclass(kind, key, value)
    try:
        return convert(kind, value)
    except InvalidValue as error:
        raise InputError(f"{key}={value}: {error}") from None


def convert(kind: Any, value: object) -> Any:
    """Return a single `value` as a `kind`, or raise `InvalidValue`.

    `kind` is `bool`, `str`, `Path`, a `Literal`, or `int` or `float`, perhaps annotated with `Within`. A number may
    be written in quotes. Unless its limits say otherwise, a whole number is 0 or more. Every number is finite.
    """
    if hasattr(value, "dtype") and getattr(value, "shape", None) == ():
        value = value.item()  # type: ignore[attr-defined]  # one of NumPy's scalars
    if kind in (str, Path):
        if value is None or isinstance(value, list | tuple | Mapping):
            raise InvalidValue(f"expected a {'path' if kind is Path else 'name'}")
        return kind(str(value))
    schema, is_number, expected = _schema_of(kind)
    try:
        return msgspec.convert(value, schema, strict=not is_number)
    except msgspec.ValidationError:
        raise InvalidValue(expected) from None


def check_fields(settings: Any) -> None:
    """Validate a dataclass that was built in Python. A class opts in with `__post_init__ = check_fields`.

    The fields of `settings` whose types state limits or choices are checked, and take their converted values.
    """
    for name, kind in _field_types(cast(Any, type(settings))).items():
        if _states_limits(kind):
            object.__setattr__(settings, name, validate(kind, name, getattr(settings, name)))


@cache
def _schema_of(kind: Any) -> tuple[Any, bool, str]:
    """Return msgspec's type for a single value, whether that is a number, and the words for what it allows."""
    if kind is bool:
        return kind, False, "expected true or false"
    if get_origin(kind) is Literal:
        return kind, False, f"choose from {', '.join(map(str, get_args(kind)))}"
    number, *_, limits = get_args(kind) if get_origin(kind) is Annotated else (kind, _UNLIMITED[kind])
    largest = sys.float_info.max if number is float else None
    low = max(limits.low, -(largest or sys.maxsize))
    high = number(limits.high) if limits.high < sys.maxsize else largest
    schema = Annotated[number, msgspec.Meta(ge=number(low), le=high)]  # type: ignore[valid-type]
    return schema, True, f"expected a {'whole ' * (number is int)}number{_describe(limits)}"


def _describe(limits: Within) -> str:
    low, high = f"{limits.low:.12g}", f"{limits.high:.12g}"
    if limits.low <= -_VAST:
        return "" if limits.high >= _VAST else f" up to {high}"
    if 0 < limits.low <= _TINY:
        return " above 0" if limits.high >= _VAST else f" above 0 and up to {high}"
    return f" from {low} up" if limits.high >= _VAST else f" from {low} to {high}"


def _validate_tuple(kinds: tuple[Any, ...], key: str, value: object) -> tuple[Any, ...]:
    any_length = kinds[-1] is ...
    if not isinstance(value, list | tuple) or not value or not (any_length or len(value) == len(kinds)):
        raise InputError(f"{key}={value}: expected a list" + ("" if any_length else f" of {len(kinds)}"))
    return tuple(validate(kinds[0 if any_length else place], key, item) for place, item in enumerate(value))


def _validate_dataclass(kind: type, key: str, value: object) -> Any:
    group, types = _as_group(key, value), _field_types(kind)
    for field in fields(kind):
        if field.init and field.name not in group and field.default is field.default_factory is MISSING:
            raise InputError(f"{_dotted(key, field.name)} is missing")
    values = {name: validate(types[name], _dotted(key, name), group[name]) for name in types if name in group}
    try:
        return kind(**values)
    except InputError as error:  # from a rule that spans several fields
        raise InputError(f"{key}: {error}" if key else str(error)) from None


def _chosen_type(kinds: list[Any], key: str, value: object) -> Any:
    if len(kinds) == 1:
        return kinds[0]
    if type(value) in kinds:
        return type(value)
    options, name = {kind.__name__.lower(): kind for kind in kinds}, str(_as_group(key, value).get("kind"))
    if name not in options:
        raise InputError(f"{key}.kind={name}: choose from {', '.join(options)}")
    return options[name]


def _as_group(key: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{key}={value}: this is a group of settings; --config lists its keys")
    return value


def _dotted(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name


@cache
def _field_types(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: hints[field.name] for field in fields(kind) if field.init}


def _states_limits(kind: Any) -> bool:
    return get_origin(kind) in (Annotated, Literal) or any(map(_states_limits, get_args(kind)))
