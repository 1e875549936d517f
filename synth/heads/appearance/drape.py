"""The surface that a cloth would take over the mean head, on which hair and hats are built."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance import chart
from facewright.synth.heads.template import template

CROWN_M = 0.1205
_BROW_M = 0.03  # about where the skull stops curving in


def drape(
    azimuth: NDArray[np.floating], height: NDArray[np.floating], lift: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Return (rows, columns, 3) points at each `azimuth` and `height`, raised `lift` metres off the surface."""
    azimuth, height = np.broadcast_arrays((azimuth + np.pi) % (2 * np.pi) - np.pi, height)
    radii = _radii()
    u, v = (np.asarray(at * len(radii) - 0.5, np.float32) for at in (chart.column_of(azimuth), chart.row_of(height)))
    radius = cv2.remap(radii, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    upward = np.clip((height - _BROW_M) / (CROWN_M - _BROW_M), 0, 1)
    radius = radius * np.clip((CROWN_M - height) / 0.004, 0, 1) ** 0.5 + lift * np.sqrt(1 - upward**2)
    return np.stack([radius * np.sin(azimuth), height + lift * upward, radius * np.cos(azimuth) + chart.AXIS_Z_M], -1)


def down_to(ends: NDArray[np.floating], rows: int) -> NDArray[np.floating]:
    """Return so many `rows` of heights from the crown to the columns' `ends`, evenly spaced along the surface."""
    dome = CROWN_M - _BROW_M
    quarter = dome * np.pi / 2
    lengths = np.where(
        ends > _BROW_M, dome * np.arccos(np.clip((ends - _BROW_M) / dome, 0, 1)), quarter + _BROW_M - ends
    )
    arcs = np.linspace(0, 1, rows)[:, None] * lengths
    return _BROW_M + dome * np.cos(np.minimum(arcs, quarter) / dome) - np.maximum(arcs - quarter, 0)


@cache
def _radii() -> NDArray[np.float32]:
    """The skull's radii, carried straight down from wherever it is widest, and no further out than the ears."""
    radii = template().radii.copy()
    heights = chart.texel_centres(len(radii))[1][:, 0]
    radii[heights < 0.012] = 0
    return np.asarray(cv2.GaussianBlur(np.maximum.accumulate(radii), (0, 0), sigmaX=2, sigmaY=0.5), np.float32)
