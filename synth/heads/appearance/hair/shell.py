"""The opaque mass of hair under the strands, which casts the shadows and hides the scalp and the ears."""

from dataclasses import replace
from functools import cache

import numpy as np

from facewright.core.streams import stream
from facewright.synth.heads.appearance.grain import smooth_noise
from facewright.synth.heads.appearance.hair.groom import Groom
from facewright.synth.heads.appearance.hair.haircut import COILED
from facewright.synth.heads.appearance.hair.scalp_grid import AZIMUTHS, F32
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.mesh import Material, Mesh, Part

TEXTURE_MEAN = 0.5  # in linear light
SHADE = 0.5  # the share of the light that reaches the mass through the strands
_FINE, _COARSE = np.arange(72), np.r_[0:15:3, 15:30:2, 30:42:3, 43:58:2, 60:72:3]  # the grid's columns that are used


def shell_mesh(groom: Groom, is_fine: bool, is_bare: bool) -> Mesh:
    """Return the mass of a `groom`, with more triangles if it `is_fine`.

    If it `is_bare` of strands, it takes their place and their brightness.
    """
    columns, bounds = _FINE if is_fine else _COARSE, groom.envelope
    rows = (9 if groom.cut.hem_m is None else 13) * (2 if is_fine else 1)
    arcs = np.linspace(0, 1, rows, dtype=F32)[:, None] * bounds.solid[columns]
    if groom.cut.hem_m is None:  # the edge is where the surface bends the most
        arcs *= np.linspace(1.5, 1, rows, dtype=F32)[:, None]
    points = bounds.points(np.broadcast_to(AZIMUTHS[columns], arcs.shape), arcs, outer=is_bare)
    color = groom.color.mean * ((0.85 if is_bare else SHADE) / TEXTURE_MEAN)
    mesh = sheets([points], hair_material(groom.cut.curl > COILED), color)
    openness = np.interp(arcs, (0.15, 0.24), (1, 0.6)).astype(F32).ravel()
    return replace(mesh, openness=openness)


@cache
def hair_material(is_coiled: bool) -> Material:
    """Return a grey material with the grain of hair that `is_coiled`, or else of hair that runs down the texture."""
    rng = stream("hair")
    scales = ((210, 55), (80, 24)) if is_coiled else ((300, 5), (80, 3))
    fine, coarse = (smooth_noise(rng, (384, 128), cells) for cells in scales)
    level = np.clip(184 + 22 * fine + 16 * coarse, 60, 255).astype(np.uint8)
    return Material(np.dstack([level, level, level]), Part.HAIR, specular=0.004, roughness=0.7)
