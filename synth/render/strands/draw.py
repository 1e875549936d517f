"""Strands, blended over the image of the meshes."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.render.frame import Frame
from facewright.synth.render.illumination import Illumination
from facewright.synth.render.interface import World
from facewright.synth.render.raster import F32
from facewright.synth.render.scratch import Scratch
from facewright.synth.render.strands.placing import JOINED, NEARNESS, OPACITY, WIDTH_PX, place_strands
from facewright.synth.render.strands.scattering import radiance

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
        pixels: The (H, W, 4) premultiplied colours and alpha.
        owners: An (H, W) image to mark with the point that shows most at each pixel, or an empty one.
    """
    flat, depths, marks = pixels.reshape(-1), nearness.reshape(-1), owners.reshape(-1)
    height, width, stride = pixels.shape[0], pixels.shape[1], nearness.shape[1]
    diagonal = (zoom - 1) * (stride + 1)  # from a pixel's first sample to its last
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
        red, green, blue = colors[0, a], colors[1, a], colors[2, a]
        d_red, d_green, d_blue = colors[0, b] - red, colors[1, b] - green, colors[2, b] - blue
        for along in range(int(max(start, F32(0))), int(min(stop + F32(1), F32(length)))):
            first, last = max(F32(along), start), min(F32(along + 1), stop)
            t = (F32(0.5) * (first + last) - start) * per_pixel
            low, high = side + t * (aside - d_half) - half, side + t * (aside + d_half) + half
            weight, own = (solid + t * d_solid) * max(last - first, F32(0)), near + t * d_near
            r, g, bl = red + t * d_red, green + t * d_green, blue + t * d_blue
            for across in range(int(max(low, F32(0))), int(min(high + F32(1), F32(breadth)))):
                sample = along * sample_along + across * sample_across
                in_front = F32(own > depths[np.uint64(sample)]) + F32(own > depths[np.uint64(sample + diagonal)])
                alpha = weight * in_front * max(min(F32(across + 1), high) - max(F32(across), low), F32(0))
                pixel = along * pixel_along + across * pixel_across
                p0, p1, p2, p3 = (
                    np.uint64(4 * pixel),
                    np.uint64(4 * pixel + 1),
                    np.uint64(4 * pixel + 2),
                    np.uint64(4 * pixel + 3),
                )
                v0, v1, v2, v3 = flat[p0], flat[p1], flat[p2], flat[p3]
                flat[p0], flat[p1] = v0 + alpha * (r - v0), v1 + alpha * (g - v1)
                flat[p2], flat[p3] = v2 + alpha * (bl - v2), v3 + alpha * (F32(1) - v3)
                if len(marks) and alpha > F32(_OWNING_SHARE) * v3:
                    marks[pixel] = a
