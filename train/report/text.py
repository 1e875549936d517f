"""Figures as people read them."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from facewright.train.evaluation.exhibits import Cell, Table
from facewright.train.evaluation.intervals import FEWEST_GROUPS, Estimate

_MOST_NAMES = 6
_BUILTIN_NAME = re.compile(r"builtin-(s\d+-)?\d+")


def value_text(cell: Cell, form: str = "") -> str:
    """The value of a `cell`, in the format `form`. By default a share is a percentage."""
    value = cell.value if isinstance(cell, Estimate) else cell
    if value is None or isinstance(value, str):
        return "–" if value is None else value
    return format(value, form or ("," if isinstance(cell, int) else ".1%"))


def interval_text(cell: Cell, form: str = "") -> str:
    """The interval of a `cell` in the format `form`, or nothing if it has none."""
    if not isinstance(cell, Estimate) or cell.low is None or cell.high is None:
        return ""
    low, high = (format(bound, form or ".1%") for bound in (cell.low, cell.high))
    return low.removesuffix("%") + ("–" if low[0].isdigit() else " to ") + high


def cell_text(cell: Cell, form: str = "") -> str:
    """The value of a `cell` in the format `form`, followed by any interval in brackets."""
    interval = interval_text(cell, form)
    return value_text(cell, form) + (f" ({interval})" if interval else "")


def counted(count: int, noun: str, plural: str = "") -> str:
    """The `count` and its `noun`, with an s unless the `plural` is given."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def people_text(people: Mapping[str, Any]) -> str:
    """Who the `people` are, as `tested_on` records them. Built-in heads have only numbers, which are left out."""
    count, names = people["count"], people["names"]
    if all(map(_BUILTIN_NAME.fullmatch, names)):
        return counted(count, "built-in head")
    *first, last = names if count <= _MOST_NAMES else [*names[: _MOST_NAMES // 2], f"{count - _MOST_NAMES // 2:,} more"]
    return f"{counted(count, 'person', 'people')} ({' and '.join(filter(None, [', '.join(first), last]))})"


def heads_text(metrics: Mapping[str, Any], key: str = "tested_on", start: str = "Tested on") -> str:
    """A sentence with this `start` on the people under a `key` of the `metrics`, if they have any."""
    if not (people := metrics.get(key)):
        return ""
    sentence = f"{start} {people_text(people)}."
    if people["count"] < FEWEST_GROUPS:
        return f"{sentence} With so few, the intervals hold only for more images of the same people."
    return sentence


def as_text(table: Table) -> str:
    """The `table` in columns, for a terminal."""
    forms = table.formats or [""] * len(table.columns)
    rows = [table.columns, *([cell_text(*pair) for pair in zip(row, forms, strict=False)] for row in table.rows)]
    widths = [max(_width(row[n]) for row in rows if n < len(row)) for n in range(len(table.columns))]
    lines = ("  ".join(text + " " * (widths[n] - _width(text)) for n, text in enumerate(row)).rstrip() for row in rows)
    return "\n".join(filter(None, [table.title, *lines]))


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
