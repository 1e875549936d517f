"""What hides a point, judged by the depth of the surfaces at its exact place in the image."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.jit import kernel
from facewright.synth.render.geometry import flatten
from facewright.synth.render.interface import Stage

STATES = ("visible", "self", "occluded", "outside")
VISIBLE, SELF, OCCLUDED, OUTSIDE = range(4)
SKIN_DEEP_M = 0.006  # a point counts as on a surface this close: eye centres and inner lips lie a little inside


def visibility(stage: Stage, owner: int, points: NDArray[np.float64]) -> NDArray[np.int64]:
    """Indices into `STATES` for (N, 3) points, in camera axes, that belong to the stage's mesh number `owner`.

    A point that its own mesh hides is `self`, whatever else lies in front.
    """
    camera, geometry = stage.camera, flatten(stage)
    pixels = camera.project(points)
    inside = np.flatnonzero((pixels >= 0).all(1) & (pixels < (camera.width, camera.height)).all(1) & (points[:, 2] > 0))
    inside = inside[np.argsort(pixels[inside, 0])]
    firsts = np.searchsorted(pixels[inside, 0], np.arange(camera.width + 1))
    faces = geometry.triangles, geometry.surfaces, geometry.two_sided
    nearness = _nearness_at(geometry.screen, faces, geometry.owners != owner, pixels[inside], firsts)
    depth = points[inside, 2]
    states = np.full(len(points), OUTSIDE)
    states[inside] = np.where(
        nearness[0] * (depth - SKIN_DEEP_M) > 1, SELF, np.where(nearness[1] * depth > 1, OCCLUDED, VISIBLE)
    )
    return states


@kernel
def _nearness_at(
    screen: NDArray[np.float32],
    faces: tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.bool_]],
    foreign: NDArray[np.bool_],
    pixels: NDArray[np.float64],
    firsts: NDArray[np.int64],
) -> NDArray[np.float64]:
    """(2, N) 1 / depth of the nearest own and foreign surface. `pixels` is sorted by x; `firsts` indexes its columns."""
    triangles, surfaces, two_sided = faces
    nearness = np.zeros((2, len(pixels)))
    if not len(pixels):
        return nearness
    width, highest, lowest = len(firsts) - 1, pixels[:, 1].min(), pixels[:, 1].max()
    for t in range(len(triangles)):
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        x0, x1, x2, y0, y1, y2 = screen[0, a], screen[0, b], screen[0, c], screen[1, a], screen[1, b], screen[1, c]
        area = np.float64(x1 - x0) * (y2 - y0) - np.float64(x2 - x0) * (y1 - y0)
        top, bottom, surface = min(y0, y1, y2), max(y0, y1, y2), np.uint32(surfaces[t])
        if (top > lowest) | (bottom < highest) | (area == 0) | ((area > 0) & ~two_sided[surface]):
            continue
        left, right = min(max(int(min(x0, x1, x2)), 0), width), min(max(int(max(x0, x1, x2)) + 1, 0), width)
        for p in range(np.uint64(firsts[left]), np.uint64(firsts[right])):
            if (pixels[p, 1] < top) | (pixels[p, 1] > bottom):
                continue
            x, y = pixels[p, 0] - x0, pixels[p, 1] - y0
            wb, wc = (x * (y2 - y0) - y * (x2 - x0)) / area, (y * (x1 - x0) - x * (y1 - y0)) / area
            if min(wb, wc, 1 - wb - wc) > -1e-4 and min(screen[2, a], screen[2, b], screen[2, c]) > 0:
                here = (1 - wb - wc) * screen[2, a] + wb * screen[2, b] + wc * screen[2, c]
                row = int(foreign[surface])
                nearness[row, p] = max(nearness[row, p], here)
    return nearness
