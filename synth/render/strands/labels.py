"""What strands change in the labels: the pixels that they mostly cover, and the points that they hide."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, greater, lesser, load, store, where
from facewright.synth.render.geometry import NEAR_M
from facewright.synth.render.interface import World
from facewright.synth.render.mesh import HIDING_OPACITY
from facewright.synth.render.raster import F32
from facewright.synth.render.scratch import Scratch, padded
from facewright.synth.render.strands.draw import blend
from facewright.synth.render.strands.placing import ALBEDO, NORMAL, camera_from, place_strands, turned

_SPOT_M = 0.0015  # a point is hidden if strands mostly cover a spot of this radius around it


@dataclass(frozen=True, eq=False)
class StrandPixels:
    """The M pixels of which strands hide at least `HIDING_OPACITY`, and what shows most in each.

    Attributes:
        pixels: Their indices in the flattened image.
        depths: The strands' mean camera z there, in metres.
        normals: The (M, 3) normals of the body of hair, in camera axes.
        albedos: The (M, 3) linear colours.
        meshes: The index in the world of the mesh that the strand belongs to.
        parts: The values of `Part`.
    """

    pixels: NDArray[np.intp]
    depths: NDArray[np.float32]
    normals: NDArray[np.float32]
    albedos: NDArray[np.float32]
    meshes: NDArray[np.intp]
    parts: NDArray[np.intp]

    @classmethod
    def of(cls, world: World, nearness: NDArray[np.float32]) -> Self:
        """Find them in a `world` whose surfaces have this `nearness` at each pixel."""
        placed = place_strands(world, nearness, 1, Scratch(), labelled_only=True)
        if placed is None:
            none, vectors = np.zeros(0, np.intp), np.zeros((0, 3), F32)
            return cls(none, vectors[:, 0], vectors, vectors, none, none)
        shape = world.camera.height, world.camera.width
        blended, owners = np.zeros((*shape, 4), F32), np.zeros(shape, np.int32)
        blend(placed.screen, np.ascontiguousarray(placed.positions.T), nearness, 1, blended, owners)
        pixels = np.flatnonzero(blended[..., 3] >= HIDING_OPACITY)
        (_, _, depths, alphas), points = blended.reshape(-1, 4)[pixels].T, owners.take(pixels)
        ends, meshes, parts = np.array(placed.sources).T
        sources = np.searchsorted(ends, points, "right")
        normals, albedos = (placed.surface[row : row + 3].take(points, axis=1).T for row in (NORMAL, ALBEDO))
        normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
        return cls(pixels, depths / alphas, normals, albedos, meshes[sources], parts[sources])


def hidden_by_strands(world: World, points: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Return which of the (N, 3) `points`, in camera axes, lie behind the occluding strands of a `world`."""
    # Rows: the direction's x and y, the depth, and the share of light that gets through.
    table = np.ones((4, padded(len(points))), F32)
    table[:2, : len(points)], table[2, : len(points)] = points[:, :2].T / np.maximum(points[:, 2], NEAR_M), points[:, 2]
    for placed in world.meshes:
        for strands in placed.mesh.strands:
            if strands.occludes:
                _dim(strands.points, strands.widths, strands.opacity, camera_from(placed), table, len(points))
    return table[3, : len(points)] <= 1 - HIDING_OPACITY


@kernel
def _dim(
    points: NDArray[np.float32],
    widths: NDArray[np.float32],
    opacity: NDArray[np.float32],
    m: NDArray[np.float32],
    table: NDArray[np.float32],
    count: int,
) -> None:
    """Lessen the last row of the `table` by each segment that passes in front of one of its first `count` points."""
    left = top = nearest = F32(1e9)
    right = bottom = furthest = F32(-1e9)
    for p in range(count):
        left, right, top, bottom = (
            min(left, table[0, p]),
            max(right, table[0, p]),
            min(top, table[1, p]),
            max(bottom, table[1, p]),
        )
        nearest, furthest = min(nearest, table[2, p]), max(furthest, table[2, p])
    spot, step = F32(_SPOT_M) / max(nearest, F32(NEAR_M)), table.shape[1]
    for n in range(len(widths)):
        x0 = y0 = z0 = F32(0)
        for k in range(widths.shape[1]):
            x1, y1, z1 = turned(m, points[0, n, k], points[1, n, k], points[2, n, k])
            z1 += m[2, 3]
            x1, y1 = (x1 + m[0, 3]) / z1, (y1 + m[1, 3]) / z1
            half = F32(0.5) * widths[n, k] / z1
            reach = half + spot
            if (
                (NEAR_M < min(z0, z1) < furthest)
                & (min(x0, x1) - reach < right)
                & (max(x0, x1) + reach > left)
                & (min(y0, y1) - reach < bottom)
                & (max(y0, y1) + reach > top)
            ):
                dx, dy = x1 - x0, y1 - y0
                per_square = F32(1) / (dx * dx + dy * dy + F32(1e-14))
                for at in range(0, count, WIDTH):
                    across, down = load(table, at) - x0, load(table, step + at) - y0
                    t, away = (across * dx + down * dy) * per_square, (across * dy - down * dx) * np.sqrt(per_square)
                    cover = greater(lesser(away + half, spot) - greater(away - half, -spot), 0) * (F32(0.5) / spot)
                    is_before = (t > 0) & (t < 1) & (t * (z1 - z0) + z0 < load(table, 2 * step + at))
                    store(
                        table,
                        3 * step + at,
                        load(table, 3 * step + at) * (1 - where(is_before, cover * opacity[n, k], 0)),
                    )
            x0, y0, z0 = x1, y1, z1
