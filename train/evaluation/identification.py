"""How well an identifier names labelled faces. docs/evaluating.md defines each figure."""

from dataclasses import asdict, dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.models.identification.identifier import Identifier
from facewright.train.evaluation.curves import precision_recall, roc, threshold_allowing
from facewright.train.evaluation.inference import DetectionResults
from facewright.train.evaluation.intervals import Estimate, share
from facewright.train.evaluation.paired import mean_by_group, resamples
from facewright.train.evaluation.rates import by_yaw_and_light, figures, means_by, tested_on
from facewright.train.evaluation.sources import canonical

STRANGER, NOBODY = -1, -2


@dataclass(frozen=True, eq=False)
class Identifications:
    """An identifier's answer for each labelled face. Numbers are indices into `names`.

    Attributes:
        names: The enrolled people.
        truth: Whose face it is; STRANGER if they are not enrolled, and NOBODY if the labels give no name.
        best: The best candidate; NOBODY if the face was not found.
        scores: That candidate's score; −inf if the face is below the detector's threshold, and so gets no name.
    """

    names: tuple[str, ...]
    truth: NDArray[np.int64]
    best: NDArray[np.int64]
    scores: NDArray[np.float64]

    @property
    def right(self) -> NDArray[np.bool_]:
        """Whether each face is of an enrolled person who is its best candidate."""
        return (self.truth >= 0) & (self.best == self.truth)


def identify_faces(identifier: Identifier, detections: DetectionResults, threshold: float = 0) -> Identifications:
    """The `identifier`'s answers in the `detections`. Faces that score below `threshold` get no name."""
    assert detections.name_scores is not None
    numbers = {canonical(name): number for number, name in enumerate(identifier.names)}
    truth = np.array(
        [numbers.get(canonical(face.name), STRANGER) if face.name else NOBODY for face in detections.faces], int
    )
    best, scores, found = np.full(len(truth), NOBODY), np.full(len(truth), -np.inf), np.flatnonzero(detections.found)
    best[found], scores[found] = detections.name_scores.argmax(axis=1), detections.name_scores.max(axis=1)
    return Identifications(
        identifier.names, truth, best, np.where(detections.column("score") >= threshold, scores, -np.inf)
    )


def identification_metrics(
    detections: DetectionResults, identifications: Identifications, threshold: float = 0
) -> dict[str, Any]:
    """The figures of the `identifications` of these `detections`, where a name needs a score of `threshold`.

    `accuracy` is rank 1, whatever the scores. A face that the detector missed counts as an error.
    """
    known, strangers = identifications.truth >= 0, identifications.truth == STRANGER
    right, named = identifications.right, identifications.scores >= threshold
    people = np.unique([face.name or "" for face in detections.faces], return_inverse=True)[1]
    hits, stranger_scores, own = (
        np.where(right, identifications.scores, -np.inf)[known],
        identifications.scores[strangers],
        people[known],
    )
    names = [face.name for face in detections.faces]
    statistics = {
        "accuracy": mean_by_group(right[known], own),
        "named_right": mean_by_group((named & right)[known], own),
        "strangers_named": mean_by_group(named[strangers], people[strangers]),
    }
    counted = np.where(known, right, np.nan)
    estimates = {
        "found": share(detections.found[known], own),
        "reported": share(np.isfinite(identifications.scores[known]), own),
        "accuracy": share(right[known], own),
        "named_right": share((named & right)[known], own),
        "named_wrong": share((named & ~right)[known], own),
        "strangers_named": share(named[strangers], people[strangers]),
        "right_at_5pct_strangers": (
            share(hits > threshold_allowing(stranger_scores, len(stranger_scores) // 20), own)
            if strangers.any()
            else Estimate(None)
        ),
    }
    return {
        "faces": int(known.sum()),
        "people": len(np.unique(own)),
        "strangers": int(strangers.sum()),
        "threshold": threshold,
        **tested_on(compress(names, known)),
        **{f"strangers_{key}": value for key, value in tested_on(compress(names, strangers)).items()},
        **figures(estimates),
        "accuracy_by_yaw_deg": means_by(np.abs(detections.column("yaw_deg")), counted, people, (12, 24, 30, 45, 60)),
        "by_yaw_and_light": by_yaw_and_light(detections, counted, people),
        "roc": asdict(roc("named right", hits, stranger_scores, own, len(stranger_scores)))
        if strangers.any()
        else None,
        "precision_recall": asdict(
            precision_recall("precision", hits, identifications.scores[(known | strangers) & ~right])
        ),
        "names": list(identifications.names),
        **_confusion(identifications),
        **resamples(statistics, sorted({name or "" for name in names}), len(names)),
    }


def _confusion(identifications: Identifications) -> dict[str, Any]:
    count, truth, found = len(identifications.names), identifications.truth, identifications.best >= 0
    known = truth >= 0
    pairs = np.bincount((truth * count + identifications.best)[known & found], minlength=count * count)
    missed = np.bincount(truth[known & ~found], minlength=count)
    return {"confusion": pairs.reshape(count, count).tolist(), "missed": missed.tolist()}
