"""Hair as one sheet of locks that run from the crown."""

from dataclasses import replace
from functools import cache

import numpy as np

from facewright.core.streams import stream
from facewright.media.color import decode
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.accessories.hats import HAT_LINE_M
from facewright.synth.heads.appearance.canvas import smooth_noise
from facewright.synth.heads.appearance.drape import down_to, drape
from facewright.synth.heads.appearance.regions import HAIRLINE
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.heads.appearance.style import Style
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material, Mesh, Part

ROWS, COLUMNS = 14, 84
_TEXTURE_MEAN = 0.5  # in linear light


def hair_mesh(look: Look, style: Style) -> Mesh:
    """Return the hair of a `look` on the mean head. The `style` sets the hairline, and a hat flattens the hair."""
    hair, rng = look.hair, look.random("hair", "hair")
    even = np.linspace(-1, 1, COLUMNS, endpoint=False)
    azimuth = np.pi * (0.6 * even + 0.4 * even**3)  # more locks around the face
    turn, along = np.degrees(np.abs(azimuth)), np.linspace(0, 1, ROWS)[:, None]
    curl, parting = max(hair.curl, 0), rng.choice([-1, 0, 1]) * rng.uniform(0.25, 0.45)

    hairline = (np.interp(turn, *HAIRLINE) + style.recession_mm + 3) / 1000
    hang = _hang(hair.length, look.shape.sex)
    longest = np.interp(turn, (0, 100, 140, 180), (-0.17, -0.16, -0.21, -0.23))
    loose = np.clip((turn - rng.uniform(36, 50)) / 16, 0, 1) * (hang > 0)  # locks that hang past the hairline
    ends = hairline + loose**1.5 * np.minimum(np.maximum(-0.02 - 0.22 * hang, longest) - hairline, 0)
    swept = np.clip(np.abs(azimuth - parting) / 0.6, 0, 1)
    fringe = np.where(rng.random() < 0.4, 1, swept) * max(hair.fringe, 0)
    fringe = np.maximum(fringe, 0.3 * swept * (hang > 0))
    ends = np.minimum(ends, np.where(turn < 60, hairline + fringe * (0.02 - hairline), 1))
    free = np.clip((hairline - ends) / 0.02, 0, 1)
    ends = ends + rng.normal(0, 1, COLUMNS) * (0.0003 + free * (0.0012 + 0.004 * loose))

    heights = down_to(ends, ROWS)
    volume = 0.004 + hair.volume * (0.011 + 0.022 * curl) + 0.004 * (hang > 0)
    on_top = np.interp(heights, (-0.02, 0.09), (1 if hang else 0.35 + 0.5 * curl, 1))
    to_edge = np.sqrt(np.clip((1 - along) / 0.3, 0, 1))
    over_ears = (
        loose
        * np.interp(heights, (-0.16, -0.04, 0, 0.05), (rng.uniform(-0.2, 1.3), 1, 1, 0))
        * np.interp(turn, (50, 80, 110, 150), (0, 0.013, 0.013, 0))
    )
    locks, lumps = rng.normal(0, 1, COLUMNS), smooth_noise(rng, (ROWS, COLUMNS), (0.9, 0.6))
    lift = volume * on_top * (to_edge + (1 - to_edge) * (0.25 * free + 0.45 * loose)) + over_ears
    lift *= 1 + np.minimum(3 * along, 1) * (0.07 * locks + (0.05 + 0.1 * curl) * lumps)
    if style.hat:
        lift *= np.interp(heights, (HAT_LINE_M - 0.07, HAT_LINE_M - 0.025), (1, 0.1))
    wave = 0.035 * curl * np.sin(heights * 130 + rng.uniform(0, 6)) * loose
    points = drape(azimuth + wave, heights, lift + 0.0004 + 0.003 * free * (1 - loose))

    sheen = 1 + 0.14 * locks + 0.1 * lumps + rng.uniform(-0.2, 0.4) * (along - 0.5)
    colors = decode(palette.hair_color(look) / 255) * np.maximum(sheen, 0.4)[..., None] / _TEXTURE_MEAN
    mesh = sheets([points], _material(curly=curl > 0.55), colors)
    u, v = mesh.uvs[..., 0], mesh.uvs[..., 1]
    combed = u - (0.0 if hang else 0.12 * parting) * v * v
    openness = np.broadcast_to(np.interp(heights, (-0.08, 0.06), (0.6, 1)), heights.shape).astype(np.float32).ravel()
    return replace(mesh, uvs=np.stack([2 * combed, v], -1, dtype=np.float32), openness=openness)


def _hang(length: float, sex: float) -> float:
    """How far hair falls below the hairline, from 0 to 1. Short hair is the more common, the more male the head."""
    short = 0.2 + 0.72 * sex
    return max(length - short, 0) / (1 - short)


@cache
def _material(curly: bool) -> Material:
    rng = stream("hair")
    scales = ((1.0, 1.2), (2.5, 3)) if curly else ((0.5, 14), (1.8, 30))
    fine, coarse = (smooth_noise(rng, (192, 384), sigmas) for sigmas in scales)
    level = np.clip(186 + 22 * fine + 18 * coarse, 60, 255)
    shine = np.clip(128 + 50 * fine + 40 * coarse, 0, 255)
    return Material(np.dstack([level, level, level, shine]).astype(np.uint8), Part.HAIR, 0.03 if curly else 0.085, 0.55)
