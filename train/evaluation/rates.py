"""Means that are ready for JSON."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def mean(values: ArrayLike) -> float | None:
    """None if there are no values."""
    return round(float(np.mean(np.asarray(values))), 4) if np.size(values) else None


def means_by(values: NDArray, measures: NDArray, borders: Sequence[float]) -> list[dict[str, Any]]:
    """The mean measure in each band of a value. Empty bands are left out."""
    bands = [(values >= low) & (values < high) for low, high in pairwise([-np.inf, *borders, np.inf])]
    return [
        {"from": round(float(values[band].min()), 2), "to": round(float(values[band].max()), 2)}
        | {"faces": int(band.sum()), "mean": mean(measures[band])}
        for band in bands
        if band.any()
    ]
