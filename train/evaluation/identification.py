"""How well an identifier names labelled faces. docs/evaluating.md defines each figure."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.models.identification.identifier import Identifier
from facewright.train.evaluation.curves import allowing, precision_recall, roc
from facewright.train.evaluation.inference import DetectionResults
from facewright.train.evaluation.intervals import Estimate, share
from facewright.train.evaluation.rates import by_yaw_and_light, figures, means_by
from facewright.train.evaluation.sources import canonical

STRANGER, NOBODY = -1, -2
_BATCH = 64


@dataclass(frozen=True, eq=False)
class Identifications:
    """A row for each labelled face. Numbers are indices into `names`."""

    names: tuple[str, ...]
    truth: NDArray[np.int64]  # STRANGER if not enrolled, and NOBODY if the labels give no name
    best: NDArray[np.int64]  # NOBODY if the face was not found
    scores: NDArray[np.float64]  # of the best; −inf if the face is below the detector's threshold, and so gets no name

    @property
    def right(self) -> NDArray[np.bool_]:
        return (self.truth >= 0) & (self.best == self.truth)


def guess(identifier: Identifier, seen: DetectionResults, threshold: float = 0) -> Identifications:
    assert seen.windows is not None
    numbers = {canonical(name): number for number, name in enumerate(identifier.names)}
    truth = np.array([numbers.get(canonical(face.name), STRANGER) if face.name else NOBODY for face in seen.faces], int)
    best, scores, found = np.full(len(truth), NOBODY), np.full(len(truth), -np.inf), np.flatnonzero(seen.found)
    for start in range(0, len(found), _BATCH):
        rows, batch = found[start : start + _BATCH], identifier.scores(seen.windows[start : start + _BATCH])
        best[rows], scores[rows] = batch.argmax(axis=1), batch.max(axis=1)
    return Identifications(identifier.names, truth, best, np.where(seen.column("score") >= threshold, scores, -np.inf))


def identification_metrics(seen: DetectionResults, guesses: Identifications, threshold: float = 0) -> dict[str, Any]:
    """`accuracy` is rank 1, whatever the scores. A face that the detector missed counts as an error."""
    known, strangers = guesses.truth >= 0, guesses.truth == STRANGER
    right, named = guesses.right, guesses.scores >= threshold
    people = np.unique([face.name or "" for face in seen.faces], return_inverse=True)[1]
    hits, intruders, own = np.where(right, guesses.scores, -np.inf)[known], guesses.scores[strangers], people[known]
    counted = np.where(known, right, np.nan)
    estimates = {
        "found": share(seen.found[known], own),
        "reported": share(np.isfinite(guesses.scores[known]), own),
        "accuracy": share(right[known], own),
        "named_right": share((named & right)[known], own),
        "named_wrong": share((named & ~right)[known], own),
        "strangers_named": share(named[strangers], people[strangers]),
        "right_at_5pct_strangers": (
            share(hits > allowing(intruders, len(intruders) // 20), own) if strangers.any() else Estimate(None)
        ),
    }
    return {
        "faces": int(known.sum()),
        "people": len(np.unique(own)),
        "strangers": int(strangers.sum()),
        "threshold": threshold,
        **figures(estimates),
        "accuracy_by_yaw_deg": means_by(np.abs(seen.column("yaw_deg")), counted, people, (12, 24, 30, 45, 60)),
        "by_yaw_and_light": by_yaw_and_light(seen, counted, people),
        "roc": asdict(roc("named right", hits, intruders, own, len(intruders))) if strangers.any() else None,
        "precision_recall": asdict(precision_recall("precision", hits, guesses.scores[(known | strangers) & ~right])),
        "names": list(guesses.names),
        **_confusion(guesses),
    }


def _confusion(guesses: Identifications) -> dict[str, Any]:
    count, truth, found = len(guesses.names), guesses.truth, guesses.best >= 0
    known = truth >= 0
    pairs = np.bincount((truth * count + guesses.best)[known & found], minlength=count * count)
    missed = np.bincount(truth[known & ~found], minlength=count)
    return {"confusion": pairs.reshape(count, count).tolist(), "missed": missed.tolist()}
