"""How well an identifier names the faces of labelled renders."""

from typing import Any

import numpy as np

from facewright.train.evaluation.rates import mean, means_by
from facewright.train.identification.identifier import Identifier
from facewright.train.identification.portraits import Portraits


def identification_metrics(identifier: Identifier, people: Portraits, strangers: Portraits) -> dict[str, Any]:
    """`accuracy` is rank 1, whatever the score. A face that the detector missed counts as an error."""
    names = np.array(identifier.names)
    scores = identifier.scores(people.windows)
    guesses, named = np.full(len(people.names), "", names.dtype), np.zeros(len(people.names), bool)
    guesses[people.found], named[people.found] = names[scores.argmax(axis=1)], scores.max(axis=1) >= 0
    right = guesses == people.names
    return {
        "faces": len(right),
        "found": mean(people.found),
        "accuracy": mean(right),
        "named_right": mean(named & right),
        "named_wrong": mean(named & ~right),
        "strangers": len(strangers.windows),
        "strangers_named": mean(identifier.scores(strangers.windows).max(axis=1) >= 0),
        "accuracy_by_yaw_deg": means_by(np.abs(people.yaws_deg), right, (12, 24, 30, 45, 60)),
        "names": list(identifier.names),
        "confusion": [[int((guesses[people.names == true] == guess).sum()) for guess in names] for true in names],
    }
