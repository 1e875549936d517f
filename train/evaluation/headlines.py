"""The figures of `metrics.json` by name, and the few of them that sum up a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from facewright.train.evaluation.intervals import Estimate
from facewright.train.evaluation.paired import Resampled


@dataclass(frozen=True)
class Headline:
    """One figure: its `key`, a short `label`, its `estimate`, the `format` of its numbers, and its `meaning`."""

    key: str  # its place in the metrics, such as "detection.ap"
    label: str
    estimate: Estimate
    format: str
    meaning: str
    resampled: Resampled | None = None  # by which it is paired with the same figure of another run

    def less(self, other: "Headline") -> Estimate:
        """The paired difference from the `other` run's figure, which is empty unless both tested the same people."""
        if not (self.resampled and other.resampled):
            return Estimate(None)
        is_share = self.format.endswith("%") and "error" not in self.key  # errors are shown in per cent too
        return self.resampled.less(other.resampled, is_share=is_share)


# The label, the format, and the meaning.
_FIGURES = {
    "detection.ap": ("Average precision", ".3f", "The area under the precision-recall curve"),
    "detection.recall": ("Faces found", ".1%", "Recall, at the threshold"),
    "detection.false_alarms_per_image": ("False alarms per image", ".3f", "At the threshold"),
    "detection.recall_at_10_false": ("Found at 10 false alarms", ".1%", "Recall, with 10 in the whole set"),
    "detection.point_error": ("Point error", ".1%", "Of the eye distance, on the faces found"),
    "detection.point_error_capped": ("Capped point error", ".1%", "At most 25% a face, which a miss costs too"),
    "detection.landmark_error": ("Landmark error", ".1%", "Of the eye distance, on the faces found"),
    "detection.yaw_error_deg": ("Yaw error", ".1f", "Degrees, on the faces found"),
    "identification.accuracy": ("Rank-1 accuracy", ".1%", "The best candidate is right, whatever its score"),
    "identification.named_right": ("Named right", ".1%", "It is right, and passes the threshold"),
    "identification.named_wrong": ("Named wrong", ".1%", "It is someone else, and passes the threshold"),
    "identification.strangers_named": ("Strangers named", ".1%", "A stranger passes the threshold"),
    "identification.right_at_5pct_strangers": (
        "Right at 5% of strangers",
        ".1%",
        "Named right, if that many are named",
    ),
    "identification.found": ("Faces located", ".1%", "The detector missed the rest, which count as errors"),
    "identification.reported": ("Faces reported", ".1%", "They pass the detector’s threshold; no other gets a name"),
}
_BOX_FIGURES = {
    level + suffix: (f"AP, {level}{suffix.replace('_', ', ')}", ".3f", f"Average precision, with {boxes}")
    for suffix, boxes in (("", "the boxes taken to the labels’ style"), ("_strict", "the boxes as they are"))
    for level in ("easy", "medium", "hard", "all")
}
_LANDMARK_FIGURES = {
    "error": ("error", ".2f", "Per cent of the distance between the eyes’ outer corners; a face costs 25 at most"),
    "inner_error": ("inner error", ".2f", "The same without the jaw"),
    "over_10": ("failures", ".1%", "Faces with an error over 10"),
    "auc": ("AUC", ".3f", "The area under the cumulative curve, up to an error of 10"),
}
_PAIR_FIGURES = {"accuracy": ("accuracy", ".1%", "Pairs that are judged rightly")}
_FIGURES |= {
    f"{part}.{key}": (f"{title} {label}", form, meaning)
    for part, title, figures in (
        ("wider", "WIDER", _BOX_FIGURES),
        ("300w", "300-W", _LANDMARK_FIGURES),
        ("lfw", "LFW", _PAIR_FIGURES),
        ("verification", "Verification", _PAIR_FIGURES),
        ("test_detection", "Renders’", _BOX_FIGURES),
        ("test_landmarks", "Renders’", _LANDMARK_FIGURES),
        ("test_verification", "Renders’", _PAIR_FIGURES),
    )
    for key, (label, form, meaning) in figures.items()
}
KEYS = tuple(_FIGURES)
_HEADLINES = {
    *(f"{part}.{level}" for part in ("wider", "test_detection") for level in ("easy", "medium", "hard", "all")),
    *("300w.error", "test_landmarks.error", "lfw.accuracy", "verification.accuracy", "test_verification.accuracy"),
    *(f"detection.{key}" for key in ("ap", "recall", "false_alarms_per_image", "point_error")),
    *(f"identification.{key}" for key in ("accuracy", "named_right", "strangers_named")),
}


def all_figures(metrics: Mapping[str, Any]) -> list[Headline]:
    """Every figure that the `metrics` have a value for."""
    found = []
    for key, (label, form, meaning) in _FIGURES.items():
        part, name = key.split(".")
        if (value := (metrics.get(part) or {}).get(name)) is not None:
            estimate = Estimate(value, *metrics[part]["intervals"].get(name, ()))
            found.append(Headline(key, label, estimate, form, meaning, Resampled.of(metrics[part], name)))
    return found


def headlines(metrics: Mapping[str, Any]) -> list[Headline]:
    """The few figures of the `metrics` that sum up a run."""
    return [figure for figure in all_figures(metrics) if figure.key in _HEADLINES]
