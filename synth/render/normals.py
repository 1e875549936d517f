"""Smooth vertex normals."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel


@kernel
def vertex_normals(vertices: NDArray[np.float32], triangles: NDArray[np.int32]) -> NDArray[np.float32]:
    """Return the (V, 3) unit normals of the `vertices`, on the counter-clockwise side of the `triangles`.

    Each is the mean over the vertex's triangles, weighted by area.
    """
    normals = np.zeros_like(vertices)
    for t in range(len(triangles)):
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        if max(a, b, c) >= len(vertices):
            raise IndexError("a triangle names a vertex that the mesh lacks")
        x, y, z = vertices[a, 0], vertices[a, 1], vertices[a, 2]
        ux, uy, uz = vertices[b, 0] - x, vertices[b, 1] - y, vertices[b, 2] - z
        vx, vy, vz = vertices[c, 0] - x, vertices[c, 1] - y, vertices[c, 2] - z
        nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        for corner in (a, b, c):
            normals[corner, 0] += nx
            normals[corner, 1] += ny
            normals[corner, 2] += nz
    for v in range(len(normals)):
        scale = np.float32(1) / np.sqrt(
            normals[v, 0] ** 2 + normals[v, 1] ** 2 + normals[v, 2] ** 2 + np.float32(1e-36)
        )
        for axis in range(3):
            normals[v, axis] *= scale
    return normals
