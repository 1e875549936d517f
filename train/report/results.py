"""The sections that say how well the models did, from the metrics."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from facewright.train.evaluation.exhibits import Axis, Chart, Confusion, Curve, Section, Table
from facewright.train.evaluation.headlines import all_figures
from facewright.train.evaluation.intervals import Estimate
from facewright.train.evaluation.rates import heat_map
from facewright.train.report.pictures import Figures
from facewright.train.report.text import counted, heads_text, people_text, value_text

Metrics = Mapping[str, Any]
_GROUPS = {  # the name, the decimals and the unit
    "yaw_deg": ("Yaw", 0, "°"),
    "size_px": ("Size", 0, " px"),
    "skin_tone": ("Skin tone", 2, ""),
    "sex": ("Sex", 2, ""),
    "age": ("Age", 0, ""),
}
_MOST_NAMES = 24  # with more, the commonest confusions are listed too
_ALL = 0, 1.02


def answers(metrics: Metrics) -> list[str]:
    """The results in the `metrics`, in words."""
    parts = {"detection": _detection_answer, "identification": _identification_answer}
    return [answer(metrics[part]) for part, answer in parts.items() if part in metrics]


def _detection_answer(metrics: Metrics) -> str:
    faces, images = counted(metrics["faces"], "face"), counted(metrics["images"], "image")
    if people := metrics.get("tested_on"):
        images += f" of {people_text(people)}"
    if "false_alarms" not in metrics:
        return f"The detector finds a face in {value_text(metrics['recall'])} of {images}."
    alarms = counted(metrics["false_alarms"], "false alarm")
    if not metrics["faces"]:
        return f"The detector gives {alarms} in {images} with no labelled face."
    return f"The detector finds {metrics['recall']:.1%} of {faces} in {images}, with {alarms}."


def _identification_answer(metrics: Metrics) -> str:
    first = "Nobody in the test data is enrolled in the identifier."
    if metrics["faces"]:
        faces = f"{counted(metrics['faces'], 'face')} of {people_text(metrics['tested_on'])}"
        first = f"The identifier ranks the right name first for {value_text(metrics['accuracy'])} of {faces}."
    strangers = f" It names {value_text(metrics['strangers_named'])} of {counted(metrics['strangers'], 'face')}"
    return first + (f"{strangers} of strangers." if metrics["strangers"] else "")


def detection_section(metrics: Metrics) -> Section:
    """The section on a detector, from what `detection_metrics` gave as `metrics`."""
    exhibits: list[object] = [_figures("detection", metrics)]
    if metrics.get("recall_by"):
        bands = [row for key, own in metrics["recall_by"].items() if len(own) > 1 for row in _bands(key, own)]
        note = "Skin tone runs from light to dark, and sex from female to male." if metrics["recall_by"]["sex"] else ""
        exhibits += [Table("Faces found, by group", ("Group", "Found", "Faces"), bands, note)] if bands else []
        if metrics["faces"]:
            exhibits += _curves(metrics, Axis("False alarms per image", log=True), "Faces found")
        if table := metrics["by_yaw_and_light"]:
            exhibits.append(heat_map("Faces found, by yaw and light", table))
        errors = _bands("yaw_deg", metrics["point_error_by"]["yaw_deg"])
        exhibits += [Table("Point error, by yaw", ("Group", "Error", "Faces"), errors)] if errors else []
    unboxed = "" if "false_alarms" in metrics else " The photos have no boxes, so false alarms cannot be told."
    return Section("Detection", _detection_answer(metrics) + unboxed, exhibits)


def identification_section(metrics: Metrics) -> Section:
    """The section on an identifier, from what `identification_metrics` gave as `metrics`."""
    exhibits: list[object] = [_figures("identification", metrics)]
    if metrics["faces"]:
        bands = _bands("yaw_deg", metrics["accuracy_by_yaw_deg"])
        exhibits += [Table("Rank-1 accuracy, by yaw", ("Group", "Right", "Faces"), bands)] if bands else []
        exhibits += _curves(metrics, Axis("Strangers named", percent=True, log=True), "Named right")
        if table := metrics["by_yaw_and_light"]:
            exhibits.append(heat_map("Accuracy, by yaw and light", table))
        exhibits += _confusions(metrics["names"], np.array(metrics["confusion"]), metrics["missed"])
    return Section("Identification", _identification_answer(metrics), exhibits)


def _figures(part: str, metrics: Metrics) -> Figures:
    strangers = heads_text(metrics, "strangers_tested_on", "The strangers are")
    sentences = f"The threshold is {metrics['threshold']:g}.", heads_text(metrics), strangers
    return Figures(all_figures({part: metrics}), " ".join(filter(None, sentences)))


def _bands(key: str, bands: Sequence[Metrics]) -> list[tuple[str, Estimate, int]]:
    name, decimals, unit = _GROUPS[key]
    spans = ["–".join(dict.fromkeys(f"{band[end]:.{decimals}f}" for end in ("from", "to"))) for band in bands]
    return [
        (f"{name} {span}{unit}", Estimate(band["mean"], band["low"], band["high"]), band["faces"])
        for span, band in zip(spans, bands, strict=True)
    ]


def _curves(metrics: Metrics, errors: Axis, hits: str) -> list[Chart]:
    recall, precision = (Axis(label, percent=True, limits=_ALL) for label in (hits, "Precision"))
    charts = [("ROC curve", errors, Axis(hits, percent=True), metrics["roc"])]
    charts += [("Precision-recall curve", recall, precision, metrics["precision_recall"])]
    return [Chart(title, x, y, [Curve(**curve)]) for title, x, y, curve in charts if curve and curve["x"]]


def _confusions(names: Sequence[str], counts: np.ndarray, missed: Sequence[int]) -> list[object]:
    columns, table = ([*names, "not found"], np.column_stack([counts, missed])) if any(missed) else (names, counts)
    note = "Each row is a person, and each column the name that was ranked first."
    exhibits: list[object] = [Confusion("Confusion matrix", names, columns, table.tolist(), note)]
    wrong = counts - np.diag(counts.diagonal())
    if len(names) > _MOST_NAMES and wrong.any():
        pairs = np.transpose(np.unravel_index(np.argsort(-wrong, axis=None, kind="stable")[:10], wrong.shape))
        rows = [(names[true], names[given], int(wrong[true, given])) for true, given in pairs if wrong[true, given]]
        exhibits.insert(0, Table("Commonest confusions", ("Person", "Taken for", "Faces"), rows))
    return exhibits
