"""Spreading the roots of hair evenly."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.synth.heads.appearance.hair.detail import MOST_STRANDS

_STEPS = 1 / 1.22074408460576 ** np.arange(1, 4)[:, None]  # Roberts's sequence in three dimensions
_SHAKE = 0.7  # as a share of the points' spacing


def evenly(count: int, rng: np.random.Generator) -> NDArray[np.float32]:
    """Return (3, `count`) numbers from 0 to 1, offset by `rng`. The first few, however many, fill the cube evenly."""
    places = rng.random((3, 1), np.float32) + _sequence()[:, :count]
    return places - np.floor(places)


@cache
def _sequence() -> NDArray[np.float32]:
    """Each point is shaken by about the spacing of those before it, or thin hair would show the sequence's rows."""
    numbers = np.arange(MOST_STRANDS)
    shakes = stream("roots").uniform(-_SHAKE, _SHAKE, (3, MOST_STRANDS)) / np.sqrt(numbers + 30)
    return ((_STEPS * numbers + shakes) % 1).astype(np.float32)
