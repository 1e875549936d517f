"""The notation for a scene parameter.

20           a constant
[0, 20]      a list, and -30..30/5 a stepped range: each is an axis of the grid
-30..30      a uniform draw, and 1..100/log one that is uniform in the logarithm
0+-15        a normal draw
0..1@10%     a constant or a draw with a chance, also written @1/10; otherwise the value is 0 or false
"""

import math
import re
from dataclasses import dataclass
from statistics import NormalDist
from typing import Annotated, Any, get_args, get_origin

from facewright.core.errors import InputError
from facewright.core.limits import Within
from facewright.core.validation import convert

MOST_STEPS = 100_000
_STANDARD = NormalDist()

_NUMBER = r"\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:/{_NUMBER}|/\s*(log)\s*)?")
_NORMAL = re.compile(rf"{_NUMBER}\+-{_NUMBER}")
_CHANCE = re.compile(rf"{_NUMBER}(?:%\s*|/{_NUMBER})")


@dataclass(frozen=True)
class GridAxis:
    """An axis of the grid, whose steps are `values`. A constant is an axis with one step."""

    values: tuple[Any, ...]


@dataclass(frozen=True)
class Uniform:
    """A draw from `low` to `high`. If it is `whole`, it gives whole numbers and includes both ends."""

    low: float
    high: float
    whole: bool

    def quantile(self, share: float) -> float:
        """Return the value that this `share` of the draws do not pass."""
        value = self.low + share * (self.high - self.low + self.whole)
        return math.floor(value) if self.whole else value


class LogUniform(Uniform):
    """A draw in which each doubling between `low` and `high` is equally likely."""

    def quantile(self, share: float) -> float:
        """Return the value that this `share` of the draws do not pass."""
        value = self.low * ((self.high + self.whole) / self.low) ** share
        return math.floor(value) if self.whole else value


@dataclass(frozen=True)
class Normal:
    """A draw with a `mean` and a standard `deviation`, clipped to `limits`, and rounded if it is `whole`."""

    mean: float
    deviation: float
    limits: Within
    whole: bool

    def quantile(self, share: float) -> float:
        """Return the value that this `share` of the draws do not pass."""
        value = min(max(self.mean + self.deviation * _STANDARD.inv_cdf(share), self.limits.low), self.limits.high)
        return round(value) if self.whole else value


@dataclass(frozen=True)
class Occasional:
    """A constant or a draw, `value`, that is taken with a `chance`. The result is `zero` otherwise."""

    value: GridAxis | Uniform | Normal
    chance: float
    zero: float

    def quantile(self, share: float) -> float:
        """Return the result for a `share` between 0 and 1. The highest shares are those that take the value."""
        if share <= 1 - self.chance:
            return self.zero
        return value_at(self.value, 1 - (1 - share) / self.chance)


Parameter = GridAxis | Uniform | Normal | Occasional


def value_at(parameter: Parameter, share: float) -> Any:
    """Return the quantile of a drawn `parameter` at a `share` between 0 and 1, or the largest step of an axis."""
    return max(parameter.values) if isinstance(parameter, GridAxis) else parameter.quantile(share)


def parse_parameter(key: str, written: object, kind: Any) -> Parameter:
    """Read what is `written` for `key`, whose annotation `kind` is a bool, a `Literal`, or a number with limits."""
    try:
        return _parse(written, kind)
    except ValueError as error:
        raise InputError(f"{key}={written}: {error}") from None


def split_chance(written: str) -> tuple[str, float]:
    """Split what is `written`, such as `hair@10%` or `hair@1/10`, into a value and its chance, which is 1 if absent."""
    value, at, chance = written.partition("@")
    if not at:
        return written, 1.0
    match = _CHANCE.fullmatch(chance)
    if not match or not 0 <= float(match[1]) <= (whole := float(match[2] or 100)) or not 0 < whole < math.inf:
        raise ValueError("write a chance as @10% or @1/10, from 0% to 100%")
    return value.strip(), float(match[1]) / whole


def _parse(written: object, kind: Any) -> Parameter:
    if isinstance(written, list | tuple):
        if not written:
            raise ValueError("the list is empty, so there is nothing to render")
        return GridAxis(tuple(convert(kind, value) for value in written))
    if isinstance(written, str) and "@" in written:
        return _occasional(*split_chance(written), kind)
    if isinstance(written, str) and get_origin(kind) is Annotated:
        number, limits = get_args(kind)
        if match := _NORMAL.fullmatch(written):
            if float(match[2]) < 0:
                raise ValueError("the standard deviation is negative")
            return Normal(convert(kind, float(match[1])), float(match[2]), limits, number is int)
        if match := _RANGE.fullmatch(written):
            low, high = convert(kind, float(match[1])), convert(kind, float(match[2]))
            if low > high:
                raise ValueError("the range is empty: write its lower end first")
            if match[3] is not None:
                return _parse(_steps(low, high, float(match[3])), kind)
            if match[4] and low <= 0:
                raise ValueError("a logarithmic range must start above 0")
            return (LogUniform if match[4] else Uniform)(low, high, number is int)
        if not re.fullmatch(_NUMBER, written):
            raise ValueError("expected a number, or one of [a,b]  a..b/step  a..b  a..b/log  mean+-deviation  a..b@10%")
    return GridAxis((convert(kind, written),))


def _occasional(written: str, chance: float, kind: Any) -> Occasional:
    value = _parse({"true": True, "false": False}.get(written, written), kind)
    if isinstance(value, Occasional) or (isinstance(value, GridAxis) and len(value.values) > 1):
        raise ValueError("the steps of a grid cannot have a chance")
    try:
        return Occasional(value, chance, convert(kind, False if kind is bool else 0))
    except ValueError:
        raise ValueError("a value with a chance is 0 otherwise, and this key cannot be 0") from None


def _steps(low: float, high: float, step: float) -> list[float]:
    if step <= 0:
        raise ValueError("the step must be above 0")
    if (high - low) / step > MOST_STEPS:
        raise ValueError(f"a range can have at most {MOST_STEPS:,} steps")
    return [round(low + k * step, 10) for k in range(math.floor((high - low) / step + 1e-9) + 1)]
