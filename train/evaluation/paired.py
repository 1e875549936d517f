"""Differences between two results on the same people, with intervals from resampling those people.

People differ far more than two models or two conditions do. Both sides of a pair are therefore resampled alike, so
that what they share cancels.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri, stdtrit

from facewright.train.evaluation.intervals import FEWEST_GROUPS, Estimate, group_labels, resampled_weights

Statistic = Callable[[NDArray[np.float64]], float]  # of a weight for each group
_DRAWS = 1000  # for one difference; those that `metrics.json` keeps are fewer


def mean_difference(differences: ArrayLike, groups: ArrayLike, *, is_share: bool, comparisons: int = 1) -> Estimate:
    """The mean of the (N,) `differences` within pairs, of which NaN is left out.

    Args:
        differences: One side's value less the other's.
        groups: Whom each pair shows.
        is_share: Whether the values are shares, such as 1 for a face that is found and 0 for one that is not.
        comparisons: The interval holds for so many differences at once, by Bonferroni's rule.
    """
    values = np.asarray(differences, float)
    known = np.isfinite(values)
    if not known.any():
        return Estimate(None)
    values, labels = values[known], group_labels(np.asarray(groups)[known], known.sum())
    sums, counts = np.bincount(labels, values), np.bincount(labels)
    chosen = np.random.default_rng(0).integers(len(sums), size=(_DRAWS, len(sums)))
    draws = sums[chosen].sum(axis=1) / counts[chosen].sum(axis=1)
    return _with_interval(float(values.mean()), draws, len(sums), len(values), is_share, comparisons)


def _with_interval(
    value: float, draws: NDArray, groups: int, rows: int, is_share: bool, comparisons: int = 1
) -> Estimate:
    """Student's interval with the variance of the `draws`.

    Shares get the variance of one more flip each way, as in Agresti and Min (2005), since no flip in a few pairs does
    not prove that there is none.
    """
    if groups < 2 or len(draws) < 2:
        return Estimate(round(value, 4))
    level, limit = 1 - 0.025 / comparisons, 1 if is_share else np.inf
    observed, unseen = draws.var() * groups / (groups - 1), 2 / (groups * rows) if is_share else 0
    reach = np.sqrt(stdtrit(groups - 1, level) ** 2 * observed + ndtri(level) ** 2 * unseen)
    bounded = np.clip([value, value - reach, value + reach], -limit, limit)
    return Estimate(*(bounded.round(4) + 0).tolist())  # adding 0 turns −0 into 0


def mean_by_group(values: ArrayLike, groups: ArrayLike) -> Statistic:
    """The mean of the (N,) `values` that are not NaN, as a function of weights on their numbered `groups`."""
    known = np.isfinite(numbers := np.asarray(values, float))
    numbers, own = numbers[known], np.asarray(groups, int)[known]
    return lambda weights: float(weights[own] @ numbers / total) if (total := weights[own].sum()) else np.nan


def resamples(statistics: Mapping[str, Statistic], names: Sequence[object], rows: int) -> dict[str, Any]:
    """What `metrics.json` keeps so that two runs can be paired: each of the `statistics` on resamples of the groups.

    `names` tell the groups apart, and `rows` is the number of faces or pairs in them. Runs on the same groups get the
    same resamples.
    """
    if len(names) < FEWEST_GROUPS:
        return {}
    values = np.array([[each(weights) for each in statistics.values()] for weights in resampled_weights(len(names))])
    draws = {
        key: [None if np.isnan(value) else value for value in column.round(5).tolist()]
        for key, column in zip(statistics, values.T, strict=True)
        if np.isfinite(column).any()
    }
    digest = hashlib.sha256(repr(list(names)).encode()).hexdigest()[:16]
    return {"resamples": {"digest": digest, "groups": len(names), "rows": rows, **draws}}


@dataclass(frozen=True)
class Resampled:
    """One run's figure: its `value`, its `draws`, and the `digest` and the numbers of its `groups` and `rows`."""

    value: float
    draws: Sequence[float | None]
    digest: str
    groups: int
    rows: int

    @classmethod
    def of(cls, metrics: Mapping[str, Any], name: str) -> Self | None:
        """The figure with this `name` in one part of the `metrics`, or None if that has no resamples of it."""
        if name not in (kept := metrics.get("resamples", {})) or metrics[name] is None:
            return None
        return cls(metrics[name], kept[name], kept["digest"], kept["groups"], kept["rows"])

    def less(self, other: Self, *, is_share: bool) -> Estimate:
        """This figure less the `other`, which is empty unless both were measured on the same groups."""
        if self.digest != other.digest:
            return Estimate(None)
        draws = np.array(self.draws, float) - np.array(other.draws, float)
        return _with_interval(self.value - other.value, draws[np.isfinite(draws)], self.groups, self.rows, is_share)
