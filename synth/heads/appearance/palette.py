"""The colours of skin and of what people wear, as sRGB from 0 to 255, and their conversion to linear light."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.streams import any_of, weighted
from facewright.media.color import LINEAR_FROM_BYTE, decode
from facewright.synth.heads.appearance.skin.pigments import color_of
from facewright.synth.heads.look import Look

Color = NDArray[np.float64]
Rgb = tuple[int, int, int]

# sRGB colours, by how often they are worn.
BLACK, WHITE, NAVY, CHARCOAL, GREY = (30, 30, 33), (222, 221, 219), (34, 42, 68), (58, 59, 64), (140, 141, 144)
BRIGHT = {(178, 34, 42): 5, (40, 78, 160): 5, (36, 118, 72): 2, (228, 190, 60): 2, (224, 112, 44): 1.5,
          (104, 60, 132): 1.5, (214, 86, 134): 1.5, (42, 144, 158): 1.5}  # fmt: skip
MUTED = {(110, 34, 46): 3, (88, 94, 62): 3, (190, 172, 142): 4, (98, 70, 52): 3, (78, 104, 138): 4,
         (156, 186, 218): 4, (226, 180, 186): 2}  # fmt: skip
_NEUTRAL = {BLACK: 17, WHITE: 13, NAVY: 8, CHARCOAL: 5, GREY: 6}
CASUAL = _NEUTRAL | BRIGHT | MUTED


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


def one_of(rng: np.random.Generator, colors: Sequence[Sequence[float]]) -> Color:
    """Draw one of some `colors` from `rng`, a little lighter or darker."""
    return np.minimum(np.array(any_of(colors, rng)) * rng.uniform(0.88, 1.08), 255)


def any_color(rng: np.random.Generator, neutral: float = 0.6) -> Color:
    """Draw the colour of a worn thing from `rng`. With the chance `neutral` it is black, white, navy or grey."""
    color = np.array(weighted(_NEUTRAL if rng.random() < neutral else BRIGHT | MUTED, rng.random()))
    return np.clip(color * rng.uniform(0.88, 1.08) + np.ptp(color) * rng.uniform(-0.12, 0.12, 3), 0, 255)


def contrasting(ground: Sequence[float] | Color, share: float) -> Rgb:
    """Return an ink that stands out on a `ground`. A uniform `share` chooses it."""
    inks = {BLACK: 10, NAVY: 8} if sum(ground) > 400 else {WHITE: 26, GREY: 5}
    return weighted(inks | BRIGHT, share)
