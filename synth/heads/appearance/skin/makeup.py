"""Who wears make-up, and what they wear."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.canvas import Brush, Canvas
from facewright.synth.heads.appearance.regions import Regions
from facewright.synth.heads.appearance.skin.pigments import color_of
from facewright.synth.heads.look import Look
from facewright.synth.heads.look.shape import own_chance

# The commonest come first: nude, rose, pink, coral, red, berry and plum; and brown, bronze, grey, plum and blue.
_LIPSTICKS = (186, 116, 104), (184, 96, 100), (204, 100, 122), (204, 84, 76), (168, 26, 40), (128, 32, 56), (84, 34, 48)
_EYESHADOWS = (132, 92, 74), (160, 116, 84), (88, 64, 58), (56, 50, 54), (96, 62, 96), (60, 84, 116)
_LINER = 22, 18, 18


def makeup_strength(look: Look) -> float:
    """Return the strength of a `look`'s make-up, which is 0 if it has none."""
    chance = own_chance(look.makeup.chance, look.shape.is_woman)
    return look.makeup.strength * (chance > 0 and look.random("wears makeup", "makeup.chance").random() < chance)


@dataclass(frozen=True)
class Cosmetics:
    """How much of each product a person wears, from 0 to 1."""

    strength: float = 0.0
    foundation: float = 0.0
    blush: float = 0.0
    contour: float = 0.0
    eyeshadow: float = 0.0
    eyeliner: float = 0.0
    lipstick: float = 0.0

    @classmethod
    def of(cls, look: Look) -> Self:
        """Choose the products of a `look`. Few people wear them all."""
        if not (strength := makeup_strength(look)):
            return cls()
        amounts = np.clip(look.random("cosmetics", "makeup").random(6) * 1.6 + (0.2, -0.2, -0.6, -0.1, 0.1, 0.1), 0, 1)
        return cls(strength, *(strength * amounts).tolist())

    def paint(self, canvas: Canvas, where: Regions, look: Look) -> None:
        """Paint all but the foundation on a `canvas` whose regions are `where`, in shades that suit a `look`."""
        if not self.strength:
            return
        lips, lids, gloss, wing, kohl, peach, smoky = look.random("makeup shades", "makeup").random(7).tolist()
        skin, depth, soft = look.skin, 1 - 0.35 * look.skin.tone, 0.8 + where.texel_mm
        canvas.paint(where.cheek_hollows, color_of(skin, 0.9, 0.1), 0.6 * self.contour, Brush())
        canvas.paint(where.cheekbones, color_of(skin, -0.45), 0.5 * self.contour, Brush(shine=0.9))
        canvas.paint(where.cheeks, color_of(skin, 0.6 * peach - 0.1, 0.7), 0.42 * self.blush, Brush())
        shadow = palette.ramp(_EYESHADOWS, lids**1.7) * depth
        canvas.paint(where.lids, shadow, 0.9 * self.eyeshadow, Brush(0.8, shine=0.3 + 0.6 * gloss))
        canvas.paint(where.lower_lash_line, shadow * 0.7, 0.7 * self.eyeshadow * smoky, Brush(4, 4))
        liner, line = min(1.6 * self.eyeliner, 1), Brush(soft, soft / 2 + 0.5 + 1.3 * self.eyeliner, shine=0.15)
        canvas.paint(where.lash_line, _LINER, liner, line)
        canvas.paint(where.wings, _LINER, liner * (wing < 0.3), Brush(0.8, 0.5, shine=0.15))
        canvas.paint(where.lower_lash_line, _LINER, 0.85 * liner * (kohl < 0.55), Brush(1.2, 1.4, shine=0.15))
        stick = Brush(soft, soft / 2 + 0.3, "spots", 0.1, 0.06, shine=1 if gloss > 0.4 else 0.35)
        canvas.paint(where.lips, palette.ramp(_LIPSTICKS, lips**1.3) * depth, min(1.1 * self.lipstick, 0.9), stick)
