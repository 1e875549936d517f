"""Beards, moustaches and the shadow of a shaved one. Places are millimetres on the mean head."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import smoothstep
from facewright.core.streams import stream, weighted
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.appearance import chart, palette
from facewright.synth.heads.appearance.accessories.choice import mask_of
from facewright.synth.heads.appearance.canvas import Canvas
from facewright.synth.heads.appearance.hair.color import HairColor
from facewright.synth.heads.appearance.hair.detail import Detail
from facewright.synth.heads.appearance.hair.rooted import Rooted, hairs
from facewright.synth.heads.appearance.hair.scalp_grid import F32
from facewright.synth.heads.appearance.hair.scatter import evenly
from facewright.synth.heads.appearance.regions import Regions
from facewright.synth.heads.look import Look
from facewright.synth.heads.look.shape import own_chance
from facewright.synth.heads.points import Anchors
from facewright.synth.render.mesh import Part
from facewright.synth.render.normals import vertex_normals

_STYLE_WEIGHTS = {"stubble": 0.22, "moustache": 0.17, "goatee": 0.2, "full": 0.35, "long": 0.06}
_LENGTHS_M = {  # the shortest and the longest of each style
    "": (0.0004, 0.0007),
    "stubble": (0.0012, 0.003),
    "moustache": (0.007, 0.013),
    "goatee": (0.005, 0.016),
    "full": (0.005, 0.02),
    "long": (0.03, 0.075),
}
_LABELLED_DENSITY = 0.4  # the skin under a thinner growth is labelled as skin
_UNDER_MASK_M = 0.002  # longer hairs would poke through a mask
_SKIN_M2 = 0.022  # where a beard may grow


@dataclass(frozen=True, eq=False)
class Beard:
    """The hair on a person's lower face.

    Attributes:
        style: A value of `facial_hair.style`, or empty for a shaved or hairless face.
        density: How thickly the style's hair grows, from 0 to 1.
        shadow: How much the roots darken the skin where it is shaved.
        length_m: The length of the hairs on the chin.
        cheeks_mm: How far above the usual line it grows on the cheeks.
        joined: Whether the moustache runs down past the mouth's corners.
        kink: How crinkled the hairs are, from 0 to 1.
        color: Their colours.
    """

    style: str
    density: float
    shadow: float
    length_m: float
    cheeks_mm: float
    joined: bool
    kink: float
    color: HairColor

    @classmethod
    def of(cls, look: Look) -> Self | None:
        """Return the beard of a `look`, or None if nothing of one shows."""
        keys, is_man = look.facial_hair, look.shape.is_man
        is_worn = keys.density > 0 and look.share("facial_hair.chance") < own_chance(keys.chance, is_man)
        if not (is_worn or (is_man and keys.chance)):
            return None
        (coarse, cheeks), (african, asian, _) = look.random("beard").random(2).tolist(), look.shape.ancestry
        pick, length, joined, shaved = look.random("facial hair", "facial_hair").random(4).tolist()
        style = weighted(_STYLE_WEIGHTS, pick) if keys.style == "auto" else keys.style
        style = style if is_worn else ""
        shortest, longest = _LENGTHS_M[style]
        length_m = min(shortest + (longest - shortest) * length**1.5, _UNDER_MASK_M if mask_of(look) else 1)
        shadow = (
            is_man
            * (0.04 + 0.5 * coarse**1.5 * (0.4 + 0.6 * shaved))
            * (1 - 0.55 * asian)
            * min(look.shape.age / 28, 1) ** 2
        )
        color = HairColor.of_face(look, later_years=-3)
        color = replace(color, natural=color.natural * (0.8, 0.74, 0.7))
        cheeks_mm, kink = 16 * cheeks - 9 - 6 * asian, 0.35 + 0.65 * african
        return cls(style, keys.density * is_worn, shadow, length_m, cheeks_mm, joined < 0.6, kink, color)

    def shades(self, anatomy: Anatomy, look: Look) -> NDArray[np.float32]:
        """Return (V, 3) factors on the colour of a `look`'s skin, for an `anatomy`."""
        (chosen, zones), skin = _vertex_zones(anatomy), palette.skin_albedo(look)
        whole, grown = self._growth(zones)
        under_skin = np.minimum(self.color.mean / skin, 1) * 0.6 + (0, 0.06, 0.14)  # deep roots look blue
        cover = (0.55 + 0.45 * self.density) * min(0.42 + 75 * self.length_m, 0.93)
        shaved = 1 + self.shadow * whole[:, None] * (under_skin - 1)
        shades = np.ones((len(anatomy.canonical), 3), F32)
        shades[chosen] = shaved + cover * grown[:, None] * (0.7 * self.color.mean / skin - shaved)
        return shades

    def label(self, canvas: Canvas, where: Regions) -> None:
        """Label the skin under a thick growth, on a `canvas` whose regions are `where`."""
        if self.density > _LABELLED_DENSITY:
            texels, zones = _texel_zones(where)
            canvas.parts.put(texels[self._growth(zones)[1] > 0.6], Part.FACIAL_HAIR)

    def hairs(self, anatomy: Anatomy, detail: Detail, rng: np.random.Generator) -> Rooted | None:
        """Return the hairs on an `anatomy` at a level of `detail`, drawn from `rng`, or None if none would show."""
        is_stubble = self.length_m < 0.004
        if is_stubble and detail.scale < (1.5 if self.style else 2.5):
            return None
        points = 2 if is_stubble else 3 if self.length_m < 0.025 or detail.scale < 2 else 6
        count = detail.count(800)
        anchors, places, normals, zones = _roots(anatomy, count)
        possible, grown = self._growth(zones)
        growth = grown if self.style else possible
        kept, draws = np.flatnonzero(growth > 0.03), rng.random((2, count), F32)
        growth, draws, places, normals = growth[kept], draws[:, kept], places[:, kept], normals[:, kept]
        on_lip = zones[0, kept] > -1
        directions = self._directions(places, normals, on_lip, (0.55 + 0.6 * draws[0]) * (0.4 + 0.6 * growth), rng)
        layers = min(0.12 + 170 * self.length_m, 3) * (0.4 + 0.6 * self.density) if self.style else 0.3 * self.shadow
        widest = detail.pixel_m * (0.35 if is_stubble else 0.6 + 15 * self.length_m)
        width = min(layers * _SKIN_M2 / (count * 0.55 * self.length_m), widest)
        greying = np.interp(np.abs(places[0]) + 0.04 * on_lip, (0.015, 0.05), (0.75, 1.15))  # the chin turns first
        colors = self.color.strands(draws[1] * greying.astype(F32), detail.fineness) * (0.6 + 0.9 * draws[0])
        strands = hairs(directions, normals, colors, width, growth * (0.6 + 0.3 * detail.fineness), points)
        if points > 3:
            strands.points[..., 1:] += F32(0.0009 * self.kink) * rng.standard_normal((3, len(kept), points - 1), F32)
        return Rooted(anchors[kept], replace(strands, part=0 if is_stubble else Part.FACIAL_HAIR))

    def _directions(
        self, places: NDArray, normals: NDArray, on_lip: NDArray, shares: NDArray, rng: np.random.Generator
    ) -> tuple[NDArray, NDArray]:
        """How hairs at (3, N) `places` start and bend. They have these `shares` of their zone's length."""
        (x, y, _), noise = places, rng.standard_normal((2, *places.shape), F32)
        on_jaw = np.interp(y, (-0.105, -0.07, -0.02), (1, 0.55, 0.3)) ** (0.3 + 14 * self.length_m)
        trimmed = np.minimum(0.005 + 0.6 * np.maximum(y + 0.064, 0) + 0.15 * np.abs(x), self.length_m)
        lengths = shares * np.where(on_lip, trimmed, self.length_m * on_jaw)
        flow = np.stack([np.where(on_lip, 28 * x, -4 * x), -np.ones_like(x), np.full_like(x, 0.2)])
        flow -= normals * np.minimum((flow * normals).sum(0), 0)
        tufts = np.sin(np.stack([410 * y + 170 * x, 330 * x, 370 * x - 230 * y]) + 9 * self.cheeks_mm)
        wander = self.kink * np.where(on_lip, 0.5, 1) / (1 + 12 * lengths)
        straight = 0.6 * flow + np.where(on_lip, 0.4, 0.6) * normals + wander * (0.42 * noise[0] + 0.12 * tufts)
        return lengths * straight, lengths * 0.3 * (flow - normals + 1.6 * wander * noise[1])

    def _growth(self, zones: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The share of hair at places with these `zones`, where a beard could grow and where this one does."""
        lip, corners, chin, cheek_line, jaw = zones
        jaw = np.minimum(jaw, 0.22 * (cheek_line + self.cheeks_mm))
        whole = smoothstep(-2.5, 2, np.maximum(np.maximum(lip, corners), jaw))
        if self.style in ("moustache", "goatee"):
            reach = np.maximum(lip, chin) if self.style == "goatee" else lip
            return whole, smoothstep(
                -2, 1, np.maximum(reach, corners) if self.joined and self.style == "goatee" else reach
            )
        return whole, whole * bool(self.style)


def _zones(places: NDArray[np.floating]) -> NDArray[np.float32]:
    """How far (N, 3) `places` lie inside the upper lip, the mouth's corners, the chin, the cheek line and the jaw."""
    (x, y, z), turn = 1000 * places.T, np.degrees(np.abs(chart.azimuth_of(places)))
    side = np.abs(x)
    off_lips = (np.hypot(side / 27, (y + 69) / np.where(y > -69, 9.5, 11.5)) - 1) * 11
    off_lips = np.minimum(off_lips, 11 * np.hypot((side - 15) / 11, (y + 83) / 6) - 7)  # bare beside the lower lip
    below_nose = np.interp(side, (0, 12, 20, 27, 33), (-49.5, -47.5, -50, -56, -70)) - y
    lip = np.minimum.reduce([below_nose, y + 71, off_lips, 32 - side, z + 25])
    corners = np.minimum.reduce([below_nose, y + 100, off_lips, 33 - side, side - 22, z + 30])
    chin = np.minimum.reduce([-76 - y, off_lips, np.interp(y, (-112, -95, -80), (24, 30, 20)) - side, z + 32])
    cheek_line = np.interp(side, (0, 24, 36, 52, 62, 68), (-68, -64, -57, -46, -28, 6)) - y
    neck_line = 0.5 * (z - np.interp(y, (-130, -116, -100, -80, -55, 0), (-20, -48, -62, -72, -75, -75)))
    jaw = np.minimum.reduce([off_lips, neck_line, 77 - turn, 4 - y])
    return np.stack([lip, corners, chin, cheek_line, jaw]).astype(F32)


@lru_cache(4)
def _vertex_zones(anatomy: Anatomy) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The vertices of the outer skin that a beard may reach, and their zones."""
    zones, (x, y, z) = _zones(anatomy.canonical), anatomy.canonical.T
    reach = np.maximum(zones[:3].max(0), np.minimum(zones[4], 0.22 * (zones[3] + 7)))
    is_outside = (np.hypot(x / 0.048, (y + 0.068) / 0.036) > 1) | (z > 0.004 - 0.9 * np.abs(x))
    chosen = np.flatnonzero(anatomy.vertices_of(Tissue.SKIN) & (reach > -3) & is_outside & (y > -0.135))
    return chosen, zones[:, chosen]


@cache
def _texel_zones(where: Regions) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The texels of bare skin that a beard may reach, as flat indices, and their zones."""
    texels = np.flatnonzero((where.y < 5) & (where.y > -125) & (where.turn < 78) & (where.parts == Part.SKIN))
    return texels, _zones(np.dstack(np.broadcast_arrays(where.x, where.y, where.z)).reshape(-1, 3)[texels] / 1000)


@lru_cache(32)
def _roots(anatomy: Anatomy, count: int) -> tuple[Anchors, NDArray, NDArray, NDArray]:
    """So many roots spread evenly over where a beard may grow, their (3, N) places and normals, and their zones."""
    triangles = anatomy.triangles[anatomy.tissues == Tissue.SKIN]
    triangles = triangles[np.isin(triangles, _vertex_zones(anatomy)[0]).any(1)]
    corners = anatomy.canonical[triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).cumsum()
    pick, (first, second) = evenly(count, stream("beard"))[0], stream("beard roots").random((2, count))
    reach = np.sqrt(first)
    weights = np.stack([1 - reach, reach * second, reach * (1 - second)], -1)
    anchors = Anchors(triangles[np.searchsorted(areas[:-1], pick * areas[-1])], weights)
    normals = anchors.locate(vertex_normals(anatomy.canonical, anatomy.triangles))
    places = anchors.locate(anatomy.canonical).astype(F32)
    return anchors, places.T.copy(), normals.T.astype(F32), _zones(places)
