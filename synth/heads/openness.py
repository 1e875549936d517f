"""Ambient occlusion, which is worked out once for each vertex."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.normals import vertex_normals
from facewright.synth.render.raster import Triangles, rasterise
from facewright.synth.render.scratch import padded

TEXEL_M = 0.0015
REACH_M = 0.3  # from the origin; vertices further out count as open


def openness(vertices: NDArray[np.float32], triangles: NDArray[np.int32], directions: int = 48) -> NDArray[np.float32]:
    """Return the cosine-weighted share of its surroundings that each of a head's `vertices` sees.

    Its `triangles` are drawn from so many `directions` to find out.
    """
    size = padded(round(2 * REACH_M / TEXEL_M))
    normals, nearest = vertex_normals(vertices, triangles), np.empty((size, size), np.float32)
    faces = Triangles.both_sides(triangles)
    seen, total = np.zeros(len(vertices)), np.full(len(vertices), 1e-9)
    for k in range(directions):
        height, turn = 1 - (2 * k + 1) / directions, k * np.pi * (3 - 5**0.5)
        level = np.sqrt(1 - height**2)
        toward, across = (
            np.array([level * np.cos(turn), height, level * np.sin(turn)]),
            (-np.sin(turn), 0, np.cos(turn)),
        )
        axes = np.array([across, np.cross(toward, across), toward]) / TEXEL_M
        centre = np.array([[size / 2], [size / 2], [10 * size]])
        rasterise((axes @ vertices.T + centre).astype(np.float32), 1, faces, nearest, None)
        x, y, nearness = axes @ (vertices + TEXEL_M * normals).T + centre
        blocker = nearest[y.astype(int).clip(0, size - 1), x.astype(int).clip(0, size - 1)]
        cosine = np.maximum(normals @ toward, 0)
        seen += cosine * (blocker <= nearness + 0.5)
        total += cosine
    return (seen / total).astype(np.float32)
