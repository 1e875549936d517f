"""The crown and the brim, of which every hat and helmet is made."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.synth.heads.appearance.accessories.cover import HAIR_ROOM_M, Cover
from facewright.synth.heads.appearance.accessories.fit import Hull, Wearer, mean_hull
from facewright.synth.heads.appearance.shapes import FORWARD, UP, Points, circle, steps, unit, xyz

CLEARANCE_M = HAIR_ROOM_M + 0.003  # between the skull and the outside of thin cloth
_PEAK_SPAN = 1.25  # radians to each side of the nose


@dataclass(frozen=True, eq=False)
class Crown:
    """Where a hat sits on one head.

    Attributes:
        wearer: The head.
        hull: What the hat must go around.
        azimuth: (C,) the columns' angles from the nose.
        edge: (C, 3) the hat's lower edge, on the hull.
        up: The hat's axis.
    """

    wearer: Wearer
    hull: Hull
    azimuth: NDArray[np.floating]
    edge: Points
    up: Points

    @classmethod
    def on(cls, wearer: Wearer, cover: Cover, over_ears: bool, lower: ArrayLike = 0.0, columns: int = 0) -> Self:
        """Fit a hat to a `wearer`.

        Args:
            wearer: The head.
            cover: Where the hat's edge is.
            over_ears: Whether it goes around the ears.
            lower: Metres by which the edge is lowered, at even steps of azimuth from the nose to the back.
            columns: How many the grids have, if not as many as the head's size in pixels calls for.
        """
        azimuth, lower = circle(columns or 4 * wearer.count(5, 16)), np.atleast_1d(lower)
        height = cover.edge_m(azimuth) - np.interp(np.abs(azimuth), np.linspace(0, np.pi, len(lower)), lower)
        mean, hull = mean_hull("skull"), wearer.hull("skull_and_ears" if over_ears else "skull")
        ring = mean.onto(xyz(0.074 * np.sin(azimuth), height, 0.092 * np.cos(azimuth) + mean.centre[2]))
        ring[:, 1] = height
        tilt = min(cover.front_m - cover.back_m, 0.085) / 0.19
        return cls(wearer, hull, azimuth, hull.onto(wearer.carry(ring)), unit(UP - tilt * FORWARD))

    @property
    def rows(self) -> int:
        """How many rows a smooth dome needs."""
        return self.wearer.count(6, 18)

    @property
    def outward(self) -> Points:
        """(C, 3) directions away from the axis."""
        offsets = self.edge - self.edge.mean(0)
        return unit(offsets - (offsets @ self.up)[:, None] * self.up)

    def dome(self, along: NDArray[np.floating], lift: ArrayLike) -> Points:
        """Return a grid `lift` metres above thin cloth, whose rows lie `along` from the top at 0 to the edge at 1."""
        rim = unit(self.edge - self.hull.centre)
        cosine = rim @ self.up
        angle = (along * np.arccos(cosine))[..., None]
        directions = np.cos(angle) * self.up + np.sin(angle) * unit(rim - cosine[:, None] * self.up)
        radii = self.hull.radii(directions)
        # A hull has creases, which cloth rounds off.
        radii = np.maximum((np.roll(radii, 1, 1) + radii + np.roll(radii, -1, 1)) / 3, radii - 0.001)
        return self.hull.centre + directions * (radii + CLEARANCE_M + np.asarray(lift)[..., None])

    def turned(self, profile: Points, rise: ArrayLike = 0.0) -> Points:
        """Return a stiff crown, whose rows are copies of the edge.

        Args:
            profile: Each row's size, where 1 is the edge's, and its height, where 1 is the top of the head.
            rise: Metres by which each point is raised.
        """
        ring = self.edge + CLEARANCE_M * self.outward
        middle = ring.mean(0)
        height = (self.hull.onto(self.hull.centre + self.up) - middle) @ self.up + CLEARANCE_M
        size, level = profile.T[..., None, None]
        grid = middle + size * (ring - middle) + (level * height + np.asarray(rise)[..., None]) * self.up
        return self.hull.outside(grid, CLEARANCE_M - 0.001)

    def lined(self, grid: Points) -> Points:
        """Return a `grid` with one more row, which closes the gap between its last one and the skin."""
        return np.concatenate([grid, self.hull.onto(self.edge + 0.004 * self.up, -0.004)[None]])

    def lining(self, grid: Points) -> Points:
        """Return the grid that closes the gap between the last row of a `grid` and the skin."""
        return self.lined(grid[-1:])

    def brim(self, ring: Points, width: ArrayLike, slope: ArrayLike, curl: ArrayLike = 0.0) -> Points:
        """Return a brim of a `width` around a `ring`. It dips at a `slope`, and its rim rises by `curl` widths."""
        out = steps(self.wearer.count(3, 6))
        rise = (np.asarray(curl) * out**2.5 - np.asarray(slope) * out)[..., None]
        top = ring + np.asarray(width)[..., None] * (out[..., None] * self.outward + rise * self.up)
        return np.concatenate([top, top[-1:] + 0.001 * self.outward - 0.003 * self.up])

    def peak(self, ring: Points, length: float, slope: float, bend: float, facing: float = 0.0) -> Points:
        """Return a peak, as a grid whose columns go around its section.

        Args:
            ring: The crown's last row.
            length: How far it reaches.
            slope: How steeply it points down.
            bend: How far its sides curve down, in metres.
            facing: The azimuth to which it points.
        """
        across = np.sin(np.pi * (steps(2 * self.wearer.count(4, 11) + 1)[:, 0] - 0.5))
        turn = facing + _PEAK_SPAN * across
        root = xyz(*(np.interp(turn, self.azimuth, axis, period=2 * np.pi) for axis in ring.T))
        ahead = np.array([np.sin(facing), 0, np.cos(facing)])
        behind = (root[len(root) // 2] - root) @ ahead
        reach = (length + 0.3 * behind) * np.maximum(1 - np.abs(across) ** 3.2, 0) ** 0.62
        out = np.array([-0.06, 0.5, 0.97, 1, 0.97, 0.5, -0.06]) * reach[:, None]
        drop = out * (slope + bend / length * (np.sin(_PEAK_SPAN * across) ** 2)[:, None])
        thickness = np.array([0.003, 0.002, 0.0016, 0, -0.0016, -0.0016, -0.001])
        thickness = thickness * np.minimum(reach / 0.02, 1)[:, None]
        return root[:, None] + out[..., None] * ahead + (thickness - drop)[..., None] * UP
