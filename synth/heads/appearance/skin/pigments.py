"""The colour of skin from its pigments.

Light passes the melanin of the epidermis, is scattered back by the dermis, where blood absorbs some, and passes the
melanin again. Each absorbs by the Beer-Lambert law. Since sRGB is close to a power of reflectance, the law holds for
sRGB values too, and the absorptions here are stated for those.
"""

import math

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, greater, lesser, load, store
from facewright.synth.heads.look.skin import Skin

MELANIN, BLOOD, VEINS, OIL = range(4)  # the planes, each of which holds the excess over the person's mean

_EPIDERMIS = 42.0, 36.0, 31.0  # what is scattered back before any pigment is reached
_DERMIS = 186.0, 153.0, 138.0  # what the palest skin adds to that
_MELANIN = 1.0, 1.42, 1.85  # it absorbs most at short wavelengths
_OXYHAEMOGLOBIN = 0.13, 0.62, 0.5  # it absorbs green and blue
_DEOXYHAEMOGLOBIN = 0.66, 0.62, 0.3  # with the tissue above it, as in the thin skin under the eyes
_CAROTENE = 0.0, 0.02, 0.17  # from pink to yellow and olive


def color_of(skin: Skin, melanin: float = 0.0, blood: float = 0.0, veins: float = 0.0) -> NDArray[np.float64]:
    """Return the sRGB colour, from 0 to 255, of a `skin` with more `melanin`, `blood` and `veins` than its mean."""
    channels = zip(_EPIDERMIS, _DERMIS, _absorptions(skin, 1), strict=True)
    return np.array([a + b * math.exp(-(d + melanin * m + blood * o + veins * v)) for a, b, (d, m, o, v) in channels])


def to_colors(planes: NDArray[np.float32], skin: Skin, contrast: float, shine: float) -> None:
    """Turn the four `planes` of a `skin`'s pigments into sRGB and shine, from 0 to 255, in place.

    `contrast` scales every departure from the mean colour, and `shine` is the share of 255 where there is no more oil.
    """
    _to_colors(planes, np.array(_absorptions(skin, contrast), np.float32), np.float32(shine))


def _absorptions(skin: Skin, contrast: float) -> list[tuple[float, float, float, float]]:
    """For each channel, the mean optical depth and what a unit of each plane adds to it."""
    melanin = 0.015 + 0.17 * math.expm1(2.28 * skin.tone)  # equal steps of tone look about equally large
    blood, carotene = 0.17 * (skin.redness - 0.5), skin.undertone - 0.5
    excess = 0.24 + 0.5 * melanin  # darker skin makes more, given the same sun
    return [
        (melanin * m + blood * o + carotene * c, contrast * excess * m, contrast * o, contrast * v)
        for m, o, v, c in zip(_MELANIN, _OXYHAEMOGLOBIN, _DEOXYHAEMOGLOBIN, _CAROTENE, strict=True)
    ]


@kernel
def _to_colors(planes: NDArray[np.float32], absorptions: NDArray[np.float32], shine: np.float32) -> None:
    count = planes[0].size
    for at in range(0, count, WIDTH):
        melanin, blood, veins = load(planes, at), load(planes, count + at), load(planes, 2 * count + at)
        for channel in range(3):
            own = absorptions[channel]
            light = greater(1 - (own[0] + melanin * own[1] + blood * own[2] + veins * own[3]) * (1 / 256), 0)
            for _ in range(8):  # the 256th power is the exponential
                light = light * light
            store(planes, channel * count + at, lesser(_EPIDERMIS[channel] + light * _DERMIS[channel], 255))
        store(planes, OIL * count + at, 255 * lesser(greater(shine * (1 + load(planes, OIL * count + at)), 0), 1))
