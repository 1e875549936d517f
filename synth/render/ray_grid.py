"""The direction in which each place of an image looks, for a lens whose distortion has no inverse in closed form."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined
from facewright.synth.render.raster import F32


@inlined
def ray_at(rays: NDArray[np.float32], across: np.float32, down: np.float32) -> tuple[np.float32, np.float32]:
    """Return x / z and y / z at the shares `across` and `down` of an image's width and height.

    `rays` holds the (2, rows, columns) values at even steps from edge to edge.
    """
    x, y = across * F32(rays.shape[2] - 1), down * F32(rays.shape[1] - 1)
    column, row = min(int(x), rays.shape[2] - 2), min(int(y), rays.shape[1] - 2)
    x, y = x - F32(column), y - F32(row)
    return _between(rays, 0, row, column, x, y), _between(rays, 1, row, column, x, y)


@inlined
def _between(rays: NDArray[np.float32], axis: int, row: int, column: int, x: np.float32, y: np.float32) -> np.float32:
    upper = rays[axis, row, column] + x * (rays[axis, row, column + 1] - rays[axis, row, column])
    lower = rays[axis, row + 1, column] + x * (rays[axis, row + 1, column + 1] - rays[axis, row + 1, column])
    return upper + y * (lower - upper)
