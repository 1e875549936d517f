"""Results in the few forms that both `metrics.json` and a page can hold. All strings are plain text."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from facewright.train.evaluation.intervals import Estimate

Cell = Estimate | float | str | None
VERDICT = "Verdict"  # the last column of a table that compares the rows of others
_CURVE_POINTS = 120


@dataclass(frozen=True)
class Table:
    """A table with a `title`, headed `columns`, `rows` whose first cell names them, and a `note` below."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    formats: Sequence[str] = ()  # for each column, how its numbers are shown; by default ".1%", and "," for an int


@dataclass(frozen=True)
class Curve:
    """A line with a `name` through the points `x` and `y`."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()  # with `high`, the confidence interval of each y
    high: Sequence[float] = ()

    @classmethod
    def of_estimates(cls, name: str, x: Sequence[float], y: Sequence[Estimate]) -> Self:
        """A curve with this `name`, whose values `y` at `x` have intervals."""
        return cls(name, x, *([getattr(each, key) for each in y] for key in ("value", "low", "high")))

    @classmethod
    def of(cls, name: str, x: ArrayLike, y: ArrayLike) -> Self:
        """A curve with this `name` through `x` and `y`, thinned to what the eye can tell apart on any x axis."""
        points = np.column_stack([np.asarray(x, float), np.asarray(y, float)])
        if len(points) > _CURVE_POINTS:
            least = points[points[:, 0] > 0, 0].min(initial=1)
            plotted = np.column_stack([points, np.log(np.maximum(points[:, 0], least))])
            steps = np.abs(np.diff(plotted, axis=0, prepend=plotted[:1])) / np.maximum(np.ptp(plotted, axis=0), 1e-12)
            along = np.cumsum(steps.sum(axis=1))
            after = np.searchsorted(along, np.linspace(0, along[-1], _CURVE_POINTS // 2))
            points = points[np.unique([*after, *np.maximum(after - 1, 0), len(points) - 1])]
        return cls(name, *([float(f"{value:.4g}") for value in column] for column in points.T))


@dataclass(frozen=True)
class Axis:
    """One axis of a chart, with its `label` and perhaps fixed `limits`."""

    label: str
    percent: bool = False  # shares from 0 to 1
    log: bool = False  # it is linear from 0 to the least value above 0
    limits: tuple[float, float] | None = None
    names: Sequence[str] = ()  # for values that are no numbers: these stand at 0, 1, 2, ...


@dataclass(frozen=True)
class Chart:
    """`curves` on the axes `x` and `y`, with a `title` above and a `note` below."""

    title: str
    x: Axis
    y: Axis
    curves: Sequence[Curve]
    note: str = ""
    dots: bool = False  # a few measurements with error bars, in place of a line with a band
    reference: float | None = None  # a value of y that a dashed line marks
    small: bool = False  # one of many, of which a page sets several in a row


@dataclass(frozen=True)
class Confusion:
    """A confusion matrix of `counts`, with a `title` and a `note`.

    The `rows` are the true names and the `columns` the given ones, in one order. More of either may follow.
    """

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    counts: Sequence[Sequence[int]]
    note: str = ""


@dataclass(frozen=True)
class HeatMap:
    """Shares over the quantities `x` and `y`, with a `title` and a `note`. `counts` gives the size of the `cells`."""

    title: str
    x: Axis  # with `names`
    y: Axis
    cells: Sequence[Sequence[Estimate]]  # by y, then x
    counts: Sequence[Sequence[int]]
    note: str = ""
    is_error: bool = False  # less is better, and the largest is the reddest


@dataclass(frozen=True)
class Section:
    """A part of a report: a `title`, a short `text`, and the `exhibits` that bear it out."""

    title: str
    text: str  # the answer, in a sentence or two
    exhibits: Sequence[object]  # those above; a page also takes those of `report.pictures`


def as_data(section: Section) -> dict[str, Any]:
    """The `section` as `metrics.json` holds it: without pictures, and with each exhibit's `kind`."""
    plain = [each for each in section.exhibits if isinstance(each, Table | Chart | Confusion | HeatMap)]
    exhibits = [{"kind": type(each).__name__.lower(), **asdict(each)} for each in plain]
    text = json.dumps(
        {"title": section.title, "text": section.text, "exhibits": exhibits}, default=lambda a: a.tolist()
    )
    return json.loads(text, parse_constant=lambda _: None)
