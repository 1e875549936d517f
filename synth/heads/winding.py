"""Making a mesh's triangles all run counter-clockwise, as seen from outside."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from facewright.core.jit import kernel
from facewright.synth.render.mesh import Mesh

_CLEAR_MAJORITY = 0.75  # of a surface's triangles, whose winding is then taken to be the one that was meant


def face_outwards(mesh: Mesh) -> Mesh:
    """The welded `mesh`, with each triangle wound as its neighbours are and each connected surface the right way out.

    A surface that is closed, or has no clear winding, goes by the sign of its own volume. The others may be hollows
    such as a mouth, so they are only ever turned all together.
    """
    first, second, agree = _neighbours(mesh.triangles, len(mesh.vertices))
    surfaces, turned = _consistent(len(mesh.triangles), first, second, agree)
    sizes = np.bincount(surfaces)
    share = np.bincount(surfaces, turned) / sizes
    turned ^= (share > 0.5)[surfaces]
    unclear = np.maximum(share, 1 - share) < _CLEAR_MAJORITY
    closed = 2 * np.bincount(surfaces[first], minlength=len(sizes)) == 3 * sizes

    centred = mesh.vertices - mesh.vertices.mean(axis=0, dtype=np.float64).astype(np.float32)
    volumes, centres, areas = _moments(centred, mesh.triangles, turned, surfaces, len(sizes))
    own_volumes = volumes - np.vecdot(centres / sizes[:, None], areas)  # about each surface's own centre
    turned ^= np.where(closed | unclear, own_volumes < 0, volumes[~unclear].sum() < 0)[surfaces]
    if not turned.any():
        return mesh
    triangles, uvs = mesh.triangles.copy(), mesh.uvs.copy()
    triangles[turned], uvs[turned] = triangles[turned, ::-1], uvs[turned, ::-1]
    return replace(mesh, triangles=triangles, uvs=uvs)


@kernel
def _moments(
    vertices: NDArray[np.float32], triangles: NDArray[np.int32], turned: NDArray, surfaces: NDArray, count: int
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """Sums over the triangles of each of `count` surfaces: of signed volumes, first corners and area vectors."""
    volumes, centres, areas = np.zeros(count), np.zeros((count, 3)), np.zeros((count, 3))
    for row in range(len(triangles)):
        a, b, c, surface = triangles[row, 0], triangles[row, 1], triangles[row, 2], surfaces[row]
        if turned[row]:
            b, c = c, b
        for x, y, z in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            area = np.float64(vertices[b, y] - vertices[a, y]) * (vertices[c, z] - vertices[a, z])
            area -= np.float64(vertices[b, z] - vertices[a, z]) * (vertices[c, y] - vertices[a, y])
            volumes[surface] += area * vertices[a, x]
            centres[surface, x] += vertices[a, x]
            areas[surface, x] += area
    return volumes, centres, areas


@kernel
def _neighbours(triangles: NDArray[np.int32], vertex_count: int) -> tuple[NDArray, NDArray, NDArray[np.bool_]]:
    """The two triangles at each edge that has exactly two, and whether they are wound alike.

    Side 3 t + k runs from corner k of triangle t to the next. The sides are listed by their lower vertex.
    """
    heads, links = np.full(vertex_count, -1, np.int32), np.empty(triangles.size, np.int32)
    highs = np.empty(triangles.size, np.int32)
    for row in range(len(triangles)):
        for corner in range(3):
            a, b, c = triangles[row, corner], triangles[row, (corner + 1) % 3], triangles[row, (corner + 2) % 3]
            if a != b and b != c and c != a:
                side = 3 * row + corner
                highs[side], links[side], heads[min(a, b)] = max(a, b), heads[min(a, b)], side

    first, second = np.empty(triangles.size // 2, np.int32), np.empty(triangles.size // 2, np.int32)
    agree, found = np.empty(triangles.size // 2, np.bool_), 0
    uses, latest = np.zeros(vertex_count, np.int32), np.empty(vertex_count, np.int32)  # by the higher vertex
    for low in range(vertex_count):
        side = heads[low]
        while side >= 0:
            uses[highs[side]] += 1
            latest[highs[side]], side = side, links[side]
        side = heads[low]
        while side >= 0:
            row, other = side // 3, latest[highs[side]]
            twice = triangles[row, (side + 2) % 3] == triangles[other // 3, (other + 2) % 3]  # one triangle
            if uses[highs[side]] == 2 and not twice:
                first[found], second[found] = row, other // 3
                agree[found] = triangles[row, side % 3] != triangles[other // 3, other % 3]
                found += 1
            uses[highs[side]], side = 0, links[side]
    return first[:found], second[:found], agree[:found]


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
    as_is, reversed_ = _components(2 * total, np.r_[one, one + total], np.r_[other + total, other]).reshape(2, -1)
    return np.unique(np.minimum(as_is, reversed_), return_inverse=True)[1][patches], (as_is > reversed_)[patches]


def _components(count: int, first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.int32]:
    return connected_components(coo_array((np.ones(len(first)), (first, second)), (count, count)), directed=False)[1]
