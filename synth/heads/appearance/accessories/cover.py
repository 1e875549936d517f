"""How much of the hair a person's headwear covers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.synth.heads.appearance.accessories.choice import HEADWEAR, Headwear, hat_of
from facewright.synth.heads.look import Look

HAIR_ROOM_M = 0.004  # that all headwear leaves above the scalp


@dataclass(frozen=True)
class Cover:
    """The edge of a hat on the mean head. Above it, hair lies within `HAIR_ROOM_M` of the scalp, or is left out.

    Attributes:
        front_m: The edge's height at the forehead.
        back_m: Its height at the back of the head.
        headwear: Its kind.
    """

    front_m: float
    back_m: float
    headwear: Headwear

    def edge_m(self, azimuth: ArrayLike) -> NDArray[np.floating]:
        """Return the edge's height at each `azimuth`, in radians from the nose."""
        return self.front_m + (self.back_m - self.front_m) * (1 - np.cos(azimuth)) / 2


def cover_of(look: Look) -> Cover | None:
    """Return what the headwear of a `look` covers, or None for a bare head."""
    if not (kind := hat_of(look)):
        return None
    raised, headwear = look.share("hats"), HEADWEAR[kind]
    front, back = (low + raised * (high - low) for low, high in (headwear.front_m, headwear.back_m))
    return Cover(front, back, headwear)
