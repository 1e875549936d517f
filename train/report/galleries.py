"""Samples and failures, as pictures."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.synth.dataset.sample import Sample
from facewright.train.evaluation.cases import Box
from facewright.train.evaluation.evaluated import Evaluated
from facewright.train.evaluation.identification import STRANGER
from facewright.train.evaluation.inference import Outcome
from facewright.train.report.pictures import Gallery, Mark, Picture, data_url

_ROW = 8
_LARGE_PX = 360
_AROUND = 1.7  # how much wider than a face its picture is
KEY = "Dashed yellow is the label, and red what the model found or named wrongly, or too weakly."


def training_samples(title: str, dataset: Sequence[Sample], *, named: bool) -> Gallery:
    pictures = []
    for sample in (dataset[index] for index in _spread(len(dataset))):
        names = [face["head"] for face in sample["faces"][:1] if named]
        pictures.append(replace(_cut(sample["image"], None), caption=names))
    return Gallery(title, pictures)


def tested_samples(title: str, test: Evaluated) -> Gallery:
    """Whole images, with all that was found in them."""
    seen, pictures = test.seen, []
    readable, places = np.flatnonzero(seen.groups >= 0), np.cumsum(seen.found) - 1
    for index in readable[_spread(len(readable))].tolist():
        image, source = test.cases.picture(index)
        rows = [row for row, face in enumerate(seen.faces) if face.image == index]
        alarms = [each for each in seen.false_alarms if each.image == index and each.score >= test.threshold]
        marks = [mark for row in rows for mark in _marks(seen.faces[row], _is_right(test, row))]
        marks += [mark for alarm in alarms for mark in _marks(alarm, False)]
        large = [row for row in rows if (box := seen.faces[row].found) and 5 * box[2] > max(image.shape)]
        verdicts = _verdict(test, rows[0]) if test.guesses and len(rows) == 1 else [""]
        points = seen.points[places[large]].reshape(-1, 2).tolist()
        pictures.append(replace(_cut(image, None, _LARGE_PX), caption=[*verdicts, source], marks=marks, points=points))
    note = "Green is a right answer, red a wrong or too weak one, and dashed yellow the label that it missed."
    return Gallery(title, pictures, note, large=any(2 * max(each.view) > _LARGE_PX for each in pictures))


def detection_failures(test: Evaluated) -> list[Gallery]:
    """Faces that got no detection at all are equally bad, so those shown are from all over the data."""
    missed = sorted((face for face in test.seen.faces if face.score < test.threshold), key=lambda face: face.score)
    alarms = sorted((a for a in test.seen.false_alarms if a.score >= test.threshold), key=lambda alarm: -alarm.score)
    unseen = [face for face in missed if not face.found]
    worst = [unseen[index] for index in _spread(len(unseen))] + missed[len(unseen) :]
    return [
        Gallery(_title(what, len(every)), [_close_up(test, each) for each in ranked[:_ROW]])
        for what, every, ranked in (("Missed faces", missed, worst), ("False alarms", alarms, alarms))
        if every
    ]


def naming_failures(test: Evaluated) -> list[Gallery]:
    """The surest wrong answers, and then the faces that were not found."""
    assert test.guesses
    guesses, galleries = test.guesses, []
    wrong = (guesses.truth >= 0) & ~guesses.right
    named = (guesses.truth == STRANGER) & (guesses.scores >= test.name_threshold)
    for title, chosen in (("Faces not recognised", wrong), ("Strangers who were named", named)):
        rows = np.flatnonzero(chosen)
        worst = rows[np.argsort(-guesses.scores[rows], kind="stable")][:_ROW].tolist()
        if pictures := [_close_up(test, test.seen.faces[row], _verdict(test, row)) for row in worst]:
            galleries.append(Gallery(_title(title, len(rows)), pictures))
    return galleries


def _spread(count: int) -> list[int]:
    """Indices from all over, at uneven steps so as not to fall in with a grid's."""
    return sorted(np.random.default_rng(0).choice(count, min(count, _ROW), replace=False).tolist())


def _is_right(test: Evaluated, row: int) -> bool:
    if not test.guesses:
        return test.seen.faces[row].score >= test.threshold
    named = test.guesses.scores[row] >= test.name_threshold
    return bool(named and test.guesses.right[row] if test.guesses.truth[row] >= 0 else not named)


def _verdict(test: Evaluated, row: int) -> list[str]:
    """The name that the face got, or would get at a lower threshold."""
    assert test.guesses
    best, score = test.guesses.best[row], test.guesses.scores[row]
    if best < 0:
        return ["not found"]
    if score == -np.inf:
        return [test.guesses.names[best], "too weak a detection"]
    return [test.guesses.names[best], _score(score) + ("" if score >= test.name_threshold else ": no name")]


def _score(score: float) -> str:
    return f"score {score:+.2f}".replace("-", "−")


def _title(what: str, count: int) -> str:
    return f"{what}: the worst {_ROW} of {count:,}" if count > _ROW else f"{what}: {count}"


def _close_up(test: Evaluated, face: Outcome, verdict: list[str] | None = None) -> Picture:
    image, source = test.cases.picture(face.image)
    angles = {"yaw": face.yaw_deg, "light": face.light_deg}
    conditions = ", ".join(f"{name} {round(angle)}°" for name, angle in angles.items() if angle is not None)
    lines = [*verdict, f"really {face.name}"] if verdict else [_score(face.score) if face.found else "not found"]
    caption = [line for line in (*lines, conditions.replace("-", "−"), source) if line]
    return replace(_cut(image, face.box or face.found), caption=caption, marks=_marks(face, False))


def _marks(face: Outcome, right: bool) -> list[Mark]:
    kinds = (face.box, "label"), (face.found, "good" if right else "bad")
    return [Mark(box, kind) for box, kind in kinds if box and not (right and kind == "label")]


def _cut(image: NDArray[np.uint8], around: Box | None, side_px: int = 192) -> Picture:
    size = np.array(image.shape[1::-1])
    start, extent = np.zeros(2, int), size
    if around:
        extent = np.minimum(max(round(_AROUND * max(around[2:])), 16), size)
        start = np.clip(np.add(around[:2], np.divide(around[2:], 2)) - extent / 2, 0, size - extent).astype(int)
    (x, y), (width, height) = start.tolist(), extent.tolist()
    return Picture(data_url(image[y : y + height, x : x + width], side_px=side_px), (x, y, width, height))
