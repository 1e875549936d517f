"""Sections in, one page out. It has no script, and asks for no other file."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import count
from pathlib import Path

import jinja2

from facewright.core.ledger import Ledger
from facewright.core.version import VERSION
from facewright.train.evaluation.exhibits import Section
from facewright.train.report import charts, text


def write_page(
    path: Path,
    title: str,
    summary: str,
    sections: Sequence[Section],
    lead: Sequence[object] = (),
    ledger: Ledger | None = None,
) -> None:
    """Write a page with a `title`, a `summary` and `sections` to `path`. Every string is escaped.

    `lead` are exhibits that stand under the summary. The page is recorded in the `ledger`, which by default is that of
    its folder.
    """
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: files("facewright.train.report").joinpath(name).read_text("utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        kind=lambda exhibit: type(exhibit).__name__.lower(),
        value=text.value_text,
        interval=text.interval_text,
        svg=charts.inline_svg,
        px=lambda number: f"{round(number, 1):g}",
    )
    environment.globals.update(line_style=charts.line_style, new_id=count().__next__)
    page = environment.get_template("page.html").render(
        title=title, summary=summary, sections=sections, lead=lead, version=VERSION
    )
    with (ledger or Ledger(path.parent)).replacing(path) as file:
        file.write(page.encode(errors="replace"))  # a file's name need not be Unicode
