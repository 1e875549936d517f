"""Beanies, caps and brimmed hats."""

from functools import cache

import numpy as np

from facewright.core.streams import stream
from facewright.media.color import decode
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.canvas import smooth_noise
from facewright.synth.heads.appearance.drape import down_to, drape
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material, Mesh, Part

HAT_LINE_M = 0.05  # the height of a hat's edge at the front
ROWS, COLUMNS = 10, 36


def hat_mesh(look: Look) -> Mesh:
    """Return the hat of a `look` on the mean head."""
    rng = look.random("hat", "hats")
    kind, azimuth = rng.choice(["beanie", "cap", "brimmed"]), np.linspace(-np.pi, np.pi, COLUMNS, endpoint=False)
    edge = HAT_LINE_M - rng.uniform(0, 0.01) - (0.024 if kind == "beanie" else 0.012) * (1 - np.cos(azimuth))
    along = np.linspace(0, 1, ROWS)[:, None]
    crown = drape(azimuth, down_to(edge, ROWS), 0.009 + rng.uniform(0.004, 0.028) * (1 - along) * np.ones(COLUMNS))
    inside = drape(azimuth, edge[None], np.full((1, COLUMNS), -0.002))
    outward = np.stack([np.sin(azimuth), 0 * azimuth, np.cos(azimuth)], -1)
    if kind == "beanie":
        cuff = drape(
            azimuth, edge + np.array([[0.034], [0.03], [0.015], [0]]), np.array([[0.008], [0.018], [0.017], [0.014]])
        )
        trim = np.concatenate([cuff, inside])
    else:
        width = rng.uniform(0.05, 0.07) * (
            np.clip(1.6 * np.cos(azimuth) - 0.6, 0, 1) ** 0.5 if kind == "cap" else 0.8 + 0 * azimuth
        )
        droop = np.array([0, -1, 0]) * (
            rng.uniform(-0.1, 0.15) + (0.8 if kind == "cap" else -0.25) * np.sin(azimuth)[:, None] ** 2
        )
        trim = np.stack([inside[0], *(crown[-1] + share * width[:, None] * (outward + droop) for share in (0, 0.5, 1))])
    color = palette.cloth_color(rng)
    colors = [color, palette.cloth_color(rng) if rng.random() < 0.3 else 0.85 * color]
    return sheets(
        [crown, trim], _material(), np.repeat(decode(np.array(colors) / 255), [crown.size // 3, trim.size // 3], 0)
    )


@cache
def _material() -> Material:
    weave = np.clip(228 + 12 * smooth_noise(stream("weave"), (64, 256), (0.6, 1.5)), 0, 255).astype(np.uint8)
    return Material(np.dstack([weave] * 3), Part.HAT, specular=0.01, roughness=0.7)
