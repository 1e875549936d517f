"""Where each texel of the skin's texture lies on the mean head."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.regions import regions

Planes = NDArray[np.float32]  # (C, N, N) quantities at each texel, where N is a multiple of the lanes' width

_SKULL_RADIUS_MM = 80  # beside the ears
_SHOULDERS_MM = -128  # below this height the skin lies nearly flat, and single rows of texels cover much of it


@dataclass(frozen=True, eq=False)
class Surface:
    """The skin's texels, in millimetres.

    Attributes:
        points: The (3, N, N) x, y and z of each texel.
        spans: The (N, N) longer side of each texel. Finer detail than that would be stretched into streaks.
        arcs: The (N, N) distance from the midline. It is x on the face, and goes on around the sides of the head.
        heights: The (N,) y of each row.
        azimuths: The (N,) radians of each column around the chart's axis.
        texel_mm: The side of a texel on the face.
    """

    points: Planes
    spans: NDArray[np.float32]
    arcs: NDArray[np.float32]
    heights: NDArray[np.float32]
    azimuths: NDArray[np.float32]
    texel_mm: float


@cache
def surface(size: int) -> Surface:
    """Return the surface of a texture whose side is `size`, which all heads share."""
    where = regions(size)
    points = np.array(np.broadcast_arrays(where.x, where.y, where.z), np.float32, order="C")
    steps = [sum(cv2.Sobel(plane, -1, *axis, ksize=1) ** 2 for plane in points) for axis in ((1, 0), (0, 1))]
    azimuths = chart.texel_centres(size)[0][0]
    arcs = where.x + _SKULL_RADIUS_MM * (azimuths - np.sin(azimuths))
    spans = np.sqrt(np.maximum(steps[0], steps[1])) / 2 + np.maximum(_SHOULDERS_MM - where.y, 0) * np.float32(0.5)
    return Surface(points, spans, arcs.astype(np.float32), points[1, :, 0].copy(), azimuths, where.texel_mm)
