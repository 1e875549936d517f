"""What hides a point, decided by the depth of the surfaces at its exact place in the image."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, bits, floats, lesser, load
from facewright.synth.render.geometry import flatten
from facewright.synth.render.interface import World
from facewright.synth.render.raster import F32, OVERLAP, Triangles, corners, is_drawn, is_solid
from facewright.synth.render.strands.labels import hidden_by_strands

STATES = ("visible", "self", "occluded", "outside")
VISIBLE, SELF, OCCLUDED, OUTSIDE = range(4)
SKIN_DEEP_M = 0.006  # a point counts as on a surface this close: eye centres and inner lips lie a little inside
LIFT_M = 0.003  # nor is it hidden if it shows when raised this far, which is what tells at a grazing angle

_CELLS = 64  # along each side of the grid that finds the few triangles near a point
_OWN, _FOREIGN, _NO_PIXEL = 1, 2, 4  # bits that say what hides a place
_STATE_OF_OCCLUDERS = np.array([VISIBLE, SELF, OCCLUDED, SELF, OUTSIDE])


def visibility(
    world: World, owner: int, points: NDArray[np.float64], normals: NDArray[np.float64]
) -> NDArray[np.int64]:
    """Return an index into `STATES` for each of the (N, 3) `points` on mesh number `owner` of the `world`.

    The points and their `normals` are in camera axes. A point that its own mesh or a part of that hides is `self`,
    whatever else lies in front.
    """
    camera, geometry = world.camera, flatten(world)
    both = np.concatenate([points, points + LIFT_M * normals])
    size, foreign = (camera.width, camera.height), ~world.parts_of(owner)[geometry.owners]
    pixels, depths = camera.project(both), both[:, 2].copy()
    near = _triangles_near(geometry.screen, geometry.faces, geometry.starts, geometry.bounds, pixels, size)
    exact, lifted = _find_occluders(geometry.screen, geometry.faces, near, foreign, pixels, depths, size).reshape(2, -1)
    exact[hidden_by_strands(world, pixels[: len(points)], depths[: len(points)]) & (exact != _NO_PIXEL)] |= _FOREIGN
    return _STATE_OF_OCCLUDERS[exact & (lifted | ~_OWN)]


@inlined
def _cell(place: np.float32, first: np.float32, scale: np.float32) -> np.uint8:
    """The outermost cells are for what lies beyond the points."""
    return np.uint8(np.int32(min(max((place - first) * scale + F32(1.5), F32(0)), F32(_CELLS - 1))))


@kernel
def _triangles_near(
    screen: NDArray[np.float32],
    faces: Triangles,
    starts: NDArray[np.int64],
    bounds: NDArray[np.float32],
    pixels: NDArray[np.float64],
    size: tuple[int, int],
) -> NDArray[np.uint32]:
    """The triangles whose boxes touch a cell that holds one of the `pixels`, found with a table of summed areas."""
    left, top, right, bottom = F32(size[0]), F32(size[1]), F32(0), F32(0)
    for p in range(len(pixels)):
        x, y = F32(pixels[p, 0]), F32(pixels[p, 1])
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    left, top, right, bottom = max(left, F32(0)), max(top, F32(0)), min(right, F32(size[0])), min(bottom, F32(size[1]))
    by_x = F32((_CELLS - 3) / max(float(right - left), 1e-3))
    by_y = F32((_CELLS - 3) / max(float(bottom - top), 1e-3))
    sums = np.zeros((_CELLS + 1, _CELLS + 1), np.int32)
    for p in range(len(pixels)):
        sums[_cell(F32(pixels[p, 1]), top, by_y) + 1, _cell(F32(pixels[p, 0]), left, by_x) + 1] += 1
    for j in range(_CELLS):
        in_row = 0
        for i in range(_CELLS):
            in_row += sums[j + 1, i + 1]
            sums[j + 1, i + 1] = sums[j, i + 1] + in_row

    columns, rows = np.zeros(screen.shape[1], np.uint8), np.zeros(screen.shape[1], np.uint8)
    near, count, one = np.empty(len(faces.triangles), np.uint32), np.uint64(0), np.uint64(1)
    for mesh in range(len(bounds)):
        if bounds[mesh, 0] > right or bounds[mesh, 1] > bottom or bounds[mesh, 2] < left or bounds[mesh, 3] < top:
            continue
        for v in range(np.uint64(starts[mesh, 0]), np.uint64(starts[mesh + 1, 0])):
            columns[v], rows[v] = _cell(screen[0, v], left, by_x), _cell(screen[1, v], top, by_y)
        # Triangles that were shrunk to vertex 0 may name a mesh that is passed over, but they are never drawn.
        for t in range(starts[mesh, 1], starts[mesh + 1, 1]):
            a, b, c = corners(faces.triangles, np.uint32(t))
            i0, i1 = min(columns[a], columns[b], columns[c]), max(columns[a], columns[b], columns[c]) + one
            j0, j1 = min(rows[a], rows[b], rows[c]), max(rows[a], rows[b], rows[c]) + one
            near[count] = t
            count += np.uint64(sums[j1, i1] + sums[j0, i0] > sums[j0, i1] + sums[j1, i0])
    return near[:count]


@kernel
def _find_occluders(
    screen: NDArray[np.float32],
    faces: Triangles,
    near: NDArray[np.uint32],
    foreign: NDArray[np.bool_],
    pixels: NDArray[np.float64],
    depths: NDArray[np.float64],
    size: tuple[int, int],
) -> NDArray[np.int64]:
    occluders, places = np.full(len(pixels), _NO_PIXEL), np.full((2, len(pixels) + WIDTH), -1e9, F32)
    for p in range(len(pixels)):
        x, y = pixels[p, 0], pixels[p, 1]
        if 0 <= x < size[0] and 0 <= y < size[1] and depths[p] > 0:
            occluders[p], places[0, p], places[1, p] = 0, x, y
    for t in near:
        if not is_drawn(screen, faces, t):
            continue
        a, b, c = corners(faces.triangles, t)
        x0, y0 = screen[0, a], screen[1, a]
        x1, y1, x2, y2 = screen[0, b] - x0, screen[1, b] - y0, screen[0, c] - x0, screen[1, c] - y0
        per_area = F32(1) / (x1 * y2 - x2 * y1)
        for first in range(0, len(pixels), WIDTH):
            across, down = load(places, first) - x0, load(places, places.shape[1] + first) - y0
            wb, wc = (across * y2 - down * x2) * per_area, (down * x1 - across * y1) * per_area
            hits, p = bits(lesser(lesser(wb, wc), 1 - wb - wc) > -OVERLAP), first
            while hits:
                if hits & 1 and occluders[p] != _NO_PIXEL:
                    dx, dy = places[0, p] - x0, places[1, p] - y0
                    b_share, c_share = (dx * y2 - dy * x2) * per_area, (dy * x1 - dx * y1) * per_area
                    depth = 1 / (
                        (1 - b_share - c_share) * screen[2, a] + b_share * screen[2, b] + c_share * screen[2, c]
                    )
                    if faces.cut_outs[faces.surfaces[t]] and not bits(
                        is_solid(
                            faces, t, floats(b_share * screen[2, b] * depth), floats(c_share * screen[2, c] * depth)
                        )
                    ):
                        depth = depths[p]  # a hole hides nothing
                    if not foreign[faces.surfaces[t]] and depth < depths[p] - SKIN_DEEP_M:
                        occluders[p] |= _OWN
                    elif foreign[faces.surfaces[t]] and depth < depths[p]:
                        occluders[p] |= _FOREIGN
                hits, p = hits >> 1, p + 1
    return occluders
