"""A person's eyebrows. Lengths are millimetres on the mean head, and `side` is the distance from the midline."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import ease, smoothstep
from facewright.media.color import encode
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.canvas import Brush, Canvas, Region
from facewright.synth.heads.appearance.hair.color import HairColor
from facewright.synth.heads.appearance.hair.detail import Detail
from facewright.synth.heads.appearance.hair.rooted import Rooted, anchors_from_front, hairs
from facewright.synth.heads.appearance.hair.scalp_grid import F32
from facewright.synth.heads.appearance.hair.scatter import evenly
from facewright.synth.heads.appearance.regions import Regions
from facewright.synth.heads.appearance.skin.makeup import makeup_strength
from facewright.synth.heads.look import Look
from facewright.synth.heads.template import template
from facewright.synth.render.mesh import Part

_STATIONS = np.linspace(0, 1, 9)  # from a brow's head to the tip of its tail
_LEAST_SCALE = 1.6  # of the detail at which brows get hairs; below it they are only painted
_BRUSH = Brush(grain="lying", speckle=0.11, shine=0.1)
_WANDERING = 0.09  # of each draw, as brows are trimmed and grow again
_POINT = 31, 19.6  # a brow reaches down to this side and height, just below its reference point
_LEFT_BROW = slice(22, 27)  # among the landmarks


@dataclass(frozen=True, eq=False)
class Brows:
    """Both brows, the right one first.

    Attributes:
        sides: The (2, 9) places of their stations.
        heights: The height of their centre lines there.
        halves: Their half thicknesses.
        densities: The (9,) shares of the skin that they hide.
        between: That share between the two.
        softness: The width of their fading edge.
        bushiness: How long and unruly their hairs are, from 0 to 1.
        color: The colours of their hairs.
    """

    sides: NDArray[np.float64]
    heights: NDArray[np.float64]
    halves: NDArray[np.float64]
    densities: NDArray[np.float64]
    between: float
    softness: float
    bushiness: float
    color: HairColor

    @classmethod
    def of(cls, look: Look) -> Self:
        """Return the brows of a `look`. They are the person's own, and their landmarks lie on them."""
        rng, age = look.random("brows"), look.shape.age
        draws = np.clip(rng.random(14) + _WANDERING * look.wandering("brows", 14), 0, 1)
        gap, tail, thick, taper, peak, arch, tilt, level, dense, sparse, plucked, bushy, dark, joined = draws
        male, grown = ease(0.3, 0.7, look.shape.sex), min(age / 18, 1)
        plucked = ease(0.3, 0.9, plucked) * (1 - male) * (age > 15)
        peak = 0.52 + 0.22 * peak
        half = (2.2 + 2.3 * thick**1.5 + 0.9 * male * grown) * (1 - 0.35 * plucked)
        shape = np.interp(
            _STATIONS, (0, 0.13, peak, 1), (0.6 + 0.3 * taper, 1.08, 1.1 - 0.45 * taper, 0.25 + 0.2 * male)
        )
        ragged = (1 - 0.7 * plucked) * rng.normal(0, 1, (2, len(_STATIONS))).clip(-2, 2)
        shape *= 1 + 0.1 * ragged[0]
        rise = np.interp(_STATIONS, (0, peak, 1), (-0.5, 0.6, -0.7)) * (5 * arch - 4.2 + 1.2 * (1 - male))
        rise += (_STATIONS - 0.5) * 5 * (tilt - 0.52) - half * (0.3 + 0.6 * level)
        uneven = rng.normal(0, 1, (2, 3, 1))
        head, tip = 7 + 4 * gap + 1.2 * plucked + 0.6 * uneven[:, 0], 55.3 + 3 * tail
        sides, halves = head + (tip - head) * _STATIONS, half * shape * (1 + 0.06 * uneven[:, 1])
        line = np.interp(sides, *_landmark_line())
        heights = line + np.clip(rise + 0.6 * uneven[:, 2] * _STATIONS, 0.3 - halves, 0.5 * halves)
        lower_edge = np.interp(_POINT[0], sides[0], (heights - halves).max(0))
        heights -= max(lower_edge - _POINT[1], 0) * np.sin(np.pi * _STATIONS)
        density = (0.33 + 0.62 * dense) * (0.75 + 0.25 * grown) * (1 - 0.6 * (1 - dense**2) * ease(40, 80, age))
        fading = np.interp(_STATIONS, (0, 0.2, 0.6, 1), (0.35 + 0.4 * gap, 1, 1 - 0.45 * sparse, 0.9 - 0.8 * sparse))
        fading = np.minimum(fading * (1 + 0.13 * ragged[1]), 1)
        densities = density * fading + 0.55 * makeup_strength(look) * (1 - density * fading)
        color = HairColor.of_face(look, later_years=12)
        skin = palette.skin_albedo(look)
        natural = color.natural * min(0.3 + 0.4 * dark, (0.07 + 0.25 * dark**2) * skin[1] / color.natural[1])
        bushiness = bushy * (1 - plucked) * (0.4 + 0.6 * male * min(age / 60, 1))
        between = 0.25 * density * male * max(4 * joined - 3, 0)
        softness = 4.6 - 2.2 * plucked + 2 * bushiness + 1.5 * (1 - dense)
        color = replace(color, natural=natural, grey=0.7 * color.grey)
        return cls(sides, heights, halves, densities, between, softness, bushiness, color)

    def paint(self, canvas: Canvas, where: Regions, detail: Detail) -> None:
        """Paint and label the brows on a `canvas` whose regions are `where`. At a fine `detail` hairs go on top."""
        window, x, y = _crop(where)
        stations, side = np.concatenate([-self.sides[0, ::-1], self.sides[1]]), np.abs(x)
        height, half, density = (
            np.interp(x, stations, np.concatenate([right[::-1], left])).astype(F32)
            for right, left in (self.heights, self.halves, (self.densities, self.densities))
        )
        heads = np.where(x < 0, self.sides[0, 0], self.sides[1, 0])
        beyond = np.maximum(np.maximum(heads + 2 - side, side - self.sides[0, -1] + 1.5), 0).astype(F32)
        inside = half - np.sqrt((y - height) ** 2 + (1.3 * beyond) ** 2)
        cover = smoothstep(-0.5 * self.softness, 0.5 * self.softness, inside) * density
        if self.between:
            cover = np.maximum(cover, self.between * smoothstep(5, 0, np.abs(y - height + 1)) * (side < 15))
        region = Region(_linearised(cover), window[0].start, window[1].start)
        canvas.paint(region, encode(self.color.mean), 0.55 if detail.scale >= _LEAST_SCALE else 1, _BRUSH)
        parts = np.where(x < 0, np.uint8(Part.RIGHT_EYEBROW), np.uint8(Part.LEFT_EYEBROW))
        np.copyto(canvas.parts[window], parts, where=inside > -0.8)

    def hairs(self, anatomy: Anatomy, detail: Detail, rng: np.random.Generator) -> Rooted | None:
        """Return their hairs on an `anatomy`, drawn from `rng`, or None at a `detail` that is too coarse for any."""
        if detail.scale < _LEAST_SCALE:
            return None
        count = min(detail.count(50), 900)
        along, across, length = evenly(count, rng)
        jitter, shade, which = rng.normal(0, 1, (2, count)), rng.random(count, F32), np.arange(count) % 2
        along, across = along**1.25 * 0.95, (2 * across - 1) * (0.85 + 0.12 * np.abs(jitter[0]) * (1 + self.bushiness))
        sign, stations = 2 * which - 1, (2 * which + along, np.r_[_STATIONS, _STATIONS + 2])
        side, height, half = (
            np.interp(*stations, values.ravel()) for values in (self.sides, self.heights, self.halves)
        )
        # Hairs stand up at the brow's head. Further out, the upper ones point down and the lower ones up.
        angle = np.interp(along, (0, 0.12, 0.3, 0.65, 1), (1.5, 0.95, 0.4, -0.05, -0.65))
        angle += -0.42 * across * np.minimum(5 * along, 1) + (0.1 + 0.22 * self.bushiness) * jitter[1]
        length = (0.0038 + 0.003 * length + 0.005 * self.bushiness * length**3) * np.minimum(0.7 + 2 * along, 1)
        turn = sign * np.interp(side, (0, 25, 45, 60), (0, 0.3, 0.65, 1.05))
        normals, outward = (
            np.stack([np.sin(turn), 0 * turn, np.cos(turn)]),
            sign * np.stack([np.cos(turn), 0 * turn, -np.sin(turn)]),
        )
        up = np.array([[0], [1], [0]])
        straight = length * (outward * np.cos(angle) + up * np.sin(angle) + normals * (0.3 + 0.3 * self.bushiness))
        bend = length * (0.15 * outward - 0.18 * up - 0.2 * normals)
        colors = self.color.strands(shade, 1) * (0.7 + 0.6 * rng.random(count, F32))
        opacity = np.minimum(1.1 * np.interp(along, _STATIONS, self.densities), 1)
        strands = hairs((straight, bend), normals, colors, 0.052 * float(self.halves.mean()) / count, opacity, 3)
        x, y = sign * side / 1000 - 0.3 * straight[0], (height + across * half) / 1000 - 0.4 * straight[1]
        return Rooted(anchors_from_front(anatomy, x, y), strands)


def _linearised(cover: NDArray[np.floating]) -> NDArray[np.float32]:
    """The field that a brush's S-shaped fade turns into this `cover`."""
    return np.asarray(0.5 - np.sin(np.arcsin(1 - 2 * np.minimum(cover, 1)) / 3), F32)


@cache
def _landmark_line() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The sides and the heights of the line through a brow's landmarks, carried on at both ends."""
    side, y, _ = 1000 * template().landmarks.locate(template().vertices)[_LEFT_BROW].T
    return np.r_[side[0] - 8, side, side[-1] + 8], np.r_[y[0] - 2, y, y[-1] - 6]


@cache
def _crop(where: Regions) -> tuple[tuple[slice, slice], NDArray[np.float32], NDArray[np.float32]]:
    """The window of texels that brows may reach, the x of its columns, and the y of its rows."""
    rows = np.flatnonzero((where.y[:, 0] > 1) & (where.y[:, 0] < 35))
    middle = rows[len(rows) // 2]
    columns = np.flatnonzero((where.side[middle] < 66) & (where.turn[0] < 60))
    return np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], where.x[middle, columns], where.y[rows]
