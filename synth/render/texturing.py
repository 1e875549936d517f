"""Give fragments their materials."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import (
    WIDTH,
    Lanes,
    bits,
    float_bits,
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
from facewright.media.color import decode
from facewright.synth.render.fragments import BLUE, GLOSS, GREEN, PACKET, RED, SPECULAR, UV_PER_PIXEL, Fragments, U, V
from facewright.synth.render.geometry import Geometry
from facewright.synth.render.raster import F32

MOST_TEXELS_PER_PIXEL = 3.0  # by area; beyond it the next smaller level is read

_BYTES = np.arange(11, 256)  # below these, sRGB is linear
_CURVE = tuple(np.polyfit(_BYTES, decode(_BYTES / 255), 5, w=_BYTES**-1.2).tolist())  # within 0.1 grey levels


def apply_materials(fragments: Fragments, geometry: Geometry) -> None:
    """Give the `fragments` the colour and the shine of their materials in the `geometry`, in place."""
    for surface, material in enumerate(geometry.materials):
        mipmap, shine = material.mipmap, (F32(material.specular / 255), F32(2 / max(material.roughness, 0.1) ** 4))
        _sample(fragments.packets, fragments.surfaces, surface, mipmap.texels, mipmap.levels, shine)


@inlined
def _mix(one: Lanes, other: Lanes, share: Lanes) -> Lanes:
    """Blend two bytes that lie 16 bits apart; `share` is in 256ths."""
    return (one * (256 - share) + other * share + 0x00800080) >> 8 & 0x00FF00FF


@inlined
def _bilinear(texels: tuple[Lanes, Lanes, Lanes, Lanes], shift: int, across: Lanes, down: Lanes) -> Lanes:
    upper = _mix(texels[0] >> shift & 0x00FF00FF, texels[1] >> shift & 0x00FF00FF, across)
    return _mix(upper, _mix(texels[2] >> shift & 0x00FF00FF, texels[3] >> shift & 0x00FF00FF, across), down)


@inlined
def _linear(byte: Lanes) -> Lanes:
    value, curve = floats(byte), floats(0)
    for coefficient in _CURVE:
        curve = curve * value + coefficient
    return where(byte < 11, value * (1 / 255 / 12.92), curve)


@kernel
def _sample(
    packets: NDArray[np.float32],
    surfaces: NDArray[np.int32],
    surface: int,
    texels: NDArray[np.int32],
    levels: NDArray[np.int32],
    shine: tuple[np.float32, np.float32],
) -> None:
    """Bilinear look-up, for one surface's fragments, in the level whose texels are about a pixel in size."""
    full_width, full_height = levels[0, 1], levels[0, 2]
    for packet in range(len(packets)):
        own, at = load(surfaces, packet * WIDTH) == surface, packet * PACKET
        if not bits(own):
            continue
        density = greater(load(packets, at + UV_PER_PIXEL) * (4 / MOST_TEXELS_PER_PIXEL * full_width * full_height), 1)
        level = lesser((float_bits(density) >> 23) - 127 >> 1, len(levels) - 1)
        width, height = full_width >> level, full_height >> level
        u, v = load(packets, at + U), load(packets, at + V)
        x = lesser(greater(ints((u - floor(u)) * floats(width * 256)), 0), width * 256) + 128
        y = lesser(greater(ints((v - floor(v)) * floats(height * 256)), 0), height * 256) + 128
        above = gather(levels, level * 3) + (y >> 8) * (width + 2) + (x >> 8)
        below = above + width + 2
        around = gather(texels, above), gather(texels, above + 1), gather(texels, below), gather(texels, below + 1)
        red_blue, green_shine = _bilinear(around, 0, x & 255, y & 255), _bilinear(around, 8, x & 255, y & 255)
        for offset, byte in ((RED, red_blue & 255), (GREEN, green_shine & 255), (BLUE, red_blue >> 16)):
            store(packets, at + offset, load(packets, at + offset) * where(own, _linear(byte), 1))
        store(packets, at + SPECULAR, where(own, floats(green_shine >> 16) * shine[0], load(packets, at + SPECULAR)))
        store(packets, at + GLOSS, where(own, shine[1], load(packets, at + GLOSS)))
