"""Beards, moustaches and the shadow of a shaved one. Places are millimetres on the mean head."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self, get_args

import numpy as np
from numpy.typing import NDArray

from facewright.media.color import decode
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.appearance import chart, palette
from facewright.synth.heads.appearance.accessories.choice import mask_of, share_for
from facewright.synth.heads.appearance.hair.color import HairColor, ancestry
from facewright.synth.heads.appearance.hair.rooted import Rooted, hairs
from facewright.synth.heads.appearance.hair.scatter import Detail, evenly
from facewright.synth.heads.appearance.hair.surface import F32, smoothstep
from facewright.synth.heads.look import Look
from facewright.synth.heads.look.hair import BeardStyle
from facewright.synth.heads.points import Anchors
from facewright.synth.render.mesh import Part
from facewright.synth.render.normals import vertex_normals

BEARD_STYLES: tuple[str, ...] = get_args(BeardStyle)  # the trait `facial_hair_style` is an index, and 0 for none
_SHARES = 0.22, 0.17, 0.2, 0.35, 0.06  # of the styles after `auto`
_LENGTHS_M = {"": (0.0004, 0.0007), "stubble": (0.0012, 0.003), "moustache": (0.007, 0.013), "goatee": (0.005, 0.016)}
_LENGTHS_M |= {"full": (0.005, 0.02), "long": (0.03, 0.075)}
_MEN = 0.42  # the share of people who are grown men, and so get beards before anyone else does
_UNDER_MASK_M = 0.002
_SKIN_M2 = 0.022  # where a beard may grow


@dataclass(frozen=True, eq=False)
class Beard:
    """The hair on a person's lower face.

    Attributes:
        style: One of `BEARD_STYLES`, or empty for a shaved or hairless face.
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
        keys, is_man = look.facial_hair, look.shape.age >= 17 and look.shape.sex > 0.5
        chance = keys.chance / _MEN if is_man else (keys.chance - _MEN) / (1 - _MEN)
        is_worn = keys.density > 0 and share_for(look, "facial_hair.chance") < chance
        if not (is_worn or (is_man and keys.chance)):
            return None
        (coarse, cheeks), (african, asian) = look.random("beard").random(2).tolist(), ancestry(look)
        pick, length, joined, shaved = look.random("facial hair", "facial_hair").random(4).tolist()
        style = (
            BEARD_STYLES[1 + int(np.searchsorted(np.cumsum(_SHARES)[:-1], pick))]
            if keys.style == "auto"
            else keys.style
        )
        style = style if is_worn else ""
        shortest, longest = _LENGTHS_M[style]
        length_m = min(shortest + (longest - shortest) * length**1.5, _UNDER_MASK_M if mask_of(look) else 1)
        shadow = (
            is_man
            * (0.06 + 0.3 * coarse * (0.4 + 0.6 * shaved))
            * (1 - 0.55 * asian)
            * min(look.shape.age / 28, 1) ** 2
        )
        color = HairColor.of_face(look, later_years=-3)
        color = replace(color, natural=color.natural * (0.8, 0.74, 0.7))
        cheeks_mm, kink = 16 * cheeks - 9 - 6 * asian, 0.35 + 0.65 * african
        return cls(style, keys.density * is_worn, shadow, length_m, cheeks_mm, joined < 0.6, kink, color)

    def shades(self, anatomy: Anatomy, look: Look) -> NDArray[np.float32]:
        """Return (V, 3) factors on the colour of a `look`'s skin, for an `anatomy`."""
        (chosen, zones), skin = _vertex_zones(anatomy), decode(palette.skin_color(look) / 255)
        whole, grown = self._growth(zones)
        under_skin = np.minimum(self.color.mean / skin, 1) * 0.6 + (0, 0.06, 0.14)  # deep roots look blue
        cover = (0.35 + 0.65 * self.density) * min(0.4 + 60 * self.length_m, 0.85)
        shaved = 1 + self.shadow * whole[:, None] * (under_skin - 1)
        shades = np.ones((len(anatomy.canonical), 3), F32)
        shades[chosen] = shaved + cover * grown[:, None] ** 2 * (0.7 * self.color.mean / skin - shaved)
        return shades

    def hairs(self, anatomy: Anatomy, detail: Detail, rng: np.random.Generator) -> Rooted | None:
        """Return the hairs on an `anatomy` at a level of `detail`, drawn from `rng`, or None if none would show."""
        if not self.style and detail.fineness < 0.3:
            return None
        points = 2 if self.length_m < 0.004 else 3 if self.length_m < 0.025 or detail.scale < 2 else 6
        count = detail.count(1500)
        anchors, normals, zones = _roots(anatomy, count)
        whole, grown = self._growth(zones)
        growth = grown if self.style else whole
        kept = np.flatnonzero(rng.random(count) < growth * (0.45 + 0.55 * self.density))
        draws, noise = rng.random((2, len(kept)), F32), rng.standard_normal((2, 3, len(kept)), F32)
        (x, y, _), normals, on_lip = anchors[kept].locate(anatomy.canonical).T, normals[:, kept], zones[0, kept] > 0
        lengths = self.length_m * np.where(
            on_lip, 1, np.interp(y, (-0.105, -0.07, -0.02), (1, 0.55, 0.3)) ** (0.3 + 14 * self.length_m)
        )
        lengths = np.minimum(lengths, np.where(on_lip, 0.004 + 0.6 * np.maximum(y + 0.064, 0) + 0.2 * np.abs(x), 1))
        lengths *= (0.55 + 0.6 * draws[0]) * (0.4 + 0.6 * growth[kept])
        flow = np.stack([np.where(on_lip, 28 * x, -4 * x), -np.ones(len(x)), np.where(on_lip, 0.15, 0.2)])
        flow -= normals * np.minimum((flow * normals).sum(0), 0)
        tufts = np.sin(np.stack([410 * y + 170 * x, 330 * x, 370 * x - 230 * y]) + 9 * self.cheeks_mm)
        wander = self.kink * np.where(on_lip, 0.5, 1) / (1 + 12 * lengths)
        straight = lengths * (
            0.6 * flow + np.where(on_lip, 0.4, 0.6) * normals + wander * (0.3 * noise[0] + 0.2 * tufts)
        )
        bend = lengths * (0.3 * flow - 0.3 * normals + 0.3 * wander * noise[1])
        hidden = min(0.28 + 190 * self.length_m, 2.6) if self.style else 0.5 * self.shadow  # times the skin's area
        width = min(hidden * _SKIN_M2 / (count * 0.55 * self.length_m), 1.3 * detail.pixel_m)
        greying = draws[1] * np.interp(np.abs(x) + 0.04 * on_lip, (0.015, 0.05), (0.75, 1.15))  # the chin turns first
        colors = self.color.strands(greying.astype(F32), detail.fineness) * (0.65 + 0.7 * draws[0])
        opacity = np.full(len(kept), 0.6 + 0.3 * detail.fineness)
        strands = hairs((straight, bend), normals, colors, width, opacity, points)
        if points > 3:
            strands.points[..., 1:] += F32(0.0012 * self.kink) * rng.standard_normal((3, len(kept), points - 1), F32)
        return Rooted(anchors[kept], replace(strands, part=Part.FACIAL_HAIR if self.style else 0))

    def _growth(self, zones: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The share of hair at places with these `zones`, where a beard could grow and where this one does."""
        lip, corners, chin, cheek_line, jaw = zones
        jaw = np.minimum(jaw, 0.4 * (cheek_line + self.cheeks_mm))
        whole = smoothstep(-2.5, 3, np.maximum(np.maximum(lip, corners), jaw))
        if self.style in ("moustache", "goatee"):
            reach = np.maximum(lip, chin) if self.style == "goatee" else lip
            return whole, smoothstep(
                -2, 2, np.maximum(reach, corners) if self.joined and self.style == "goatee" else reach
            )
        return whole, whole * bool(self.style)


def _zones(places: NDArray[np.floating]) -> NDArray[np.float32]:
    """How far (N, 3) `places` lie inside the upper lip, the mouth's corners, the chin, the cheek line and the jaw."""
    (x, y, z), turn = 1000 * places.T, np.degrees(np.abs(chart.azimuth_of(places)))
    side = np.abs(x)
    off_lips = (np.hypot(side / 27, (y + 69) / np.where(y > -69, 10.5, 12)) - 1) * 11 - 0.7
    off_lips = np.minimum(off_lips, 11 * np.hypot((side - 15) / 11, (y + 83) / 6) - 7)  # bare beside the lower lip
    below_nose = np.interp(side, (0, 12, 20, 27, 33), (-50, -48.5, -51, -57, -70)) - y
    lip = np.minimum.reduce([below_nose, y + 71, off_lips, 32 - side, z + 25])
    corners = np.minimum.reduce([below_nose, y + 100, off_lips, 33 - side, side - 22, z + 30])
    chin = np.minimum.reduce([-76 - y, off_lips, np.interp(y, (-112, -95, -80), (24, 30, 20)) - side, z + 32])
    cheek_line = np.interp(side, (0, 24, 36, 52, 62, 68), (-68, -64, -57, -46, -28, 6)) - y
    neck_line = 0.5 * (z - np.interp(y, (-130, -116, -100, -80, -55, 0), (-20, -48, -62, -72, -75, -75)))
    jaw = np.minimum.reduce([off_lips, neck_line, 77 - turn, 4 - y])
    return np.stack([lip, corners, chin, cheek_line, jaw]).astype(F32)


@cache
def _vertex_zones(anatomy: Anatomy) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The vertices of the outer skin that a beard may reach, and their zones."""
    zones, (x, y, z) = _zones(anatomy.canonical), anatomy.canonical.T
    reach = np.maximum(zones[:3].max(0), np.minimum(zones[4], 0.4 * (zones[3] + 7)))
    is_outside = (np.hypot(x / 0.048, (y + 0.068) / 0.036) > 1) | (z > 0.004 - 0.9 * np.abs(x))
    chosen = np.flatnonzero(anatomy.vertices_of(Tissue.SKIN) & (reach > -3) & is_outside & (y > -0.135))
    return chosen, zones[:, chosen]


@cache
def _roots(anatomy: Anatomy, count: int) -> tuple[Anchors, NDArray[np.float32], NDArray[np.float32]]:
    """So many places spread evenly over where a beard may grow, with their (3, N) normals and their zones."""
    triangles = anatomy.triangles[anatomy.tissues == Tissue.SKIN]
    triangles = triangles[np.isin(triangles, _vertex_zones(anatomy)[0]).any(1)]
    corners = anatomy.canonical[triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).cumsum()
    pick, first, second = evenly(count, np.random.default_rng(0)).astype(np.float64)
    reach = np.sqrt(first)
    weights = np.stack([1 - reach, reach * second, reach * (1 - second)], -1)
    anchors = Anchors(triangles[np.searchsorted(areas[:-1], pick * areas[-1])], weights)
    normals = anchors.locate(vertex_normals(anatomy.canonical, anatomy.triangles))
    return anchors, normals.T.astype(F32), _zones(anchors.locate(anatomy.canonical))
