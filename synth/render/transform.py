"""Rigid transforms."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Transform:
    """A `rotation`, then a `translation`. Name one for what it does, as in `camera_from_head`."""

    rotation: NDArray[np.float64]  # (3, 3)
    translation: NDArray[np.float64]  # (3,) metres

    def __call__(self, points: NDArray[np.floating]) -> NDArray[np.float64]:
        """Return the (..., 3) `points`, transformed."""
        return points @ self.rotation.T + self.translation
