"""Curves, and the grids of points that are swept along them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.jit import kernel
from facewright.synth.render.mesh import Mesh

Points = NDArray[np.floating]  # (..., 3) metres
ACROSS, UP, FORWARD = np.eye(3)
MIRROR = np.array([-1.0, 1.0, 1.0])


def unit(vectors: Points) -> Points:
    """Return the `vectors` with a length of 1."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-18)[..., None]


def xyz(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Points:
    """Return the points whose coordinates are `x`, `y` and `z`, which are broadcast together."""
    points = np.empty((*np.broadcast(x, y, z).shape, 3))
    points[..., 0], points[..., 1], points[..., 2] = x, y, z
    return points


@cache
def steps(count: int) -> NDArray[np.floating]:
    """Return a column of `count` even steps from 0 to 1."""
    return np.linspace(0, 1, count)[:, None]


@cache
def circle(count: int) -> NDArray[np.floating]:
    """Return `count` even angles from -pi, so that 0 is in the middle of a sheet's texture."""
    return np.linspace(-np.pi, np.pi, count, endpoint=False)


def spline(controls: ArrayLike, count: int, loop: bool = False) -> Points:
    """Return `count` points of a Catmull-Rom curve through the `controls`. The last point of a `loop` is its first."""
    controls = np.asarray(controls)
    curve = _spline_weights(len(controls), count, loop) @ controls.reshape(len(controls), -1)
    return curve.reshape(count, *controls.shape[1:])


@cache
def _spline_weights(controls: int, count: int, loop: bool) -> NDArray[np.floating]:
    spans, own = controls if loop else controls - 1, np.eye(controls)
    t = np.abs(spans * steps(count) - np.arange(-1, spans + 2))
    weights = np.where(t < 1, (1.5 * t - 2.5) * t * t + 1, np.where(t < 2, ((2.5 - 0.5 * t) * t - 4) * t + 2, 0))
    ends = (own[-1], own[:2]) if loop else (2 * own[0] - own[1], 2 * own[-1] - own[-2])
    return weights @ np.vstack([ends[0], own, ends[1]])


def tube(path: Points, facing: ArrayLike, width: ArrayLike, depth: ArrayLike | None = None, sides: int = 4) -> Points:
    """Sweep a section along a `path` of (N, 3) points, and return the grid.

    Args:
        path: Where its middle runs.
        facing: The direction, or one for each point, in which its flat side looks.
        width: Its size across the path, or one for each point.
        depth: Its size along `facing`; by default its width.
        sides: The section's corners.
    """
    section = np.empty((len(path), 5))
    section[:, :3], section[:, 3], section[:, 4] = facing, width, width if depth is None else depth
    return _sweep(np.ascontiguousarray(path, np.float64), section, sides)


@kernel
def _sweep(path: NDArray[np.float64], section: NDArray[np.float64], sides: int) -> NDArray[np.float64]:
    grid, last = np.empty((len(path), sides, 3)), len(path) - 1
    reach = 0.5 / np.cos(np.pi / sides)
    for p in range(len(path)):
        before, after = max(p - 1, 0), min(p + 1, last)
        tx, ty, tz = (
            path[after, 0] - path[before, 0],
            path[after, 1] - path[before, 1],
            path[after, 2] - path[before, 2],
        )
        fx, fy, fz = section[p, 0], section[p, 1], section[p, 2]
        ax, ay, az = ty * fz - tz * fy, tz * fx - tx * fz, tx * fy - ty * fx
        bx, by, bz = ay * tz - az * ty, az * tx - ax * tz, ax * ty - ay * tx
        wide = reach * section[p, 3] / np.sqrt(ax * ax + ay * ay + az * az + 1e-30)
        deep = reach * section[p, 4] / np.sqrt(bx * bx + by * by + bz * bz + 1e-30)
        for side in range(sides):
            angle = np.pi * (2 * side + 1) / sides
            a, b = wide * np.cos(angle), deep * np.sin(angle)
            grid[p, side, 0] = path[p, 0] + a * ax + b * bx
            grid[p, side, 1] = path[p, 1] + a * ay + b * by
            grid[p, side, 2] = path[p, 2] + a * az + b * bz
    return grid


def lathe(centre: Points, axis: Points, profile: ArrayLike, sides: int, tall: float = 1.0) -> Points:
    """Turn a `profile` of (radius, distance along the `axis`) about a `centre`, in so many `sides`.

    The result is `tall` times as high as it is wide. The `axis` is a unit vector that does not point straight up.
    """
    radius, along = np.asarray(profile).T[..., None, None]
    x, y, z = axis.tolist()
    level = np.hypot(x, z)
    across, up = np.array([z, 0, -x]) / level, np.array([-x * y, level * level, -y * z]) / level
    angle = circle(sides)[:, None]
    return centre + along * axis + radius * (np.cos(angle) * across + tall * np.sin(angle) * up)


def bead(centre: Points, radius: float, sides: int, tall: float = 1.0) -> Points:
    """Return the grid of a ball of a `radius` about a `centre`, with so many `sides`, stretched to be `tall`."""
    angle = np.pi * steps(sides // 2 + 1)
    return lathe(centre, FORWARD, radius * np.hstack([np.sin(angle), np.cos(angle)]), sides, tall)


def mirrored(grids: Sequence[Points]) -> list[Points]:
    """Return the `grids` and their mirror images, which face outwards too."""
    return [*grids, *(grid[::-1] * MIRROR for grid in grids)]


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """Return one mesh for several `meshes` of one material each, which is quicker to draw."""
    if len(meshes) == 1:
        return meshes[0]
    firsts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])]).tolist()
    whole = Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=True)]),
        np.concatenate([mesh.uvs for mesh in meshes]),
        tuple(mesh.materials[0] for mesh in meshes),
        np.arange(len(meshes), dtype=np.int32).repeat([len(mesh.triangles) for mesh in meshes]),
        strands=tuple(strands for mesh in meshes for strands in mesh.strands),
    )
    if all(mesh.colors is None for mesh in meshes):
        return whole
    colors = [np.ones_like(mesh.vertices) if mesh.colors is None else mesh.colors for mesh in meshes]
    return replace(whole, colors=np.concatenate(colors))
