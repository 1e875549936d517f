"""The colour of hair, from its pigments. Colours here are linear albedos."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import ease
from facewright.synth.heads.look import Look

# What a unit of the brown and of the red pigment absorbs of red, green and blue, and the albedo of hair with neither.
_EUMELANIN, _PHEOMELANIN = np.array([1.0, 1.34, 1.9]), np.array([0.3, 0.95, 1.55])
_WHITE = np.array([0.68, 0.645, 0.59])
_BLACK = np.array([0.006, 0.0058, 0.0062])  # what even the darkest hair scatters at its surface
_MELANIN = (0, 0.15, 0.35, 0.6, 0.8, 1), (0.15, 0.6, 1.6, 2.9, 4.0, 5.6)  # by darkness
_RED_CHANCE = 0.13  # among the fair-haired
_DYES = np.array(
    [(0.13, 0.022, 0.02), (0.055, 0.014, 0.022), (0.3, 0.06, 0.015), (0.5, 0.12, 0.24), (0.02, 0.08, 0.25)]
)
_DYE_SHARES = 0.33, 0.25, 0.3, 0.07, 0.05  # red, burgundy, copper, pink and blue


@dataclass(frozen=True, eq=False)
class HairColor:
    """The colours in one growth of hair.

    Attributes:
        natural: The albedo of a hair that has its pigment, which is also that of dyed hair's roots.
        grey: The share of hairs that have lost it.
        dye: The albedo of a dyed hair.
        dyed: The share of locks that are dyed.
        roots_m: How far the dye has grown out.
    """

    natural: NDArray[np.float64]
    grey: float
    dye: NDArray[np.float64]
    dyed: float = 0.0
    roots_m: float = 0.0

    @classmethod
    def of_scalp(cls, look: Look) -> Self:
        """Return the colours on the head of a `look`."""
        natural, grey = _natural(look, look.hair.color), _grey(look, 0)
        rng = look.random("hair dye", "hair.color")
        chance, kind, lightness, share, roots = rng.random(5).tolist()
        if look.shape.age < 15 or chance >= look.hair.dyed * (1 if look.shape.sex < 0.5 else 0.06):
            return cls(natural, grey, natural)
        if kind < 0.1:
            return cls(natural, 0.0, _DYES[rng.choice(len(_DYES), p=_DYE_SHARES)], 1.0, 0.03 * roots)
        bleached = _albedo(0.3 + 0.9 * lightness + 1.6 * _darkness(look, look.hair.color) ** 4, 0.2)
        dye = np.maximum(bleached, natural)
        return cls(natural, 0.2 * grey, dye, 1.0 if kind < 0.5 else 0.2 + 0.4 * share, 0.01 + 0.1 * roots**2)

    @classmethod
    def of_face(cls, look: Look, later_years: float) -> Self:
        """Return the colours of a `look`'s brows or beard, which turn grey `later_years` after the scalp."""
        darkness = look.hair.color if look.brow_color is None else look.brow_color
        natural = _natural(look, 0.2 + 0.8 * darkness)
        return cls(natural, _grey(look, later_years), natural)

    @property
    def mean(self) -> NDArray[np.float64]:
        """The albedo of the whole, from afar."""
        pigmented = self.natural + 0.75 * self.dyed * (self.dye - self.natural)
        return pigmented + self.grey**1.5 * (_WHITE - pigmented)

    def strands(self, draws: NDArray[np.float32], fineness: float) -> NDArray[np.float32]:
        """Return the (3, N) undyed albedos of strands, given a uniform number in `draws` for each.

        At a `fineness` of 1 each is a single hair, and so either white or not. At 0 each is a blend of many.
        """
        share = self.grey**1.5
        white = share + (0.15 + 0.55 * fineness) * ((draws < share) - np.float32(share))
        return (self.natural[:, None] + white * (_WHITE - self.natural)[:, None]).astype(np.float32)


def _darkness(look: Look, color: float) -> float:
    """Darker skin goes with darker hair."""
    return 1 - (1 - color) * (1 - 0.9 * ease(0.05, 0.85, look.skin.tone))


def _natural(look: Look, color: float) -> NDArray[np.float64]:
    darkness = _darkness(look, color)
    is_red, warmth = look.random("pheomelanin").random(2).tolist()
    melanin = float(np.interp(darkness, *_MELANIN))
    if is_red < _RED_CHANCE and darkness < 0.5:
        return _albedo(0.6 * melanin + 0.2, 0.6 + 0.5 * warmth)
    return _albedo(melanin, 0.04 + 0.16 * warmth**2)


def _albedo(eumelanin: float, pheomelanin: float) -> NDArray[np.float64]:
    """Beer and Lambert's law. Light takes shorter paths in dark hair, which therefore is less saturated."""
    tint = (_EUMELANIN - 1) * eumelanin / (1 + 0.7 * eumelanin) * 1.85
    return _BLACK + _WHITE * np.exp(-eumelanin - tint - _PHEOMELANIN * pheomelanin)


def _grey(look: Look, later_years: float) -> float:
    """Greying starts between 33 and 60, and takes about 30 years."""
    onset = 34 + 26 * look.random("greying").random() + later_years
    return min(max((look.shape.age - onset) / 32, 0), 0.97)
