"""The paired differences of an audit, and their ranking, as `metrics.json` keeps them."""

from dataclasses import asdict
from typing import Any

import numpy as np

from facewright.train.audit.design import Design, is_crossed
from facewright.train.audit.measures import Measure, Task
from facewright.train.evaluation.intervals import Estimate, average, share
from facewright.train.evaluation.paired import mean_difference

Metrics = dict[str, Any]


def task_metrics(design: Design, task: Task) -> Metrics:
    """Each measure of a `task` under each condition of a `design`, and the factors from the most harmful down."""
    measures, flips = (task.main, *task.others), task.main.flips
    levels = {
        factor: [
            {
                "level": design.conditions[column][1],
                "pairs": int(np.isfinite(task.main.values[:, column] + task.main.values[:, 0]).sum()),
                "lost": int((flips[:, column] < 0).sum()),
                "gained": int((flips[:, column] > 0).sum()),
                **{
                    each.key: asdict(_mean(design, each, column)) | {"change": asdict(_change(design, each, column))}
                    for each in measures
                },
            }
            for column in columns
        ]
        for factor, columns in design.factors.items()
    }
    ranking = []
    for factor, columns in design.factors.items():
        known = [
            (_gain(task, row), column, row) for column, row in zip(columns, levels[factor], strict=True) if row["pairs"]
        ]
        if known and not is_crossed(factor):
            (gain, worst, row), (_, best, best_row) = min(known), max(known)
            is_clear = _is_clear(_change(design, task.main, worst, comparisons=len(columns)))
            gap = {"best_level": best_row["level"], "gap": asdict(_change(design, task.main, worst, best))}
            ranking.append((gain, {"factor": factor, **row, "hurts": is_clear and gain[0] < 0, **gap}))
    return {
        "measure": task.main.key,
        "baseline": {each.key: asdict(_mean(design, each, 0)) for each in measures},
        "ranking": [row for _, row in sorted(ranking, key=lambda pair: pair[0])],
        "factors": levels,
        "gaps": {factor: _gaps(design, task.main, own) for factor, own in design.factors.items() if is_crossed(factor)},
    }


def _gaps(design: Design, measure: Measure, columns: list[int]) -> list[Metrics]:
    """At each level of the second of two crossed keys, the first key's last level less its first."""
    cells = {design.conditions[column][1].partition(",")[::2]: column for column in columns}
    first, last = next(iter(cells))[0], next(reversed(cells))[0]
    pairs = {
        level: (cells[last, level], column)
        for (own, level), column in cells.items()
        if own == first and (last, level) in cells
    }
    return [
        {
            "level": level,
            "between": [first, last],
            **asdict(_change(design, measure, *pair)),
            "is_clear": _is_clear(_change(design, measure, *pair, comparisons=len(pairs))),
        }
        for level, pair in pairs.items()
    ]


def _is_clear(change: Estimate) -> bool:
    return change.low is not None and change.high is not None and (change.low > 0 or change.high < 0)


def _gain(task: Task, row: Metrics) -> list[float]:
    """The lower it is, the more a level hurts."""
    return [each.sign * (row[each.key]["change"]["value"] or 0) for each in (task.main, *task.others[:1])]


def _mean(design: Design, measure: Measure, column: int) -> Estimate:
    known = np.isfinite(measure.values[:, column])
    values, people = measure.values[known, column], design.people[known]
    if measure.kind == "score":
        return mean_difference(values, people, is_share=False)  # from 0
    return (share if measure.kind == "share" else average)(values, people)


def _change(design: Design, measure: Measure, column: int, reference: int = 0, comparisons: int = 1) -> Estimate:
    if column == reference:
        return Estimate(None)
    differences = measure.values[:, column] - measure.values[:, reference]
    return mean_difference(differences, design.people, is_share=measure.kind == "share", comparisons=comparisons)
