"""Thinning out points."""

import numpy as np
from numpy.typing import NDArray


def voxel_subsample(points: NDArray[np.floating], spacing_m: float) -> NDArray[np.intp]:
    """Return the index of the first of the (N, 3) `points` in each cube of a grid that has this `spacing_m`."""
    return np.unique(np.floor(points / spacing_m).astype(int) @ (1, 1000, 10**6), return_index=True)[1]
