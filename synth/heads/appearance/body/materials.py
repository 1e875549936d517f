"""The materials of cloth and of bare limbs. Those without a print are shared, and take their colour from vertices."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.media.color import LINEAR_FROM_BYTE
from facewright.synth.heads.appearance.prints import Print
from facewright.synth.heads.appearance.sheet import plain
from facewright.synth.render.mesh import Material, Part

_SIDES_PX = 32, 128, 384  # of a texture, for each level of detail
_CREASE_M = 0.0045  # the typical height of the creases between larger folds
_WEAVE_MEAN = 240  # leaves room for lighter threads
WEAVE_GAIN = float(1 / LINEAR_FROM_BYTE[_WEAVE_MEAN])  # what makes up for it


@cache
def cloth(detail: int, part: Part = Part.CLOTHES) -> Material:
    """Return white cloth for a level of `detail`, labelled as a `part`."""
    side, rng = _SIDES_PX[detail], stream("cloth")
    down, across = np.mgrid[:side, :side].astype(np.float32) * np.float32(2 * np.pi / side)
    creases = np.zeros((side, side), np.float32)
    for wide, high, phase in ((7, 2, 0.0), (-6, 3, 2.0), (11, -1, 4.0)):  # whole numbers of waves, so that it tiles
        wave = np.sin(wide * across + high * down + 1.6 * np.sin(2 * down + across + phase))
        creases += wave * np.maximum(np.sin(2 * across - 3 * down + phase) + np.sin(across + down + 2 * phase), 0) / 2
    threads = rng.standard_normal((side, side), np.float32) * (0, 2, 4)[detail]
    texture = np.clip(_WEAVE_MEAN + 6 * creases + threads, 0, 255).astype(np.uint8)
    relief = _CREASE_M * creases if detail else None
    return Material(
        np.dstack([texture] * 3), part, specular=0.012, roughness=0.85, two_sided=False, relief=relief, sheen=0.3
    )


def printed(design: Print, detail: int) -> Material:
    """Return cloth with a `design` on it, for a level of `detail`."""
    base = cloth(detail)
    texture: NDArray[np.uint8] = np.asarray(
        cv2.multiply(design.texture(len(base.texture)), base.texture, scale=1 / 255)
    )
    return replace(base, texture=texture)


@cache
def bare(part: Part) -> Material:
    """Return white skin that is labelled as a `part`."""
    return Material(plain((255, 255, 255)), part, specular=0.028, roughness=0.55, two_sided=False, scattering=1.0)
