"""What lenses and plastic frames are made of."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.synth.heads.appearance.accessories.fabric import solid
from facewright.synth.heads.appearance.palette import Color, one_of
from facewright.synth.heads.appearance.sheet import plain
from facewright.synth.render.mesh import Material, Part

_TINTS = (10, 10, 12), (10, 10, 12), (30, 18, 10), (12, 20, 15), (22, 12, 20)
_MIRRORS = (170, 174, 180), (50, 110, 200), (206, 140, 44), (60, 160, 130)
_POLISH = 0.1  # a lens's roughness


def lens_material(rng: Generator, dark: bool) -> Material:
    """Draw a clear lens from `rng`, or a `dark` one, which may be evenly tinted, fade downwards or be a mirror."""
    if not dark:
        # A coated lens mirrors almost nothing, and a bare one 4% at each of its two faces.
        return _clear_lens((0.012, 0.02, 0.03, 0.05, 0.08)[rng.integers(5)])
    style, tint = rng.random(), plain(one_of(rng, _TINTS))
    if style < 0.16:
        return Material(plain(one_of(rng, _MIRRORS)), Part.GLASSES, 0.05, 1.5 * _POLISH, metallic=0.9)
    if style < 0.45:
        fading = np.linspace(252, rng.uniform(150, 200), 8).astype(np.uint8)[:, None]
        return Material(tint.repeat(8, 0), Part.GLASSES, 0.05, _POLISH, opacity=fading)
    return Material(tint, Part.GLASSES, 0.05, _POLISH, opacity=min(rng.uniform(0.85, 1.08), 1.0))


def plastic(rng: Generator, color: Color, roughness: float) -> Material:
    """Draw a frame's plastic of a `roughness` from `rng`: mostly black or tortoiseshell, and otherwise of a `color`."""
    style = rng.random()
    if style < 0.2:
        return Material(_tortoiseshell(), Part.GLASSES, 0.04, roughness)
    return solid(
        color if style < 0.32 else one_of(rng, ((18, 18, 20), (18, 18, 20), (44, 28, 22))), Part.GLASSES, roughness
    )


@cache
def _clear_lens(mirrored: float) -> Material:
    """Its ground edge is less clear than the rest."""
    opacity = np.where(np.arange(32) < 28, 14, 110).astype(np.uint8)[:, None].repeat(32, 1)
    return Material(plain((84, 80, 76)), Part.GLASSES, mirrored, _POLISH, opacity=opacity)


@cache
def _tortoiseshell() -> NDArray[np.uint8]:
    flecks = cv2.resize(stream("tortoiseshell").random((22, 2), np.float32), (8, 64))[..., None] ** 2
    return (np.array([24, 14, 10]) + flecks * (130, 68, 18)).astype(np.uint8)
