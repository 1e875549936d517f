"""The 2007 paper's figures and tables, made from this run's results, with its own numbers beside them."""

import numpy as np
from numpy.typing import NDArray

from facewright.train.evaluation.curves import roc, threshold_allowing
from facewright.train.evaluation.exhibits import Axis, Cell, Chart, Confusion, Curve, Section, Table
from facewright.train.evaluation.intervals import share
from facewright.train.papers.comparing import SystemResults, rankings
from facewright.train.papers.crops import Crops
from facewright.train.papers.heisele_detection import SYSTEMS as DETECTORS
from facewright.train.papers.heisele_identification import SYSTEMS as IDENTIFIERS

_TABLE_2 = {
    "vote": 0.868,
    "product": 0.8885,
    "sum": 0.872,
    "svm": 0.8925,
    "detection": 0.864,
    "single": 0.779,
    "stacked": 0.8465,
    "lda": 0.611,
    "pca": 0.527,
    "global": 0.634,
}
_TABLE_4 = (  # the row, its system, which of the test sets, and the paper's figure
    ("Components, linear SVM", "svm", 1, 0.69),
    ("Global polynomial SVM", "global", 1, 0.5465),
    ("Components, located without occlusion", "svm", 2, 0.7965),
)
_DETECTION_CLAIMS = (
    "b1>a1 b3>a3 b1>a2 a2>b2 b1>linear b1>polynomial b1>output detections>output b1>retrained detections>retrained"
)
_IDENTIFICATION_CLAIMS = (
    "svm>product product>sum sum>vote svm>detection svm>stacked svm>single single>global svm>global global>lda lda>pca"
)
_RATES = 0.001, 0.01, 0.1
_X, _Y = Axis("False positive rate", percent=True, log=True), Axis("Recognition rate", percent=True)


def detection_section(
    faces: SystemResults, non_faces: SystemResults, people: NDArray, source: str, shortlist: int
) -> Section:
    """The section on the detectors' scores for `faces` and `non_faces`.

    `people` says whom each face shows. `source` and `shortlist` are only told to the reader.
    """
    hits, errors = faces.by_name(), non_faces.by_name()
    trials = non_faces.values.shape[1]

    def found(name: str, rate: float) -> NDArray[np.bool_]:
        return hits[name] > threshold_allowing(errors[name], int(rate * trials))

    def area(name: str) -> NDArray[np.float64]:
        """The share of the non-faces that each face beats. A tie counts half."""
        return sum(np.searchsorted(np.sort(errors[name]), hits[name], side) for side in ("left", "right")) / 2 / trials

    def chart(title: str, keys: str) -> Chart:
        names = [DETECTORS[key] for key in keys.split()]
        return Chart(title, _X, _Y, [roc(name, hits[name], errors[name], people, trials) for name in names])

    rows: list[list[Cell]] = [
        [name, *(share(found(name, rate), people) for rate in _RATES), share(area(name), people)]
        for name in DETECTORS.values()
    ]
    own, rates = [], np.geomspace(1 / trials, 1, 40)
    for letter, title in (("a", "One component, whole window"), ("b", "One component, search region")):
        parts = [name for name in hits if name.startswith(f"{letter} ")]
        means = [np.mean([found(part, rate) for part in parts], axis=0) for rate in (*_RATES, *rates)]
        areas = np.mean([area(part) for part in parts], axis=0)
        rows.append([title, *(share(each, people) for each in (*means[: len(_RATES)], areas))])
        own.append(Curve.of_estimates(title, rates.round(5).tolist(), [share(x, people) for x in means[len(_RATES) :]]))
    outcomes = {name: found(name, 0.01) for name in DETECTORS.values()}
    columns = ["Detector", *(f"At {rate:.1%} false positives" for rate in _RATES), "Area under the ROC curve"]
    return Section(
        "Heisele et al. (2007): detection",
        f"{len(people):,} faces from {source}, and the {trials:,} non-faces that a low-resolution LDA finds most like"
        " faces. Each image gets its highest output over all scales and places; the global polynomial SVM tries only"
        f" the linear one’s best {shortlist} at each scale.",
        [
            Table("Faces found", columns, rows, "The last two rows are means over the components."),
            chart("Figure 11, left: ways to use the components’ places", "a1 a2 a3 b1 b2 b3"),
            Chart("Figure 11, right: the components’ mean ROC curve", _X, _Y, own),
            chart("Figure 12: components against global detectors", "b1 linear polynomial output detections retrained"),
            rankings(
                "The paper’s rankings of detectors",
                _claims(_DETECTION_CLAIMS, DETECTORS),
                outcomes,
                people,
                "Faces found at 1% false positives.",
            ),
        ],
    )


def identification_section(results: SystemResults, test: Crops, within_deg: float, source: str) -> Section:
    """The section on the `results` for the `test` faces from `source`: for all, and for yaws `within_deg`."""
    predictions, people = results.by_name(), test.names
    right, near = {name: own == people for name, own in predictions.items()}, np.abs(test.yaws_deg) <= within_deg
    subsets = {"Here": np.ones(len(people), bool)} | ({} if near.all() else {f"Within ±{within_deg:g}°": near})
    rates: list[list[Cell]] = [
        [name, *(share(right[name][0, own], people[own]) for own in subsets.values()), f"{_TABLE_2[key]:.2%}"]
        for key, name in IDENTIFIERS.items()
    ]
    occluded: list[list[Cell]] = [
        [title, share(right[IDENTIFIERS[key]][index], people), f"{paper:.2%}"] for title, key, index, paper in _TABLE_4
    ]
    best = predictions[IDENTIFIERS["svm"]][0]
    names = np.union1d(people, best).tolist()
    counts = [[int((best[people == true] == given).sum()) for given in names] for true in names]
    outcomes = {name: own[0] for name, own in right.items()}
    outcomes |= {f"Occluded: {title}": right[IDENTIFIERS[key]][index] for title, key, index, _ in _TABLE_4}
    plain, whole, helped = list(outcomes)[-3:]
    claims = [*_claims(_IDENTIFICATION_CLAIMS, IDENTIFIERS), (plain, whole), (helped, plain)]
    return Section(
        "Heisele et al. (2007): identification",
        f"{len(people):,} faces of {len(set(people))} people, from {source}. Each system finds the face for itself.",
        [
            Table("Table 2: named rightly", ["Identifier", *subsets, "In the paper"], rates),
            Confusion("Table 3: the linear SVM’s confusion matrix", names, names, counts),
            Table("Table 4: with occlusion", ["Identifier", "Here", "In the paper"], occluded),
            rankings("The paper’s rankings of identifiers", claims, outcomes, people, "Faces named rightly."),
        ],
    )


def _claims(text: str, names: dict[str, str]) -> list[tuple[str, str]]:
    return [(names[better], names[worse]) for better, worse in (claim.split(">") for claim in text.split())]
