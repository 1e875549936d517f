"""The skin's texture layout: a cylinder around the mean head that gives most of its texels to the face."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.synth.heads.measures import height_along_jaw
from facewright.synth.render.raster import Triangles, rasterise

AXIS_Z_M = -0.095
_HEIGHTS_M, _ROWS = (-1.0, -0.26, -0.125, 0.075, 0.125), (0.985, 0.965, 0.8, 0.1, 0.015)
_HALF_TURN = np.arctan(np.pi)


def azimuth_of(points: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the radians of (..., 3) `points` around the axis, from the nose towards the face's left."""
    return np.arctan2(points[..., 0], points[..., 2] - AXIS_Z_M)


def column_of(azimuth: ArrayLike) -> NDArray[np.floating]:
    """Return the texture's u, from 0 to 1, at an `azimuth` in radians."""
    return 0.5 + 0.5 * np.arctan(azimuth) / _HALF_TURN


def row_of(height: ArrayLike) -> NDArray[np.floating]:
    """Return the texture's v, from 0 to 1, at a `height` in metres."""
    return np.interp(np.asarray(height), _HEIGHTS_M, _ROWS)


def corner_uvs(corners: NDArray[np.floating]) -> NDArray[np.float32]:
    """Return the (T, 3, 2) texture coordinates of (T, 3, 3) `corners`. Those across the seam reach past 1."""
    u = column_of(azimuth_of(corners))
    u += u.max(1, keepdims=True) - u > 0.5
    # The throat lies behind the chin, so it is moved down the chart, or it would wear the same beard.
    y, z = corners[..., 1], corners[..., 2]
    throat = np.clip((-0.118 - height_along_jaw(corners)) / 0.03, 0, 1) * np.clip((z + 0.11) / 0.03, 0, 1)
    return np.stack([u, row_of(y - 0.8 * throat * np.maximum(y + 0.135, 0))], -1).astype(np.float32)


def outermost(corners: NDArray[np.floating], size: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Find the outermost triangle, given their (T, 3, 3) `corners`, at each texel of a texture of `size`.

    Returns its distance from the axis, which is 0 where there is none, and its index.
    """
    radius = np.hypot(corners[..., 0], corners[..., 2] - AXIS_Z_M)
    screen = np.vstack([corner_uvs(corners).reshape(-1, 2).T * size, radius.ravel()]).astype(np.float32, "C")
    radii, ids = np.empty((size, 2 * size), np.float32), np.zeros((size, 2 * size), np.int32)
    rasterise(screen, 1, Triangles.both_sides(np.arange(radius.size, dtype=np.int32).reshape(-1, 3)), radii, ids)
    wrapped = radii[:, size:] > radii[:, :size]
    return np.where(wrapped, radii[:, size:], radii[:, :size]), np.where(wrapped, ids[:, size:], ids[:, :size])


def texel_centres(size: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The (1, size) azimuths and (size, 1) heights of a square texture."""
    centres = (np.arange(size) + 0.5) / size
    azimuths, heights = np.tan((2 * centres - 1) * _HALF_TURN), np.interp(centres, _ROWS[::-1], _HEIGHTS_M[::-1])
    return azimuths[None].astype(np.float32), heights[:, None].astype(np.float32)
