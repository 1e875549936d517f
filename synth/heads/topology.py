"""How a mesh's triangles join up."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.render.mesh import Mesh

_MIN_AGREEMENT = 0.9  # the share of their corners on which two meshes of one topology agree


def weld(mesh: Mesh) -> Mesh:
    """The `mesh` with the vertices that have one position and colour joined, and without those that are unused."""
    keys = mesh.vertices if mesh.colors is None else np.hstack([mesh.vertices, mesh.colors])
    bits = np.add(keys, 0, dtype=np.float32, order="C").view(np.uint32)  # the sum turns -0 into 0
    return compact(replace(mesh, triangles=_first_equal_rows(bits)[mesh.triangles]))


def compact(mesh: Mesh) -> Mesh:
    """The `mesh` without the vertices that no triangle uses."""
    used = np.zeros(len(mesh.vertices), bool)
    used[mesh.triangles] = True
    if used.all():
        return mesh
    triangles = (np.cumsum(used, dtype=np.int32) - 1)[mesh.triangles]
    colors = None if mesh.colors is None else mesh.colors[used]
    return replace(mesh, vertices=mesh.vertices[used], triangles=triangles, colors=colors)


def corresponding_vertices(triangles: NDArray[np.int32], other: NDArray[np.int32]) -> NDArray[np.int32] | None:
    """For each vertex of the compact mesh with `triangles`, the same vertex of the one with the `other` triangles.

    The result is None if the two have different topologies. They are matched by their triangles' corners, of which
    a few may disagree: vertices that coincide in only one mesh, such as those of shut lips, are welded in only that
    one, and a polygon that is concave in only one is cut along another diagonal there.
    """
    if triangles.shape != other.shape:
        return None
    ours, theirs = triangles.ravel(), other.ravel()
    matches, back = _commonest_partners(ours, theirs), _commonest_partners(theirs, ours)
    agree = (matches[ours] == theirs) & (back[theirs] == ours)
    return matches if agree.mean() > _MIN_AGREEMENT else None


def _commonest_partners(ours: NDArray[np.int32], theirs: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each of our vertices, the one of theirs that is most often at the same corner."""
    pairs, firsts, counts = np.unique(ours.astype(np.int64) << 32 | theirs, return_index=True, return_counts=True)
    best_first = np.lexsort([firsts, -counts, pairs >> 32])
    return theirs[firsts[best_first[np.diff(pairs >> 32, prepend=-1) > 0]]]


@kernel
def _first_equal_rows(rows: NDArray[np.uint32]) -> NDArray[np.int32]:
    """For each row, the index of the first that equals it. This hash table is several times quicker than a sort."""
    slots = np.full(2 * len(rows) + 1, -1, np.int32)
    firsts = np.empty(len(rows), np.int32)
    for row in range(len(rows)):
        code = np.uint64(0)
        for column in range(rows.shape[1]):
            code = (code ^ np.uint64(rows[row, column])) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(32)
        slot = np.int64(code % np.uint64(len(slots)))
        while slots[slot] >= 0:
            column = 0
            while column < rows.shape[1] and rows[slots[slot], column] == rows[row, column]:
                column += 1
            if column == rows.shape[1]:
                break
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot] = row
        firsts[row] = slots[slot]
    return firsts
