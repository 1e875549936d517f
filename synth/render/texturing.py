"""Give fragments their materials."""

from typing import Any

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
    gather_pairs,
    greater,
    ints,
    lesser,
    load,
    permute,
    store,
    where,
)
from facewright.media.color import decode
from facewright.synth.render import fragments as packet
from facewright.synth.render.fragments import PACKET, Fragments, read_ahead
from facewright.synth.render.geometry import Geometry
from facewright.synth.render.mesh import Material
from facewright.synth.render.mipmap import COUNT, FLAT, FULL_HEIGHT, FULL_WIDTH, STARTS, blend, texels_at

MOST_TEXELS_PER_PIXEL = 3.0  # by area; beyond it the next smaller level is read
DULL_ROUGHNESS = 0.15  # what is added where a texture scales the specular down to nothing: dry skin is rougher

# Columns of the table of materials. The first three are the addresses of mipmaps, or 0, which a float64 holds exactly.
_COLORS, _SLOPES, _OPACITIES, _SLOPE_STEP, _SPECULAR, _ROUGHNESS, _SCATTERING, _METALLIC, _SHEEN, _OPACITY = range(10)
_UNSEEN = (0.0,) * 10

_BYTES = np.arange(11, 256)  # below these, sRGB is linear
_CURVE = tuple(np.polyfit(_BYTES, decode(_BYTES / 255), 5, w=_BYTES**-1.2).tolist())  # within 0.1 grey levels


def apply_materials(fragments: Fragments, geometry: Geometry) -> None:
    """Give the `fragments` the colour, shine and relief of their materials in the `geometry`, in place."""
    seen = _seen(fragments.surfaces, len(geometry.materials)).tolist()
    rows = [_row(material) if shows else _UNSEEN for material, shows in zip(geometry.materials, seen, strict=True)]
    _sample(fragments.packets, fragments.surfaces, np.array(rows, np.float64).reshape(-1, len(_UNSEEN)))


def _row(material: Material) -> tuple[Any, ...]:
    """The material keeps its mipmaps alive for as long as their addresses are used."""
    slopes, opacities = material.slopes, material.opacities
    return (
        material.mipmap.address,
        slopes[0].address if slopes else 0,
        opacities.address if opacities and material.is_see_through else 0,
        slopes[1] if slopes else 0,
        material.specular,
        material.roughness,
        material.scattering,
        material.metallic,
        material.sheen,
        1 if opacities else material.opacity,
    )


@kernel
def _seen(surfaces: NDArray[np.int32], count: int) -> NDArray[np.bool_]:
    seen = np.zeros(count, np.bool_)
    for first in range(0, len(surfaces), WIDTH):
        for lane in range(1 if bits(load(surfaces, first) == surfaces[first]) == 0xFFFF else WIDTH):
            seen[surfaces[first + lane]] = True
    return seen


@inlined
def _around(address: float, u: Lanes, v: Lanes, uv_per_pixel: Lanes) -> tuple[tuple[Lanes, ...], Lanes, Lanes]:
    """The four texels around (u, v) in the level whose texels are about a pixel, and the place among them in 256ths."""
    texels = texels_at(address)
    full_width, full_height = texels[FULL_WIDTH], texels[FULL_HEIGHT]
    density = greater(uv_per_pixel * (4 / MOST_TEXELS_PER_PIXEL * full_width * full_height), 1)
    level = lesser((float_bits(density) >> 23) - 127 >> 1, texels[COUNT] - 1)
    width, height = full_width >> level, full_height >> level
    x = lesser(greater(ints((u - floor(u)) * floats(width * 256)), 0), width * 256) + 128
    y = lesser(greater(ints((v - floor(v)) * floats(height * 256)), 0), height * 256) + 128
    above = permute(load(texels, STARTS), level) + (y >> 8) * (width + 2) + (x >> 8)
    around = gather_pairs(texels, above) + gather_pairs(texels, above + width + 2)
    return around, x & 255, y & 255


@inlined
def _bilinear(address: float, u: Lanes, v: Lanes, uv_per_pixel: Lanes, bits: int) -> Lanes:
    (a, b, c, d), across, down = _around(address, u, v, uv_per_pixel)
    return blend(blend(a, b, across, bits), blend(c, d, across, bits), down, bits)


@inlined
def _linear(byte: Lanes) -> Lanes:
    value, curve = floats(byte), floats(0)
    for coefficient in _CURVE:
        curve = curve * value + coefficient
    return where(byte < 11, value * (1 / 255 / 12.92), curve)


@kernel
def _sample(packets: NDArray[np.float32], surfaces: NDArray[np.int32], table: NDArray[np.float64]) -> None:
    """One pass over the packets, with a turn for each material in a packet. Most packets have only one."""
    for first in range(0, len(surfaces), WIDTH):
        at, left, lane = first // WIDTH * PACKET, 0xFFFF, 0
        read_ahead(packets, at, packet.RED, packet.SLOPE_Y)
        u, v = load(packets, at + packet.U), load(packets, at + packet.V)
        u_by_x, u_by_y = load(packets, at + packet.U_BY_X), load(packets, at + packet.U_BY_Y)
        v_by_x, v_by_y = load(packets, at + packet.V_BY_X), load(packets, at + packet.V_BY_Y)
        area = u_by_x * v_by_y - u_by_y * v_by_x
        area = greater(area, 0 - area)
        while left:
            while not left >> lane & 1:
                lane += 1
            m = surfaces[first + lane]
            own = load(surfaces, first) == m
            left &= ~bits(own)
            texel = _bilinear(table[m, _COLORS], u, v, area, 8)
            for k in range(3):
                place = at + packet.RED + k * WIDTH
                store(packets, place, load(packets, place) * where(own, _linear(texel >> 8 * k & 255), 1))
            shine, opacity = floats(texel >> 24) * (1 / 255), floats(table[m, _OPACITY])
            along_u = along_v = floats(0)
            if table[m, _SLOPES]:
                texel = _bilinear(table[m, _SLOPES], u, v, area, 16)
                along_u = floats((texel & 0xFFFF) - FLAT) * table[m, _SLOPE_STEP]
                along_v = floats((texel >> 16) - FLAT) * table[m, _SLOPE_STEP]
            if table[m, _OPACITIES]:
                opacity = floats(_bilinear(table[m, _OPACITIES], u, v, area, 8) & 255) * (1 / 255)
            values = (
                shine * table[m, _SPECULAR],
                (1 - shine) * DULL_ROUGHNESS + table[m, _ROUGHNESS],
                floats(table[m, _SCATTERING]),
                floats(table[m, _METALLIC]),
                floats(table[m, _SHEEN]),
                opacity,
                along_u * u_by_x + along_v * v_by_x,
                along_u * u_by_y + along_v * v_by_y,
            )
            for k in range(len(values)):
                place = at + packet.SPECULAR + k * WIDTH
                store(packets, place, where(own, values[k], load(packets, place)) if lane else values[k])
