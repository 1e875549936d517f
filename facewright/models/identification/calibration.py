"""Putting the outputs of any classifier on one scale, so that one threshold keeps strangers out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.models.stored import stored

FLOOR = -1.0  # a covered component can only count so much against a person
_RUNNERS_UP = 3  # how many runners-up are averaged; in a gallery that has fewer, the missing ones count as 0
_TINY = np.float32(1e-12)


@stored("identifier_calibration", "origins", "units")
@dataclass(frozen=True, eq=False)
class Calibration:
    """The origin and the unit of each component's output, for each of K people and E components.

    The unit is the geometric mean of the strangers' standard deviation and the person's own mean. With the first alone,
    people with one photo attract more strangers. With the second alone, people with three photos do.

    Attributes:
        origins: (K, E) mean outputs on strangers who were not learned from.
        units: (K, E) the change in an output that counts as 1.
    """

    origins: NDArray[np.float32]
    units: NDArray[np.float32]

    @classmethod
    def fit(cls, strangers: NDArray[np.float32], people: Iterable[NDArray[np.float32]]) -> Self:
        """Fit to the (N, K, E) outputs on `strangers`, and to those on the own windows of each of the `people`."""
        origins, spreads = strangers.mean(axis=0), strangers.std(axis=0)
        own = np.array([outputs[:, k].mean(axis=0) for k, outputs in enumerate(people)]) - origins
        return cls(origins, np.maximum(np.sqrt(spreads * np.maximum(own, spreads)), _TINY))

    def evidence(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        """The (N, K) evidence for each person: the mean of the calibrated (N, K, E) `outputs` over the components.

        The mean evidence of each face's three runners-up is subtracted. A stranger who shares a camera with some of the
        gallery looks a little like them all, and this cancels that.
        """
        means = np.maximum((outputs - self.origins) / self.units, FLOOR).mean(axis=-1)
        return means - runners_up(means)[:, None]


def runners_up(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """The (N,) mean of the three highest of each row of (N, K) `scores`, after the highest itself."""
    return np.sort(scores, axis=1)[:, -1 - _RUNNERS_UP : -1].sum(axis=1) / _RUNNERS_UP
