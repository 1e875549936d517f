"""Which triangle is nearest at each sample of a grid."""

from typing import NamedTuple, Self

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import (
    WIDTH,
    Lanes,
    append,
    bits,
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
SMALL = 5  # samples across a triangle that counts as small
SNAP = 0.04  # samples by which a back end may move a vertex when it rounds its place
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


@inlined
def is_drawn(screen: NDArray[np.float32], faces: Triangles, t: np.uint32) -> bool:
    """Return whether triangle `t` of the `faces` lies before the camera and shows a drawn side on the `screen`."""
    a, b, c = corners(faces.triangles, t)
    x, y = screen[0, a], screen[1, a]
    area = (screen[0, b] - x) * (screen[1, c] - y) - (screen[0, c] - x) * (screen[1, b] - y)
    is_before = min(screen[2, a], screen[2, b], screen[2, c]) > 0
    return is_before & (abs(area) > F32(1e-9)) & ((area < 0) | faces.two_sided[np.uint32(faces.surfaces[t])])


@inlined
def _half_steps(place: np.float32, zoom: int, size: int) -> np.int32:
    """A number for a place along one side of a grid, which is odd on a sample, and even between two or off the grid."""
    at = min(max(place * F32(zoom) + F32(0.5), F32(0.5)), F32(size) + F32(0.5))
    return np.int32(np.int32(at - F32(SNAP)) + np.int32(at + F32(SNAP)))


@kernel
def facing(screen: NDArray[np.float32], faces: Triangles, zoom: int, shape: tuple[int, int]) -> NDArray[np.uint32]:
    """List the `faces` that may cover a sample of a grid of this `shape`, without a single branch.

    `screen` and `zoom` are as for `rasterise`. Most of a distant head's triangles fall between the samples.
    """
    triangles, steps = faces.triangles, np.empty(screen.shape[1], np.int64)
    for v in range(len(steps)):
        steps[v] = _half_steps(screen[0, v], zoom, shape[1]) | _half_steps(screen[1, v], zoom, shape[0]) << 32
    chosen, spanning, count = np.empty(len(triangles), np.uint32), np.uint64(0), np.uint64(0)
    for t in range(len(triangles)):
        a, b, c = corners(triangles, np.uint32(t))
        crossed = steps[a] ^ steps[b] | steps[a] ^ steps[c] | steps[a] & (1 | 1 << 32)
        chosen[spanning] = t
        spanning += np.uint64((crossed & 0xFFFFFFFF != 0) & (crossed >> 32 != 0))
    for k in range(spanning):
        chosen[count] = chosen[k]
        count += np.uint64(is_drawn(screen, faces, chosen[k]))
    return chosen[:count]


@register_jitable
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
    nearness.fill(0)
    chosen = facing(screen, faces, zoom, nearness.shape)
    _draw(screen, zoom, faces, chosen, nearness, np.empty((0, 0), np.int32) if ids is None else ids)


@kernel
def _draw(
    screen: NDArray[np.float32],
    zoom: int,
    faces: Triangles,
    chosen: NDArray[np.uint32],
    nearness: NDArray[np.float32],
    ids: NDArray[np.int32],
) -> None:
    (height, width), steps, has_ids = nearness.shape, floats(counting()), len(ids) > 0
    ends, setup = np.empty((9, WIDTH), F32), np.empty((10, WIDTH), F32)
    labels, has_holes, large = np.empty(WIDTH, np.int32), np.empty(WIDTH, np.int32), np.empty(2 * WIDTH, np.int32)
    hits, places = np.empty((SMALL**2 + 1) * WIDTH, np.int32), np.empty(SMALL**2 * WIDTH, np.int32)
    found, flat = np.empty(SMALL**2 * WIDTH, F32), nearness.reshape(-1)
    for start in range(0, len(chosen), WIDTH):
        for lane in range(WIDTH):
            t = chosen[min(start + lane, len(chosen) - 1)]
            a, b, c = corners(faces.triangles, t)
            for axis in range(3):
                ends[axis, lane], ends[3 + axis, lane], ends[6 + axis, lane] = (
                    screen[axis, a],
                    screen[axis, b],
                    screen[axis, c],
                )
            labels[lane] = np.int32(faces.surfaces[t] << TRIANGLE_BITS | t)
            has_holes[lane] = faces.cut_outs[np.uint32(faces.surfaces[t])] != 0
        x0, x1, x2, left, columns = _span(ends, 0, zoom, width)
        y0, y1, y2, top, rows = _span(ends, WIDTH, zoom, height)
        per_area, w0 = 1 / ((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)), load(ends, 2 * WIDTH)
        b_by_x, b_by_y = (y2 - y0) * per_area, (x0 - x2) * per_area
        c_by_x, c_by_y = (y0 - y1) * per_area, (x1 - x0) * per_area
        wb, wc = load(ends, 5 * WIDTH) - w0, load(ends, 8 * WIDTH) - w0
        drawn = (lesser(columns, rows) > 0) & (counting() < len(chosen) - start)
        small = drawn & (greater(columns, rows) < SMALL + 1) & (load(has_holes, 0) == 0)

        # Small triangles are drawn side by side, one in each lane, which spares a mispredicted branch for each.
        count = step = 0
        for j in range(SMALL):
            in_row = small & (rows > j)
            if not bits(in_row):
                break
            for i in range(SMALL):
                across, down = left + i - x0, top + j - y0
                weight_b, weight_c = across * b_by_x + down * b_by_y, across * c_by_x + down * c_by_y
                store(found, step, w0 + weight_b * wb + weight_c * wc)
                store(places, step, (ints(top) + j) * width + ints(left) + i)
                count = append(hits, count, counting() + step, in_row & (columns > i) & _inside(weight_b, weight_c))
                step += WIDTH
        for k in range(count):
            hit = np.uint32(hits[k])
            at, here = np.uint32(places[hit]), found[hit]
            if has_ids:
                kept = -np.int32(here <= flat[at])
                ids.flat[at] = ids.flat[at] & kept | labels[hit & np.uint32(WIDTH - 1)] & ~kept
            flat[at] = max(flat[at], here)

        for row, value in enumerate((x0, y0, b_by_x, b_by_y, c_by_x, c_by_y, left, top, columns, rows)):
            store(setup, row * WIDTH, value)
        for k in range(append(large, 0, counting(), drawn ^ small)):
            n = np.uint32(large[k])
            near, label, first_row = ends[2, n], labels[n], int(setup[7, n])
            rise_b, rise_c, last_row, holed = (
                ends[5, n] - near,
                ends[8, n] - near,
                first_row + int(setup[9, n]),
                has_holes[n],
            )
            origin_y, b_down, c_down = setup[1, n], setup[3, n], setup[5, n]
            for first in range(int(setup[6, n]) & -WIDTH, int(setup[6, n] + setup[8, n]), WIDTH):
                offsets = steps + (F32(first) - setup[0, n])
                b_first, c_first, y = offsets * setup[2, n], offsets * setup[4, n], first_row
                while y < last_row:
                    below, place = F32(y) - origin_y, y * width + first
                    share_b, share_c = b_first + below * b_down, c_first + below * c_down
                    new, before = near + share_b * rise_b + share_c * rise_c, load(nearness, place)
                    wins = _inside(share_b, share_c) & (new > before)
                    if holed:
                        in_space = share_b * (near + rise_b) / new, share_c * (near + rise_c) / new
                        wins = wins & is_solid(faces, np.uint32(label & TRIANGLE_MASK), in_space[0], in_space[1])
                    store(nearness, place, where(wins, new, before))
                    if has_ids:
                        store(ids, place, where(wins, label, load(ids, place)))
                    y += 1


@inlined
def _span(ends: NDArray[np.float32], at: int, zoom: int, size: int) -> tuple[Lanes, ...]:
    """The corners' places on one axis of the grid, the first sample between them, and the number of such samples."""
    a, b, c = (
        load(ends, at) * zoom - 0.5,
        load(ends, at + 3 * WIDTH) * zoom - 0.5,
        load(ends, at + 6 * WIDTH) * zoom - 0.5,
    )
    first = 0 - floor(0 - greater(lesser(lesser(a, b), c), 0))
    return a, b, c, first, floor(lesser(greater(greater(a, b), c), size - 1)) - first + 1


@inlined
def _inside(weight_b: Lanes, weight_c: Lanes) -> Lanes:
    return lesser(lesser(weight_b, weight_c), 1 - weight_b - weight_c) > -OVERLAP
