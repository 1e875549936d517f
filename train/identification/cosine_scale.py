"""What a cosine means for an embedder of which nothing is known."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

_DEVIATIONS = 5.5  # real strangers are more like each other than renders are like them
_MOST_SHARE = 0.62  # of the way to a cosine of 1, for an embedder whose vectors all lean one way


@dataclass(frozen=True)
class CosineScale:
    """The cosine of an unlike stranger, `origin`, and the `unit` above it at which two faces are of one person.

    Both come from the cosines between the enrolled people and rendered strangers. Those between two renders would
    mislead, since a model that learned from photos may find all renders alike.
    """

    origin: float
    unit: float

    @classmethod
    def fit(cls, people: NDArray[np.float32], strangers: NDArray[np.float32]) -> Self:
        """Fit to (N, D) unit vectors of the `people`, and (M, D) of the `strangers`."""
        cosines = people @ strangers.T
        origin = float(cosines.mean())
        return cls(origin, max(min(_DEVIATIONS * float(cosines.std()), _MOST_SHARE * (1 - origin)), 1e-6))

    def __call__(self, cosines: NDArray[np.float32]) -> NDArray[np.float32]:
        """The likeness that these `cosines` stand for: 0 at the origin, and 1 at a unit above it."""
        return (cosines - self.origin) / self.unit
