"""The materials of the mouth in a head's own mesh: its lining and tongue, and the teeth as a small face shows them."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.organs.arches import ARCH_MM, ARCHES, BAND_ALONG, BAND_HEIGHTS, BAND_MM, Arch
from facewright.synth.heads.appearance.sheet import plain
from facewright.synth.render.mesh import Material, Part

MOUTH = Material(plain((164, 92, 96)), Part.MOUTH, specular=0.012, roughness=0.3, scattering=1)
WIDEST_GAP_MM = 2  # between the upper middle incisors

_SHADES = 8  # the steps of stain and of pigment, which are few so that heads share their materials
_TEXELS_PER_MM = 4  # as drawn; the texture keeps half of them
_WET = 0.02, 0.22  # the reflectance and roughness of a film of saliva


def enamel_color(stain: float) -> NDArray[np.float64]:
    """Return the sRGB colour of teeth with a `stain` from 0, bleached, to 1, yellowed."""
    return np.array([224, 215, 200]) - stain**1.5 * np.array([30, 42, 60])


def gum_color(tone: float) -> NDArray[np.float64]:
    """Return the sRGB colour of the gums that go with a skin's `tone`."""
    return np.array([204, 118, 118]) - tone**2 * np.array([70, 44, 38])


def wet(color: NDArray[np.floating]) -> Material:
    """Return the material of teeth or gums of one sRGB `color`, or of an image of them."""
    return Material(np.array(color, np.uint8, ndmin=3), Part.TEETH, *_WET, scattering=0.6)


def band_material(stain: float = 0.3, tone: float = 0.3, gap: float = 0.0) -> Material:
    """Return the material of both `Arch.band`s, with teeth of a `stain` and a `gap`, and gums for a skin's `tone`."""
    return _band_material(round(stain * _SHADES) / _SHADES, round(2 * tone) / 2, round(2 * gap) / 2)


def band_uvs() -> NDArray[np.float32]:
    """Return the (2, 68, 2) texture coordinates of the two bands' vertices. The left and right sides share texels."""
    heights = np.r_[BAND_HEIGHTS[:-1].clip(0.3, BAND_MM - 0.3), 3]  # the biting surface borrows from the crowns
    u, v = np.meshgrid(np.abs(BAND_ALONG) / ARCH_MM, heights / BAND_MM / 2)
    return np.array([np.stack([u, 0.5 - arch.rootward * v], -1).reshape(-1, 2) for arch in ARCHES], np.float32)


@cache
def _band_material(stain: float, tone: float, gap: float) -> Material:
    gum, brightness = _band_fields(gap)
    return wet(brightness * (enamel_color(stain) + gum * (gum_color(tone) - enamel_color(stain))))


@cache
def _band_fields(gap: float) -> tuple[NDArray, ...]:
    """Where the gum is, and how bright each texel is."""
    upper, lower = _row_fields(ARCHES[0], gap * WIDEST_GAP_MM), _row_fields(ARCHES[1], 0)
    whole = (np.vstack([above[::-1], below]) for above, below in zip(upper, lower, strict=True))
    return tuple(cv2.resize(field, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)[..., None] for field in whole)


def _row_fields(arch: Arch, gap_mm: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    height, along = (np.indices((BAND_MM * _TEXELS_PER_MM, ARCH_MM * _TEXELS_PER_MM)) + 0.5) / _TEXELS_PER_MM
    edges = gap_mm / 2 + np.cumsum([0, *arch.widths, arch.widths[-1]])
    place = np.interp(along, edges, range(len(edges)))
    tooth, across = np.minimum(place.astype(int), len(arch.crowns) - 1), np.abs(2 * (place % 1) - 1)
    gum = height > np.take(arch.crowns, tooth) - 3.5 * across**2.5
    cusp = np.where(tooth < 2, 1.3 * across**6, 2 * across**1.5)
    between = (height < cusp) | (along < gap_mm / 2)
    return gum.astype(float), np.where(gum, 1, np.where(between, 0.22, 1 - 0.3 * across**6))
