"""Drawing flat, textured panels in perspective."""

import math

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import (
    WIDTH,
    Lanes,
    bits,
    counting,
    floats,
    floor,
    gather,
    greater,
    ints,
    lesser,
    load,
    sqrt,
    store,
    where,
)
from facewright.synth.scene.surroundings.sprites import LEVELS

# The numbers that describe a panel: its sprite; its top-left corner, and its edges to the right and down; where in
# the sprite that corner is, and how many times the sprite repeats along each edge, or 0 for a single copy; a gain on
# its colours; its opacity; and how much darker it is at its right and at its lower edge.
SPRITE, CORNER, ACROSS, DOWN, START, REPEATS, GAIN, OPACITY, FADE, PANEL_SIZE = 0, 1, 4, 7, 10, 12, 14, 17, 18, 20
_OPAQUE = 0.004  # a pixel that lets through less than this is finished


@inlined
def _cross(a: tuple, b: tuple, scale: float) -> tuple:
    return (
        (a[1] * b[2] - a[2] * b[1]) * scale,
        (a[2] * b[0] - a[0] * b[2]) * scale,
        (a[0] * b[1] - a[1] * b[0]) * scale,
    )


@inlined
def _projected(matrix: NDArray[np.float64], panel: NDArray[np.float64], at: int, w: float) -> tuple:
    x, y, z = panel[at], panel[at + 1], panel[at + 2]
    return (
        matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] * z + matrix[0, 3] * w,
        matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2] * z + matrix[1, 3] * w,
        matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2] * z + matrix[2, 3] * w,
    )


@inlined
def _bounds(corner: tuple, across: tuple, down: tuple, width: int, height: int) -> tuple[int, int, int, int]:
    """The pixels that a panel may touch: all of them, if it reaches behind the camera."""
    left, top, right, bottom = float(width), float(height), 0.0, 0.0
    for k in range(4):
        u, v = k & 1, k >> 1
        depth = corner[2] + u * across[2] + v * down[2]
        if depth < 0.01:
            return 0, 0, width, height
        x, y = (corner[0] + u * across[0] + v * down[0]) / depth, (corner[1] + u * across[1] + v * down[1]) / depth
        left, top, right, bottom = min(left, x - 0.5), min(top, y - 0.5), max(right, x + 1.5), max(bottom, y + 1.5)
    return int(max(left, 0.0)), int(max(top, 0.0)), int(min(right, width)), int(min(bottom, height))


@inlined
def _neighbours(place: Lanes, size: int, wraps: bool) -> tuple[Lanes, Lanes, Lanes]:
    """The two texels around a `place` from 0 to 1, and the second's share in 256ths."""
    fixed = lesser(greater(ints(place * (256 * size) + 128), 128), 256 * size + 127)
    before, after = (fixed >> 8) - 1, fixed >> 8
    return (
        where(before < 0, size - 1 if wraps else 0, before),
        where(after < size, after, 0 if wraps else size - 1),
        fixed & 255,
    )


@inlined
def _mix(one: Lanes, other: Lanes, share: Lanes) -> Lanes:
    """Blend two pairs of bytes that lie 16 bits apart."""
    return ((one & 0x00FF00FF) * (256 - share) + (other & 0x00FF00FF) * share + 0x00800080) >> 8


@inlined
def _sample(texels: NDArray[np.int32], level: NDArray[np.int32], s: Lanes, t: Lanes, wraps: bool) -> tuple:
    left, right, across = _neighbours(s, level[1], wraps)
    upper, lower, down = _neighbours(t, level[2], wraps)
    upper, lower = upper * level[1] + level[0], lower * level[1] + level[0]
    a, b, c, d = (
        gather(texels, upper + left),
        gather(texels, upper + right),
        gather(texels, lower + left),
        gather(texels, lower + right),
    )
    red_blue = _mix(_mix(a, b, across), _mix(c, d, across), down)
    green_alpha = _mix(_mix(a >> 8, b >> 8, across), _mix(c >> 8, d >> 8, across), down)
    return (
        floats(red_blue & 255),
        floats(green_alpha & 255),
        floats(red_blue >> 16 & 255),
        floats(green_alpha >> 16 & 255),
    )


@inlined
def _edge(line: tuple, other: tuple, sign: float) -> tuple:
    """The line where `line` + `sign` × `other` is 0, scaled so that it gives a pixel's distance from it."""
    a, b, c = line[0] + sign * other[0], line[1] + sign * other[1], line[2] + sign * other[2]
    scale = 1 / (math.sqrt(a * a + b * b) + 1e-12)
    return a * scale, b * scale, c * scale


@inlined
def _at(line: tuple, x: Lanes, y: float) -> Lanes:
    return x * line[0] + (line[1] * y + line[2])


@inlined
def _step(to_own: tuple, to_w: tuple, own: Lanes, depth: Lanes) -> Lanes:
    """How much a panel's coordinate `own` changes from one pixel to the next."""
    across, down = to_own[0] - own * to_w[0], to_own[1] - own * to_w[1]
    return sqrt(across * across + down * down) * depth


@inlined
def _level(along_u: Lanes, along_v: Lanes, shown: Lanes) -> int:
    """The mipmap's level for pixels that span these numbers of texels. At a slant it errs on the sharp side."""
    footprint, level = greater(greater(along_u, along_v) * 0.5, lesser(along_u, along_v)), 0
    while level < LEVELS - 1 and not bits(shown & (footprint < 1.5 * (1 << level))):
        level += 1
    return level


@inlined
def _draw_behind(
    panel: NDArray[np.float64],
    matrix: NDArray[np.float64],
    texels: NDArray[np.int32],
    levels: NDArray[np.int32],
    gains: tuple[float, float, float],
    canvas: NDArray[np.float32],
    width: int,
    height: int,
) -> None:
    corner = _projected(matrix, panel, CORNER, 1)
    across, down = _projected(matrix, panel, ACROSS, 0), _projected(matrix, panel, DOWN, 0)
    normal = _cross(across, down, 1.0)
    volume = normal[0] * corner[0] + normal[1] * corner[1] + normal[2] * corner[2]
    if abs(volume) < 1e-9:  # the panel is seen edge on
        return
    # Each of u, v and 1, divided by the depth, is linear in the pixel's position.
    to_u, to_v = _cross(down, corner, 1 / volume), _cross(corner, across, 1 / volume)
    to_w = _cross(across, down, 1 / volume)
    edges = _edge(to_u, to_w, 0), _edge(to_w, to_u, -1), _edge(to_v, to_w, 0), _edge(to_w, to_v, -1)
    left, top, right, bottom = _bounds(corner, across, down, width, height)
    packets, wraps = (width + WIDTH - 1) // WIDTH, panel[REPEATS] != 0
    repeats_u, repeats_v = (panel[REPEATS], panel[REPEATS + 1]) if wraps else (1.0, 1.0)
    texels_u, texels_v = abs(repeats_u) * levels[0, 1], abs(repeats_v) * levels[0, 2]
    for row in range(top, bottom):
        for packet in range(left // WIDTH, (right + WIDTH - 1) // WIDTH):
            at = (row * packets + packet) * 4 * WIDTH
            clear = 1 - load(canvas, at + 3 * WIDTH)
            x, y = floats(counting()) + (packet * WIDTH + 0.5), row + 0.5
            inside_px = lesser(_at(edges[0], x, y), _at(edges[1], x, y))
            inside_px = lesser(inside_px, lesser(_at(edges[2], x, y), _at(edges[3], x, y)))
            shown = (inside_px > -0.5) & (clear > _OPAQUE)
            if not bits(shown):
                continue
            share = where(shown, lesser(inside_px + 0.5, 1), 0) * clear * panel[OPACITY]
            depth = 1 / greater(_at(to_w, x, y), 1e-6)
            u, v = lesser(greater(_at(to_u, x, y) * depth, 0), 1), lesser(greater(_at(to_v, x, y) * depth, 0), 1)
            level = _level(_step(to_u, to_w, u, depth) * texels_u, _step(to_v, to_w, v, depth) * texels_v, shown)
            s, t = u * repeats_u + panel[START], v * repeats_v + panel[START + 1]
            if wraps:
                s, t = s - floor(s), t - floor(t)
            color = _sample(texels, levels[level], s, t, wraps)
            shade = greater(1 - u * panel[FADE] - v * panel[FADE + 1], 0) * share
            for channel in range(3):
                lit = color[channel] * shade * (panel[GAIN + channel] * gains[channel])
                store(canvas, at + channel * WIDTH, load(canvas, at + channel * WIDTH) + lit)
            store(canvas, at + 3 * WIDTH, 1 - clear + color[3] * share * (1 / 255))


@kernel
def draw_panels(
    panels: NDArray[np.float64],
    matrix: NDArray[np.float64],
    texels: NDArray[np.int32],
    levels: NDArray[np.int32],
    gains: tuple[float, float, float],
    image: NDArray[np.float32],
) -> None:
    """Draw the (N, PANEL_SIZE) `panels`, each in front of those before it.

    Args:
        panels: What to draw.
        matrix: The camera's (3, 4) projection to pixels.
        texels: Those of an `Atlas`.
        levels: Those of the same atlas.
        gains: Factors on the red, green and blue of everything.
        image: Gets the (H, W, 3) squares of the sRGB bytes, which are near enough to linear light for blurring.
    """
    height, width = image.shape[0], image.shape[1]
    packets = (width + WIDTH - 1) // WIDTH
    canvas = np.zeros(height * packets * 4 * WIDTH, np.float32)  # by packet: red, green, blue and coverage
    for index in range(len(panels) - 1, -1, -1):  # from the front, so that what is hidden is not sampled
        _draw_behind(panels[index], matrix, texels, levels[int(panels[index, SPRITE])], gains, canvas, width, height)
    for y in range(height):
        for column in range(width):
            at = (y * packets + column // WIDTH) * 4 * WIDTH + column % WIDTH
            for channel in range(3):
                image[y, column, channel] = canvas[at + channel * WIDTH] ** 2
