"""Meshes made of a grid of points."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.synth.render.mesh import Material, Mesh


@cache
def sheet_topology(rows: int, columns: int, closed: bool = True) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """Return the triangles and corner UVs of a grid of `rows` by `columns`. If `closed`, the last joins the first."""
    strips = columns if closed else columns - 1
    row, column = np.indices((rows - 1, strips)).reshape(2, -1, 1, 1)
    row, column = row + np.array([(0, 1, 1), (0, 1, 0)]), column + np.array([(0, 0, 1), (0, 1, 1)])
    uvs = np.stack([column / strips, row / (rows - 1)], -1)
    return (row * columns + column % columns).reshape(-1, 3).astype(np.int32), uvs.reshape(-1, 3, 2).astype(np.float32)


def sheets(
    grids: Sequence[NDArray[np.floating]],
    material: Material,
    colors: NDArray[np.floating] | None = None,
    closed: bool = True,
) -> Mesh:
    """Join (rows, columns, 3) `grids` in one mesh of a `material`.

    `colors` is one linear colour, or one a point. If they are `closed`, each grid's last column joins its first.
    """
    vertices = np.concatenate([grid.reshape(-1, 3) for grid in grids], dtype=np.float32)
    firsts = np.cumsum([0, *(grid.size // 3 for grid in grids[:-1])]).tolist()
    topologies = [sheet_topology(len(grid), grid.shape[1], closed) for grid in grids]
    return Mesh(
        vertices,
        np.concatenate([triangles + first for (triangles, _), first in zip(topologies, firsts, strict=True)]),
        np.concatenate([uvs for _, uvs in topologies]),
        (material,),
        colors=None
        if colors is None
        else np.broadcast_to(colors.reshape(-1, 3), vertices.shape).astype(np.float32, "C"),
    )


def plain(color: ArrayLike) -> NDArray[np.uint8]:
    """Return a texture of one sRGB `color`."""
    return np.array(color).astype(np.uint8).reshape(1, 1, 3)
