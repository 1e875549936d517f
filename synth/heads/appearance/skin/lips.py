"""The lips, and the other edges where skin turns inwards: the nostrils, the ears and the rims of the lids."""

import math

import numpy as np

from facewright.synth.heads.appearance.canvas import Brush, Canvas
from facewright.synth.heads.appearance.regions import Regions
from facewright.synth.heads.appearance.skin.pigments import color_of
from facewright.synth.heads.look import Look

_WANDERING = 0.15  # of each draw, from one year to another


def paint_lips(canvas: Canvas, where: Regions, look: Look) -> None:
    """Paint the bare lips of a `look` on a `canvas` whose regions are `where`.

    Blood shows through their thin skin. Where there is much melanin, the upper lip and the border are brown, and
    the inside of the lower lip stays pink. With age they fade, and their border blurs.
    """
    skin, faded = look.skin, min(max(look.shape.age - 35, 0) / 50, 1)
    draws = np.clip(look.random("lips").random(7) + _WANDERING * look.wandering("lips", 7), 0, 1)
    red, blue, brown, border, fullness, pink, wet = draws.tolist()
    blood = (0.36 + 0.5 * red + 0.12 * skin.redness) * (1 - 0.4 * faded) * (1 - 0.3 * skin.tone)
    dark = skin.tone**2
    veins, melanin = 0.08 + 0.25 * blue + 0.06 * faded + 0.3 * dark, skin.tone * (0.8 * brown - 0.5) - 0.15
    soft = math.hypot(1 + 1.6 * border + faded, 1.3 * where.texel_mm)
    edge = Brush(soft, soft / 2 + 1.2 * (fullness - 0.3), "spots", 0.15, 0.06, shine=0.6 + 0.3 * wet)
    canvas.paint(where.lips, color_of(skin, melanin, blood, veins), 1, edge)
    canvas.paint(
        where.upper_lip, color_of(skin, melanin + 0.3, blood + 0.15, veins + 0.03), 0.8, Brush(soft, edge.grow)
    )
    inside = color_of(skin, -0.3 - 1.3 * dark * pink, blood + 0.1 + 0.25 * dark * pink, veins)
    canvas.paint(where.inner_lip, inside, 0.85, Brush(0.9, 0, "upright", 0.05, 0.08, shine=0.8 + 0.2 * wet))


def paint_openings(canvas: Canvas, where: Regions, look: Look) -> None:
    """Darken a `look`'s nostrils, ears, lashes' roots and mouth's line, on a `canvas` with regions `where`."""
    deep, (nostrils, lashes, mouth) = color_of(look.skin, 2, 1.2, 1), look.random("openings").random(3).tolist()
    canvas.paint(where.nostrils, 0.55 * deep, 0.5 + 0.4 * nostrils, Brush(0.7, shine=0))
    canvas.paint(where.ear_hollows, deep, 0.4, Brush(shine=0.3))
    canvas.paint(where.lash_line, 0.55 * deep, 0.3 + 0.4 * lashes, Brush(1.6, 1.4, shine=0.2))
    canvas.paint(where.mouth_line, color_of(look.skin, 0.2, 1.7, 0.3), 0.4 + 0.35 * mouth, Brush())
