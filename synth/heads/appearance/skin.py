"""The skin's texture, with all that lies flat on it: lips, brows, make-up, facial hair, the hairline and clothes."""

from dataclasses import replace

import numpy as np

from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.canvas import Brush, Canvas
from facewright.synth.heads.appearance.palette import Color
from facewright.synth.heads.appearance.regions import Regions, regions
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material, Part

_LIPSTICKS = (196, 110, 104), (190, 76, 100), (172, 30, 44), (112, 36, 56)
_EYESHADOWS = (150, 104, 80), (74, 54, 52), (92, 64, 110), (56, 76, 108)


def skin_material(look: Look, style: Style) -> Material:
    """Paint the skin of a `look`, with the optional things that its `style` has."""
    where, color, rng = regions(look.detail_px), palette.skin_color(look), look.random("skin")
    canvas = Canvas(color, 0.5, where.parts, look.random("grain"))
    _complexion(canvas, where, color, look, rng)
    _lips_and_lids(canvas, where, color, look, style)
    _hair(canvas, where, look, style)
    _clothes(canvas, where, look.random("clothes", "clothes"))
    specular = 0.06 + 0.34 * look.skin.shine**1.5
    return Material(canvas.texture(), canvas.parts, specular, rng.uniform(10, 36), two_sided=False)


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


def _hair(canvas: Canvas, where: Regions, look: Look, style: Style) -> None:
    rng, color = look.random("brows"), palette.hair_color(look, look.brow_color)
    # Brows and beards are always darker than the skin that they lie on, unless they are grey.
    dark = np.minimum(color * rng.uniform(0.6, 0.95), palette.skin_color(look) * 0.5 + max(look.shape.age - 55, 0))
    brow = Brush(rng.uniform(2, 4), rng.uniform(3.2, 5) + 1.3 * look.shape.sex, "lying", 0.35, 0.16, 0.1)
    density = rng.uniform(0.55, 1) + 0.3 * style.makeup
    for region, part in zip(where.brows, (Part.RIGHT_EYEBROW, Part.LEFT_EYEBROW), strict=True):
        canvas.paint(region, dark, density, replace(brow, part=part))

    rng = look.random("facial hair", "facial_hair")
    shaved = 0.22 * rng.random() * (look.shape.sex > 0.5 and look.shape.age > 17 and look.facial_hair.chance > 0)
    whiskers = Brush(
        rng.uniform(4, 9), 3, "upright", 1.0, 0.2, 0.1, Part.FACIAL_HAIR if style.facial_hair > 0.4 else None
    )
    extent = rng.choice(["moustache", "goatee", "beard"], p=(0.2, 0.2, 0.6))
    grown = (where.moustache, True), (where.goatee, extent == "goatee"), (where.beard, extent == "beard")
    for region, is_grown in grown:
        canvas.paint(region, (52, 54, 62), shaved * (region is not where.goatee), Brush(10, 4, speckle=0.4))
        canvas.paint(region, (color + dark) / 2, 1.1 * style.facial_hair * is_grown, whiskers)

    scalp = Brush(7, 5 - style.recession_mm, "upright", 1.3, 0.12, 0.1, Part.HAIR)
    canvas.paint(
        where.scalp, palette.hair_color(look) * 0.85, style.hair * (1.1 if style.hair_has_body else 0.7), scalp
    )


def _clothes(canvas: Canvas, where: Regions, rng: np.random.Generator) -> None:
    neckline, color = where.necklines[rng.choice(3, p=(0.5, 0.3, 0.2))], palette.cloth_color(rng)
    trim = palette.cloth_color(rng) if rng.random() < 0.4 else color * 0.8
    canvas.paint(neckline, trim, 1, Brush(2, 1, shine=0, part=Part.CLOTHES))
    canvas.paint(neckline, color, 1, Brush(2, -rng.uniform(4, 10)))
