"""How pigments, blood and oil are spread over one person's face."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.skin.noise import noise_planes
from facewright.synth.heads.appearance.skin.pigments import BLOOD, MELANIN, OIL, VEINS
from facewright.synth.heads.appearance.skin.strokes import add_strokes, mirrored, varied
from facewright.synth.heads.appearance.skin.surface import Planes, Surface
from facewright.synth.heads.look import Look

RELIEF_MM, WAVER = 4, 5  # the planes that follow those of the pigments

# Each patch is a stroke's ends, bow and width; how far it moves between people; its plane; and the least and the most
# that it adds. Patches on the midline are laid twice, once for each side.
_PATCHES = {
    "ruddy cheeks": ((16, -30, 82, -28, -4, 26), 5, BLOOD, 0.0, 0.2),
    "apples of the cheeks": ((22, -24, 62, -32, 0, 15), 4, BLOOD, -0.04, 0.14),
    "lower cheeks": ((62, -20, 46, -88, 0, 20), 4, BLOOD, -0.06, 0.12),
    "tip of the nose": ((0, -10, 0, -54, 0, 17), 2, BLOOD, 0.02, 0.15),
    "beside the nostrils": ((15, -30, 15, -52, 3, 7), 1, BLOOD, 0.0, 0.18),
    "chin": ((-26, -96, 26, -96, 0, 16), 2, BLOOD, -0.01, 0.09),
    "between the brows": ((-45, 26, 45, 26, 0, 26), 4, BLOOD, -0.04, 0.07),
    "ears": ((116, 30, 104, -66, 0, 30), 0, BLOOD, 0.15, 0.42),
    "rims of the lids": ((12, -1, 50, 0, 0, 8), 0.3, BLOOD, 0.05, 0.3),
    "throat": ((-60, -140, 60, -140, 0, 30), 4, BLOOD, -0.05, 0.05),
    "around the eyes": ((4, 3, 56, 0, 0, 21), 1, MELANIN, 0.0, 0.9),
    "upper lids": ((13, 2, 52, 3, 5, 8), 0.6, MELANIN, -0.15, 0.65),
    "under the brows": ((8, 9, 54, 8, 5, 10), 1, MELANIN, -0.2, 0.5),
    "under the brows' heads": ((7, 4, 30, 14, 2, 9), 1, MELANIN, 0.1, 0.9),
    "under the eyes": ((10, -1, 50, -9, -6, 7), 1, MELANIN, -0.2, 0.55),
    "around the mouth": ((-46, -72, 46, -72, 0, 30), 2, MELANIN, 0.0, 0.24),
    "under the nose": ((-15, -46, 15, -46, 0, 6), 0.5, MELANIN, 0.05, 0.35),
    "corners of the mouth": ((25, -56, 29, -86, 2, 9), 1, MELANIN, 0.0, 0.3),
    "forehead": ((-85, 48, 85, 48, 0, 42), 5, MELANIN, -0.2, 0.14),
    "temples": ((56, 65, 76, -25, 4, 24), 4, MELANIN, 0.05, 0.55),
    "cheekbones": ((22, -24, 84, -12, -4, 14), 3, MELANIN, -0.15, 0.22),
    "middle of the cheeks": ((10, -18, 56, -34, 0, 16), 3, MELANIN, -0.3, 0.0),
    "ridge of the nose": ((0, 8, 0, -42, 0, 11), 1, MELANIN, -0.1, 0.12),
    "jaw": ((10, -104, 88, -48, -12, 22), 3, MELANIN, -0.05, 0.4),
    "neck": ((-150, -140, 150, -140, 0, 36), 2, MELANIN, -0.04, 0.16),
    "inner corners of the eyes": ((13, 16, 17, -20, -2, 8), 1, VEINS, 0.08, 0.28),
    "sides of the nose's root": ((15, 18, 12, -20, -3, 9), 1, MELANIN, 0.15, 0.8),
    "blood beside the nose": ((11, 14, 20, -24, -3, 10), 1, BLOOD, 0.05, 0.16),
    "circles under the eyes": ((10, -3, 50, -10, -5, 7), 1, VEINS, 0.04, 0.28),
    "veins of the lids": ((8, 3, 56, 3, 2, 14), 1, VEINS, 0.0, 0.16),
    "upper lip": ((-36, -60, 36, -60, 6, 11), 1, VEINS, 0.01, 0.07),
    "veins of the temples": ((54, 55, 70, -15, 4, 18), 3, VEINS, -0.02, 0.08),
    "veins of the cheeks": ((20, -32, 76, -36, 0, 22), 4, VEINS, -0.07, 0.06),
    "pale around the mouth": ((-50, -70, 50, -70, 0, 26), 2, BLOOD, -0.05, 0.01),
    "around the chin": ((-58, -84, 58, -84, -4, 34), 2, VEINS, -0.01, 0.04),
    "oily forehead": ((-65, 42, 65, 42, 0, 36), 4, OIL, 0.05, 0.25),
    "oily nose": ((0, 10, 0, -52, 0, 19), 1, OIL, 0.15, 0.35),
    "oily cheeks": ((14, -22, 70, -22, 0, 18), 3, OIL, 0.1, 0.45),
    "oily lids": ((12, 2, 50, 2, 0, 12), 0, OIL, 0.0, 0.3),
    "dry jaw": ((10, -110, 110, -50, -10, 40), 2, OIL, -0.4, -0.15),
}
_STROKES = mirrored(np.array([(*shape, shape[-1], 0.07 * shape[-1], 0) for shape, *_ in _PATCHES.values()]))
_PLAY_MM, _PLANES, _LEAST, _MOST = np.array([patch[1:] for patch in _PATCHES.values()], np.float32).T
_IN_PLANE = (_PLANES[:, None] == np.arange(4)).astype(np.float32)

_WANDERING = 0.15  # of a patch's range, with sun, sleep and health

# The noise of each plane, in each octave from blotches to pores.
_NOISE = np.array(
    [
        (0.04, 0.024, 0.01, 0.05, 0.03, 0.6),
        (0.028, 0.018, 0.004, 0.05, 0.022, 0.75),
        (0.033, 0.022, 0.0, 0.06, 0.016, 0.25),
        (0.045, 0.022, 0.0, 0.1, 0.016, 0.1),
        (0.06, 0.02, 0.0, 0.16, 0.011, 0.0),
    ],
    np.float32,
)


def complexion(look: Look, surface: Surface) -> Planes:
    """Return the planes of a `look`'s pigments on a `surface`, followed by `RELIEF_MM` and `WAVER`."""
    rng, skin, age = look.random("complexion"), look.skin, look.shape.age
    grown = min(age / 20, 1)  # children's skin is even
    weathered = min(max(age - 25, 0) / 50, 1.2)
    uneven = 0.35 + 0.25 * grown + 0.55 * skin.blemishes + 0.5 * weathered
    rough = 0.4 + 0.3 * grown + 0.25 * look.shape.sex + 0.8 * weathered * skin.wrinkles
    gains: NDArray[np.float32] = _NOISE * np.array([uneven, min(uneven, 1.1), 1, 1, rough, 1], np.float32)
    renewal = int(1e6 * abs(look.wandering("mottling", 1)[0]))  # mottling does not last for years
    planes = noise_planes(surface, gains, int(rng.integers(1 << 27)) + renewal)

    strengths = [0.6 + 0.3 * grown + 0.25 * weathered, 0.5 + skin.redness, 0.5 + 0.5 * grown, 1]
    shares = rng.random(len(_MOST)) ** 1.3 + _WANDERING * look.wandering("complexion", len(_MOST))
    amounts = (_LEAST + (_MOST - _LEAST) * shares.astype(np.float32))[:, None] * _IN_PLANE
    amounts *= np.array(strengths, np.float32)
    add_strokes(planes[:4], surface, planes[WAVER], varied(_STROKES, _PLAY_MM, rng), np.concatenate([amounts] * 2))
    return planes
