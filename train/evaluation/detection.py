"""How well a detector finds the faces of a labelled dataset."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.synth.dataset.sample import Sample
from facewright.synth.heads.points import BOX_PER_EYE_DISTANCE
from facewright.train.detection.detector import Detector
from facewright.train.detection.matching import match, search_sample
from facewright.train.detection.refinement.marked import Marked
from facewright.train.evaluation.rates import mean, means_by
from facewright.train.samples import map_samples

_TRAIT_BORDERS = {"skin_tone": (1 / 3, 2 / 3), "sex": (0.5,), "age": (18, 50)}


def average_precision(hits: NDArray, false_alarms: NDArray, faces: int) -> float:
    """From the scores of the true and the false detections. On equal scores, false alarms come first."""
    hits = np.sort(hits)[::-1]
    above = len(false_alarms) - np.searchsorted(np.sort(false_alarms), hits, side="left")
    ranks = np.arange(1, len(hits) + 1)
    return float(np.sum(ranks / (ranks + above)) / max(faces, 1))


def detection_metrics(detector: Detector, dataset: Sequence[Sample], jobs: int | None = None) -> dict[str, Any]:
    """Recall, false alarms and errors are at a score of 0. Points' errors are shares of the frontal eye distance."""
    results = list(map_samples(partial(_test, detector), dataset, jobs, "testing"))
    faces = [face for rows, _ in results for face in rows]
    false_alarms = np.concatenate([scores for _, scores in results])
    scores = np.array([face["score"] for face in faces])
    found = [face for face in faces if face["score"] >= 0]
    marked = [face for face in found if "landmark_error" in face]
    groups = {"yaw_deg": _by_yaw(faces, scores >= 0)}
    for trait, borders in _TRAIT_BORDERS.items():
        groups[trait] = means_by(np.array([face.get(trait, np.nan) for face in faces]), scores >= 0, borders)
    return {
        "images": len(dataset),
        "faces": len(faces),
        "ap": average_precision(scores[np.isfinite(scores)], false_alarms, len(faces)),
        "recall": mean(scores >= 0),
        "false_alarms": int((false_alarms >= 0).sum()),
        **{key: mean([face[key] for face in found]) for key in ("point_error", "yaw_error_deg")},
        "recall_by": groups,
        "point_error_by": {"yaw_deg": _by_yaw(found, [face["point_error"] for face in found])},
        "landmark_error_by": {"yaw_deg": _by_yaw(marked, [face["landmark_error"] for face in marked])},
    }


def _by_yaw(faces: list[dict[str, float]], values: ArrayLike) -> list[dict[str, Any]]:
    return means_by(np.abs([face["yaw_deg"] for face in faces]), np.asarray(values), (15, 30, 45, 60, 75))


def _test(detector: Detector, sample: Sample) -> tuple[list[dict[str, float]], NDArray[np.float64]]:
    """A row for each true face, and the false alarms' scores."""
    _, scores, found = search_sample(detector, sample)
    truth, rows = Marked.of(sample["faces"]), []
    matches = match(truth, found)
    for n, (face, index) in enumerate(zip(sample["faces"], matches, strict=True)):
        row = {"score": -np.inf, "yaw_deg": face["yaw_deg"], **face.get("traits", {})}
        if index >= 0:
            error_px = np.linalg.norm(found.points[index] - truth.points[n], axis=1).mean()
            row["score"], row["point_error"] = scores[index], error_px / truth.sizes[n] * BOX_PER_EYE_DISTANCE
            row["yaw_error_deg"] = abs(found.poses[index, 0] - face["yaw_deg"])
            if isinstance(found, Marked) and found.landmarks.size and truth.landmarks.size:
                error_px = np.linalg.norm(found.landmarks[index] - truth.landmarks[n], axis=1).mean()
                row["landmark_error"] = error_px / truth.sizes[n] * BOX_PER_EYE_DISTANCE
        rows.append(row)
    return rows, np.delete(scores, matches[matches >= 0])
