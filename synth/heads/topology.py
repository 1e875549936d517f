"""How a mesh's triangles join up."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.mesh import Mesh


def weld(mesh: Mesh) -> Mesh:
    """Join the vertices that have one position and colour, and drop those that no triangle uses."""
    keys = mesh.vertices if mesh.colors is None else np.hstack([mesh.vertices, mesh.colors])
    order = np.lexsort(keys.T)  # stable, so each run of equal vertices starts with its earliest
    starts = np.r_[True, (keys[order[1:]] != keys[order[:-1]]).any(axis=1)]
    earliest = np.empty(len(order), np.int32)
    earliest[order] = order[starts][np.cumsum(starts) - 1]
    return compact(replace(mesh, triangles=earliest[mesh.triangles]))


def compact(mesh: Mesh) -> Mesh:
    """Drop the vertices that no triangle uses."""
    used = np.zeros(len(mesh.vertices), bool)
    used[mesh.triangles] = True
    triangles = (np.cumsum(used, dtype=np.int32) - 1)[mesh.triangles]
    colors = None if mesh.colors is None else mesh.colors[used]
    return replace(mesh, vertices=mesh.vertices[used], triangles=triangles, colors=colors)


def first_corners(triangles: NDArray[np.int32]) -> NDArray[np.int64]:
    """For each vertex of a compact mesh, where it first comes in the flattened triangles."""
    return np.unique(triangles, return_index=True)[1]


def counterparts(triangles: NDArray[np.int32], other: NDArray[np.int32]) -> NDArray[np.int32] | None:
    """For each vertex of one mesh, the same vertex of another, or None if the two have different topologies.

    Vertices that happen to coincide in only one of them, such as those of shut lips, are welded in only that one.
    So the meshes are matched by their triangles' corners, and a few of those may disagree.
    """
    if triangles.shape != other.shape:
        return None
    matches = other.ravel()[first_corners(triangles)]
    back = triangles.ravel()[first_corners(other)]
    agree = (matches[triangles] == other) & (back[other] == triangles)
    return matches if agree.mean() > 0.9 else None
