"""Which triangle is nearest at each sample of a grid."""

import math

import numpy as np
from numpy.typing import NDArray

from facewright.synth.jit import kernel


@kernel
def rasterise(
    screen: NDArray[np.float32],
    zoom: int,
    faces: tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.bool_]],
    nearest: NDArray[np.int64],
) -> None:
    """Fill the (H, W) grid `nearest`, whose samples lie at the centres of cells 1 / `zoom` wide.

    `screen` is (3, V): x, y and a positive nearness that is linear across the screen.
    `faces` holds the triangles, their surfaces, and which surfaces are two-sided.
    Each sample gets the float bits of its nearness above its triangle's index, so that one `max` is the whole
    depth test, and 0 where there is no triangle. Triangles that share an edge leave no gap along it.
    """
    triangles, surfaces, two_sided = faces
    height, width = nearest.shape
    samples = nearest.reshape(-1)
    samples[:] = 0
    for t in range(len(triangles)):
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        x0, y0 = screen[0, a] * zoom - 0.5, screen[1, a] * zoom - 0.5
        x1, y1 = screen[0, b] * zoom - 0.5, screen[1, b] * zoom - 0.5
        x2, y2 = screen[0, c] * zoom - 0.5, screen[1, c] * zoom - 0.5
        area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
        top, bottom = max(math.ceil(min(y0, y1, y2)), 0), min(math.ceil(max(y0, y1, y2)), height)
        left, right = max(math.ceil(min(x0, x1, x2)), 0), min(math.ceil(max(x0, x1, x2)), width)
        faces_us = (area < 0) | (two_sided[np.uint32(surfaces[t])] & (area > 0))
        w0, w1, w2 = screen[2, a], screen[2, b], screen[2, c]
        if not (faces_us & (top < bottom) & (left < right) & (min(w0, w1, w2) > 0)):
            continue
        w_by_x = ((w1 - w0) * (y2 - y0) - (w2 - w0) * (y1 - y0)) / area
        w_by_y = ((w2 - w0) * (x1 - x0) - (w1 - w0) * (x2 - x0)) / area
        w_at_origin = w0 - w_by_x * x0 - w_by_y * y0

        x0, y0, x1, y1 = _top_first(x0, y0, x1, y1)
        x1, y1, x2, y2 = _top_first(x1, y1, x2, y2)
        x0, y0, x1, y1 = _top_first(x0, y0, x1, y1)
        long, upper, lower = _slope(x0, y0, x2, y2), _slope(x0, y0, x1, y1), _slope(x1, y1, x2, y2)
        for y in range(top, bottom):
            one = x0 + (y - y0) * long
            other = x0 + (y - y0) * upper if y < y1 else x1 + (y - y1) * lower
            x, stop = max(math.ceil(min(one, other)), 0), min(math.ceil(max(one, other)), width)
            w_row = w_at_origin + w_by_y * y
            while x < stop:
                at = np.uint64(y * width + x)
                bits = np.int64(np.float32(w_row + w_by_x * x).view(np.int32))
                samples[at] = max(samples[at], bits << 32 | t)
                x += 1


@kernel
def _top_first(xa: float, ya: float, xb: float, yb: float) -> tuple[float, float, float, float]:
    swap = yb < ya
    return xb if swap else xa, min(ya, yb), xa if swap else xb, max(ya, yb)


@kernel
def _slope(xa: float, ya: float, xb: float, yb: float) -> float:
    return (xb - xa) / max(yb - ya, 1e-12)


@kernel
def nearness_of(sample: np.int64) -> np.float32:
    return np.int32(sample >> 32).view(np.float32)


@kernel
def triangle_of(sample: np.int64) -> np.uint32:
    return np.uint32(sample & 0xFFFFFFFF)
