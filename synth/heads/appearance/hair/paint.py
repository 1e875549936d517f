"""What hair leaves on the skin's texture."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import smoothstep
from facewright.media.color import encode
from facewright.synth.heads.appearance.canvas import Brush, Canvas, Region
from facewright.synth.heads.appearance.hair import scalp_grid
from facewright.synth.heads.appearance.hair.detail import LASHES_PX, Detail
from facewright.synth.heads.appearance.hair.plan import plan_of
from facewright.synth.heads.appearance.hair.scalp_grid import ARCS, F32
from facewright.synth.heads.appearance.regions import Regions
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Part

_LASH_LINE = Brush(soft=1.4, grow=2.4, shine=0)
_SCALP = Brush(speckle=0.12, shine=0.1)
_LOWEST_MM = -85  # of the scalp
_LABELLED_COVER = 0.38


def paint_hair(canvas: Canvas, where: Regions, look: Look) -> None:
    """Paint the brows, the lash line and the scalp of a `look` on a `canvas` whose regions are `where`."""
    plan = plan_of(look)
    plan.brows.paint(canvas, where, Detail(look.detail_px))
    if look.detail_px < LASHES_PX:
        canvas.paint(where.lash_line, (24, 18, 16), 0.85, _LASH_LINE)
    if plan.beard is not None:
        plan.beard.label(canvas, where)
    if plan.cut is None:
        return
    soft = plan.hairline.softness_m
    cover = smoothstep(-0.6 * soft, 1.3 * soft, plan.hairline.inside_m) * plan.hairline.density
    cover *= 1 - F32(0.62 * plan.cut.fade) * smoothstep(0.09, 0.18, ARCS)
    cover *= F32({"buzz": 0.8, "cornrows": 0.68}.get(plan.cut.style, 1))
    azimuths, arcs, off_ears = _scalp_texels(where)
    field = scalp_grid.sample(cover, azimuths, arcs) * off_ears
    canvas.paint(Region(field, 0, 0), encode(0.55 * plan.color.mean), 0.97, _SCALP)
    np.putmask(canvas.parts[: len(field)], field > _LABELLED_COVER, Part.HAIR)


@cache
def _scalp_texels(where: Regions) -> tuple[NDArray[np.float32], ...]:
    """The azimuths and arcs of the texture's upper rows, and 0 for the ears' texels where the others have 1."""
    rows = int((where.y > _LOWEST_MM).sum())
    points = np.dstack(np.broadcast_arrays(where.x, where.y, where.z))[:rows] / 1000
    azimuths = np.radians(where.turn) * np.sign(np.arange(points.shape[1]) - points.shape[1] / 2 + 0.5)
    arcs = scalp_grid.places_of(points)[1]
    return (azimuths + 0 * arcs).astype(F32), arcs, (where.parts[:rows] != Part.EAR).astype(F32)
