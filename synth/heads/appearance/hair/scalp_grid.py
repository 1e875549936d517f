"""The surface that hair lies on, as a grid of places given by azimuth and by arc.

A place's azimuth is the chart's. Its arc is its distance from the crown on a model head, which is a hemisphere on a
cylinder. Columns run from the back of the head round to the back again, and rows from the crown to the chest.
"""

from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.easing import smoothstep
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.template import template
from facewright.synth.heads.voxels import voxel_subsample

F32 = np.float32
ROWS, COLUMNS, ROW_M = 37, 73, 0.0125
DOME_M, DOME_Y_M = 0.09, 0.03  # the hemisphere's radius, and the height of its centre
EQUATOR_M = DOME_M * np.pi / 2

AZIMUTHS = np.linspace(-np.pi, np.pi, COLUMNS, dtype=F32)
TURNS_DEG = np.degrees(np.abs(AZIMUTHS))
ARCS = (ROW_M * np.arange(ROWS, dtype=F32))[:, None]
MAP_X, MAP_Y = ARCS * np.sin(AZIMUTHS), ARCS * np.cos(AZIMUTHS)  # from the crown, to the face's left and front
_POLAR = np.minimum(ARCS / DOME_M, F32(np.pi / 2))
NORMALS = np.dstack(
    np.broadcast_arrays(np.sin(_POLAR) * np.sin(AZIMUTHS), np.cos(_POLAR), np.sin(_POLAR) * np.cos(AZIMUTHS))
)
_CENTRES = np.dstack([0 * ARCS, DOME_Y_M - np.maximum(ARCS - F32(EQUATOR_M), 0), 0 * ARCS + chart.AXIS_Z_M])
_DOME_ROWS = 12
_STRIDE = 3  # a person's shape is smooth, so it is measured at every third row and column
_SKULL_M = (0, 90, 180), (0.1, 0.072, 0.078)  # the skull's distance from the axis at the hairline, by turn

# The body with its clothes, by height: how far forward and back it reaches beside the neck.
_BODY_Y_M = -0.3, -0.24, -0.2, -0.165, -0.135, -0.09, -0.04, 0.01
_BODY_FRONT_M = 0.008, -0.004, -0.024, -0.046, -0.062, -0.085, -0.13, -0.3
_BODY_BACK_M = -0.212, -0.212, -0.208, -0.2, -0.182, -0.15, -0.06, 0.03


def arc_at(height_m: ArrayLike) -> NDArray[np.float32]:
    """Return the arc at which each column reaches a `height_m` on the mean head."""
    above = np.asarray(height_m) - DOME_Y_M
    return (DOME_M * np.arctan2(np.interp(TURNS_DEG, *_SKULL_M), np.maximum(above, 0)) - np.minimum(above, 0)).astype(
        F32
    )


def places_of(points: NDArray[np.floating]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the azimuths and the arcs of (..., 3) `points` on the mean head."""
    above, out = points[..., 1] - DOME_Y_M, np.hypot(points[..., 0], points[..., 2] - chart.AXIS_Z_M)
    arcs = DOME_M * np.arctan2(out, np.maximum(above, 0)) - np.minimum(above, 0)
    return chart.azimuth_of(points).astype(F32), arcs.astype(F32)


def sample(
    grid: NDArray[np.float32], azimuths: NDArray[np.floating], arcs: NDArray[np.floating]
) -> NDArray[np.float32]:
    """Interpolate a `grid` of up to four channels at two-dimensional arrays of `azimuths` and `arcs`."""
    columns = np.asarray((azimuths + np.pi) * ((COLUMNS - 1) / (2 * np.pi)), F32)
    rows = np.asarray(arcs / ROW_M, F32)
    return np.asarray(cv2.remap(grid, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), F32)


@cache
def skin() -> NDArray[np.float32]:
    """Return the (ROWS, COLUMNS, 3) grid on the skin of the mean head, as it would be without ears."""
    return _CENTRES + NORMALS * _radii()[..., None]


def hanging(split_deg: float, tuck: float, on_body: bool) -> NDArray[np.float32]:
    """Return the grid as long hair hangs on the mean head.

    It falls straight from the widest part of the skull, or with a `tuck` of 1 curves in towards the neck. If it is
    `on_body`, it then lies on the chest, up to a turn of `split_deg`, and beyond that on the back.
    """
    radii = _hanging_radii() * (1 - F32(0.22 * tuck) * smoothstep(0.19, 0.3, ARCS))
    grid = _CENTRES + NORMALS * radii[..., None]
    if not on_body:
        return grid
    front, back = (
        np.interp(_CENTRES[:, :, 1], _BODY_Y_M, reach).astype(F32) for reach in (_BODY_FRONT_M, _BODY_BACK_M)
    )
    grid[..., 2] = np.where(split_deg > TURNS_DEG, np.maximum(grid[..., 2], front), np.minimum(grid[..., 2], back))
    return grid


def fitted(grid: NDArray[np.float32], anatomy: Anatomy, vertices: NDArray[np.float32]) -> NDArray[np.float32]:
    """Move a `grid` from the mean head to the head of this `anatomy` that has these `vertices`."""
    coarse = np.ascontiguousarray(grid[::_STRIDE, ::_STRIDE])
    shifts = anatomy.carry(coarse.reshape(-1, 3), vertices).reshape(coarse.shape) - coarse
    rows, columns = _coarse_places()
    moved = grid + cv2.remap(shifts, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    # On the dome, a millimetre decides whether short hair shows, so it follows the very vertices under it.
    nearest, weights, on_mean = _under_dome(anatomy)
    shifts = np.einsum("kn,knc->nc", weights, vertices.take(nearest, axis=0)) - on_mean
    moved[:_DOME_ROWS] = grid[:_DOME_ROWS] + shifts.reshape(_DOME_ROWS, COLUMNS, 3)
    return moved


@lru_cache(4)
def ear_vertices(anatomy: Anatomy) -> NDArray[np.intp]:
    """Return the indices of the outer ears' vertices in an `anatomy`."""
    x, y, _ = anatomy.canonical.T
    return np.flatnonzero(anatomy.vertices_of(Tissue.SKIN) & (np.abs(x) > 0.077) & (y > -0.07) & (y < 0.015))


@lru_cache(4)
def _under_dome(anatomy: Anatomy) -> tuple[NDArray[np.intp], NDArray[np.float32], NDArray[np.float32]]:
    """The (4, N) vertices nearest to each place on the dome, their weights, and their (N, 3) mean on the mean head."""
    chosen = np.flatnonzero(anatomy.vertices_of(Tissue.SKIN) & (anatomy.canonical[:, 1] > 0.018))
    known, wanted = anatomy.canonical[chosen], skin()[:_DOME_ROWS].reshape(-1, 3)
    squares = (wanted**2).sum(1)[:, None] + (known**2).sum(1) - 2 * wanted @ known.T
    nearest = np.argpartition(squares, 3, axis=1)[:, :4]
    weights = (1 / (np.take_along_axis(squares, nearest, 1) + 0.003**2)).astype(F32)
    weights /= weights.sum(1, keepdims=True)
    return chosen[nearest].T.copy(), weights.T.copy(), np.einsum("nk,nkc->nc", weights, known[nearest])


@cache
def _coarse_places() -> NDArray[np.float32]:
    return (np.indices((ROWS, COLUMNS)) / _STRIDE).astype(F32)


@cache
def _radii() -> NDArray[np.float32]:
    """Each place's distance from its centre: a mean over the nearest exposed vertices, bar the ears and shoulders."""
    mean = template()
    x, y, z = mean.vertices.T
    is_ear = (
        (np.abs(x) > np.interp(y, (-0.06, -0.03, 0.012), (0.062, 0.069, 0.075)))
        & (y < 0.015)
        & (np.abs(z + 0.092) < 0.026)
    )
    points = mean.vertices[(mean.openness > 0.6) & ~is_ear & (y > -0.13)]
    points = points[voxel_subsample(points, 0.009)]
    centres = np.stack([0 * points[:, 0], np.minimum(points[:, 1], DOME_Y_M), 0 * points[:, 0] + chart.AXIS_Z_M], -1)
    radii = np.linalg.norm(points - centres, axis=1)
    known = centres + DOME_M * (points - centres) / radii[:, None]
    wanted = (_CENTRES + F32(DOME_M) * NORMALS)[:24].reshape(-1, 3)
    squares = (wanted**2).sum(1)[:, None] + (known**2).sum(1) - 2 * wanted @ known.T
    weights = 1 / (1 + squares * F32(1 / 0.022**2))
    for _ in range(3):
        weights *= weights
    found = (weights @ radii / weights.sum(1)).reshape(-1, COLUMNS)
    return np.pad(found, ((0, ROWS - len(found)), (0, 0)), "edge").astype(F32)


@cache
def _hanging_radii() -> NDArray[np.float32]:
    radii, widest = _radii().copy(), _DOME_ROWS
    radii[widest:] = radii[widest]
    return radii
