"""How a sweep ends: a table on stdout, and the same as a CSV file, a plot and a page."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from facewright.config.sweeps.measures import figures_of
from facewright.config.sweeps.plots import FinishedRun, charts_of
from facewright.config.sweeps.runs import Run
from facewright.core.ledger import Ledger
from facewright.synth.dataset.writer import PREVIEW
from facewright.train.evaluation.exhibits import Cell, Chart, Section, Table
from facewright.train.evaluation.headlines import Headline
from facewright.train.evaluation.intervals import Estimate
from facewright.train.report.charts import save_charts
from facewright.train.report.page import write_page
from facewright.train.report.pictures import Links
from facewright.train.report.text import as_text, cell_text, counted

FILES = CSV, PLOT, PAGE = "comparison.csv", "comparison.png", "comparison.html"
_MOST_COLUMNS = 12  # of metrics; with more, each run is a column
_PAIRED = (
    "Each run is set against the first that was tested on the same people or photos, and both are resampled alike. "
    "A difference whose interval leaves out 0 is more than the test data’s chance, even if the runs’ own intervals "
    "overlap. It may still be the chance of one training run."
)


@dataclass(frozen=True)
class Comparison:
    """The `runs` of a sweep side by side. `figures` holds the measurements of each run, by key."""

    runs: Sequence[Run]
    figures: Sequence[Mapping[str, Headline]]

    @property
    def swept(self) -> list[str]:
        """The keys whose values differ between runs."""
        return swept_keys([run.values for run in self.runs])

    @cached_property
    def metrics(self) -> list[Headline]:
        """One figure of each kind that any run measured."""
        return list({key: figure for figures in self.figures for key, figure in figures.items()}.values())

    def estimates(self, figures: Mapping[str, Headline]) -> list[Estimate]:
        """Return one run's `figures` in the order of `metrics`, with an empty estimate for each that it lacks."""
        return [figures[each.key].estimate if each.key in figures else Estimate(None) for each in self.metrics]

    def table(self, *, intervals: bool) -> Table:
        """Return the runs as a table, with or without the confidence `intervals` of their figures."""
        failed = ["Error"] * any(run.error for run in self.runs)
        rows: list[list[Cell]] = [
            [
                str(run.number),
                *(_shown(run.values.get(key, "")) for key in self.swept),
                *(each if intervals else each.value for each in self.estimates(figures)),
                run.seconds,
                *[run.error or ""] * len(failed),
            ]
            for run, figures in zip(self.runs, self.figures, strict=True)
        ]
        columns = ["Run", *self.swept, *(each.label for each in self.metrics), "Seconds", *failed]
        formats = [*[""] * (1 + len(self.swept)), *(each.format for each in self.metrics), ",.1f", *failed]
        if len(self.metrics) <= _MOST_COLUMNS:
            return Table("", columns, rows, formats=formats)
        texts = [list(map(cell_text, row, formats)) for row in rows]
        head, *transposed = zip(columns, *texts, strict=True)
        return Table("", head, transposed)

    @cached_property
    def differences(self) -> dict[int, tuple[int, list[Estimate]]]:
        """By a run's number: the first run that tested the same people, and each of `metrics` less that run's."""
        found = {}
        for place, (run, own) in enumerate(zip(self.runs, self.figures, strict=True)):
            for other, theirs in zip(self.runs[:place], self.figures, strict=False):
                keys = (each.key for each in self.metrics)
                changes = [
                    own[key].less(theirs[key]) if key in own and key in theirs else Estimate(None) for key in keys
                ]
                if any(change.value is not None for change in changes):
                    found[run.number] = other.number, changes
                    break
        return found

    def paired_table(self) -> Table | None:
        """Return the `differences` as a table, or None if no two runs can be paired."""
        if not (paired := self.differences):
            return None
        kept = [n for n in range(len(self.metrics)) if any(own[n].value is not None for _, own in paired.values())]
        rows: list[list[Cell]] = [
            [
                f"{run.number} less {paired[run.number][0]}",
                *(_shown(run.values.get(key, "")) for key in self.swept),
                *(paired[run.number][1][n] for n in kept),
            ]
            for run in self.runs
            if run.number in paired
        ]
        columns = ["Runs", *self.swept, *(self.metrics[n].label for n in kept)]
        formats = [*[""] * (1 + len(self.swept)), *(f"+{self.metrics[n].format}" for n in kept)]
        return Table("Paired differences", columns, rows, _PAIRED, formats)

    def csv(self) -> str:
        """Return the text of a CSV file with a row for each run."""
        file = io.StringIO()
        writer = csv.writer(file)
        bounds = [f"{each.key}{end}" for each in self.metrics for end in ("", ".low", ".high")]
        changes = [f"{each.key}.change{end}" for each in self.metrics for end in ("", ".low", ".high")]
        paired = ["paired_with", *changes] if self.differences else []
        writer.writerow(map(_as_text, ["run", *self.swept, *bounds, "seconds", "error", *paired]))
        for run, figures in zip(self.runs, self.figures, strict=True):
            row = [run.number, *map(run.values.get, self.swept), *_numbers(self.estimates(figures))]
            other, differences = self.differences.get(run.number, (None, [Estimate(None)] * len(self.metrics)))
            row += [run.seconds, run.error, *([other, *_numbers(differences)] if paired else [])]
            writer.writerow(map(_as_text, row))
        return file.getvalue()

    def charts(self, *, is_grid: bool) -> list[Chart]:
        """Plot the metrics that differ between runs, or all if none does. If the sweep `is_grid`, lines join runs."""
        pairs = zip(self.runs, self.figures, strict=True)
        points = [FinishedRun({"run": run.number} | run.values, figures) for run, figures in pairs if figures]
        columns = zip(*(self.estimates(point.figures) for point in points), strict=True)
        varying = [
            each for each, column in zip(self.metrics, columns, strict=True) if len({e.value for e in column}) > 1
        ]
        return charts_of(points, self.swept or ["run"], varying or self.metrics, is_grid=is_grid)

    def best(self, objectives: Mapping[str, str]) -> list[str]:
        """Return a line that names the best run for each of a search's `objectives`."""
        lines = []
        for key, direction in objectives.items():
            scores = {n: own[key].estimate.value or 0 for n, own in enumerate(self.figures) if key in own}
            if scores:
                place = (max if direction == "maximize" else min)(scores, key=scores.__getitem__)
                run, form = self.runs[place], self.figures[place][key].format
                values = " ".join(f"{name}={run.values[name]}" for name in self.swept)
                lines.append(f"Best {key}: {scores[place]:{form}} in run {run.number}, with {values}")
        return lines


def compare(command: str, runs: Sequence[Run], objectives: Mapping[str, str], ledger: Ledger) -> None:
    """Compare the `runs` of a `command`, in the folder of the `ledger`. A search has `objectives`."""
    out = ledger.folder
    figures = [[] if run.error else figures_of(out / str(run.number), objectives) for run in runs]
    comparison = Comparison(runs, [{figure.key: figure for figure in own} for own in figures])
    with ledger.replacing(out / CSV) as file:
        file.write(comparison.csv().encode(errors="replace"))
    best = comparison.best(objectives)
    paired = [table] if (table := comparison.paired_table()) else []
    print(
        as_text(comparison.table(intervals=False)),
        *best,
        *(f"\n{as_text(each)}" for each in paired),
        sep="\n",
        flush=True,
    )

    charts = comparison.charts(is_grid=not objectives)
    if charts:
        with ledger.replacing(out / PLOT) as file:
            save_charts(charts, file)
    failures = sum(run.error is not None for run in runs)
    summary = counted(len(runs), "run") + (f", of which {failures} failed." if failures else ".")
    sections = [
        Section("Runs", " ".join(best), [comparison.table(intervals=True), *paired, _links(runs, out)]),
        Section("Plots", "Bars are 95% confidence intervals.", charts),
    ]
    write_page(out / PAGE, f"Sweep of {command}", summary, sections, (), ledger)
    print(f"{out}: {', '.join(name for name in FILES if (out / name).exists())}")


def swept_keys(values: Sequence[Mapping[str, object]]) -> list[str]:
    """Return the keys that differ between runs, given the `values` of each run."""
    keys = dict.fromkeys(key for own in values for key in own)
    return [key for key in keys if len({own.get(key) for own in values}) > 1]


def _numbers(estimates: Sequence[Estimate]) -> list[float | None]:
    return [number for each in estimates for number in (each.value, each.low, each.high)]


def _shown(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _links(runs: Sequence[Run], out: Path) -> Links:
    pages = ((run, f"{run.number}/{name}") for run in runs for name in ("report.html", PREVIEW, f"train/{PREVIEW}"))
    found = [(f"Run {run.number}", page) for run, page in pages if not run.error and (out / page).exists()]
    return Links("Each run's own page", found)
