"""Drawing a `Chart`, for a page or as a file of its own."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from facewright.train.evaluation.exhibits import Axis, Chart

COLORS = "#2b7bd6", "#e8710a", "#1a9c6b", "#c9479a", "#8a63d2", "#b59a00", "#d63b3b", "#22a5bf"
DASHES = "solid", "dashed", "dotted"  # once the colours run out
_INK = "#222223"  # stands for the page's own text colour
_INCHES, _SMALL_INCHES = (4.6, 3.3), (3.2, 2.4)
_LEGEND_ROW_INCHES = 0.17
_STYLE: Any = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "text.parse_math"), False),
    **{"axes.grid": True, "grid.color": "#888888", "grid.alpha": 0.25, "axes.linewidth": 0.6, "font.size": 11},
    **{"svg.fonttype": "none", "svg.hashsalt": "facewright", "axes.titlesize": 12},
}


def line_style(number: int) -> tuple[str, str]:
    """The colour and the dashes of a chart's curve with this `number`."""
    return COLORS[number % len(COLORS)], DASHES[number // len(COLORS) % len(DASHES)]


def inline_svg(chart: Chart) -> str:
    """The `chart` as SVG with no title or legend, since a page sets those better. Text stays text."""
    with _styled():
        inches = _SMALL_INCHES if chart.small else _INCHES
        figure, file = Figure(inches, layout="constrained"), io.StringIO()
        _draw(figure.subplots(), chart)
        figure.savefig(file, format="svg", transparent=True)
    body = file.getvalue().partition("</defs>")[2]  # after the metadata, and a style that would apply to the whole page
    body = re.sub(r'(<g) id="[^"]*"|\n\s*|(\.\d\d)\d+(?![^<>]*</text)|; font-family:[^;"]*', r"\1\2", body)
    return f'<svg viewBox="0 0 {72 * inches[0]:g} {72 * inches[1]:g}">' + body.replace(_INK, "currentColor")


def save_charts(charts: Sequence[Chart], file: IO[bytes]) -> None:
    """Write the `charts` side by side to `file`, as a PNG. A legend stands below its chart, where it covers nothing."""
    columns = min(len(charts), 2 if len(charts) == 4 else 3)
    rows = math.ceil(len(charts) / columns)
    most = max(len(chart.curves) for chart in charts)
    height = _INCHES[1] + (_LEGEND_ROW_INCHES * most if most > 1 else 0)
    with _styled():
        figure = Figure((_INCHES[0] * columns, height * rows), layout="constrained")
        grid = figure.add_gridspec(rows, columns)
        for place, chart in enumerate(charts):
            panel = figure.add_subfigure(grid[place])
            _draw(axes := panel.add_subplot(title=chart.title), chart)
            if len(chart.curves) > 1:
                names = [textwrap.fill(curve.name, 70) for curve in chart.curves]
                panel.legend(axes.lines[: len(names)], names, loc="outside lower center", fontsize=8, frameon=False)
        figure.savefig(file, format="png", dpi=130)


@contextmanager
def _styled() -> Iterator[None]:
    """Whatever the user's own settings are. A glyph that the measuring font lacks is the browser's to find."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        yield


def _draw(axes: Axes, chart: Chart) -> None:
    for number, curve in enumerate(chart.curves):
        color, dashes = line_style(number)
        line = "none" if chart.dots and chart.x.names else dashes
        marker = "o" if chart.dots or len(curve.x) == 1 else ""
        shift = 0.08 * (number - (len(chart.curves) - 1) / 2) if chart.dots and chart.x.names else 0
        x, y, low, high = (np.array(values, float) for values in (curve.x, curve.y, curve.low, curve.high))
        axes.plot(x + shift, y, color=color, linestyle=line, marker=marker, markersize=5, linewidth=1.8)
        if len(low) and chart.dots:
            axes.vlines(x + shift, low, high, color, linewidth=1.2)
        elif len(low):
            axes.fill_between(x, low, high, color=color, alpha=0.16, linewidth=0)
    if chart.reference is not None:
        axes.axhline(chart.reference, color=_INK, linestyle="dashed", linewidth=0.8)
    for side, axis in (("x", chart.x), ("y", chart.y)):
        _scale(axes, side, axis, np.array([value for curve in chart.curves for value in getattr(curve, side)], float))


def _scale(axes: Axes, side: str, axis: Axis, values: np.ndarray) -> None:
    ruler, values = getattr(axes, f"{side}axis"), values[np.isfinite(values)]
    ruler.set_label_text(textwrap.fill(axis.label, 48))
    if axis.log and (values > 0).any():
        least, set_scale = 10 ** math.floor(math.log10(values[values > 0].min())), getattr(axes, f"set_{side}scale")
        if (values > 0).all():
            set_scale("log")
        else:
            set_scale("symlog", linthresh=least, linscale=0.5)
        ruler.set_minor_locator(NullLocator())
        if (values > 0).all() and np.ptp(np.log10(values)) < 1.5:
            ruler.set_ticks(
                np.unique(values) if len(values) < 8 else MaxNLocator(4).tick_values(*ruler.get_view_interval())
            )
    else:
        ruler.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ruler.set_major_formatter(FuncFormatter(lambda at, _: f"{100 * at:.6g}%" if axis.percent else f"{at:.6g}"))
    if axis.names:
        slant: Any = {"rotation": 30, "ha": "right"} if side == "x" and sum(map(len, axis.names)) > 32 else {}
        ruler.set_ticks(range(len(axis.names)), [_shortened(name) for name in axis.names], **slant)
    if limits := axis.limits or ((-0.5, len(axis.names) - 0.5) if axis.names else None):
        axes.set(**{f"{side}lim": limits})
    elif axis.percent and not axis.log and len(values):  # shares end at 100%, however close they all are
        low, high = ruler.get_view_interval()
        axes.set(**{f"{side}lim": (max(low, -0.02 * high), min(high, max(1, values.max()) + 0.03 * (1 - low)))})


def _shortened(name: str) -> str:
    return name if len(name) <= 20 else f"…{name[-19:]}"
