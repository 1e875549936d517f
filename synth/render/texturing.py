"""Give fragments their materials."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.color import LINEAR_FROM_BYTE
from facewright.synth.jit import kernel
from facewright.synth.render.fragments import F32, GLOSS, RED, SPECULAR, UV_PER_PIXEL, Fragments, U, V
from facewright.synth.render.geometry import Geometry

MOST_TEXELS_PER_PIXEL = 3.0  # by area; beyond it the next smaller level is read


def apply_materials(fragments: Fragments, geometry: Geometry) -> None:
    runs = _runs(fragments.surfaces)
    for surface in set(runs[:, 2].tolist()):
        material = geometry.materials[surface]
        mipmap = material.mipmap
        own = runs[runs[:, 2] == surface]
        _sample(fragments.values, own, mipmap.texels, mipmap.levels, F32(material.specular), F32(material.gloss))


@kernel
def _runs(surfaces: NDArray[np.int32]) -> NDArray[np.int64]:
    """(R, 3) start, stop and surface of each stretch of fragments on one surface."""
    count = 0
    for i in range(1, len(surfaces)):
        count += surfaces[i] != surfaces[i - 1]
    runs = np.empty((min(count + 1, len(surfaces)), 3), np.int64)
    stop = 0
    for run in range(len(runs)):
        start = stop
        while stop < len(surfaces) and surfaces[stop] == surfaces[start]:
            stop += 1
        runs[run, 0], runs[run, 1], runs[run, 2] = start, stop, surfaces[start]
    return runs


@kernel
def _spread(texel: np.uint32) -> np.int64:
    """Four bytes, each moved to a 16-bit lane of its own: channels 0, 2, 1 and 3."""
    wide = np.int64(texel)
    return (wide | wide << 24) & 0x00FF00FF00FF00FF


@kernel
def _mix(one: np.int64, other: np.int64, share: int) -> np.int64:
    """Blend all four lanes at once; `share` is in 128ths."""
    return (one * (128 - share) + other * share + 0x0040004000400040) >> 7 & 0x00FF00FF00FF00FF


@kernel
def _sample(
    values: NDArray[np.float32],
    runs: NDArray[np.int64],
    texels: NDArray[np.uint32],
    levels: NDArray[np.int64],
    specular: np.float32,
    gloss: np.float32,
) -> None:
    """Bilinear look-up in the level whose texels are about a pixel in size."""
    texel_count = F32(levels[0, 1] * levels[0, 2] * 4 / MOST_TEXELS_PER_PIXEL)
    for run in range(len(runs)):
        for i in range(np.uint64(runs[run, 0]), np.uint64(runs[run, 1])):
            exponent = (F32(values[UV_PER_PIXEL, i] * texel_count).view(np.int32) >> 23) - 127
            level = np.uint64(min(max(exponent >> 1, 0), len(levels) - 1))
            first, width, height = levels[level, 0], levels[level, 1], levels[level, 2]
            u, v = values[U, i], values[V, i]
            x = int((u - np.floor(u)) * F32(width * 128)) - 64
            y = int((v - np.floor(v)) * F32(height * 128)) - 64
            left, top = x >> 7, y >> 7
            right, bottom = (left + 1 if left + 1 < width else 0), (top + 1 if top + 1 < height else 0)
            left, top = (left if left >= 0 else width - 1), (top if top >= 0 else height - 1)
            above, below = first + top * width, first + bottom * width
            upper = _mix(_spread(texels[np.uint64(above + left)]), _spread(texels[np.uint64(above + right)]), x & 127)
            lower = _mix(_spread(texels[np.uint64(below + left)]), _spread(texels[np.uint64(below + right)]), x & 127)
            texel = _mix(upper, lower, y & 127)
            values[RED, i] *= LINEAR_FROM_BYTE[texel & 255]
            values[RED + 1, i] *= LINEAR_FROM_BYTE[texel >> 32 & 255]
            values[RED + 2, i] *= LINEAR_FROM_BYTE[texel >> 16 & 255]
            values[SPECULAR, i] = specular * F32(texel >> 48) * F32(1 / 255)
            values[GLOSS, i] = gloss
