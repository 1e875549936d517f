"""Figures in the form that `metrics.json` keeps them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.train.evaluation.exhibits import Axis, HeatMap
from facewright.train.evaluation.inference import DetectionResults
from facewright.train.evaluation.intervals import Estimate, share

_STEPS_DEG = 1, 2, 5, 10, 15, 20, 30, 45, 60, 90, 180, 720
_MOST_BANDS, _MOST_GRID_VALUES, _FACES_PER_CELL = 6, 9, 12
_MOST_NAMES = 12


def figures(estimates: Mapping[str, Estimate]) -> dict[str, Any]:
    """Each of the `estimates` under its own key, and its bounds under the same key in `intervals`."""
    bounds = {key: [each.low, each.high] for key, each in estimates.items() if each.low is not None}
    return {key: each.value for key, each in estimates.items()} | {"intervals": bounds}


def tested_on(names: Iterable[str | None]) -> dict[str, Any]:
    """The number of heads or people among the faces' `names`, and the first few, or nothing if none has a name."""
    heads = list(dict.fromkeys(filter(None, names)))
    return {"tested_on": {"count": len(heads), "names": heads[:_MOST_NAMES]}} if heads else {}


def means_by(
    values: NDArray,
    measures: NDArray,
    groups: NDArray,
    borders: Sequence[float],
    mean: Callable[[NDArray, NDArray], Estimate] = share,
) -> list[dict[str, Any]]:
    """The `mean` of the `measures` in each band of the `values` between the `borders`, with intervals by `groups`.

    Rows with NaN in either are left out, and so are empty bands.
    """
    bands = []
    for low, high in pairwise([-np.inf, *borders, np.inf]):
        if (band := (values >= low) & (values < high) & np.isfinite(measures)).any():
            ends = {"from": round(float(values[band].min()), 2), "to": round(float(values[band].max()), 2)}
            each = mean(measures[band], groups[band])
            bands.append(ends | {"faces": int(band.sum()), "mean": each.value, "low": each.low, "high": each.high})
    return bands


def by_yaw_and_light(detections: DetectionResults, right: NDArray, groups: NDArray) -> dict[str, Any] | None:
    """The share of the faces in the `detections` that are `right`, over yaw and light if the labels give both.

    `right` is NaN for the faces that do not count, and `groups` gives each face's group.
    """
    yaws, lights = detections.column("yaw_deg"), detections.column("light_deg")
    known = np.isfinite(yaws + lights + right)
    if not known.any():
        return None
    (columns, x), (rows, y), right, groups = _bands(yaws[known]), _bands(lights[known]), right[known], groups[known]
    cells = [[(rows == row) & (columns == column) for column in range(len(x))] for row in range(len(y))]
    return {
        "yaw_deg": x,
        "light_deg": y,
        "cells": [[asdict(share(right[cell], groups[cell])) for cell in row] for row in cells],
        "counts": [[int(cell.sum()) for cell in row] for row in cells],
    }


def heat_map(title: str, table: Mapping[str, Any]) -> HeatMap:
    """A heat map with this `title`, from a `table` that `by_yaw_and_light` gave."""
    axes = Axis("Yaw", names=table["yaw_deg"]), Axis("Light", names=table["light_deg"])
    cells = [[Estimate(**cell) for cell in row] for row in table["cells"]]
    note = "The light is the key light’s azimuth; positive degrees are to the image’s right. Under each share are its "
    note += "interval and its number of faces."
    return HeatMap(title, *axes, cells, table["counts"], note)


def _bands(angles: NDArray[np.float64]) -> tuple[NDArray[np.int64], list[str]]:
    """Each angle's band, and the bands' names. A grid keeps its values, and the outer bands take in thin tails."""
    values, places = np.unique(angles.round(1), return_inverse=True)
    if len(values) <= min(_MOST_GRID_VALUES, max(len(angles) // 2, 1)):
        return places, [_angle(value) for value in values]
    wanted = np.clip(round((len(angles) / _FACES_PER_CELL) ** 0.5), 2, _MOST_BANDS)
    low, high = np.quantile(angles, (0.5 / wanted, 1 - 0.5 / wanted))
    if abs(low + high) < (high - low) / 4:  # only chance keeps them from being symmetric
        low, high = (low - high) / 2, (high - low) / 2
    options = (np.arange(np.floor(low / step) + 1, np.ceil(high / step)) * step for step in _STEPS_DEG)
    borders = next(each for each in options if len(each) < wanted)
    borders = borders[(borders > angles.min()) & (borders < angles.max())]
    ends = [np.floor(angles.min()), *borders, np.ceil(angles.max())]
    return np.searchsorted(borders, angles, "right"), [f"{_angle(a)} to {_angle(b)}" for a, b in pairwise(ends)]


def _angle(degrees: float) -> str:
    return f"{degrees + 0:g}".replace("-", "−")
