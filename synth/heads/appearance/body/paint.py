"""What clothes leave on the skin's texture."""

from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.canvas import Brush, Canvas
from facewright.synth.heads.appearance.regions import Regions
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Part


def paint_body(canvas: Canvas, where: Regions, look: Look) -> None:
    """Paint the neckline of a `look` on a `canvas` whose regions are `where`."""
    rng = look.random("clothes", "clothes")
    neckline, color = where.necklines[rng.choice(3, p=(0.5, 0.3, 0.2))], palette.cloth_color(rng)
    trim = palette.cloth_color(rng) if rng.random() < 0.4 else color * 0.8
    canvas.paint(neckline, trim, 1, Brush(2, 1, shine=0, part=Part.CLOTHES))
    canvas.paint(neckline, color, 1, Brush(2, -rng.uniform(4, 10)))
