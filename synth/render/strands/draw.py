"""Strands, blended over the image of the meshes."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, bits, counting, floats, greater, lesser, load, permute, store, where
from facewright.synth.render.frame import Frame
from facewright.synth.render.illumination import Illumination
from facewright.synth.render.interface import World
from facewright.synth.render.raster import F32
from facewright.synth.render.scratch import Scratch
from facewright.synth.render.strands.placing import JOINED, NEARNESS, OPACITY, WIDTH_PX, place_strands
from facewright.synth.render.strands.scattering import radiance

_ABREAST = WIDTH // 4  # a vector holds this many pixels of a row
_NO_OWNERS = np.empty((0, 0), np.int32)
_OWNING_SHARE = 0.3  # a strand labels a pixel if it gives at least this much of the pixel's coverage so far


def draw_strands(frame: Frame, world: World, illumination: Illumination, scratch: Scratch) -> None:
    """Blend the strands of a `world` into its `frame`, under an `illumination`, using the buffers of `scratch`."""
    if placed := place_strands(world, frame.nearness, frame.zoom, scratch):
        blend(placed.screen, radiance(placed, illumination), frame.nearness, frame.zoom, frame.pixels, _NO_OWNERS)


@kernel
def blend(
    screen: NDArray[np.float32],
    colors: NDArray[np.float32],
    nearness: NDArray[np.float32],
    zoom: int,
    pixels: NDArray[np.float32],
    owners: NDArray[np.int32],
) -> None:
    """Lay each segment over the pixels by the share of their area that it covers.

    Args:
        screen: `PlacedStrands.screen`.
        colors: The (3, at least P) values at its points.
        nearness: 1 / depth of the surfaces that hide strands.
        zoom: How many of its samples a pixel has along each side.
        pixels: The (H, W, 4) premultiplied colours and alpha, with room for a vector past their end.
        owners: An (H, W) image to mark with the point that shows most at each pixel, or an empty one.
    """
    flat, depths, marks = pixels.reshape(-1), nearness.reshape(-1), owners.reshape(-1)
    height, width, stride = pixels.shape[0], pixels.shape[1], nearness.shape[1]
    diagonal = (zoom - 1) * (stride + 1)  # from a pixel's first sample to its last
    column, channel = counting() >> 2, counting() & 3
    for i in range(len(screen) - 1):
        if not screen[i, JOINED]:
            continue
        # The segment is walked along the image's axis in which it is longer, from point a to point b.
        major = int(abs(screen[i + 1, 1] - screen[i, 1]) > abs(screen[i + 1, 0] - screen[i, 0]))
        flipped = int(screen[i + 1, major] < screen[i, major])
        a, b = np.uint64(i + flipped), np.uint64(i + 1 - flipped)
        length, breadth = (height, width) if major else (width, height)
        pixel_along, pixel_across = (width, 1) if major else (1, width)
        sample_along, sample_across = (zoom * stride, zoom) if major else (zoom, zoom * stride)
        start, stop, side = screen[a, major], screen[b, major], screen[a, 1 - major]
        per_pixel, aside = F32(1) / (stop - start + F32(1e-6)), screen[b, 1 - major] - side
        slant = F32(0.5) * np.sqrt(F32(1) + (aside * per_pixel) ** 2)
        half, d_half = screen[a, WIDTH_PX] * slant, (screen[b, WIDTH_PX] - screen[a, WIDTH_PX]) * slant
        near, d_near = screen[a, NEARNESS], screen[b, NEARNESS] - screen[a, NEARNESS]
        solid, d_solid = F32(0.5) * screen[a, OPACITY], F32(0.5) * (screen[b, OPACITY] - screen[a, OPACITY])
        color = _repeated(colors, a, channel)
        d_color, step_along, step_across = _repeated(colors, b, channel) - color, _ABREAST, 1
        if major:
            step_along, step_across = 1, _ABREAST
        for along in range(int(max(start, F32(0))), int(min(stop + F32(1), F32(length))), step_along):
            u = floats(column * (1 - major) + along)
            first, last = greater(u, start), lesser(u + 1, stop)
            t = lesser(((first + last) * 0.5 - start) * per_pixel, 1)
            low, high = t * (aside - d_half) + (side - half), lesser(t * (aside + d_half) + (side + half), breadth)
            weight, own = where(u < length, (t * d_solid + solid) * greater(last - first, 0), 0), t * d_near + near
            enters, leaves = max(F32(along), start) - start, min(F32(along + step_along), stop) - start
            enters, leaves, widest = enters * per_pixel * aside, leaves * per_pixel * aside, half + max(d_half, F32(0))
            lowest, highest = side + min(enters, leaves) - widest, side + max(enters, leaves) + widest
            for across in range(int(max(lowest, F32(0))), int(min(highest + F32(1), F32(breadth))), step_across):
                v, sample = floats(column * major + across), along * sample_along + across * sample_across
                in_front = floats(own > _samples(depths, sample, column * zoom))
                in_front = in_front + floats(own > _samples(depths, sample + diagonal, column * zoom))
                alpha = weight * in_front * greater(lesser(v + 1, high) - greater(v, low), 0)
                pixel = along * pixel_along + across * pixel_across
                before = load(flat, 4 * pixel)
                store(flat, 4 * pixel, before + alpha * (color + t * d_color - before))
                if len(marks):
                    owned = bits(alpha > greater(before * _OWNING_SHARE, 0))
                    for k in range(_ABREAST):
                        if owned >> 4 * k + 3 & 1:
                            marks[pixel + k] = a


@inlined
def _repeated(colors: NDArray[np.float32], point: np.uint64, channel: Lanes) -> Lanes:
    """A point's red, green and blue and an alpha of 1, for each pixel of a vector."""
    red_green = where(channel == 0, floats(colors[0, point]), colors[1, point])
    return where(channel < 2, red_green, where(channel == 2, floats(colors[2, point]), 1))


@inlined
def _samples(depths: NDArray[np.float32], first: int, offsets: Lanes) -> Lanes:
    """The `depths` at small `offsets` from the `first`, without reading past their end."""
    start = min(first, len(depths) - WIDTH)
    return permute(load(depths, start), offsets + (first - start) & WIDTH - 1)
