"""Freckles, moles, sun spots, pimples, scars and birthmarks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.skin.complexion import WAVER
from facewright.synth.heads.appearance.skin.strokes import add_strokes
from facewright.synth.heads.appearance.skin.surface import Planes, Surface
from facewright.synth.heads.look import Look

F32 = np.float32

_FINEST_TEXEL_MM = 2.0  # on coarser textures only moles are large and dark enough to show


@dataclass(frozen=True)
class _Kind:
    """Spots that are scattered normally about an azimuth, on either side, and a height."""

    azimuth: tuple[float, float]  # the mean and the standard deviation, in radians
    height_mm: tuple[float, float]
    radius_mm: tuple[float, float]  # the least and the most; small ones are commoner
    gains: tuple[float, float, float, float, float]  # the most melanin, blood, veins, oil and relief in millimetres


_FRECKLES = _Kind((0.2, 0.28), (-23, 12), (0.55, 1.6), (0.62, 0.07, 0, 0, 0))
_STRAY_FRECKLES = _Kind((0.2, 0.45), (0, 48), (0.55, 1.5), (0.5, 0.06, 0, 0, 0))
_MOLES = _Kind((0.4, 0.35), (-45, 48), (0.7, 2.1), (2.6, 0.25, 0.35, 0, 0.35))
_SUN_SPOTS = _Kind((0.6, 0.25), (10, 36), (1.0, 4.5), (0.65, 0.04, 0.03, 0, 0))
_PIMPLES = _Kind((0.25, 0.3), (-35, 48), (0.9, 2.6), (0.25, 0.6, 0, 0.2, 0.25))
_PORES = _Kind((0.14, 0.2), (-28, 14), (0.25, 0.5), (0.5, 0.12, 0.12, -0.9, -0.06))


def add_spots(planes: Planes, look: Look, surface: Surface) -> None:
    """Add the spots and marks of a `look` to the `planes` of its complexion on a `surface`."""
    skin, age = look.skin, look.shape.age
    freckles = min(max(skin.freckles, 0), 2)
    counts = {"moles": (_MOLES, 10 * skin.moles**2)}
    if surface.texel_mm < _FINEST_TEXEL_MM:
        counts |= {
            "freckles": (_FRECKLES, 1000 * freckles**2),
            "stray freckles": (_STRAY_FRECKLES, 1400 * freckles**3),
            "sun spots": (_SUN_SPOTS, 1.5 * skin.blemishes * max(age - 35, 0)),
            "pimples": (_PIMPLES, skin.blemishes**3 * np.interp(age, (10, 16, 24, 45), (1, 60, 35, 6))),
            "pores": (_PORES, 2500 * min(age / 50, 1) * (surface.texel_mm < 0.5)),
        }
    for name, (kind, count) in counts.items():
        if count >= 0.5:  # a spot's draws are its own row, so that more spots leave the earlier ones where they were
            draws = look.random(name, "skin.blemishes" if kind is _PIMPLES else "").random((round(count), 7), F32)
            _scatter(planes, surface, kind, draws)
    if skin.scars > 0 or skin.birthmarks > 0:
        _add_scar_and_birthmark(planes, look, surface)


def _scatter(planes: Planes, surface: Surface, kind: _Kind, draws: NDArray[np.float32]) -> None:
    normal = F32(6**0.5) * (draws[:, :2] - draws[:, 2:4])  # triangular, so that none strays onto the ears
    azimuths = np.copysign(kind.azimuth[0] + kind.azimuth[1] * normal[:, 0], draws[:, 4] - 0.5)
    heights_m = (kind.height_mm[0] + kind.height_mm[1] * normal[:, 1]) / 1000
    radii = kind.radius_mm[0] + (kind.radius_mm[1] - kind.radius_mm[0]) * draws[:, 5] ** 3
    spots = np.array([chart.column_of(azimuths), chart.row_of(heights_m), radii, 0.25 + 0.75 * draws[:, 6]], F32)
    _add_spots(planes, surface.points, surface.spans, spots, np.array(kind.gains, F32), F32(surface.texel_mm))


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


@kernel
def _add_spots(
    planes: Planes,
    points: Planes,
    spans: NDArray[np.float32],
    spots: NDArray[np.float32],
    gains: NDArray[np.float32],
    texel_mm: np.float32,
) -> None:
    """Each of the `spots` (u, v, radius, strength) is a ball about a point of the surface, so it is always round."""
    size, centre = len(spans), np.empty(3, F32)
    for k in range(spots.shape[1]):
        u, v = spots[0, k] * size - 0.5, spots[1, k] * size - 0.5
        column, row = min(max(int(u), 0), size - 2), min(max(int(v), 0), size - 2)
        for axis in range(3):
            here = points[axis, row, column]
            across, down = points[axis, row, column + 1] - here, points[axis, row + 1, column] - here
            centre[axis] = here + (u - column) * across + (v - row) * down
        squared = spots[2, k] ** 2 + (0.9 * spans[row, column]) ** 2  # blurred by a texel, and as much fainter
        strength = spots[3, k] * spots[2, k] ** 2 / squared
        reach = min(int(1.2 * np.sqrt(squared) / texel_mm), int(1.2 * spots[2, k] / texel_mm) + 1)
        for y in range(max(row - reach, 0), min(row + reach + 2, size)):
            for x in range(max(column - reach, 0), min(column + reach + 2, size)):
                dx, dy, dz = points[0, y, x] - centre[0], points[1, y, x] - centre[1], points[2, y, x] - centre[2]
                inside = 1 - (dx * dx + dy * dy + dz * dz) / squared
                if inside > 0:
                    cover = strength * inside * inside * (3 - 2 * inside)
                    for plane in range(len(gains)):
                        planes[plane, y, x] += cover * gains[plane]
