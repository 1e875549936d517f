"""A world's meshes as one list of triangles in camera axes."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.jit import kernel
from facewright.synth.render.interface import World
from facewright.synth.render.mesh import Material
from facewright.synth.render.raster import F32, TRIANGLE_MASK, Triangles

NEAR_M = 0.01  # triangles that come closer to a camera or a point light are not drawn

NORMAL, COLOR, OPENNESS, ATTRIBUTES = 0, 3, 6, 8  # columns of `Geometry.attributes`, and their number


@dataclass(frozen=True, eq=False)
class Geometry:
    """A world's meshes, joined into the arrays that the kernels read. Each field's comment gives its layout."""

    positions: NDArray[np.float32]  # (3, V) camera axes
    screen: NDArray[np.float32]  # (3, V) see `project`
    attributes: NDArray[np.float32]  # (V + 1, 8); the last column is 1, and the last row is padding
    faces: Triangles  # its surfaces index `materials` and `owners`
    materials: tuple[Material, ...]
    owners: NDArray[np.int64]  # indices into the world's meshes
    layers: tuple["Geometry", ...] = ()  # the opaque and the see-through triangles, if there are any of the latter

    @property
    def uvs(self) -> NDArray[np.float32]:
        """The (T, 3, 2) texture coordinates."""
        return self.faces.uvs


@lru_cache(maxsize=1)
def flatten(world: World) -> Geometry:
    """Join the meshes of a `world`. The last result is cached, because a back end and the labels both ask for it."""
    meshes = [placed.mesh for placed in world.meshes]
    vertex_count, triangle_count = sum(len(m.vertices) for m in meshes), sum(len(m.triangles) for m in meshes)
    if triangle_count > TRIANGLE_MASK:
        raise InputError(f"an image has {triangle_count:,} triangles, and the limit is {TRIANGLE_MASK:,}")
    materials = tuple(material for mesh in meshes for material in mesh.materials)
    flat = Geometry(
        positions=np.empty((3, vertex_count), np.float32),
        screen=np.empty((3, vertex_count), np.float32),
        attributes=np.ones((vertex_count + 1, ATTRIBUTES), np.float32),
        faces=Triangles(
            triangles=np.empty((triangle_count, 3), np.int32),
            surfaces=np.empty(triangle_count, np.int32),
            two_sided=np.array([material.two_sided for material in materials], np.bool_),
            cut_outs=np.array(
                [m.opacities.address if m.opacities and m.is_cut_out else 0 for m in materials], np.int64
            ),
            uvs=np.empty((triangle_count, 3, 2), np.float32),
        ),
        materials=materials,
        owners=np.array([owner for owner, mesh in enumerate(meshes) for _ in mesh.materials], np.int64),
    )
    vertex = triangle = surface = 0
    for placed in world.meshes:
        mesh, rotation = placed.mesh, placed.camera_from_mesh.rotation.astype(F32)
        rows, faces = slice(vertex, vertex + len(mesh.vertices)), slice(triangle, triangle + len(mesh.triangles))
        _place(mesh.vertices, rotation, placed.camera_from_mesh.translation.astype(F32), flat.positions, vertex)
        _fill_attributes(mesh.normals, rotation, mesh.colors, mesh.openness, flat.attributes[rows])
        np.add(mesh.triangles, vertex, out=flat.faces.triangles[faces])
        np.add(0 if mesh.material_ids is None else mesh.material_ids, surface, out=flat.faces.surfaces[faces])
        flat.uvs[faces] = mesh.uvs
        vertex, triangle, surface = rows.stop, faces.stop, surface + len(mesh.materials)
    matrix = np.zeros((3, 4), F32)
    matrix[:, :3] = world.camera.matrix
    project(flat.positions, matrix, flat.screen)
    return _with_layers(flat) if any(material.is_see_through for material in materials) else flat


def _with_layers(flat: Geometry) -> Geometry:
    """Set the see-through triangles apart. Those that hide nothing shrink to a point, so all keep their numbers."""
    faces = flat.faces
    chosen = np.flatnonzero(np.array([material.is_see_through for material in flat.materials]).take(faces.surfaces))
    clear = faces._replace(triangles=faces.triangles[chosen], surfaces=faces.surfaces[chosen], uvs=faces.uvs[chosen])
    hides = np.array([material.hides for material in flat.materials]).take(clear.surfaces)
    faces.triangles[chosen[~hides]] = 0
    opaque = faces._replace(triangles=faces.triangles.copy())
    opaque.triangles[chosen] = 0
    return replace(flat, layers=(replace(flat, faces=opaque), replace(flat, faces=clear)))


@kernel
def project(points: NDArray[np.float32], matrix: NDArray[np.float32], screen: NDArray[np.float32]) -> None:
    """Project (3, V) `points` through a (3, 4) `matrix` into the (3, V) array `screen`.

    Its rows are x, y and nearness, which is 1 / depth, or -1 for a point that is closer than `NEAR_M`.
    """
    m = matrix.copy()  # a fresh array cannot overlap the output, which lets the loop be vectorised
    for i in range(points.shape[1]):
        x, y, z = points[0, i], points[1, i], points[2, i]
        depth = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3]
        nearness = F32(1) / max(depth, F32(NEAR_M))
        screen[0, i] = (m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3]) * nearness
        screen[1, i] = (m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3]) * nearness
        screen[2, i] = nearness if depth > F32(NEAR_M) else F32(-1)


@kernel
def _place(
    vertices: NDArray[np.float32],
    rotation: NDArray[np.float32],
    shift: NDArray[np.float32],
    positions: NDArray[np.float32],
    first: int,
) -> None:
    flat = vertices.reshape(-1)
    for axis in range(3):
        (a, b, c), d, row = rotation[axis], shift[axis], positions[axis, first:]
        for v in range(len(vertices)):
            row[v] = a * flat[3 * v] + b * flat[3 * v + 1] + c * flat[3 * v + 2] + d


@kernel
def _fill_attributes(
    normals: NDArray[np.float32],
    rotation: NDArray[np.float32],
    colors: NDArray[np.float32] | None,
    openness: NDArray[np.float32] | None,
    attributes: NDArray[np.float32],
) -> None:
    r = rotation.copy()
    for v in range(len(normals)):
        x, y, z = normals[v, 0], normals[v, 1], normals[v, 2]
        for k in range(3):
            attributes[v, NORMAL + k] = r[k, 0] * x + r[k, 1] * y + r[k, 2] * z
            if colors is not None:
                attributes[v, COLOR + k] = colors[v, k]
        if openness is not None:
            attributes[v, OPENNESS] = openness[v]
