"""A person's colours, as sRGB from 0 to 255, and their conversion to linear light."""

import colorsys
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.media.color import LINEAR_FROM_BYTE, decode
from facewright.synth.heads.appearance.skin.pigments import color_of
from facewright.synth.heads.look import Look

Color = NDArray[np.float64]


def ramp(stops: Sequence[Sequence[float]], at: float) -> Color:
    """Return the colour `at` a share of the way, from 0 to 1, along equally spaced `stops`."""
    place = min(max(at, 0), 1) * (len(stops) - 1)
    index = min(int(place), len(stops) - 2)
    return np.array(stops[index]) * (index + 1 - place) + np.array(stops[index + 1]) * (place - index)


def skin_color(look: Look) -> Color:
    """Return the mean colour of a `look`'s skin."""
    return color_of(look.skin, melanin=0.06, blood=0.06)  # the patches of a face add about this much


def skin_albedo(look: Look) -> NDArray[np.float32]:
    """Return the `skin_color` of a `look` as linear light."""
    return decode(skin_color(look) / 255)


def linear(color: ArrayLike) -> NDArray[np.float32]:
    """Return the vertex colour of an sRGB `color` from 0 to 255."""
    return LINEAR_FROM_BYTE.take(np.asarray(color).astype(np.intp), mode="clip")


def cloth_color(rng: np.random.Generator) -> Color:
    """Draw the colour of a garment from `rng`. Most are dull or dark."""
    hue, saturation, value = rng.random(3)
    return 255 * np.array(colorsys.hsv_to_rgb(hue, 0.8 * saturation**2, 0.1 + 0.8 * value**1.5))
