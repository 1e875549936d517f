"""A stage's meshes as one list of triangles in camera axes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.mesh import Material
from facewright.synth.jit import kernel
from facewright.synth.render.interface import Stage
from facewright.synth.render.normals import vertex_normals

NEAR_M = 0.01  # triangles that come closer to a camera or a point light are not drawn

NORMAL, COLOR, OPENNESS = 0, 3, 6  # columns of `Geometry.attributes`


@dataclass(frozen=True, eq=False)
class Geometry:
    positions: NDArray[np.float32]  # (3, V) camera axes
    screen: NDArray[np.float32]  # (3, V) pixel x and y, and nearness: 1 / z, or -1 too near the camera
    attributes: NDArray[np.float32]  # (V, 8)
    triangles: NDArray[np.int32]  # (T, 3)
    uvs: NDArray[np.float32]  # (T, 3, 2)
    surfaces: NDArray[np.int32]  # (T,) indices into `materials`, `two_sided` and `owners`
    materials: tuple[Material, ...]
    two_sided: NDArray[np.bool_]
    owners: NDArray[np.int64]  # indices into the stage's meshes


@lru_cache(maxsize=1)
def flatten(stage: Stage) -> Geometry:
    """The last result is kept, because a back end and the labels both ask for it."""
    meshes = [placed.mesh for placed in stage.meshes]
    vertex_count, triangle_count = sum(len(m.vertices) for m in meshes), sum(len(m.triangles) for m in meshes)
    materials = tuple(material for mesh in meshes for material in mesh.materials)
    flat = Geometry(
        positions=np.empty((3, vertex_count), np.float32),
        screen=np.empty((3, vertex_count), np.float32),
        attributes=np.ones((vertex_count, 8), np.float32),
        triangles=np.empty((triangle_count, 3), np.int32),
        uvs=np.empty((triangle_count, 3, 2), np.float32),
        surfaces=np.empty(triangle_count, np.int32),
        materials=materials,
        two_sided=np.array([material.two_sided for material in materials], np.bool_),
        owners=np.array([owner for owner, mesh in enumerate(meshes) for _ in mesh.materials], np.int64),
    )
    vertex = triangle = surface = 0
    for placed in stage.meshes:
        mesh, transform = placed.mesh, placed.camera_from_mesh
        rows, faces = slice(vertex, vertex + len(mesh.vertices)), slice(triangle, triangle + len(mesh.triangles))
        normals = vertex_normals(mesh.vertices, mesh.triangles)
        matrix = np.column_stack([transform.rotation, transform.translation])
        _place(mesh.vertices, normals, matrix, flat.positions, flat.attributes, vertex)
        if mesh.colors is not None:
            _tint(flat.attributes[rows], mesh.colors)
        if mesh.openness is not None:
            flat.attributes[rows, OPENNESS] = mesh.openness
        np.add(mesh.triangles, vertex, out=flat.triangles[faces])
        flat.uvs[faces] = mesh.uvs
        flat.surfaces[faces] = surface if mesh.material_ids is None else mesh.material_ids + surface
        vertex, triangle, surface = rows.stop, faces.stop, surface + len(mesh.materials)
    x, y, z = flat.positions
    flat.screen[2] = 1 / np.maximum(z, NEAR_M)
    flat.screen[0] = x * flat.screen[2] * stage.camera.focal_px + stage.camera.width / 2
    flat.screen[1] = y * flat.screen[2] * stage.camera.focal_px + stage.camera.height / 2
    flat.screen[2, z < NEAR_M] = -1
    return flat


@kernel
def _place(
    vertices: NDArray[np.float32],
    normals: NDArray[np.float32],
    matrix: NDArray[np.float64],
    positions: NDArray[np.float32],
    attributes: NDArray[np.float32],
    first: int,
) -> None:
    for axis in range(3):
        a, b, c, shift = matrix[axis]
        for v in range(len(vertices)):
            positions[axis, first + v] = a * vertices[v, 0] + b * vertices[v, 1] + c * vertices[v, 2] + shift
            attributes[first + v, NORMAL + axis] = a * normals[v, 0] + b * normals[v, 1] + c * normals[v, 2]


@kernel
def _tint(attributes: NDArray[np.float32], colors: NDArray[np.float32]) -> None:
    for v in range(len(colors)):
        for channel in range(3):
            attributes[v, COLOR + channel] = colors[v, channel]
