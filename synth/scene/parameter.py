"""The notation for a scene parameter: `20`, `[0, 20]`, `-30..30/5`, `-30..30` or `0+-15`."""

import math
import re
from dataclasses import dataclass
from statistics import NormalDist
from typing import Annotated, Any, Literal, get_args, get_origin

from facewright.core.errors import InputError
from facewright.core.limits import Within

MOST_STEPS = 100_000
_STANDARD = NormalDist()

_NUMBER = r"\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)\s*"
_RANGE, _NORMAL = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:/{_NUMBER})?"), re.compile(rf"{_NUMBER}\+-{_NUMBER}")


@dataclass(frozen=True)
class GridAxis:
    """An axis of the grid. A constant is an axis with one step."""

    values: tuple[Any, ...]


@dataclass(frozen=True)
class Uniform:
    low: float
    high: float
    whole: bool  # then both ends are included

    def quantile(self, share: float) -> float:
        value = self.low + share * (self.high - self.low + self.whole)
        return math.floor(value) if self.whole else value


@dataclass(frozen=True)
class Normal:
    mean: float
    deviation: float
    limits: Within
    whole: bool

    def quantile(self, share: float) -> float:
        value = min(max(self.mean + self.deviation * _STANDARD.inv_cdf(share), self.limits.low), self.limits.high)
        return round(value) if self.whole else value


Parameter = GridAxis | Uniform | Normal


def parse_parameter(key: str, written: object, kind: Any) -> Parameter:
    """Read a value for a field whose annotation is `kind`: a bool, a `Literal`, or a number with its `Within`."""
    try:
        return _parse(written, kind)
    except ValueError as error:
        raise InputError(f"{key}={written}: {error}") from None


def _parse(written: object, kind: Any) -> Parameter:
    if isinstance(written, list | tuple):
        if not written:
            raise ValueError("the list is empty, so there is nothing to render")
        return GridAxis(tuple(_checked(value, kind) for value in written))
    if isinstance(written, str) and get_origin(kind) is Annotated:
        number, limits = get_args(kind)
        if match := _NORMAL.fullmatch(written):
            if float(match[2]) < 0:
                raise ValueError("the standard deviation is negative")
            return Normal(_checked(float(match[1]), kind), float(match[2]), limits, number is int)
        if match := _RANGE.fullmatch(written):
            low, high = _checked(float(match[1]), kind), _checked(float(match[2]), kind)
            if low > high:
                raise ValueError("the range is empty: write its lower end first")
            return (
                Uniform(low, high, number is int)
                if match[3] is None
                else _parse(_steps(low, high, float(match[3])), kind)
            )
    return GridAxis((_checked(written, kind),))


def _steps(low: float, high: float, step: float) -> list[float]:
    if step <= 0:
        raise ValueError("the step must be above 0")
    if (high - low) / step > MOST_STEPS:
        raise ValueError(f"a range can have at most {MOST_STEPS:,} steps")
    return [round(low + k * step, 10) for k in range(math.floor((high - low) / step + 1e-9) + 1)]


def _checked(value: object, kind: Any) -> Any:
    if kind is bool:
        if not isinstance(value, bool):
            raise ValueError("expected true or false")
        return value
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            raise ValueError(f"choose from {', '.join(get_args(kind))}")
        return value
    number, limits = get_args(kind)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError("expected a number, a list [a,b], a stepped range a..b/step, a range a..b, or mean+-deviation")
    if not limits.low <= value <= limits.high:
        raise ValueError(f"{value:g} is outside the limits, {limits.low:g} to {limits.high:g}")
    if number(value) != value:
        raise ValueError(f"{value:g} is not a whole number")
    return number(value)
