"""An audit's figures as the sections of a page."""

from collections.abc import Sequence

from facewright.train.audit.design import factor_name, is_crossed, level_name, level_number
from facewright.train.audit.differences import Metrics
from facewright.train.audit.measures import Measure, Task
from facewright.train.evaluation.exhibits import VERDICT, Axis, Cell, Chart, Curve, HeatMap, Table
from facewright.train.evaluation.intervals import Estimate
from facewright.train.report.pictures import Folded, Points
from facewright.train.report.text import cell_text, value_text

_NAMED = 3  # factors in the summary
_LOG_RATIO = 30  # levels that span this ratio get a logarithmic axis
LIMITS = Points(
    "",
    [
        "These are renders. They show that a change can break a model, and not how often that happens to real people. "
        "A model that passes here may still fail on photos, and some of its failures here may be the renderer’s.",
        "Skin tone here is the skin’s colour, and the colours of hair and eyes that follow from it. It is not race or "
        "ethnicity. Real groups also differ in features, hair, dress and make-up, and in how cameras expose them.",
        "Sex is one scale of head shapes, hair styles and beards, and says nothing of gender. Age is a shape, wrinkles "
        "and grey hair. The people come from one source of heads, and are no sample of any population.",
        "A factor ranks by its worst level, so the ranking depends on the levels that were chosen. Factors that are "
        "harmless alone may hurt together.",
        "The intervals are about other rendered people. They leave out the gap between renders and photos, which may "
        "be far larger. Before you trust a model with people, test it on photos of those whom it will meet.",
    ],
)


def answer(task: Task, metrics: Metrics) -> str:
    """What the `metrics` of a `task` come to, in a sentence or two."""
    main = task.main
    start = f"{main.label}: {value_text(_estimate(metrics['baseline'][main.key]), main.format)} in the baseline."
    direction = "down" if main.sign > 0 else "up"
    harmful = [
        f"{factor_name(row['factor']).lower()} ({level_name(row['factor'], row['level'])}: {direction} to "
        f"{value_text(_estimate(row[main.key]), main.format)})"
        for row in metrics["ranking"]
        if row["hurts"]
    ]
    worst = ", then ".join(harmful[:_NAMED])
    sentences = [start, f"What hurts {task.key} most is {worst}." if harmful else f"Nothing clearly hurts {task.key}."]
    for factor, gaps in metrics["gaps"].items():
        if clear := [gap for gap in gaps if gap["is_clear"]]:
            gap, (first, second) = max(clear, key=lambda gap: abs(gap["value"])), factor.split(",", 1)
            ends = " to ".join(level_name(first, level) for level in gap["between"])
            sentences.append(
                f"At {factor_name(second).lower()} {level_name(second, gap['level'])}, going from "
                f"{factor_name(first).lower()} {ends} changes it by {cell_text(_estimate(gap), '+' + main.format)}."
            )
    return " ".join(sentences)


def ranking(task: Task, metrics: Metrics) -> Table:
    """The factors by the `metrics` of a `task`, each at its worst level."""
    main, shown = task.main, (task.main, *task.others[:1])
    rows: list[list[Cell]] = [
        [
            factor_name(row["factor"]),
            level_name(row["factor"], row["level"]),
            row[main.key]["value"],
            *(_estimate(row[each.key]["change"]) for each in shown),
            f"{row['lost']:,} of {row['pairs']:,}",
            _estimate(row["gap"]),
            _verdict(main, row, len(metrics["factors"][row["factor"]])),
        ]
        for row in metrics["ranking"]
    ]
    changes = ["Change", *(f"{each.label}, change" for each in shown[1:])]
    return Table(
        f"{task.title}: the factors that hurt most",
        ["Factor", "Worst level", main.label, *changes, "Flips", "Against its best level", VERDICT],
        rows,
        "A change is the mean difference from the same scenes’ baselines, and its interval comes from resampling the "
        "people. Flips are the pairs that go from right to wrong. The verdict allows for the worst of several levels "
        "having been picked; “unclear” does not mean harmless.",
        ["", "", main.format, *(f"+{each.format}" for each in shown), "", f"+{main.format}", ""],
    )


def _verdict(measure: Measure, row: Metrics, levels: int) -> str:
    """It gives the reason where the interval alone would seem to show harm."""
    if row["hurts"]:
        return "hurts"
    change = _estimate(row[measure.key]["change"])
    best_case = change.high if measure.sign > 0 else change.low
    seems_to_hurt = best_case is not None and measure.sign * best_case < 0
    return f"unclear, as the worst of {levels} levels" if seems_to_hurt else "unclear"


def curves(task: Task, metrics: Metrics) -> list[Chart]:
    """The main measure of a `task` over each factor in its `metrics`, all on one scale and beside the baseline."""
    main, factors = task.main, {key: rows for key, rows in metrics["factors"].items() if not is_crossed(key)}
    highest = max(
        (row[main.key]["high"] or row[main.key]["value"] or 0 for rows in factors.values() for row in rows), default=0
    )
    y = Axis(main.label, percent=True, limits=(-0.03, 1.03) if main.kind == "share" else (0, 1.05 * highest or 1))
    charts = []
    for factor in (row["factor"] for row in metrics["ranking"]):
        rows, names = factors[factor], list[str]()
        places = [number for row in rows if (number := level_number(factor, row["level"])) is not None]
        if len(places) < max(len(rows), 2):
            places, names = list(range(len(rows))), [level_name(factor, row["level"]) for row in rows]
        order = sorted(range(len(rows)), key=places.__getitem__)
        curve = Curve.of_estimates(factor, sorted(places), [_estimate(rows[n][main.key]) for n in order])
        x = Axis(factor, log=min(places) > 0 and max(places) >= _LOG_RATIO * min(places), names=names)
        baseline = metrics["baseline"][main.key]["value"]
        charts.append(Chart(factor_name(factor), x, y, [curve], dots=True, reference=baseline, small=True))
    return charts


def grids(task: Task, metrics: Metrics) -> list[object]:
    """The main measure of a `task` over each two factors that its `metrics` have crossed."""
    main, exhibits = task.main, list[object]()
    for factor, rows in metrics["factors"].items():
        if not is_crossed(factor):
            continue
        keys, cells = factor.split(",", 1), {tuple(row["level"].partition(",")[::2]): row for row in rows}
        down, across = (list(dict.fromkeys(levels[side] for levels in cells)) for side in (0, 1))
        y, x = (
            Axis(factor_name(key), names=[level_name(key, level) for level in levels])
            for key, levels in zip(keys, (down, across), strict=True)
        )
        table = [[cells.get((first, second)) for second in across] for first in down]
        estimates = [[_estimate(cell[main.key]) if cell else Estimate(None) for cell in row] for row in table]
        counts = [[cell["pairs"] if cell else 0 for cell in row] for row in table]
        title = f"{main.label}, by {factor_name(factor).lower()}"
        note = "Under each figure are its interval and its number of scenes."
        if "skin.tone" in keys:
            note += " Skin tone runs from the lightest, 0, to the darkest, 1."
        exhibits.append(HeatMap(title, x, y, estimates, counts, note, is_error=main.kind == "error"))
        gaps = metrics["gaps"][factor]
        exhibits.append(
            Table(
                f"{y.label} {y.names[-1]} less {y.label.lower()} {y.names[0]}",
                [x.label, "Paired difference"],
                [[level_name(keys[1], row["level"]), _estimate(row)] for row in gaps],
                formats=["", f"+{main.format}"],
            )
        )
    return exhibits


def all_levels(task: Task, metrics: Metrics) -> Folded:
    """Every measure of a `task` at every level in its `metrics`."""
    measures: Sequence[Measure] = task.main, *task.others
    rows: list[list[Cell]] = [
        [
            "Baseline",
            "",
            *(cell for each in measures for cell in (metrics["baseline"][each.key]["value"], None)),
            "",
            "",
        ]
    ]
    for factor, own in metrics["factors"].items():
        for row in own:
            names = map(level_name, factor.split(","), row["level"].split(","))
            cells = (cell for each in measures for cell in (row[each.key]["value"], _estimate(row[each.key]["change"])))
            rows.append([factor_name(factor), ", ".join(names), *cells, row["lost"], row["gained"]])
    columns = ["Factor", "Level", *(name for each in measures for name in (each.label, "Change")), "Lost", "Gained"]
    formats = ["", "", *(form for each in measures for form in (each.format, f"+{each.format}")), "", ""]
    return Folded("Every level", Table("", columns, rows, formats=formats))


def _estimate(written: Metrics) -> Estimate:
    return Estimate(written["value"], written["low"], written["high"])
