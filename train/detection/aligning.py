"""Learning where a face lies within a window."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from facewright.models.components.linear import Linear


def fit_aligner(maps: NDArray[np.integer], codes: NDArray[np.float32], damping: float) -> Linear:
    """Ridge regression from (N, ...) feature `maps` to (N, C) `codes`.

    `damping` is a multiple of the rows' mean squared length, once they are centred.
    """
    rows = maps.astype(np.float32, order="C").reshape(len(maps), -1)
    spread = float(rows[:: len(rows) // 500 + 1].var(axis=0).sum()) + 1
    ridge = Ridge(damping * spread, copy_X=False, solver="cholesky").fit(rows, codes)
    return Linear(np.ascontiguousarray(ridge.coef_, np.float32), ridge.intercept_.astype(np.float32))
