"""Samples and failures, as pictures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.synth.dataset.sample import Sample
from facewright.train.evaluation.cases import Box
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.identification import STRANGER
from facewright.train.evaluation.inference import Outcome
from facewright.train.report.pictures import BoxOverlay, Gallery, Picture, data_url

_ROW = 8
_LARGE_PX = 360
_AROUND = 1.7  # how much wider than a face its picture is
KEY = "Dashed yellow is the label, and red what the model found or named wrongly, or too weakly."


def training_samples(title: str, dataset: Sequence[Sample], *, named: bool) -> Gallery:
    """A gallery with this `title` of images from all over the `dataset`. With `named`, each says whom it shows."""
    pictures = []
    for sample in (dataset[index] for index in _spread(len(dataset))):
        names = [face["head"] for face in sample["faces"][:1] if named]
        pictures.append(close_up(sample["image"], None, caption=names))
    return Gallery(title, pictures)


def tested_samples(title: str, test: Evaluated) -> Gallery:
    """A gallery with this `title` of whole images from the `test`, with all that was found in them."""
    detections, pictures = test.detections, []
    readable = np.flatnonzero(detections.groups >= 0)
    for index in readable[_spread(len(readable))].tolist():
        image, source = test.cases.picture(index)
        rows = [row for row, face in enumerate(detections.faces) if face.image == index]
        alarms = [each for each in detections.false_alarms if each.image == index and each.score >= test.threshold]
        boxes = [overlay for row in rows for overlay in _overlays(detections.faces[row], _is_right(test, row))]
        boxes += [overlay for alarm in alarms for overlay in _overlays(alarm, False)]
        large = [row for row in rows if (box := detections.faces[row].found) and 5 * box[2] > max(image.shape)]
        captions = _caption(test, rows[0]) if test.identifications and len(rows) == 1 else [""]
        points = [point for row in large for point in detections.faces[row].points]
        pictures.append(close_up(image, None, _LARGE_PX, caption=[*captions, source], boxes=boxes, points=points))
    note = "Green is a right answer, red a wrong or too weak one, and dashed yellow the label that it missed."
    return Gallery(title, pictures, note, large=any(2 * max(each.view) > _LARGE_PX for each in pictures))


def detection_failures(test: Evaluated) -> list[Gallery]:
    """The worst misses and false alarms of the `test`.

    Faces that got no detection at all are equally bad, so those shown are from all over the data.
    """
    missed = sorted(
        (face for face in test.detections.faces if face.score < test.threshold), key=lambda face: face.score
    )
    alarms = sorted(
        (a for a in test.detections.false_alarms if a.score >= test.threshold), key=lambda alarm: -alarm.score
    )
    unseen = [face for face in missed if not face.found]
    worst = [unseen[index] for index in _spread(len(unseen))] + missed[len(unseen) :]
    return [
        Gallery(_title(what, len(every)), [_outcome_picture(test, each) for each in ranked[:_ROW]])
        for what, every, ranked in (("Missed faces", missed, worst), ("False alarms", alarms, alarms))
        if every
    ]


def naming_failures(test: Evaluated) -> list[Gallery]:
    """The surest wrong names in the `test`, and then the faces that were not found."""
    assert test.identifications
    identifications, galleries = test.identifications, []
    wrong = (identifications.truth >= 0) & ~identifications.right
    named = (identifications.truth == STRANGER) & (identifications.scores >= test.name_threshold)
    for title, chosen in (("Faces not recognised", wrong), ("Strangers who were named", named)):
        rows = np.flatnonzero(chosen)
        worst = rows[np.argsort(-identifications.scores[rows], kind="stable")][:_ROW].tolist()
        if pictures := [_outcome_picture(test, test.detections.faces[row], _caption(test, row)) for row in worst]:
            galleries.append(Gallery(_title(title, len(rows)), pictures))
    return galleries


def _spread(count: int) -> list[int]:
    """Indices from all over, at uneven steps so as not to fall in with a grid's."""
    return sorted(np.random.default_rng(0).choice(count, min(count, _ROW), replace=False).tolist())


def _is_right(test: Evaluated, row: int) -> bool:
    if not test.identifications:
        return test.detections.faces[row].score >= test.threshold
    named = test.identifications.scores[row] >= test.name_threshold
    return bool(named and test.identifications.right[row] if test.identifications.truth[row] >= 0 else not named)


def _caption(test: Evaluated, row: int) -> list[str]:
    """The name that the face got, or would get at a lower threshold."""
    assert test.identifications
    best, score = test.identifications.best[row], test.identifications.scores[row]
    if best < 0:
        return ["not found"]
    if score == -np.inf:
        return [test.identifications.names[best], "too weak a detection"]
    return [test.identifications.names[best], _score(score) + ("" if score >= test.name_threshold else ": no name")]


def _score(score: float) -> str:
    return f"score {score:+.2f}".replace("-", "−")


def _title(what: str, count: int) -> str:
    return f"{what}: the worst {_ROW} of {count:,}" if count > _ROW else f"{what}: {count}"


def _outcome_picture(test: Evaluated, face: Outcome, caption_lines: list[str] | None = None) -> Picture:
    image, source = test.cases.picture(face.image)
    angles = {"yaw": face.yaw_deg, "light": face.light_deg}
    conditions = ", ".join(f"{name} {round(angle)}°" for name, angle in angles.items() if angle is not None)
    lines = (
        [*caption_lines, f"really {face.name}"]
        if caption_lines
        else [_score(face.score) if face.found else "not found"]
    )
    caption = [line for line in (*lines, conditions.replace("-", "−"), source) if line]
    return close_up(image, face.box or face.found, caption=caption, boxes=_overlays(face, False))


def _overlays(face: Outcome, right: bool) -> list[BoxOverlay]:
    kinds = (face.box, "label"), (face.found, "good" if right else "bad")
    return [BoxOverlay(box, kind) for box, kind in kinds if box and not (right and kind == "label")]


def close_up(image: NDArray[np.uint8], around: Box | None, side_px: int = 192, **details: Any) -> Picture:
    """The part of an `image` that is `around` a box, or all of it, at `side_px` at most, with other `details`."""
    size = np.array(image.shape[1::-1])
    start, extent = np.zeros(2, int), size
    if around:
        extent = np.minimum(max(round(_AROUND * max(around[2:])), 16), size)
        start = np.clip(np.add(around[:2], np.divide(around[2:], 2)) - extent / 2, 0, size - extent).astype(int)
    (x, y), (width, height) = start.tolist(), extent.tolist()
    return Picture(data_url(image[y : y + height, x : x + width], side_px=side_px), (x, y, width, height), **details)
