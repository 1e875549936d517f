"""The shade that a peak, a brim or a hood throws on the face, where the light comes from all around."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.render.mesh import Mesh

F32 = np.float32
_CELL_M = 0.028  # the hat's surface in each such cube counts as one disc
_FROM_ABOVE = 0.9  # how much more than its share of the soft light comes from straight above
_LEAST_OPEN = 0.16  # a hat's underside passes some light on


def shaded_by(skin: Mesh, hat: Mesh) -> Mesh:
    """Return the mesh of a head's `skin`, less open to the surroundings where a `hat` hides them."""
    points, normals = np.ascontiguousarray(skin.vertices.T), np.ascontiguousarray(skin.normals.T)
    open_share = np.maximum(1 - _hidden_share(points, normals, _discs(hat.vertices, hat.triangles)), F32(_LEAST_OPEN))
    return replace(skin, openness=open_share if skin.openness is None else skin.openness * open_share)


def _discs(vertices: NDArray[np.float32], triangles: NDArray[np.int32]) -> NDArray[np.float32]:
    """The (N, 4) centres and squared radii of a few discs that stand for a surface."""
    a, b, c = vertices.take(triangles.T, axis=0)
    one, other, centres = b - a, c - a, (a + b + c) / 3
    areas = np.sqrt(np.abs(np.vecdot(one, one) * np.vecdot(other, other) - np.vecdot(one, other) ** 2)) / 2
    cells = ((centres - centres.min(0)) / _CELL_M).astype(int) @ (1, 20, 400)
    totals = np.bincount(cells, areas)
    kept = np.flatnonzero(totals > 0.1 * _CELL_M**2)
    means = [np.bincount(cells, areas * axis)[kept] / totals[kept] for axis in centres.T]
    # Several layers hide no more than one does, and most discs are seen aslant.
    return np.stack([*means, np.minimum(totals[kept], 1.3 * _CELL_M**2) * 0.75 / np.pi], 1, dtype=F32)


@kernel
def _hidden_share(
    points: NDArray[np.float32], normals: NDArray[np.float32], discs: NDArray[np.float32]
) -> NDArray[np.float32]:
    """For (3, N) points, as in Bunnell's "Dynamic Ambient Occlusion and Indirect Lighting" (2005)."""
    hidden = np.zeros(points.shape[1], np.float32)
    xs, ys, zs, nx, ny, nz = points[0], points[1], points[2], normals[0], normals[1], normals[2]
    for k in range(len(discs)):
        x, y, z, size = discs[k, 0], discs[k, 1], discs[k, 2], discs[k, 3]
        for v in range(len(hidden)):
            dx, dy, dz = x - xs[v], y - ys[v], z - zs[v]
            squared = dx * dx + dy * dy + dz * dz + F32(2) * size
            facing = max(dx * nx[v] + dy * ny[v] + dz * nz[v], F32(0))
            hidden[v] += size * facing * (np.sqrt(squared) + F32(_FROM_ABOVE) * dy) / (squared * squared)
    return hidden
