"""Each metric against each swept key."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from facewright.train.evaluation.exhibits import Axis, Chart, Curve
from facewright.train.evaluation.headlines import Headline

_MOST_CURVES = 8
_LOG_RATIO = 30  # values that span this much are spread on a logarithmic axis


@dataclass(frozen=True)
class FinishedRun:
    """A run that finished, with the `values` of its overrides and the `figures` that it measured."""

    values: Mapping[str, object]
    figures: Mapping[str, Headline]


def charts_of(
    points: Sequence[FinishedRun], keys: Sequence[str], metrics: Sequence[Headline], *, is_grid: bool
) -> list[Chart]:
    """Plot each of the `metrics` against each of the `keys`, with a dot for each of the `points`.

    If the sweep `is_grid` and is small, a curve joins the runs that differ in nothing but the key.
    """
    charts = []
    for key in keys:
        axis, places = _axis(key, [point.values.get(key) for point in points])
        groups: dict[str, list[FinishedRun]] = defaultdict(list)
        for point in sorted(points, key=lambda point: places[point.values.get(key)]):
            groups[", ".join(f"{other}={point.values.get(other)}" for other in keys if other != key)].append(point)
        is_joined = is_grid and len(groups) <= _MOST_CURVES
        for metric in metrics:
            curves = []
            for name, own in (groups if is_joined else {"": points}).items():
                rows = _rows([(places[point.values.get(key)], point) for point in own], metric.key, is_joined)
                curves += [Curve(name, *zip(*rows, strict=True))] if rows else []
            if curves:
                y = Axis(metric.label, percent=metric.format.endswith("%"))
                charts.append(Chart(metric.key, axis, y, curves, metric.meaning, dots=True))
    return charts


def _axis(key: str, values: Sequence[object]) -> tuple[Axis, Mapping[object, float]]:
    """The axis, and each value's place on it."""
    numbers = {value: float(value) for value in values if isinstance(value, int | float)}
    if not values or len(numbers) < len(set(values)):
        places = {value: float(place) for place, value in enumerate(dict.fromkeys(values))}
        return Axis(key, names=[str(value) for value in places]), places
    least, most = min(numbers.values()), max(numbers.values())
    return Axis(key, log=least > 0 and most / least >= _LOG_RATIO), dict[object, float](numbers.items())


def _rows(placed: Sequence[tuple[float, FinishedRun]], metric: str, is_joined: bool) -> list[list[float]]:
    """x, y, low and high. A row of NaNs breaks the line."""
    rows = []
    for place, point in placed:
        if metric in point.figures and (found := point.figures[metric].estimate).value is not None:
            rows.append([place, *(math.nan if y is None else y for y in (found.value, found.low, found.high))])
            rows += [] if is_joined else [[math.nan] * 4]
    return rows
