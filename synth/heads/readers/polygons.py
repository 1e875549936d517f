"""Cutting polygons into triangles."""

import numpy as np
from numpy.typing import NDArray


def positions_in_runs(sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """0, 1, ... up to each of the `sizes` in turn, end to end."""
    return np.arange(sizes.sum()) - (np.cumsum(sizes) - sizes).repeat(sizes)


def triangle_counts(sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many triangles `triangulate` makes of each polygon, given their `sizes`."""
    return np.maximum(sizes - 2, 0)


def triangulate(vertices: NDArray[np.float64], corners: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray:
    """(T, 3) indices into `corners`, polygon by polygon and wound as each polygon is.

    `corners` holds the polygons' indices into `vertices` end to end, and `sizes` how many each polygon has.
    A polygon becomes a fan around its first corner unless that would fold over, so that meshes of one topology get
    the same triangles nearly everywhere.
    """
    if (sizes == 3).all():
        return np.arange(len(corners)).reshape(-1, 3)
    counts, first_corners = triangle_counts(sizes), np.cumsum(sizes) - sizes
    polygons, steps = np.arange(len(sizes)).repeat(counts), positions_in_runs(counts)
    triangles = first_corners[polygons, None] + np.column_stack([np.zeros_like(steps), steps + 1, steps + 2])

    a, b, c = vertices[corners[triangles.T]]
    normals = np.cross(b - a, c - a)
    polygon_normals = np.column_stack([np.bincount(polygons, axis, len(sizes)) for axis in normals.T])
    folded = np.unique(polygons[np.vecdot(normals, polygon_normals[polygons]) < 0])
    first_triangles = np.cumsum(counts) - counts

    quads = folded[sizes[folded] == 4]
    triangles[first_triangles[quads, None] + [0, 1]] = first_corners[quads, None, None] + [[0, 1, 3], [1, 2, 3]]
    for polygon in folded[sizes[folded] > 4]:
        first, row = first_corners[polygon], first_triangles[polygon]
        outline = vertices[corners[first : first + sizes[polygon]]]
        triangles[row : row + counts[polygon]] = first + _clip_ears(outline, polygon_normals[polygon])
    return triangles


def _clip_ears(outline: NDArray[np.float64], normal: NDArray[np.float64]) -> NDArray[np.int64]:
    """(N - 2, 3) triangles that fill an (N, 3) outline. Corners in a straight line may leave some of them empty."""
    from mapbox_earcut import triangulate_float64

    flattened = np.ascontiguousarray(np.delete(outline - outline[0], np.abs(normal).argmax(), axis=1))
    ears = triangulate_float64(flattened, np.array([len(outline)], np.uint32)).reshape(-1, 3)
    triangles = np.zeros((len(outline) - 2, 3), np.int64)
    triangles[: len(ears)] = np.sort(ears, axis=1)  # corners in the outline's order wind as it does
    return triangles
