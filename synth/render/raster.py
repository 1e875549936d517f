"""Which triangle is nearest at each sample of a grid."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import (
    WIDTH,
    Lanes,
    counting,
    floats,
    floor,
    gather,
    greater,
    ints,
    lesser,
    load,
    store,
    where,
)
from facewright.synth.render.mipmap import FULL_HEIGHT, FULL_WIDTH, STARTS, texels_at

F32 = np.float32
TRIANGLE_BITS = 24  # of an id; the bits above them are the low bits of the triangle's surface
TRIANGLE_MASK = (1 << TRIANGLE_BITS) - 1
HOLE_BELOW = 128  # the opacity of a cut-out, in bytes
OVERLAP = 1e-4  # in barycentric units: triangles grow by this much, so that rounding opens no gap between them


class Triangles(NamedTuple):
    """The vertex numbers of `triangles`, the `surfaces` that they belong to, and which surfaces are `two_sided`.

    For each surface, `cut_outs` holds the `Mipmap.address` of its opacity, or 0. Only those read the `uvs`.
    """

    triangles: NDArray[np.int32]  # (T, 3)
    surfaces: NDArray[np.int32]  # (T,) indices into `two_sided`
    two_sided: NDArray[np.bool_]
    cut_outs: NDArray[np.int64]
    uvs: NDArray[np.float32]  # (T, 3, 2)

    @classmethod
    def both_sides(cls, triangles: NDArray[np.int32]) -> Self:
        """Return the `triangles` as one surface that is drawn from both sides."""
        surfaces = np.zeros(len(triangles), np.int32)
        return cls(triangles, surfaces, np.ones(1, np.bool_), np.zeros(1, np.int64), np.empty((0, 3, 2), F32))


@inlined
def is_solid(faces: Triangles, t: np.uint32, weight_b: Lanes, weight_c: Lanes) -> Lanes:
    """Return where the cut-out triangle `t` of the `faces` has no hole.

    The places are given by `weight_b` and `weight_c`, its second and third corners' weights in space.
    """
    texels, uvs, weight_a = texels_at(faces.cut_outs[faces.surfaces[t]]), faces.uvs, 1 - weight_b - weight_c
    u = weight_a * uvs[t, 0, 0] + weight_b * uvs[t, 1, 0] + weight_c * uvs[t, 2, 0]
    v = weight_a * uvs[t, 0, 1] + weight_b * uvs[t, 1, 1] + weight_c * uvs[t, 2, 1]
    width, height = texels[FULL_WIDTH], texels[FULL_HEIGHT]
    column = lesser(greater(ints((u - floor(u)) * width), 0), width) + 1
    row = lesser(greater(ints((v - floor(v)) * height), 0), height) + 1
    return gather(texels, row * (width + 2) + column + texels[STARTS]) & 255 > HOLE_BELOW - 1


@inlined
def corners(triangles: NDArray[np.int32], t: int | np.uint32) -> tuple[np.uint32, np.uint32, np.uint32]:
    """Return the vertices of row `t` of the `triangles`, unsigned, which spares Numba's test for a negative index."""
    return np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])


@kernel
def facing(
    screen: NDArray[np.float32], faces: Triangles, bounds: tuple[float, float, float, float]
) -> NDArray[np.uint32]:
    """List the `faces` that can be seen inside `bounds` (left, top, right, bottom), without a single branch.

    `screen` holds the projected vertices, as for `rasterise`.
    """
    triangles, surfaces, two_sided = faces.triangles, faces.surfaces, faces.two_sided
    left, top, right, bottom = F32(bounds[0]), F32(bounds[1]), F32(bounds[2]), F32(bounds[3])
    sides = np.empty(screen.shape[1], np.uint8)
    for v in range(len(sides)):
        x, y = screen[0, v], screen[1, v]
        sides[v] = (x < left) | (x > right) << 1 | (y < top) << 2 | (y > bottom) << 3 | (screen[2, v] <= 0) << 4
    chosen, count = np.empty(len(triangles), np.uint32), np.uint64(0)
    for t in range(len(triangles)):
        a, b, c = corners(triangles, t)
        x, y = screen[0, a], screen[1, a]
        area = (screen[0, b] - x) * (screen[1, c] - y) - (screen[0, c] - x) * (screen[1, b] - y)
        in_view = (sides[a] & sides[b] & sides[c] | (sides[a] | sides[b] | sides[c]) & 16) == 0
        chosen[count] = t
        count += np.uint64(in_view & (abs(area) > F32(1e-9)) & ((area < 0) | two_sided[np.uint32(surfaces[t])]))
    return chosen[:count]


@kernel
def rasterise(
    screen: NDArray[np.float32],
    zoom: int,
    faces: Triangles,
    nearness: NDArray[np.float32],
    ids: NDArray[np.int32] | None,
) -> None:
    """Find the nearest triangle at each sample of a grid, whose width is a multiple of the lanes'.

    Args:
        screen: The (3, V) vertices: x, y and a positive nearness that is linear across the screen.
        zoom: How many samples a pixel has along each side. They lie at the centres of their cells.
        faces: The triangles.
        nearness: A grid to fill with the nearness at each sample, or 0 where there is no triangle.
        ids: A grid to fill with each sample's triangle, or None. Where there is no triangle, it is left as it was.
    """
    height, width = nearness.shape
    nearness[:] = 0
    scale, half, steps = F32(zoom), F32(0.5), floats(counting())
    for t in facing(screen, faces, (0.0, 0.0, width / zoom, height / zoom)):
        a, b, c = corners(faces.triangles, t)
        x0, y0 = screen[0, a] * scale - half, screen[1, a] * scale - half
        x1, y1 = screen[0, b] * scale - half, screen[1, b] * scale - half
        x2, y2 = screen[0, c] * scale - half, screen[1, c] * scale - half
        top, bottom = int(np.ceil(max(min(y0, y1, y2), F32(0)))), int(np.floor(min(max(y0, y1, y2), F32(height - 1))))
        left, right = int(np.ceil(max(min(x0, x1, x2), F32(0)))), int(np.floor(min(max(x0, x1, x2), F32(width - 1))))
        per_area = F32(1) / ((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0))
        b_by_x, b_by_y = (y2 - y0) * per_area, (x0 - x2) * per_area
        c_by_x, c_by_y = (y0 - y1) * per_area, (x1 - x0) * per_area
        w0, wb, wc = screen[2, a], screen[2, b] - screen[2, a], screen[2, c] - screen[2, a]
        label = np.int32(faces.surfaces[t] << TRIANGLE_BITS | t)
        has_holes = faces.cut_outs[np.uint32(faces.surfaces[t])] != 0
        for first in range(left & -WIDTH, right + 1, WIDTH):
            across = steps + (F32(first) - x0)
            b_first, c_first, y = across * b_by_x, across * c_by_x, top
            while y <= bottom:
                down, at = F32(y) - y0, y * width + first
                weight_b, weight_c = b_first + down * b_by_y, c_first + down * c_by_y
                here, before = w0 + weight_b * wb + weight_c * wc, load(nearness, at)
                wins = (lesser(lesser(weight_b, weight_c), 1 - weight_b - weight_c) > -OVERLAP) & (here > before)
                if has_holes:
                    wins = wins & is_solid(faces, t, weight_b * (w0 + wb) / here, weight_c * (w0 + wc) / here)
                store(nearness, at, where(wins, here, before))
                if ids is not None:
                    store(ids, at, where(wins, label, load(ids, at)))
                y += 1
