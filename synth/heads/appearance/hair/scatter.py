"""How many strands a face's size deserves, and how their roots are spread."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream

_USUAL_PX = 192  # the default `Look.detail_px`
_PIXEL_M = 0.0022  # on a face of that detail
_STEPS = 1 / 1.22074408460576 ** np.arange(1, 4)[:, None]  # Roberts's sequence in three dimensions
_MOST_STRANDS = 22_000
_SHAKE = 0.7

LEAST_BOX_PX = 28  # a smaller face has no strands
LASHES_PX = 256  # the `Look.detail_px` from which lashes are strands, and not only a dark line


@dataclass(frozen=True)
class Detail:
    """The level of detail of a head whose skin's texture has a side of `texels`."""

    texels: int

    @property
    def scale(self) -> float:
        """The face's size, relative to the usual one."""
        return self.texels / _USUAL_PX

    @property
    def pixel_m(self) -> float:
        """About how wide a pixel is on the face."""
        return _PIXEL_M / self.scale

    @property
    def fineness(self) -> float:
        """0 where a strand stands for a wisp, and 1 where it is nearly a single hair."""
        return min(max((self.scale - 1) / 2.5, 0), 1)

    def count(self, usual: float) -> int:
        """Return how many strands to use for what has so many at the `usual` detail."""
        return min(max(round(usual * self.scale**2.45), 8), _MOST_STRANDS)


def evenly(count: int, rng: np.random.Generator) -> NDArray[np.float32]:
    """Return (3, `count`) numbers from 0 to 1, offset by `rng`. The first few, however many, fill the cube evenly."""
    places = rng.random((3, 1), np.float32) + _sequence()[:, :count]
    return places - np.floor(places)


@cache
def _sequence() -> NDArray[np.float32]:
    """Each point is shaken by about the spacing of those before it, or thin hair would show the sequence's rows."""
    numbers = np.arange(_MOST_STRANDS)
    shakes = stream("roots").uniform(-_SHAKE, _SHAKE, (3, _MOST_STRANDS)) / np.sqrt(numbers + 30)
    return ((_STEPS * numbers + shakes) % 1).astype(np.float32)
