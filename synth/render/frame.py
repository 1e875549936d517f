"""The light that reaches a camera from the meshes, before it is exposed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, counting, interleave, ints, load, permute, store
from facewright.synth.render.coverage import Coverage
from facewright.synth.render.mesh import HIDING_OPACITY
from facewright.synth.render.raster import F32

BRIGHTEST_SAMPLE = 4.0  # a brighter sample would fill its whole pixel, and leave a highlight's edge jagged
METERED_FRAGMENTS = 2000


@dataclass(frozen=True, eq=False)
class Frame:
    """Linear radiance with its coverage. It is valid until its view is next lit.

    Attributes:
        pixels: (H, W, 4) RGB, which is premultiplied, and alpha. A vector may be read past its end.
        nearness: 1 / depth of the surfaces at each sample, or 0. Its rows are padded.
        zoom: How many samples a pixel has along each side.
        skin_luminance: The root mean square luminance of the skin that shows, or 0.
    """

    pixels: NDArray[np.float32]
    nearness: NDArray[np.float32]
    zoom: int
    skin_luminance: float


@kernel
def lay_over(shaded: NDArray[np.float32], coverage: Coverage, pixels: NDArray[np.float32]) -> None:
    """Lay fragments with this (4, N) `shaded` colour and opacity over the `pixels`, where `coverage` says."""
    xs, ys, width, flat = coverage.x, coverage.y, pixels.shape[1], pixels.reshape(-1)
    count, places = shaded.shape[1], np.empty(WIDTH, np.int32)
    for first in range(0, coverage.whole, WIDTH):
        store(places, 0, ints(load(ys, first)) * width + ints(load(xs, first)))
        if first + WIDTH <= coverage.whole and places[WIDTH - 1] - places[0] == WIDTH - 1:  # they lie in one run
            alpha = load(shaded, 3 * count + first)
            red_blue = interleave(load(shaded, first), load(shaded, 2 * count + first))
            green_alpha = interleave(load(shaded, count + first), alpha)
            for k, new in enumerate(interleave(red_blue[0], green_alpha[0]) + interleave(red_blue[1], green_alpha[1])):
                at = 4 * places[0] + k * WIDTH
                store(flat, at, load(flat, at) * (1 - permute(new, counting() | 3)) + new)
            continue
        for i in range(first, min(first + WIDTH, coverage.whole)):
            for channel in range(4):
                own = np.uint64(4 * places[i - first] + channel)
                flat[own] = flat[own] * (F32(1) - shaded[3, i]) + shaded[channel, i]
    first = coverage.whole
    while first < coverage.total:
        x, y, stop, through = int(xs[first]), int(ys[first]), first, F32(1)
        while stop < coverage.total and int(xs[stop]) == x and int(ys[stop]) == y:
            through -= shaded[3, stop] / F32(4)
            stop += 1
        for channel in range(4):
            total = pixels[y, x, channel] * through
            for i in range(first, stop):
                total += min(shaded[channel, i], F32(BRIGHTEST_SAMPLE)) / F32(4)
            pixels[y, x, channel] = total
        first = stop


@kernel
def with_hiding(
    nearness: NDArray[np.float32], opacity: NDArray[np.float32], coverage: Coverage, zoom: int
) -> NDArray[np.float32]:
    """Return `nearness` with those fragments of a see-through `coverage` whose `opacity` hides things, at a `zoom`."""
    both = nearness.copy()
    for i in range(coverage.total):
        if opacity[i] >= HIDING_OPACITY:
            side = zoom if i < coverage.whole else 1
            left, top = int(coverage.x[i] * zoom - side / 2 + 0.25), int(coverage.y[i] * zoom - side / 2 + 0.25)
            for row in range(top, top + side):
                for column in range(left, left + side):
                    both[row, column] = coverage.nearness[row, column]
    return both


@kernel
def mean_luminance(shaded: NDArray[np.float32], surfaces: NDArray[np.int32], counts: NDArray[np.bool_]) -> float:
    """Return the root mean square luminance of the `shaded` fragments whose `surfaces` are marked in `counts`."""
    total, found = 0.0, 1e-9
    for i in range(0, shaded.shape[1], shaded.shape[1] // METERED_FRAGMENTS | 7):  # a camera's meter is coarse too
        if counts[surfaces[i]]:
            total += min(0.2126 * shaded[0, i] + 0.7152 * shaded[1, i] + 0.0722 * shaded[2, i], BRIGHTEST_SAMPLE) ** 2
            found += 1
    return np.sqrt(total / found)
