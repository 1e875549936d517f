"""A world's meshes as one list of triangles in camera axes."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, counting, floats, greater, least, lesser, load, where
from facewright.synth.render.interface import World
from facewright.synth.render.mesh import Material
from facewright.synth.render.raster import F32, TRIANGLE_MASK, Triangles

NEAR_M = 0.01  # triangles that come closer to a camera or a point light are not drawn

NORMAL, COLOR, OPENNESS, ATTRIBUTES = 0, 3, 6, 8  # columns of `Geometry.attributes`, and their number
_NO_COLORS, _NO_OPENNESS = np.empty((0, 3), F32), np.empty(0, F32)


@dataclass(frozen=True, eq=False)
class Geometry:
    """A world's meshes, joined into the arrays that the kernels read. Each field's comment gives its layout."""

    positions: NDArray[np.float32]  # (3, V) camera axes
    screen: NDArray[np.float32]  # (3, V) see `project`
    attributes: NDArray[np.float32]  # (V + 1, 8); the last column is 1, and the last row is padding
    faces: Triangles  # its surfaces index `materials` and `owners`
    materials: tuple[Material, ...]
    owners: NDArray[np.int64]  # indices into the world's meshes
    starts: NDArray[np.int64]  # (M + 1, 2) each mesh's first vertex and first triangle, and then their numbers
    layers: tuple["Geometry", ...] = ()  # the opaque and the see-through triangles, if there are any of the latter

    @property
    def uvs(self) -> NDArray[np.float32]:
        """The (T, 3, 2) texture coordinates."""
        return self.faces.uvs

    @cached_property
    def bounds(self) -> NDArray[np.float32]:
        """The (M, 4) `bounds_of` each mesh on the screen."""
        firsts = self.starts[:, 0].tolist()
        return np.array([bounds_of(self.screen, *span) for span in pairwise(firsts)], F32).reshape(-1, 4)


@lru_cache(maxsize=1)
def flatten(world: World) -> Geometry:
    """Join the meshes of a `world`. The last result is cached, because a back end and the labels both ask for it."""
    meshes = [placed.mesh for placed in world.meshes]
    starts = np.array([(0, 0), *((len(m.vertices), len(m.triangles)) for m in meshes)], np.int64).cumsum(axis=0)
    vertex_count, triangle_count = starts[-1].tolist()
    if triangle_count > TRIANGLE_MASK:
        raise InputError(f"an image has {triangle_count:,} triangles, and the limit is {TRIANGLE_MASK:,}")
    materials = tuple(material for mesh in meshes for material in mesh.materials)
    flat = Geometry(
        positions=np.empty((3, vertex_count), np.float32),
        screen=np.empty((3, vertex_count), np.float32),
        attributes=np.empty((vertex_count + 1, ATTRIBUTES), np.float32),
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
        starts=starts,
    )
    flat.attributes[-1] = 1
    vertex = triangle = surface = 0
    for placed in world.meshes:
        mesh, transform = placed.mesh, placed.camera_from_mesh
        faces = slice(triangle, triangle + len(mesh.triangles))
        colors = _NO_COLORS if mesh.colors is None else mesh.colors
        own = mesh.vertices, mesh.normals, colors, _NO_OPENNESS if mesh.openness is None else mesh.openness
        _place(
            own,
            transform.rotation.astype(F32),
            transform.translation.astype(F32),
            flat.positions,
            flat.attributes,
            vertex,
        )
        np.add(mesh.triangles, vertex, out=flat.faces.triangles[faces])
        np.add(0 if mesh.material_ids is None else mesh.material_ids, surface, out=flat.faces.surfaces[faces])
        flat.uvs[faces] = mesh.uvs
        vertex, triangle, surface = vertex + len(mesh.vertices), faces.stop, surface + len(mesh.materials)
    matrix = np.zeros((3, 4), F32)
    matrix[:, :3] = world.camera.matrix
    project(flat.positions, matrix, flat.screen)
    world.camera.distort(flat.screen)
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


@inlined
def _row(matrix: NDArray[np.float32], row: int) -> tuple[np.float32, ...]:
    """Numbers cannot overlap an output as an array can, which lets a loop be vectorised."""
    return matrix[row, 0], matrix[row, 1], matrix[row, 2], matrix[row, 3]


@kernel
def project(points: NDArray[np.float32], matrix: NDArray[np.float32], screen: NDArray[np.float32]) -> None:
    """Project (3, V) `points` through a (3, 4) `matrix` into the (3, V) array `screen`.

    Its rows are x, y and nearness, which is 1 / depth, or -1 for a point that is closer than `NEAR_M`.
    """
    to_x, to_y, to_depth = _row(matrix, 0), _row(matrix, 1), _row(matrix, 2)
    for i in range(points.shape[1]):
        x, y, z = points[0, i], points[1, i], points[2, i]
        depth = to_depth[0] * x + to_depth[1] * y + to_depth[2] * z + to_depth[3]
        nearness = F32(1) / max(depth, F32(NEAR_M))
        screen[0, i] = (to_x[0] * x + to_x[1] * y + to_x[2] * z + to_x[3]) * nearness
        screen[1, i] = (to_y[0] * x + to_y[1] * y + to_y[2] * z + to_y[3]) * nearness
        screen[2, i] = nearness if depth > F32(NEAR_M) else F32(-1)


@kernel
def bounds_of(screen: NDArray[np.float32], first: int, stop: int) -> tuple[np.float32, ...]:
    """Return the left, top, right and bottom of a box around the points from `first` up to `stop` on a `screen`."""
    if screen.shape[1] < WIDTH:  # too few to read as a vector, or to be worth passing over
        return F32(-1e30), F32(-1e30), F32(1e30), F32(1e30)
    left = top = floats(1e30)
    right = bottom = floats(-1e30)
    for at in range(first, stop, WIDTH):  # the last vector runs on into the next row
        x, y, is_own = load(screen, at), load(screen, screen.shape[1] + at), counting() < stop - at
        left, right = where(is_own, lesser(left, x), left), where(is_own, greater(right, x), right)
        top, bottom = where(is_own, lesser(top, y), top), where(is_own, greater(bottom, y), bottom)
    return least(left), least(top), -least(0 - right), -least(0 - bottom)


@kernel
def _place(
    mesh: tuple[NDArray[np.float32], ...],
    r: NDArray[np.float32],
    shift: NDArray[np.float32],
    positions: NDArray[np.float32],
    attributes: NDArray[np.float32],
    first: int,
) -> None:
    """Fill the rows from `first` on with a mesh's vertices, normals, and colours and openness, which may be empty."""
    vertices, normals, colors, openness = mesh
    for axis in range(3):
        a, b, c, d = r[axis, 0], r[axis, 1], r[axis, 2], shift[axis]
        for v in range(len(vertices)):
            positions[axis, np.uint64(first + v)] = (
                a * vertices.flat[3 * v] + b * vertices.flat[3 * v + 1] + c * vertices.flat[3 * v + 2] + d
            )
    turn = (r[0, 0], r[0, 1], r[0, 2]), (r[1, 0], r[1, 1], r[1, 2]), (r[2, 0], r[2, 1], r[2, 2])
    for v in range(len(normals)):
        x, y, z, row = normals[v, 0], normals[v, 1], normals[v, 2], np.uint64(first + v)
        for k in range(3):
            attributes[row, NORMAL + k] = turn[k][0] * x + turn[k][1] * y + turn[k][2] * z
            attributes[row, COLOR + k] = colors[v, k] if len(colors) else F32(1)
        attributes[row, OPENNESS], attributes[row, ATTRIBUTES - 1] = openness[v] if len(openness) else F32(1), F32(1)
