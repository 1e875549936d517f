"""Where to shade: once for a pixel that lies inside a smooth surface, and once for each sample of any other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import (
    WIDTH,
    Lanes,
    append,
    bits,
    counting,
    floats,
    gather,
    greater,
    lesser,
    load,
    unzip,
    where,
)
from facewright.synth.render.camera import Camera
from facewright.synth.render.geometry import ATTRIBUTES, COLOR, Geometry
from facewright.synth.render.interface import Renderer
from facewright.synth.render.raster import F32, TRIANGLE_BITS, TRIANGLE_MASK
from facewright.synth.render.scratch import Scratch, padded

SMOOTH_STEP_PX = 4.0  # samples of a pixel that differ in depth by more than this lie on different things
LEDGE_SHARE = 0.15  # and so do those with this share of that step between them, over and above the slope to each side
COLOR_STEP = 0.2  # and those whose triangles differ this much in their vertices' green


class Coverage(NamedTuple):
    """Where the fragments lie. First come those that fill a pixel, then those that fill a quarter, pixel by pixel.

    Attributes:
        x: Each fragment's distance from the image's left edge, in pixels.
        y: Its distance from the top edge.
        ids: Its triangle, as `rasterise` numbers them.
        whole: How many fragments fill a pixel.
        total: How many fragments there are. The arrays may be longer.
        nearness: 1 / depth at each sample, or 0. Its rows are padded.
    """

    x: NDArray[np.float32]
    y: NDArray[np.float32]
    ids: NDArray[np.int32]
    whole: int
    total: int
    nearness: NDArray[np.float32]

    def pixels(self, width: int) -> NDArray[np.intp]:
        """Return the flat index of each fragment's pixel in an image of this `width`."""
        return self.y[: self.total].astype(np.intp) * width + self.x[: self.total].astype(np.intp)


def find_coverage(
    geometry: Geometry,
    camera: Camera,
    zoom: int,
    renderer: Renderer,
    scratch: Scratch,
    behind: NDArray[np.float32] | None = None,
) -> Coverage:
    """Find the nearest surfaces.

    Args:
        geometry: What is drawn.
        camera: What sees it.
        zoom: How many samples a pixel has along each side, 1 or 2.
        renderer: What draws it.
        scratch: The buffers that the result is kept in.
        behind: The `Coverage.nearness` of other surfaces, which hide whatever is further away.
    """
    shape = camera.height * zoom, padded(camera.width) * zoom | WIDTH  # rows a power of two apart share cache sets
    nearness, ids = scratch.get("nearness", shape, F32), scratch.get("ids", shape, np.int32)
    renderer.rasterise(geometry.screen, zoom, geometry.faces, nearness, ids)
    if behind is not None:
        nearness *= nearness > behind
    room = (nearness.size,)
    out = scratch.get("x", room, F32), scratch.get("y", room, F32), scratch.get("chosen", room, np.int32)
    edges = scratch.get("edges", (camera.width * camera.height,), np.int32)
    tolerance = F32(1 + SMOOTH_STEP_PX / camera.focal_px)
    shapes = geometry.faces.triangles, geometry.attributes
    return Coverage(*out, *_choose(nearness, ids, shapes, (camera.width, zoom), tolerance, edges, out), nearness)


@inlined
def _evens(nearness: NDArray[np.float32], at: int) -> Lanes:
    return unzip(load(nearness, at), load(nearness, at + WIDTH))[0]


@inlined
def _ledge(before: Lanes, first: Lanes, second: Lanes, after: Lanes) -> Lanes:
    """By how much the step between the middle two of four samples lies outside the range of the other two steps."""
    one, step, other = first - before, second - first, after - second
    return greater(step - greater(one, other), lesser(one, other) - step)


@inlined
def _green(shapes: tuple[NDArray[np.int32], NDArray[np.float32]], ids: Lanes) -> Lanes:
    return gather(shapes[1], gather(shapes[0], (ids & TRIANGLE_MASK) * 3) * ATTRIBUTES + (COLOR + 1))


@kernel
def _choose(
    nearness: NDArray[np.float32],
    ids: NDArray[np.int32],
    shapes: tuple[NDArray[np.int32], NDArray[np.float32]],
    grid: tuple[int, int],
    tolerance: np.float32,
    edges: NDArray[np.int32],
    out: tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.int32]],
) -> tuple[int, int]:
    (width, zoom), (xs, ys, chosen), stride = grid, out, nearness.shape[1]
    whole = edge_count = 0
    for y in range(len(nearness) // zoom):
        for first in range(0, width, WIDTH):
            x, upper = counting() + first, zoom * (y * stride + first)
            if zoom == 1:
                filled, label = (load(nearness, upper) > 0) & (x < width), load(ids, upper)
            else:
                lower = upper + stride
                w0, w1 = unzip(load(nearness, upper), load(nearness, upper + WIDTH))
                w2, w3 = unzip(load(nearness, lower), load(nearness, lower + WIDTH))
                near, far = greater(greater(w0, w1), greater(w2, w3)), lesser(lesser(w0, w1), lesser(w2, w3))
                touched = (near > 0) & (x < width)
                if not bits(touched):
                    continue
                id0, id3 = (
                    unzip(load(ids, upper), load(ids, upper + WIDTH))[0],
                    unzip(load(ids, lower), load(ids, lower + WIDTH))[1],
                )
                left, right = _evens(nearness, max(upper, 1) - 1), _evens(nearness, upper + 2)
                above = _evens(nearness, upper - stride * (y > 0))
                below = _evens(nearness, lower + stride * (2 * y + 2 < len(nearness)))
                ledge = greater(_ledge(left, w0, w1, right), _ledge(above, w0, w2, below))
                filled = touched & (near < far * tolerance) & (ledge < far * ((tolerance - 1) * LEDGE_SHARE))
                filled = filled & ((id0 ^ id3) >> TRIANGLE_BITS == 0)
                step = _green(shapes, where(filled, id0, 0)) - _green(shapes, where(filled, id3, 0))
                filled = filled & (step * step < COLOR_STEP**2)
                label = where((x + y) & 1 == 0, id0, id3)  # always taking one would shift the finest triangles
                edge_count = append(edges, edge_count, upper + 2 * counting(), touched ^ filled)
            append(xs, whole, floats(x) + 0.5, filled)
            append(ys, whole, y + 0.5, filled)
            whole = append(chosen, whole, label, filled)

    count = whole
    for edge in edges[:edge_count]:
        top, left = divmod(edge, stride)
        for row, column in ((top, left), (top, left + 1), (top + 1, left), (top + 1, left + 1)):
            xs[count], ys[count], chosen[count] = (column + 0.5) / 2, (row + 0.5) / 2, ids[row, column]
            count += nearness[row, column] > 0
    for k in range(count, count + -count % WIDTH):
        xs[k], ys[k], chosen[k] = xs[count - 1], ys[count - 1], chosen[count - 1]
    return whole, count
