"""Linear discriminants in closed form (Hariharan and others, 2012), against strangers who are summarised only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, cho_factor, cho_solve, lapack

from facewright.models.components.linear import Linear

F = np.float32
Group = tuple[NDArray, float]  # (N, D) rows of one person, and the share of that person's weight that they have


@dataclass(frozen=True, eq=False)
class StrangerStatistics:
    """The strangers' (D,) `mean`, and the upper triangle of their `covariance`, packed as LAPACK does."""

    mean: NDArray[np.float32]
    covariance: NDArray[np.float32]

    @classmethod
    def of(cls, rows: NDArray) -> Self:
        """Summarise (N, D) `rows`."""
        mean = rows.mean(axis=0, dtype=F)
        return cls(mean, lapack.strttp(blas.ssyrk(1 / len(rows), (rows - mean).T))[0])

    def upper(self) -> NDArray[np.float32]:
        """A new (D, D) array whose upper triangle is the covariance."""
        return lapack.stpttr(len(self.mean), self.covariance)[0]


class Discriminant:
    """Tells people from each other and from the strangers. It takes people in turn, so its size does not grow.

    Args:
        background: The strangers.
        background_weight: How many people they count as.
        damping: What is added to each variance, as a share of the strangers' mean variance.
    """

    def __init__(self, background: StrangerStatistics, background_weight: float, damping: float) -> None:
        self.background, self._weight, self._damping = background, background_weight, damping
        self._moments = background.upper()
        self._variance = max(float(self._moments.diagonal().mean()), 1e-12)
        self._moments *= background_weight
        self._means: list[NDArray[np.float32]] = []

    @property
    def means(self) -> NDArray[np.float32]:
        """(K, D) each person's mean, less the strangers'."""
        return np.array(self._means)

    def add(self, groups: Sequence[Group]) -> None:
        """Learn one more person from `groups` of their rows."""
        mean, total = np.zeros_like(self.background.mean), sum(share for _, share in groups)
        for rows, share in groups:
            centred = rows - self.background.mean
            mean += share / total * centred.mean(axis=0)
            self._moments = blas.ssyrk(share / total / len(rows), centred.T, 1, self._moments, overwrite_c=True)
        self._means.append(mean)

    def whitening(self) -> NDArray[np.float32]:
        """The (D, D) matrix after which the strangers and the people so far vary alike in every direction."""
        return np.triu(lapack.strtri(self._factor()[0])[0])

    def classifier(self) -> Linear:
        """An output for each person, which is 0 on the strangers' mean. Its unit is as in `Calibration`."""
        means = self.means
        weights = cho_solve(self._factor(), means.T, check_finite=False)
        spreads = np.sqrt((blas.ssymm(1, self.background.upper(), weights) * weights).sum(axis=0).clip(0))
        units = np.sqrt(spreads * np.maximum((means.T * weights).sum(axis=0), spreads))
        weights = np.ascontiguousarray((weights / np.maximum(units, F(1e-12))).T)
        return Linear(weights, -weights @ self.background.mean)

    def _factor(self) -> tuple[NDArray[np.float32], bool]:
        moments = self._moments / F(self._weight + len(self._means))
        moments[np.diag_indices_from(moments)] += self._damping * self._variance
        return cho_factor(moments, overwrite_a=True, check_finite=False)
