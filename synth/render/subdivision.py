"""Splitting the triangles that are too long to follow a lens's distortion, so that straight edges bend as they must."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.synth.render.calibrated import CalibratedCamera
from facewright.synth.render.distortion import distorted
from facewright.synth.render.geometry import NEAR_M
from facewright.synth.render.interface import PlacedMesh
from facewright.synth.render.raster import F32, corners

TOLERANCE_PX = 0.2  # by which a place on an edge may lie from where the lens would put it
_TOLERANCE_OUTSIDE = 0.1  # what an edge outside the image is allowed more, as a share of its distance from it
_MOST_CURVATURE = 3.0  # of a distortion, per focal length; edges too short to bend under it are not tested
_TRIED_PER_FOCAL_LENGTH = 4  # further places along a long edge
_MOST_ROUNDS = 30


def subdivided(placed: PlacedMesh, camera: CalibratedCamera) -> PlacedMesh:
    """Return a `placed` mesh with the edges halved that the `camera` would bend. Its vertices keep their numbers.

    Each edge is judged by itself, so the triangles on its two sides agree, and no gap opens between them.
    """
    mesh, transform = placed.mesh, placed.camera_from_mesh
    lens = tuple(map(float, (camera.focal_px, camera.focal_y_px, *camera.centre, camera.width, camera.height)))
    places = mesh.vertices @ transform.rotation.T.astype(F32) + transform.translation.astype(F32)
    edges = _bent_edges(places, mesh.triangles, lens, camera.distortion.model)
    if edges.max(initial=-1) < 0:
        return placed
    names = "vertices", "normals", "colors", "openness", "canonical"
    columns: dict[str, Any] = {name: values for name in names if (values := getattr(mesh, name)) is not None}
    columns["places"] = places
    triangles, uvs, parents, kept = mesh.triangles, mesh.uvs, np.arange(len(edges)), []
    for _ in range(_MOST_ROUNDS):
        if not (bent := np.flatnonzero(edges >= 0)).size:
            break
        straight = np.flatnonzero(edges < 0)
        kept.append(tuple(each.take(straight, axis=0) for each in (triangles, uvs, parents)))
        turned = bent[:, None], (edges[bent, None] + np.arange(3)) % 3  # so that the first edge is the bent one
        triangles, uvs = np.concatenate([triangles[turned]] * 2), np.concatenate([uvs[turned]] * 2)
        parents = np.tile(parents[bent], 2)
        (first, second, _), count = triangles[: len(bent)].T.copy(), len(bent)
        triangles[:count, 1] = triangles[count:, 0] = len(columns["vertices"]) + np.arange(count)
        uvs[:count, 1] = uvs[count:, 0] = uvs[:count, :2].mean(axis=1)
        columns = {name: np.concatenate([each, (each[first] + each[second]) / 2]) for name, each in columns.items()}
        edges = _bent_edges(columns["places"], triangles, lens, camera.distortion.model)
    triangles, uvs, parents = map(np.concatenate, zip(*kept, (triangles, uvs, parents), strict=True))
    del columns["places"]
    normals, ids = columns.pop("normals"), None if mesh.material_ids is None else mesh.material_ids[parents]
    finer = replace(mesh, triangles=triangles, uvs=uvs, material_ids=ids, **columns)
    vars(finer)["normals"] = normals  # those of the flat pieces would shade it otherwise
    return replace(placed, mesh=finer)


@kernel
def _bent_edges(
    places: NDArray[np.float32], triangles: NDArray[np.int32], lens: tuple, model: NDArray[np.float64]
) -> NDArray[np.int64]:
    """For each triangle between `places` in camera axes, the corner at which its longest bent edge starts, or -1."""
    edges, shortest = np.full(len(triangles), -1), F32(9 * TOLERANCE_PX / (_MOST_CURVATURE * max(lens[0], lens[1])))
    for t in range(len(triangles)):
        a, b, c = corners(triangles, t)
        if min(places[a, 2], places[b, 2], places[c, 2]) <= NEAR_M:
            continue  # it is not drawn
        near_a, near_b, near_c = F32(1) / places[a, 2], F32(1) / places[b, 2], F32(1) / places[c, 2]
        xs = places[a, 0] * near_a, places[b, 0] * near_b, places[c, 0] * near_c
        ys = places[a, 1] * near_a, places[b, 1] * near_b, places[c, 1] * near_c
        if (max(xs) - min(xs)) ** 2 + (max(ys) - min(ys)) ** 2 <= shortest:
            continue
        longest = shortest
        for corner in range(3):
            x0, y0, x1, y1 = xs[corner], ys[corner], xs[(corner + 1) % 3], ys[(corner + 1) % 3]
            squared = (x1 - x0) ** 2 + (y1 - y0) ** 2
            if squared > longest and _is_bent((float(x0), float(y0), float(x1), float(y1)), lens, model):
                edges[t], longest = corner, squared
    return edges


@inlined
def _is_bent(ends: tuple[float, float, float, float], lens: tuple, model: NDArray[np.float64]) -> bool:
    """Two places at least are tried, since the middle of an edge through the image's centre stays where it is."""
    (x0, y0, x1, y1), (fx, fy, cx, cy, width, height) = ends, lens
    (u0, v0), (u1, v1), off_px = distorted(x0, y0, model), distorted(x1, y1, model), 0.0
    steps = 3 + int(min(abs(x1 - x0) + abs(y1 - y0), 100) * _TRIED_PER_FOCAL_LENGTH)
    for step in range(1, steps):
        share = step / steps
        u, v = distorted(x0 + share * (x1 - x0), y0 + share * (y1 - y0), model)
        u, v = (u - u0 - share * (u1 - u0)) * fx, (v - v0 - share * (v1 - v0)) * fy
        off_px = max(off_px, np.sqrt(u * u + v * v))
    left, right, top, bottom = (
        min(u0, u1) * fx + cx,
        max(u0, u1) * fx + cx,
        min(v0, v1) * fy + cy,
        max(v0, v1) * fy + cy,
    )
    return off_px > TOLERANCE_PX + _TOLERANCE_OUTSIDE * max(left - width, -right, top - height, -bottom, 0.0)
