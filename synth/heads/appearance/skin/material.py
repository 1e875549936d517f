"""The skin's texture, with all that lies flat on it: lips, brows, make-up, facial hair, the hairline and clothes."""

import numpy as np

from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.body.paint import paint_body
from facewright.synth.heads.appearance.canvas import Brush, Canvas
from facewright.synth.heads.appearance.hair.paint import paint_hair
from facewright.synth.heads.appearance.palette import Color
from facewright.synth.heads.appearance.regions import Regions, regions
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material

_LIPSTICKS = (196, 110, 104), (190, 76, 100), (172, 30, 44), (112, 36, 56)
_EYESHADOWS = (150, 104, 80), (74, 54, 52), (92, 64, 110), (56, 76, 108)


def skin_material(look: Look, style: Style) -> Material:
    """Paint the skin of a `look`, with the optional things that its `style` has."""
    where, color, rng = regions(look.detail_px), palette.skin_color(look), look.random("skin")
    canvas = Canvas(color, 0.5, where.parts, look.random("grain"))
    _complexion(canvas, where, color, look, rng)
    _lips_and_lids(canvas, where, color, look, style)
    paint_hair(canvas, where, look)
    paint_body(canvas, where, look)
    specular = 0.06 + 0.34 * look.skin.shine**1.5
    return Material(canvas.texture(), canvas.parts, specular, rng.uniform(0.48, 0.67), two_sided=False)


def _complexion(canvas: Canvas, where: Regions, color: Color, look: Look, rng: np.random.Generator) -> None:
    skin, soft = look.skin, Brush()
    flush, shade = color * (1, 0.78, 0.8), color * (0.66, 0.58, 0.58)
    aged = skin.wrinkles * min(max((look.shape.age - 22) / 55, 0), 1.2)
    canvas.paint(
        where.everywhere, color * (0.9, 0.8, 0.78), 0.12 + 0.2 * skin.blemishes, Brush(5, 2.5, "blotches", 1, 0.4)
    )
    canvas.paint(where.everywhere, shade, 0.07 + 0.08 * aged, Brush(grow=1, speckle=0.7))
    canvas.paint(where.everywhere, color * (0.55, 0.42, 0.38), skin.blemishes, Brush(0.5, -3.4, "spots", 1))
    canvas.paint(where.sunny, color * (0.76, 0.6, 0.48), min(skin.freckles, 0.8), Brush(1, -1.15, "spots", 0.7))
    canvas.paint(where.cheeks, flush, (0.1 + 0.5 * skin.redness) * rng.uniform(0.4, 1), soft)
    canvas.paint(where.nose, flush, 0.45 * skin.redness * rng.random(), soft)
    canvas.paint(where.nostrils, color * (0.22, 0.14, 0.13), rng.uniform(0.5, 1), Brush(0.5, shine=0))
    canvas.paint(where.ears, flush, 0.2 + 0.3 * skin.redness, Brush(4, 2))
    canvas.paint(where.oily, color * 1.04, 0.3, Brush(0.8, shine=1))
    canvas.paint(where.sockets, shade, rng.uniform(0.12, 0.5) + 0.12 * aged, Brush(0.8))
    canvas.paint(where.creases, shade * 0.75, rng.uniform(0.05, 0.6), soft)
    canvas.paint(where.wrinkles, shade, 0.5 * aged, Brush(grain="blotches", speckle=0.4))
    canvas.paint(where.folds, shade, 0.08 + 0.5 * aged * rng.uniform(0.5, 1), soft)


def _lips_and_lids(canvas: Canvas, where: Regions, color: Color, look: Look, style: Style) -> None:
    rng = look.random("lips")
    natural = color * (0.86 + 0.08 * look.skin.tone, 0.62 + 0.12 * look.skin.tone, 0.7 + 0.14 * look.skin.tone)
    lips = Brush(2.2, 1.1, "upright", speckle=0.1, shine=0.8)
    canvas.paint(where.lips, natural, rng.uniform(0.5, 1), lips)
    canvas.paint(where.upper_lip, natural * 0.84, rng.uniform(0.3, 0.9), Brush(1.8, 1.2))
    depth, (lipstick, mouth_line, eyeshadow) = 1 - 0.4 * look.skin.tone, rng.random(3).tolist()
    if "makeup" in look.redrawn:
        lipstick, eyeshadow = look.random("makeup", "makeup").random(2).tolist()
    canvas.paint(where.lips, palette.ramp(_LIPSTICKS, lipstick) * depth, 0.9 * style.makeup, Brush(1.4, 0.8, shine=1))
    canvas.paint(where.mouth_line, natural * (0.5, 0.38, 0.38), 0.55 + 0.35 * mouth_line, Brush())
    canvas.paint(where.lids, palette.ramp(_EYESHADOWS, eyeshadow**2) * depth, 0.8 * style.makeup, Brush(0.8))
    canvas.paint(where.cheeks, color * (1, 0.68, 0.74), 0.45 * style.makeup, Brush())
