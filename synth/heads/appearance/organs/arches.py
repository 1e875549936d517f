"""Where the two rows of teeth lie in the mean head. Lengths here are millimetres.

A place on a row is given by how far it is `along` the arch from the midline, its `height` from the biting edge
towards the roots, and its `inset` from the teeth's front towards the tongue.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

ARCH_MM = 56  # from the midline to the back of the second molar
BAND_MM = 16  # from the biting edge to where the gum ends
BAND_ALONG = np.array([-56, -47, -38, -30, -22, -15, -9, -4.5, 0, 4.5, 9, 15, 22, 30, 38, 47, 56])
BAND_HEIGHTS = np.array([BAND_MM, 8, 0, 1])  # the last row is the biting surface's inner edge


@dataclass(frozen=True, eq=False)
class Arch:
    """One row of teeth.

    Attributes:
        rootward: 1 if the roots point up, and -1 if down.
        edge: The y and z of the middle incisors' biting edge.
        headings_deg: How far the arch has turned backwards at 0, 8, 15, 23, 30 and 56 mm along it.
        rise: How much the biting edge climbs for each millimetre backwards, which makes a smile's arc.
        light: The share of the light in the mouth that reaches this row.
        lean: How much further in the teeth and gum lie for each millimetre towards the roots.
        widths: Those of the teeth on one side, from the middle incisor to the first molar.
        crowns: Their heights.
    """

    rootward: int
    edge: tuple[float, float]
    headings_deg: tuple[float, ...]
    rise: float
    light: float
    lean: float
    widths: tuple[float, ...]
    crowns: tuple[float, ...]

    def place(self, along: ArrayLike, height: ArrayLike, inset: ArrayLike) -> NDArray[np.float64]:
        """Return the (..., 3) positions in head axes, in metres, of places `along`, at a `height` and an `inset`."""
        along, height, inset = np.broadcast_arrays(along, height, inset)
        heading, side, back = (np.interp(np.abs(along), np.arange(ARCH_MM + 1), each) for each in self._curve)
        inset = inset + self.lean * height
        x = np.sign(along) * (side - inset * np.sin(heading))
        y = self.edge[0] + self.rise * back + self.rootward * height
        return np.stack([x, y, self.edge[1] - back - inset * np.cos(heading)], -1) / 1000

    @cached_property
    def band(self) -> NDArray[np.float64]:
        """The (4, 17, 3) grid that stands for this row in the head's own mesh, where a texture shows the teeth."""
        insets = np.tile([[1], [0], [0.5], [0]], len(BAND_ALONG))
        insets[-1] = np.interp(np.abs(BAND_ALONG), (12, 30), (2, 8))  # molars are thicker than incisors
        return self.place(BAND_ALONG, BAND_HEIGHTS[:, None], insets)

    @cached_property
    def _curve(self) -> tuple[NDArray[np.float64], ...]:
        """At each millimetre along the arch: its heading, its distance from the midline, and how far back it is."""
        heading = np.radians(np.interp(np.arange(ARCH_MM + 1), (0, 8, 15, 23, 30, ARCH_MM), self.headings_deg))
        midway = (heading[1:] + heading[:-1]) / 2
        return heading, np.r_[0, np.cos(midway).cumsum()], np.r_[0, np.sin(midway).cumsum()]


# The teeth have the average sizes of Wheeler's Dental Anatomy. The upper row overlaps the lower by 2 mm each way.
UPPER = Arch(
    1, (-71, 11), (0, 17, 35, 56, 68, 80), 0.17, 1, 0.05, (8.6, 6.6, 7.6, 7, 6.7, 10), (10.2, 8.8, 10, 8.3, 7.3, 6.8)
)
LOWER = Arch(
    -1, (-69.8, 8.2), (0, 20, 42, 62, 71, 80), 0.1, 0.62, 0.2, (5.3, 5.9, 6.9, 7, 7.1, 11), (8.6, 9, 10, 8.3, 7.8, 7)
)
ARCHES = UPPER, LOWER


def light_past_lips(canonical: NDArray[np.floating]) -> NDArray[np.float64]:
    """Return the share of the light that gets past lips and cheeks to (..., 3) `canonical` places in the mouth."""
    return np.interp(1000 * canonical[..., 2], (-45, -28, -14, -4, 6), (0.03, 0.1, 0.28, 0.62, 1))


def in_shade(light: NDArray[np.floating]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return (N, 3) colours and (N,) openness that dim vertices in the mouth to their shares of the `light`.

    Openness dims the highlights too, and the colours redden the shade, as light that has bounced off flesh does.
    """
    return (light[:, None] ** np.array([0.3, 0.5, 0.62])).astype(np.float32), (light**0.7).astype(np.float32)
