"""Splitting the triangles that are too long to follow a lens's distortion, so that straight edges bend as they must."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.synth.render.calibrated import CalibratedCamera
from facewright.synth.render.distortion import distorted
from facewright.synth.render.geometry import NEAR_M
from facewright.synth.render.interface import PlacedMesh

TOLERANCE_PX = 0.2  # by which a place on an edge may lie from where the lens would put it
_TOLERANCE_OUTSIDE = 0.02  # what an edge outside the image is allowed more, as a share of its distance from it
_SHORT = 0.01  # focal lengths; an edge below this bends too little to be worth testing
_MOST_ROUNDS = 30


def subdivided(placed: PlacedMesh, camera: CalibratedCamera) -> PlacedMesh:
    """Return a `placed` mesh with the edges halved that the `camera` would bend. Its vertices keep their numbers.

    Each edge is judged by itself, so the triangles on its two sides agree, and no gap opens between them.
    """
    mesh, transform = placed.mesh, placed.camera_from_mesh
    view = transform.rotation, transform.translation, camera.matrix, (camera.width, camera.height)
    edges = _bent_edges(mesh.vertices, mesh.triangles, view, camera.distortion.model)
    if edges.max(initial=-1) < 0:
        return placed
    names = "vertices", "normals", "colors", "openness", "canonical"
    columns = {name: values for name in names if (values := getattr(mesh, name)) is not None}
    triangles, uvs, parents, kept = mesh.triangles, mesh.uvs, np.arange(len(edges)), []
    for _ in range(_MOST_ROUNDS):
        if not (bent := np.flatnonzero(edges >= 0)).size:
            break
        kept.append((triangles[edges < 0], uvs[edges < 0], parents[edges < 0]))
        turned = bent[:, None], (edges[bent, None] + np.arange(3)) % 3  # so that the first edge is the bent one
        triangles, uvs, parents = (
            np.concatenate([each] * 2) for each in (triangles[turned], uvs[turned], parents[bent])
        )
        (first, second, _), count = triangles[: len(bent)].T.copy(), len(bent)
        triangles[:count, 1] = triangles[count:, 0] = len(columns["vertices"]) + np.arange(count)
        uvs[:count, 1] = uvs[count:, 0] = uvs[:count, :2].mean(axis=1)
        columns = {name: np.concatenate([each, (each[first] + each[second]) / 2]) for name, each in columns.items()}
        edges = _bent_edges(columns["vertices"], triangles, view, camera.distortion.model)
    triangles, uvs, parents = map(np.concatenate, zip(*kept, (triangles, uvs, parents), strict=True))
    normals, ids = columns.pop("normals"), None if mesh.material_ids is None else mesh.material_ids[parents]
    finer = replace(mesh, triangles=triangles, uvs=uvs, material_ids=ids, **columns)
    vars(finer)["normals"] = normals  # those of the flat pieces would shade it otherwise
    return replace(placed, mesh=finer)


@kernel
def _bent_edges(
    vertices: NDArray[np.float32], triangles: NDArray[np.int32], view: tuple, model: NDArray[np.float64]
) -> NDArray[np.int64]:
    """For each triangle, the corner at which its longest bent edge starts, or -1."""
    rotation, translation, matrix, size = view
    rays = np.empty((len(vertices), 3))
    for v in range(len(vertices)):
        x, y, z = vertices[v, 0], vertices[v, 1], vertices[v, 2]
        for axis in range(3):
            rays[v, axis] = rotation[axis, 0] * x + rotation[axis, 1] * y + rotation[axis, 2] * z + translation[axis]
        rays[v, 0], rays[v, 1] = rays[v, 0] / max(rays[v, 2], NEAR_M), rays[v, 1] / max(rays[v, 2], NEAR_M)
    edges = np.full(len(triangles), -1)
    for t in range(len(triangles)):
        longest = _SHORT**2
        if min(rays[triangles[t, 0], 2], rays[triangles[t, 1], 2], rays[triangles[t, 2], 2]) <= NEAR_M:
            continue  # it is not drawn
        for corner in range(3):
            a, b = triangles[t, corner], triangles[t, (corner + 1) % 3]
            squared = (rays[a, 0] - rays[b, 0]) ** 2 + (rays[a, 1] - rays[b, 1]) ** 2
            if squared > longest and _is_bent((rays[a, 0], rays[a, 1], rays[b, 0], rays[b, 1]), matrix, size, model):
                edges[t], longest = corner, squared
    return edges


@inlined
def _is_bent(
    ends: tuple[float, float, float, float],
    matrix: NDArray[np.float64],
    size: tuple[int, int],
    model: NDArray[np.float64],
) -> bool:
    """Two places are tried, since the middle of an edge through the image's centre stays where it is."""
    x0, y0, x1, y1 = ends
    (u0, v0), (u1, v1), off_px = distorted(x0, y0, model), distorted(x1, y1, model), 0.0
    for share in (1 / 3, 2 / 3):
        u, v = distorted(x0 + share * (x1 - x0), y0 + share * (y1 - y0), model)
        u, v = (u - u0 - share * (u1 - u0)) * matrix[0, 0], (v - v0 - share * (v1 - v0)) * matrix[1, 1]
        off_px = max(off_px, np.sqrt(u * u + v * v))
    left, right = min(u0, u1) * matrix[0, 0] + matrix[0, 2], max(u0, u1) * matrix[0, 0] + matrix[0, 2]
    top, bottom = min(v0, v1) * matrix[1, 1] + matrix[1, 2], max(v0, v1) * matrix[1, 1] + matrix[1, 2]
    return off_px > TOLERANCE_PX + _TOLERANCE_OUTSIDE * max(left - size[0], -right, top - size[1], -bottom, 0.0)
