"""What hair leaves on the skin's texture."""

from dataclasses import replace

import numpy as np

from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.canvas import Brush, Canvas
from facewright.synth.heads.appearance.regions import Regions
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Part


def paint_hair(canvas: Canvas, where: Regions, look: Look) -> None:
    """Paint the scalp, brows and stubble of a `look` on a `canvas` whose regions are `where`."""
    style = Style.of(look)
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
