"""How well a detector finds labelled faces. docs/evaluating.md defines each figure."""

from dataclasses import asdict
from typing import Any

import numpy as np

from facewright.train.evaluation.curves import (
    average_precision,
    precision_recall,
    roc,
    threshold_allowing,
    weighted_precision,
)
from facewright.train.evaluation.inference import DetectionResults
from facewright.train.evaluation.intervals import average, rate, share
from facewright.train.evaluation.paired import mean_by_group, resamples
from facewright.train.evaluation.rates import by_yaw_and_light, figures, means_by, tested_on

_YAW_BORDERS = 15, 30, 45, 60, 75
_BORDERS = {
    "yaw_deg": _YAW_BORDERS,
    "size_px": (20, 40, 80, 160),
    "skin_tone": (1 / 3, 2 / 3),
    "sex": (0.5,),
    "age": (18, 50),
}
_ERRORS = "point_error", "landmark_error", "yaw_error_deg"
_ERROR_CAP = 0.25


def detection_metrics(detections: DetectionResults, threshold: float = 0) -> dict[str, Any]:
    """The figures of the `detections`, of which those that score `threshold` or more count as reported.

    Without boxes there is no telling a false alarm, and recall is the only figure.
    """
    scores, groups = detections.column("score"), detections.groups_of(detections.faces)
    found = scores >= threshold
    metrics: dict[str, Any] = {"images": detections.images, "faces": len(scores), "threshold": threshold}
    metrics |= tested_on(face.name for face in detections.faces)
    statistics = {"recall": mean_by_group(found, groups)}
    if any(face.box is None for face in detections.faces):
        return (
            metrics
            | figures({"recall": share(found, groups)})
            | resamples(statistics, detections.group_names, len(scores))
        )

    alarms = np.array([alarm.score for alarm in detections.false_alarms])
    reported = [alarm.image for alarm in detections.false_alarms if alarm.score >= threshold]
    read = detections.groups >= 0
    errors = {key: np.where(found, detections.column(key), np.nan) for key in _ERRORS}
    pointed, yaws = detections.column("has_points") > 0, np.abs(detections.column("yaw_deg"))
    alarm_groups = detections.groups_of(detections.false_alarms)
    per_image = np.bincount(np.array(reported, int), minlength=len(read))[read]
    estimates = {
        "ap": average_precision(scores, alarms, groups, alarm_groups),
        "recall": share(found, groups),
        "recall_at_10_false": share(scores > threshold_allowing(alarms, 10), groups),
        "false_alarms_per_image": rate(per_image, detections.groups[read]),
        **{key: average(each[np.isfinite(each)], groups[np.isfinite(each)]) for key, each in errors.items()},
        "point_error_capped": average(np.fmin(errors["point_error"], _ERROR_CAP)[pointed], groups[pointed]),
    }
    precision, ranked_groups = weighted_precision(scores, alarms), np.concatenate([alarm_groups, groups])
    statistics |= {
        "ap": lambda weights: precision(weights[ranked_groups]),
        "false_alarms_per_image": mean_by_group(per_image, detections.groups[read]),
        "point_error": mean_by_group(errors["point_error"], groups),
    }
    return metrics | {
        "false_alarms": len(reported),
        **figures(estimates),
        "recall_by": {key: means_by(np.abs(detections.column(key)), found, groups, at) for key, at in _BORDERS.items()},
        **{f"{key}_by": {"yaw_deg": means_by(yaws, errors[key], groups, _YAW_BORDERS, average)} for key in _ERRORS[:2]},
        "by_yaw_and_light": by_yaw_and_light(detections, found, groups),
        "roc": asdict(roc("recall", scores, alarms, groups, detections.images)),
        "precision_recall": asdict(precision_recall("precision", scores, alarms)),
        **resamples(statistics, detections.group_names, len(scores)),
    }
