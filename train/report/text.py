"""Figures as people read them."""

import unicodedata

from facewright.train.evaluation.exhibits import Cell, Table
from facewright.train.evaluation.intervals import Estimate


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


def as_text(table: Table) -> str:
    """The `table` in columns, for a terminal."""
    forms = table.formats or [""] * len(table.columns)
    rows = [table.columns, *([cell_text(*pair) for pair in zip(row, forms, strict=False)] for row in table.rows)]
    widths = [max(_width(row[n]) for row in rows if n < len(row)) for n in range(len(table.columns))]
    lines = ("  ".join(text + " " * (widths[n] - _width(text)) for n, text in enumerate(row)).rstrip() for row in rows)
    return "\n".join(filter(None, [table.title, *lines]))


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
