"""The 2002 paper's ROC curves, made from this run's results."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from facewright.train.evaluation.curves import roc
from facewright.train.evaluation.exhibits import Axis, Cell, Chart, Section, Table
from facewright.train.evaluation.intervals import share
from facewright.train.papers.comparing import rankings
from facewright.train.papers.crops import Crops

_CLAIMS = (
    ("Component linear", "Whole linear"),
    ("Component polynomial", "Whole polynomial"),
    ("Whole polynomial", "Whole linear"),
)
_X, _Y = Axis("Named wrongly", percent=True, log=True), Axis("Named rightly", percent=True)
_NOTE = "A face is named only if its greatest distance passes a threshold, which falls along each curve."


def recognition_section(scores: Mapping[str, NDArray], known: Crops, tests: Mapping[str, Crops]) -> Section:
    """The section on systems that learned the `known` faces. `scores` has their (N, K) distances for the `tests`."""
    names, borders = np.unique(known.names), np.cumsum([len(test) for test in tests.values()])[:-1]
    rows: list[list[Cell]] = []
    charts, verdicts = [], []
    for index, (stage, test) in enumerate(tests.items()):
        title, people, curves, outcomes = stage.replace("-", " "), test.names, [], {}
        for system, own in scores.items():
            distances = np.split(own, borders)[index]
            right, highest = names[distances.argmax(axis=1)] == people, distances.max(axis=1)
            curves.append(roc(system, np.where(right, highest, -np.inf), highest[~right], people, len(test)))
            outcomes[system] = right
        seen = (known.yaws_deg.min() - 3 <= test.yaws_deg) & (test.yaws_deg <= known.yaws_deg.max() + 3)
        for label, chosen in ((title, np.ones(len(test), bool)), (f"{title}, at trained yaws", seen)):
            shares = [share(right[chosen], people[chosen]) for right in outcomes.values()]
            rows.append([label.capitalize(), int(chosen.sum()), *shares])
        charts.append(Chart(f"Figure 6: {title}", _X, _Y, curves, _NOTE))
        verdicts.append(rankings(f"The paper’s rankings: {title}", _CLAIMS, outcomes, people, "Faces named rightly."))
    note = "The paper gives about 98% for the components. Trained yaws are those within 3° of the training range."
    return Section(
        "Huang et al. (2002): recognition",
        f"Stacked components against the whole face, learned from {len(known):,} renders of {len(names)} people."
        " Each system finds the face for itself.",
        [Table("Named rightly", ["Test set", "Faces", *scores], rows, note), *charts, *verdicts],
    )
