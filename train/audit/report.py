"""An audit from a model's results to its report."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from facewright.core.errors import InputError
from facewright.train.audit import measures, sections
from facewright.train.audit.design import Design
from facewright.train.audit.differences import task_metrics
from facewright.train.audit.flips import flip_galleries
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.exhibits import Section
from facewright.train.evaluation.rates import tested_on
from facewright.train.report.run import Report
from facewright.train.report.text import counted, heads_text

_TASKS = {"detector": measures.detection, "landmarks": measures.landmarks, "embedding": measures.recognition}
_ENOUGH_PEOPLE = 20
_TOO_FEW = "recognition needs two people with two scenes each; render with heads.images=2 and a larger count"
_CAUTION = "These are renders: they show what can break a model, and not how often it fails on real people."


def with_audit(report: Report, design: Design, test: Evaluated, kinds: Collection[str]) -> Report:
    """The `report`, led by the audit of a `test` on the images of a `design`.

    `kinds` are the things that the model may be credited with: "detector", "landmarks" and "embedding".
    """
    tasks = {kind: task for kind in kinds if (task := _TASKS[kind](design, test.detections, test.threshold))}
    if not tasks:
        raise InputError(_TOO_FEW if "embedding" in kinds else "the model placed no landmarks on the audit's images")
    heads = tested_on(face.name for face in test.detections.faces)
    metrics = {"scenes": len(design.people), "people": len(np.unique(design.people)), **heads, "inert": design.inert}
    size = f"{counted(len(design.people), 'scene')}, each shown in {len(design.conditions):,} ways"
    answers, parts = [f"The audit has {size}.", heads_text(heads)], []
    for task in tasks.values():
        metrics[task.key] = own = task_metrics(design, task)
        answers.append(sections.answer(task, own))
        exhibits = [sections.ranking(task, own), *sections.grids(task, own), sections.all_levels(task, own)]
        parts += [
            Section(f"{task.title}: what hurts", f"{answers[-1]} {task.meaning}", exhibits),
            Section(f"{task.title}: curves", "The dashed line is the baseline.", sections.curves(task, own)),
            Section(
                f"{task.title}: flips",
                "The model is right in the left image of each pair, and wrong in the right one.",
                flip_galleries(design, task, own, test),
            ),
        ]
    if "embedding" in kinds and "embedding" not in tasks and any(face.embedding for face in test.detections.faces):
        answers.append(f"The embeddings are not scored: {_TOO_FEW}.")
    if design.inert:
        answers.append(f"These factors changed no pixel, and so were not tested: {', '.join(design.inert)}.")
    if len(np.unique(design.people)) < _ENOUGH_PEOPLE:
        answers.append(f"With fewer than {_ENOUGH_PEOPLE} people, only large differences can be clear.")
    parts.append(Section("What renders cannot show", "", [sections.LIMITS]))
    return replace(
        report,
        metrics={**report.metrics, "audit": metrics},
        faces=None,
        components=[],
        audit=parts,
        notes=[*filter(None, answers), *report.notes, _CAUTION],
    )
