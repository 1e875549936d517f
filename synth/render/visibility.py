"""What hides a point, decided by the depth of the surfaces at its exact place in the image."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, bits, floats, lesser, load
from facewright.synth.render.geometry import flatten
from facewright.synth.render.interface import World
from facewright.synth.render.raster import F32, OVERLAP, Triangles, corners, facing, is_solid
from facewright.synth.render.strands.labels import hidden_by_strands

STATES = ("visible", "self", "occluded", "outside")
VISIBLE, SELF, OCCLUDED, OUTSIDE = range(4)
SKIN_DEEP_M = 0.006  # a point counts as on a surface this close: eye centres and inner lips lie a little inside
LIFT_M = 0.003  # nor is it hidden if it shows when raised this far, which is what tells at a grazing angle

_OWN, _FOREIGN, _NO_PIXEL = 1, 2, 4  # bits that say what hides a place
_STATE_OF_OCCLUDERS = np.array([VISIBLE, SELF, OCCLUDED, SELF, OUTSIDE])


def visibility(
    world: World, owner: int, points: NDArray[np.float64], normals: NDArray[np.float64]
) -> NDArray[np.int64]:
    """Return an index into `STATES` for each of the (N, 3) `points` on mesh number `owner` of the `world`.

    The points and their `normals` are in camera axes. A point that its own mesh hides is `self`, whatever else lies
    in front.
    """
    camera, geometry = world.camera, flatten(world)
    both = np.concatenate([points, points + LIFT_M * normals])
    size, foreign = (camera.width, camera.height), geometry.owners != owner
    pixels, depths = camera.project(both), both[:, 2].copy()
    exact, lifted = _find_occluders(geometry.screen, geometry.faces, foreign, pixels, depths, size).reshape(2, -1)
    exact[hidden_by_strands(world, pixels[: len(points)], depths[: len(points)]) & (exact != _NO_PIXEL)] |= _FOREIGN
    return _STATE_OF_OCCLUDERS[exact & (lifted | ~_OWN)]


@kernel
def _find_occluders(
    screen: NDArray[np.float32],
    faces: Triangles,
    foreign: NDArray[np.bool_],
    pixels: NDArray[np.float64],
    depths: NDArray[np.float64],
    size: tuple[int, int],
) -> NDArray[np.int64]:
    occluders, places = np.full(len(pixels), _NO_PIXEL), np.full((2, len(pixels) + WIDTH), -1e9, F32)
    left, top, right, bottom = float(size[0]), float(size[1]), 0.0, 0.0
    for p, (x, y) in enumerate(pixels):
        if 0 <= x < size[0] and 0 <= y < size[1] and depths[p] > 0:
            occluders[p], places[0, p], places[1, p] = 0, x, y
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    for t in facing(screen, faces, (left, top, right, bottom)):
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
