"""Freckles, moles, sun spots, pimples, scars and birthmarks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import s_curve
from facewright.core.jit import inlined, kernel
from facewright.synth.heads.appearance.skin.complexion import WAVER
from facewright.synth.heads.appearance.skin.strokes import add_strokes
from facewright.synth.heads.appearance.skin.surface import Planes, Surface
from facewright.synth.heads.look import Look

F32 = np.float32

_FINEST_TEXEL_MM = 2.0  # on coarser textures faint and scattered spots do not show


class _Kind(NamedTuple):
    """Spots that are scattered about an azimuth, on either side, and a height."""

    azimuth: float  # in radians
    azimuth_deviation: float
    height_mm: float
    height_deviation_mm: float
    least_radius_mm: float  # small ones are commoner
    most_radius_mm: float
    melanin: float  # these are the most that a spot adds to each plane
    blood: float
    veins: float = 0
    oil: float = 0
    relief_mm: float = 0


_FRECKLES = _Kind(0.2, 0.28, -23, 12, 0.55, 1.6, melanin=0.62, blood=0.07)
_STRAY_FRECKLES = _Kind(0.2, 0.45, 0, 48, 0.55, 1.5, melanin=0.5, blood=0.06)
_MOLES = _Kind(0.4, 0.33, -45, 48, 0.7, 2.1, melanin=2.6, blood=0.25, veins=0.35, relief_mm=0.35)
_SUN_SPOTS = _Kind(0.6, 0.25, 10, 36, 1, 4.5, melanin=0.65, blood=0.04, veins=0.03)
_PIMPLES = _Kind(0.25, 0.3, -35, 48, 0.9, 2.6, melanin=0.25, blood=0.6, oil=0.2, relief_mm=0.25)
_PORES = _Kind(0.14, 0.22, -28, 16, 0.25, 0.45, melanin=0.15, blood=0.1, veins=0.08, oil=-0.9, relief_mm=-0.07)
_GAINS = _Kind._fields.index("melanin")


def add_spots(planes: Planes, look: Look, surface: Surface) -> None:
    """Add the spots and marks of a `look` to the `planes` of its complexion on a `surface`."""
    skin, age = look.skin, look.shape.age
    freckles = max(skin.freckles, 0)
    counts = {
        "moles": (_MOLES, 10 * skin.moles**2),
        "freckles": (_FRECKLES, 1000 * freckles**2),
        "sun spots": (_SUN_SPOTS, 1.5 * skin.blemishes * max(age - 35, 0)),
    }
    if surface.texel_mm < _FINEST_TEXEL_MM:
        counts |= {
            "stray freckles": (_STRAY_FRECKLES, 1400 * freckles**3),
            "pimples": (_PIMPLES, skin.blemishes**3 * np.interp(age, (10, 16, 24, 45), (1, 60, 35, 6))),
            "pores": (_PORES, 2500 * min(age / 50, 1) * (surface.texel_mm < 0.5)),
        }
    for name, (kind, count) in counts.items():
        if count >= 0.5:  # a spot's draws are its own row, so that more spots leave the earlier ones where they were
            draws = look.random(name, "skin.blemishes" if kind is _PIMPLES else "").random((round(count), 7), F32)
            grid = surface.points, surface.spans, surface.azimuths, -surface.heights
            _scatter(planes, *grid, np.array(kind, F32), draws, F32(surface.texel_mm))
    if skin.scars > 0 or skin.birthmarks > 0:
        _add_scar_and_birthmark(planes, look, surface)


def _add_scar_and_birthmark(planes: Planes, look: Look, surface: Surface) -> None:
    """A scar is a pale, sunken line on the brow or the cheek. A birthmark is a brown or a wine-red patch."""
    strokes, gains = [], []
    for name, amount in (("scar", look.skin.scars), ("birthmark", look.skin.birthmarks)):
        arc, height, angle, length, hue, side = look.random(name).random(6).tolist()
        arc, y = (8 + 50 * arc, 16 + 70 * height) if height < 0.45 else (36 + 30 * arc, 30 - 110 * height)
        half = 5 + 11 * length * amount
        run, rise = half * np.cos(np.pi * angle), half * np.sin(np.pi * angle)
        width, waver = (0.9 + amount, 0.3) if name == "scar" else (0.7 * half, 0.18 * half)
        strokes.append((arc - run, y - rise, arc + run, y + rise, 1, width, width, waver, 0, 1 if side < 0.5 else -1))
        scar, stain = (-0.7, 0.35 * hue, 0, 0.5, -0.35), (1.1, 0, 0, 0, 0) if hue < 0.65 else (0, 0.8, 0.15, 0, 0)
        gains.append([amount**0.5 * gain for gain in (scar if name == "scar" else stain)])
    add_strokes(planes[:WAVER], surface, planes[WAVER], np.array(strokes, F32), np.array(gains, F32))


@inlined
def _place(values: NDArray[np.float32], value: float) -> tuple[int, float]:
    """The index of the last of the rising `values` that is below a `value`, and the share of the way to the next."""
    low, high = 0, len(values) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if values[middle] < value else (low, middle)
    return low, (value - values[low]) / (values[high] - values[low])


@kernel
def _scatter(
    planes: Planes,
    points: Planes,
    spans: NDArray[np.float32],
    azimuths: NDArray[np.float32],
    depths: NDArray[np.float32],
    kind: NDArray[np.float32],
    draws: NDArray[np.float32],
    texel_mm: np.float32,
) -> None:
    """Make a spot of a `kind` for each row of `draws`. It is a ball about a point of the skin, so it is round."""
    size, centre = len(spans), np.empty(3, F32)
    for k in range(len(draws)):
        # Differences of two uniform draws, so that no spot strays as far as the ears.
        azimuth = (kind[0] + kind[1] * 6**0.5 * (draws[k, 0] - draws[k, 1])) * (1 if draws[k, 2] < 0.5 else -1)
        column, right = _place(azimuths, azimuth)
        row, lower = _place(depths, -kind[2] - kind[3] * 6**0.5 * (draws[k, 3] - draws[k, 4]))
        radius = kind[4] + (kind[5] - kind[4]) * draws[k, 5] ** 3
        for axis in range(3):
            here = points[axis, row, column]
            across, down = points[axis, row, column + 1] - here, points[axis, row + 1, column] - here
            centre[axis] = here + right * across + lower * down
        squared = radius**2 + (0.9 * spans[row, column]) ** 2  # blurred by a texel, and as much fainter
        strength = (0.25 + 0.75 * draws[k, 6]) * radius**2 / squared
        reach = int(1.2 * radius / texel_mm + 0.6)
        for y in range(max(row - reach, 0), min(row + reach + 2, size)):
            for x in range(max(column - reach, 0), min(column + reach + 2, size)):
                dx, dy, dz = points[0, y, x] - centre[0], points[1, y, x] - centre[1], points[2, y, x] - centre[2]
                inside = 1 - (dx * dx + dy * dy + dz * dz) / squared
                if inside > 0:
                    cover = strength * s_curve(inside)
                    for plane in range(len(kind) - _GAINS):
                        planes[plane, y, x] += cover * kind[_GAINS + plane]
