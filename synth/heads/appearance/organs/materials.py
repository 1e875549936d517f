"""Eyes, teeth and the inside of the mouth."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance import palette
from facewright.synth.heads.look import Look
from facewright.synth.render.mesh import Material, Part

EYE_SPAN_MM = 32  # the side of the eye's texture, which is laid on from the front
TEETH_SPAN_MM = 40  # the height of the teeth's texture, whose middle is the bite

MOUTH = Material(np.full((1, 1, 3), (132, 56, 58), np.uint8), Part.MOUTH, specular=0.03)


def eye_materials(look: Look) -> tuple[Material, Material]:
    """Return the materials of a `look`'s right eye and left eye."""
    rng = look.random("eyes")
    radius, rays = _polar(look.detail_px // 4, 0.4 * int(rng.integers(1, 5)))
    iris, iris_mm, pupil_mm = palette.iris_color(look, rng), rng.uniform(5.6, 6.4), rng.uniform(1.5, 2.6)
    white = np.array([222, 212, 204]) * rng.uniform(0.7, 1) * (1 - 0.2 * look.skin.tone)
    radii = 0, pupil_mm, pupil_mm + 0.4, iris_mm - 1.2, iris_mm - 0.3, iris_mm + 0.4, 9.5, 14
    stops = np.array(
        [(8, 8, 8), (8, 8, 8), iris * 0.85, iris * 1.1, iris * 0.5, white * 0.92, white, white * (0.92, 0.68, 0.66)]
    )
    texture = np.stack([np.interp(radius, radii, channel) for channel in stops.T], -1)
    pixels = (texture * np.where(radius < iris_mm, rays, 1)[..., None]).astype(np.uint8)
    right, left = (
        Material(pixels, part, specular=0.7, roughness=0.3, two_sided=False) for part in (Part.RIGHT_EYE, Part.LEFT_EYE)
    )
    return right, left


@cache
def _polar(size: int, raised_mm: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each texel's distance from the pupil, and the iris's rays. An iris rests on the lower lid, so it is raised."""
    y, x = ((np.indices((size, size)) + 0.5) / size - 0.5) * EYE_SPAN_MM
    y += raised_mm
    angle = np.arctan2(y, x)
    return np.hypot(x, y), 1 + 0.1 * np.sin(13 * angle) * np.sin(5 * angle + 1)


@cache
def teeth_material(shade: int) -> Material:
    """Its width is half a turn around the mouth. `shade` runs from 0, white, to 3, yellowed."""
    degrees, height = (
        np.abs(np.arange(256) + 0.5 - 128)[None] * 180 / 256,
        (31.5 - np.arange(64))[:, None] * TEETH_SPAN_MM / 64,
    )
    upper, lower = (0, 13.5, 24.5, 36, 47, 58, 72, 90), (0, 9, 18.5, 29, 41, 54, 70, 90)
    along = np.where(height > 0, np.interp(degrees, upper, range(8)), np.interp(degrees, lower, range(8)))
    bulge = np.abs(np.sin(np.pi * along))
    enamel = np.array([232, 226 - 4 * shade, 214 - 12 * shade]) * (0.55 + 0.45 * np.minimum(2.5 * bulge, 1))[..., None]
    gum = np.clip(np.abs(height) - 7.5 - 3 * bulge**0.5, 0, 1)[..., None]
    return Material(
        (enamel + gum * ((176, 92, 96) - enamel)).astype(np.uint8), Part.TEETH, specular=0.15, roughness=0.43
    )
