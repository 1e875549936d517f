"""Figures with 95% confidence intervals.

Rows of one group, such as the images of one head, are not independent, so the variance is taken between groups. With
fewer than `FEWEST_GROUPS`, each row stands alone, and the interval is only about more images of those same people.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, gammaincinv, stdtrit

FEWEST_GROUPS = 3  # two say so little of other people that any share would range from 0 to 100%
_TAIL = 0.025
_DRAWS = 200
_CORRELATION, _PRIOR_EVENTS = 0.1, 2  # what is assumed within a group, and how many observed events that is worth


@dataclass(frozen=True)
class Estimate:
    """A `value` with the bounds `low` and `high` of its interval.

    The value is None if there was nothing to measure, and the bounds are None if there was too little.
    """

    value: float | None
    low: float | None = None
    high: float | None = None


def share(outcomes: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """The share of the (N,) `outcomes` that are true, where `groups` gives each one's group."""
    values = np.asarray(outcomes, float)
    if not len(values):
        return Estimate(None)
    labels = group_labels(groups, len(values))
    return _bounded(float(values.mean()), _variance_of_mean(values, labels), len(values), labels.max() + 1)


def average(values: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """The mean of (N,) `values` that cannot be negative, with Student's interval between their `groups`."""
    values = np.asarray(values, float)
    if len(values) < 2:
        return _rounded(*values) if len(values) else Estimate(None)
    labels, mean = group_labels(groups, len(values)), values.mean()
    reach = stdtrit(labels.max(), 1 - _TAIL) * _variance_of_mean(values, labels) ** 0.5
    return _rounded(mean, max(mean - reach, 0), mean + reach)


def rate(counts: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """The mean of (N,) `counts` of a rare event, with Poisson's interval, widened as far as they bunch in `groups`."""
    values = np.asarray(counts, float)
    if not len(values):
        return Estimate(None)
    labels, mean = group_labels(groups, len(values)), values.mean()
    size = _effective_size(mean, _variance_of_mean(values, labels), len(values), labels.max() + 1)
    low = gammaincinv(mean * size, _TAIL) if mean else 0
    return _rounded(mean, low / size, gammaincinv(mean * size + 1, 1 - _TAIL) / size)


def resampled(
    statistic: Callable[[NDArray[np.float64]], float], groups: ArrayLike, size: int | None = None
) -> Estimate:
    """A statistic from 0 to 1, such as an area under a curve, of (N,) weights on the rows.

    Its variance is a bootstrap's over the groups. It is taken to be no surer than a share of `size` rows would be.
    """
    count = np.size(groups)
    if not count:
        return Estimate(None)
    labels = group_labels(groups, count)
    kinds = labels.max() + 1
    values = np.array([statistic(weights[labels]) for weights in resampled_weights(kinds)])
    values = values[np.isfinite(values)]
    return _bounded(statistic(np.ones(count)), values.var() if len(values) else 0.0, size or count, kinds)


def resampled_weights(groups: int) -> Iterator[NDArray[np.float64]]:
    """How often each of so many `groups` is in each of a bootstrap's resamples, which are always the same."""
    rng = np.random.default_rng(0)
    return (np.bincount(rng.integers(groups, size=groups), minlength=groups).astype(float) for _ in range(_DRAWS))


def group_labels(groups: ArrayLike | None, count: int) -> NDArray[np.int64]:
    """The `groups` of `count` rows, numbered from 0. If they are too few, each row is a group of its own."""
    labels = np.arange(count) if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
    return labels if labels.max() + 1 >= FEWEST_GROUPS else np.arange(count)


def _variance_of_mean(values: NDArray[np.float64], labels: NDArray[np.int64]) -> float:
    sums = np.bincount(labels, values - values.mean())
    return float(sums @ sums * len(sums) / max(len(sums) - 1, 1) / len(values) ** 2)


def _bounded(value: float, variance: float, rows: int, groups: int) -> Estimate:
    """Korn and Graubard's interval: Clopper and Pearson's, for as many independent rows as give this variance.

    Unlike a bootstrap's percentiles, it does not shrink to nothing when every outcome is the same.
    """
    value = min(max(value, 0.0), 1.0)
    size = _effective_size(value * (1 - value), variance, rows, groups)
    hits = value * size
    low = betaincinv(hits, size - hits + 1, _TAIL) if value > 0 else 0
    high = betaincinv(hits + 1, size - hits, 1 - _TAIL) if value < 1 else 1
    return _rounded(value, low, high)


def _effective_size(row_variance: float, variance: float, rows: int, groups: int) -> float:
    """How many independent rows are worth these, from the variance of one row and that of the mean.

    A few events, or none, cannot show how much they bunch in groups, so a prior stands in for the missing ones.
    """
    if min(rows, groups) < 2:
        return rows
    events, prior = rows * row_variance, 1 + _CORRELATION * max(rows / groups - 1, 0)
    observed = rows * variance / row_variance if row_variance else 1
    inflation = max((events * observed + _PRIOR_EVENTS * prior) / (events + _PRIOR_EVENTS), 1)
    return rows / inflation * min(stdtrit(rows - 1, _TAIL) / stdtrit(groups - 1, _TAIL), 1) ** 2


def _rounded(*values: float) -> Estimate:
    return Estimate(*(round(float(value), 4) for value in values))
