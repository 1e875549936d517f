"""Eyelashes, which turn down as the lids close."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.core.streams import stream
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.appearance.hair.color import HairColor
from facewright.synth.heads.appearance.hair.detail import Detail
from facewright.synth.heads.appearance.hair.rooted import Rooted, anchors_from_front, hairs
from facewright.synth.heads.appearance.hair.scalp_grid import F32
from facewright.synth.heads.appearance.regions import LOWER_LID, UPPER_LID
from facewright.synth.heads.appearance.skin.makeup import Cosmetics
from facewright.synth.heads.eyes import SIDES
from facewright.synth.heads.look import Look
from facewright.synth.heads.points import Anchors
from facewright.synth.render.strands.curves import Strands

_CLOSED_RADIANS = 0.85  # by which a blink turns the upper lashes
_UPPER_SHARE = 0.7


@dataclass(frozen=True, eq=False)
class Lashes:
    """The lashes of both eyes, `rooted` on the lids. `blinks` has a row for each eye, which marks its upper ones."""

    rooted: Rooted
    blinks: NDArray[np.float32]

    @classmethod
    def of(cls, look: Look, anatomy: Anatomy) -> Self:
        """Return the lashes of a `look` on an `anatomy`."""
        detail, mascara = Detail(look.detail_px), Cosmetics.of(look).eyeliner
        count = min(round(50 * detail.scale**1.4), 380)
        anchors, sign, along, is_upper, jitter = _roots(anatomy, count)
        long, curled, dense, lower = look.random("lashes").random(4).tolist()
        length = (0.0055 + 0.003 * long + 0.003 * mascara - 0.002 * min(look.shape.age / 80, 1)) * (
            0.85 + 0.2 * jitter[0]
        )
        length = length * np.interp(along, (0, 0.3, 0.75, 1), (0.4, 0.8, 1, 0.9)) * np.where(is_upper, 1, 0.55)
        fan = sign * (1.15 * along - 0.3) + 0.13 * jitter[1]
        forward, up = np.stack([np.sin(fan), 0 * fan, np.cos(fan)]), np.array([[0], [1], [0]])
        straight = length * (forward + up * np.where(is_upper, -0.3 + 0.1 * jitter[2], -0.35))
        bend = length * (up * np.where(is_upper, 0.35 + 0.35 * curled + 0.3 * mascara, -0.35) - 0.2 * forward)
        color = HairColor.of_face(look, later_years=99).natural * 0.22 * (1 - mascara)
        opacity = np.where(is_upper, 0.95, 0.3 + 0.3 * lower + 0.4 * mascara)
        width = (0.035 + 0.025 * dense + 0.035 * mascara) / count
        strands = hairs((straight, bend), forward, color[:, None], width, opacity, 3 if detail.scale < 2 else 4)
        blinks = np.stack([is_upper & (sign < 0), is_upper & (sign > 0)]).astype(F32)
        return cls(Rooted(anchors, replace(strands, shine=0.05)), blinks)

    def on(self, vertices: NDArray[np.float32], expression: Mapping[str, float]) -> Strands:
        """Return the lashes on a head whose `vertices` have this `expression`."""
        rooted = self.rooted
        closed = [
            min(expression.get(f"eyeBlink{side}", 0) + 0.4 * expression.get(f"eyeLookDown{side}", 0), 1)
            for side in SIDES
        ]
        if max(closed) > 0.1:
            angles, (x, y, z) = (_CLOSED_RADIANS * np.array(closed, F32) @ self.blinks)[:, None], rooted.strands.points
            cos, sin = np.cos(angles), np.sin(angles)
            points = np.stack([x, y * cos - z * sin, y * sin + z * cos], dtype=F32)
            rooted = replace(rooted, strands=replace(rooted.strands, points=points))
        return rooted.on(vertices)


def lash_shades(anatomy: Anatomy, look: Look) -> NDArray[np.float32]:
    """Return (V, 3) factors on the skin's colour, which darken the lids' rims where a `look`'s lashes grow.

    The mesh of the `anatomy` is finer there than a small texture.
    """
    darkness = look.random("lash roots").uniform((0.6, 0.05), (0.92, 0.35))
    return np.repeat((1 - darkness.astype(F32) @ _rims(anatomy))[:, None], 3, axis=1)


@lru_cache(4)
def _rims(anatomy: Anatomy) -> NDArray[np.float32]:
    """The (2, V) nearness of the vertices to the roots of the upper and of the lower lashes, from 0 to 1."""
    x, y, z = 1000 * anatomy.canonical.T
    side = np.abs(x)
    above, below = y - np.interp(side, *UPPER_LID), np.interp(side, *LOWER_LID) - y
    along = np.interp(side, (19, 25, 44.5, 46), (0, 1, 1, 0)) * (z > -18) * anatomy.vertices_of(Tissue.SKIN)
    upper = np.clip(1.35 - np.abs(above - 0.3) / 1.3, 0, 1)
    return (np.stack([upper, np.clip(1.2 - np.abs(below - 1.6) / 0.9, 0, 1) * (1 - upper)]) * along).astype(F32)


@lru_cache(32)
def _roots(anatomy: Anatomy, count: int) -> tuple[Anchors, NDArray, NDArray, NDArray, NDArray]:
    """For so many lashes: the root, the sign of its x, its place along the lid, whether it is an upper one, noise."""
    index = np.arange(count)
    sign, is_upper = 2 * (index % 2) - 1, index >= (1 - _UPPER_SHARE) * count
    along, jitter = (index // 2 * 0.618034 % 1) ** 0.8, stream("lashes").normal(0, 1, (3, count))
    side = 21 + 22.7 * along
    y = np.where(is_upper, np.interp(side, *UPPER_LID) + 0.5, np.interp(side, *LOWER_LID) - 1.2) + 0.15 * jitter[2]
    return anchors_from_front(anatomy, sign * side / 1000, y / 1000), sign, along, is_upper, jitter
