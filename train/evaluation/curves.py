"""What happens as a threshold falls.

`hits` has a score for each thing that should be accepted, −inf if it never is, and `errors` one for each that should
not be. On equal scores, errors come first.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from facewright.train.evaluation.exhibits import Curve
from facewright.train.evaluation.intervals import Estimate, resampled, share

_ROC_STEPS = 40


def average_precision(hits: NDArray, errors: NDArray, hit_groups: NDArray, error_groups: NDArray) -> Estimate:
    """The area under the precision-recall curve of the `hits` and the `errors`, with no interpolation.

    `hit_groups` and `error_groups` say which of them are not independent, for the interval.
    """
    if not len(hits):
        return Estimate(None)
    return resampled(weighted_precision(hits, errors), np.concatenate([error_groups, hit_groups]), len(hits))


def weighted_precision(
    hits: NDArray, errors: NDArray, *, interpolated: bool = False
) -> Callable[[NDArray[np.float64]], float]:
    """The average precision as a function of whole weights on the `errors`, followed by those on the `hits`.

    If it is `interpolated`, each precision is raised to the highest at any greater recall. That flatters a little, but
    WIDER FACE's published figures are of that kind.
    """
    order, is_hit = _ranked(hits, errors)

    def area(weights: NDArray[np.float64]) -> float:
        gains, total = weights[order] * is_hit, weights[len(errors) :].sum()
        precisions = np.cumsum(gains) / np.maximum(np.cumsum(weights[order]), 1)
        if interpolated:
            precisions = np.maximum.accumulate(precisions[::-1])[::-1]
        return float(gains @ precisions / total) if total else np.nan

    return area


def threshold_allowing(errors: NDArray, count: int) -> float:
    """The lowest score that at most `count` of the `errors` exceed."""
    return float(np.sort(errors)[-1 - count]) if count < len(errors) else -np.inf


def roc(name: str, hits: NDArray, errors: NDArray, groups: NDArray, trials: int) -> Curve:
    """A curve with this `name`: the share of the `hits` against the number of `errors` in each of the `trials`.

    The intervals take the hits' `groups` into account.
    """
    if not len(hits):
        return Curve(name, [], [])
    most = int(np.isfinite(errors).sum())
    counts = np.unique([0, *np.geomspace(1, most, _ROC_STEPS).round().astype(int)]) if most else np.zeros(1, int)
    shares = [share(hits > threshold_allowing(errors, count), groups) for count in counts]
    rates = [float(f"{count / trials:.4g}") for count in counts]
    if rates[-1] < 1:  # no lower threshold changes anything
        rates, shares = [*rates, 1.0], [*shares, shares[-1]]
    return Curve.of_estimates(name, rates, shares)


def precision_recall(name: str, hits: NDArray, errors: NDArray) -> Curve:
    """A curve with this `name`: the precision against the recall of the `hits`, among the `errors`."""
    _, is_hit = _ranked(hits, errors)
    if not is_hit.any():
        return Curve(name, [], [])
    right = np.cumsum(is_hit)
    precisions = right / np.arange(1, len(right) + 1)
    return Curve.of(name, np.r_[0, right[is_hit]] / len(hits), np.r_[precisions[is_hit][0], precisions[is_hit]])


def _ranked(hits: NDArray, errors: NDArray) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Indices into the errors followed by the hits, best first, and which of them are hits."""
    scores = np.concatenate([errors, hits])
    order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
    return order, order >= len(errors)
