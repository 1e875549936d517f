"""Putting the outputs of any machine on one scale, so that one threshold keeps strangers out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

_FLOOR = -1.0  # a covered component can only count so much against a person
_RIVALS = 3  # in a gallery that has fewer, the missing ones count as 0
_TINY = np.float32(1e-12)


@dataclass(frozen=True, eq=False)
class Calibration:
    """An output counts from unseen strangers' mean, in a unit of its own for each person and component.

    The unit is the geometric mean of the strangers' standard deviation and the person's own mean. By the first alone,
    people with one photo draw more strangers; by the second alone, those with three.
    """

    origins: NDArray[np.float32]  # (K, E)
    units: NDArray[np.float32]  # (K, E)

    @classmethod
    def fit(cls, strangers: NDArray[np.float32], people: Iterable[NDArray[np.float32]]) -> Self:
        """From the (N, K, E) outputs on strangers, and on each person's own windows."""
        origins, spreads = strangers.mean(axis=0), strangers.std(axis=0)
        own = np.array([outputs[:, k].mean(axis=0) for k, outputs in enumerate(people)]) - origins
        return cls(origins, np.maximum(np.sqrt(spreads * np.maximum(own, spreads)), _TINY))

    def evidence(self, outputs: NDArray[np.float32]) -> NDArray[np.float32]:
        """(N, K): the mean of (N, K, E) outputs on this scale, less that of each face's runners-up.

        A stranger who shares a camera with some of the gallery looks a little like them all, and that cancels.
        """
        means = np.maximum((outputs - self.origins) / self.units, _FLOOR).mean(axis=-1)
        return means - np.sort(means, axis=1)[:, -1 - _RIVALS : -1].sum(axis=1, keepdims=True) / _RIVALS
