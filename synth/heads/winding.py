"""Making a mesh's triangles all run counter-clockwise, as seen from outside."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from facewright.synth.render.mesh import Mesh

_CLEAR_MAJORITY = 0.75  # of a surface's triangles, whose winding is then taken to be the one that was meant


def face_outwards(mesh: Mesh) -> Mesh:
    """The welded `mesh`, with each triangle wound as its neighbours are and each connected surface the right way out.

    A surface that is closed, or has no clear winding, is judged by its own volume. The others may be hollows such as
    a mouth, so they are only ever turned all together.
    """
    first, second, agree = _neighbours(mesh.triangles)
    surfaces, turned = _consistent(len(mesh.triangles), first, second, agree)
    sizes = np.bincount(surfaces)
    share = np.bincount(surfaces, turned) / sizes
    turned ^= (share > 0.5)[surfaces]
    unclear = np.maximum(share, 1 - share) < _CLEAR_MAJORITY
    closed = 2 * np.bincount(surfaces[first], minlength=len(sizes)) == 3 * sizes

    a, b, c = (mesh.vertices - mesh.vertices.mean(axis=0, dtype=np.float64)).astype(np.float32)[mesh.triangles.T]
    normals = np.cross(b - a, c - a)
    normals[turned] *= -1
    volumes = np.bincount(surfaces, np.vecdot(a, normals))  # about the whole mesh's centre
    centres, areas = (np.column_stack([np.bincount(surfaces, axis) for axis in each.T]) for each in (a, normals))
    own_volumes = volumes - np.vecdot(centres / sizes[:, None], areas)
    turned ^= np.where(closed | unclear, own_volumes < 0, volumes[~unclear].sum() < 0)[surfaces]
    if not turned.any():
        return mesh
    triangles, uvs = mesh.triangles.copy(), mesh.uvs.copy()
    triangles[turned], uvs[turned] = triangles[turned, ::-1], uvs[turned, ::-1]
    return replace(mesh, triangles=triangles, uvs=uvs)


def _neighbours(triangles: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.bool_]]:
    """The two triangles at each edge that has exactly two, and whether they are wound alike."""
    starts, ends, across = (np.roll(triangles, -shift, axis=1).ravel() for shift in range(3))
    edges = np.minimum(starts, ends).astype(np.int64) << 32 | np.maximum(starts, ends)
    proper = np.flatnonzero((starts != ends) & (ends != across) & (across != starts)).astype(np.int32)
    order = proper[np.argsort(edges[proper])]
    same = np.r_[False, np.diff(edges[order]) == 0, False]
    pairs = np.flatnonzero(same[1:-1] & ~same[:-2] & ~same[2:])
    one, other = order[pairs], order[pairs + 1]
    distinct = across[one] != across[other]  # a triangle that is stored twice is not its own neighbour
    one, other = one[distinct], other[distinct]
    return one // 3, other // 3, starts[one] != starts[other]


def _consistent(
    count: int, first: NDArray[np.int32], second: NDArray[np.int32], agree: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The connected surface that each triangle is in, and which triangles to turn so that neighbours agree.

    Patches that are wound alike turn as wholes, and their longest borders decide. So a flaw in a scan that makes
    agreement impossible does not spread.
    """
    patches = _components(count, first[agree], second[agree])
    total = int(patches.max()) + 1
    low, high = np.sort([patches[first[~agree]], patches[second[~agree]]], axis=0)
    borders = coo_array((np.full(np.sum(low != high), -1.0), (low[low != high], high[low != high])), (total, total))
    one, other = minimum_spanning_tree(borders.tocsr()).nonzero()
    # Each patch has a node for either winding, joined to the opposite winding of the patches that it borders.
    kept, reversed_ = _components(2 * total, np.r_[one, one + total], np.r_[other + total, other]).reshape(2, -1)
    return np.unique(np.minimum(kept, reversed_), return_inverse=True)[1][patches], (kept > reversed_)[patches]


def _components(count: int, first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.int32]:
    return connected_components(coo_array((np.ones(len(first)), (first, second)), (count, count)), directed=False)[1]
