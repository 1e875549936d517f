"""The parts of garments that lie on the trunk: bodices, collars, lapels, ties and the like."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.synth.heads.appearance.body.panel import Fabric, Panel, azimuths_at, on_trunk
from facewright.synth.heads.appearance.body.trunk import AZIMUTHS, LEVELS_M, mean_grid

Neckline = tuple[tuple[float, ...], tuple[float, ...]]  # degrees from the front, and the level at each

CLOTH_M, JACKET_M = 0.004, 0.01  # how far a top and what is worn over it stand off the skin
HEM_M = 0.53
# Below this line, which follows the straps, bare skin is the body's and not the head's.
BARE_NECK: Neckline = (0, 42, 56, 70, 90, 110, 180), (0.086, 0.086, 0.06, 0.044, 0.038, 0.044, 0.06)
_COLUMNS = 10, 20, 40  # around the body, for each level of detail
_ROWS_M = np.array([0, 0.05, 0.1, 0.15, 0.2, 0.38]), LEVELS_M[[1, 3, 5, 7, 9, 10, 11, 12, 14, 15, 16, 18]], LEVELS_M
_STRAP_M = 0.092  # from the midline
_UNDERSIDE = 0.45  # the shade of an edge that turns in towards the body


def level_of(neckline: Neckline, azimuths: NDArray[np.floating]) -> NDArray[np.floating]:
    """Return the level of a `neckline` at some `azimuths`."""
    return np.interp(np.degrees(np.arccos(np.cos(azimuths))), *neckline)


def _column(*values: ArrayLike) -> NDArray[np.floating]:
    """Rows, each of which is one number or has one for each column."""
    return np.stack(np.broadcast_arrays(*map(np.atleast_1d, values)))


@dataclass(frozen=True)
class Tailor:
    """Cuts panels at a level of `detail` from 0 to 2, down to the level `end_m`, with the folds of a `style`."""

    detail: int
    end_m: float
    style: int

    def around(self, gap_deg: float = 0, share: float = 1) -> NDArray[np.floating]:
        """Return azimuths that leave `gap_deg` open on each side of the front, with a `share` of the usual columns."""
        return np.radians(np.linspace(gap_deg, 360 - gap_deg, 2 * round(share * _COLUMNS[self.detail] / 2) + 1))

    def levels(self, top_m: float, hem_m: float) -> NDArray[np.floating]:
        """Return a column of levels from `top_m` to `hem_m`."""
        rows, hem_m = _ROWS_M[self.detail], min(hem_m, self.end_m)
        return np.r_[top_m, rows[(rows > top_m + 0.004) & (rows < hem_m - 0.004)], hem_m][:, None]

    def folds(self, azimuths: NDArray[np.floating], levels: NDArray[np.floating]) -> NDArray[np.floating]:
        """Return waves between -1 and 1 at these `azimuths` and `levels`, which run down and in from the shoulders."""
        slant = np.sin(azimuths) * 22 * levels + self.style
        waves = np.sin(7 * azimuths + slant + 1.5 * np.sin(3 * azimuths + 19 * levels + 2 * self.style))
        return waves if self.detail else np.zeros_like(waves)

    def drape(self, azimuths: NDArray[np.floating], levels: NDArray[np.floating]) -> NDArray[np.floating]:
        """Return how far cloth at these `azimuths` and `levels` rises to span the neck's hollow, and to hang loose."""
        hollow = np.interp(levels, (-0.01, 0.02, 0.05, 0.12), (0, 0.005, 0.006, 0)) * np.sin(azimuths) ** 2
        loose = np.interp(levels, (0.02, 0.08, 0.2, 0.4, 0.53), (0, 0.0025, 0.005, 0.012, 0.007))
        free = np.interp(np.cos(azimuths), (0.8, 0.97), (0.8, 0))  # it lies smooth under a tie or a placket
        return hollow + loose * (1 + free * self.folds(azimuths, levels))

    def _edge(self, shade: float) -> float:
        """The `shade` of a thin edge. Where that is narrower than a pixel, a dark one would show as specks."""
        return shade if self.detail == 2 else 0.85

    def bodice(self, fabric: Fabric, neckline: Neckline, hem_m: float = HEM_M, height_m: float = CLOTH_M) -> Panel:
        """Return a tube of a `fabric` from a `neckline` down to `hem_m`, at `height_m` over the skin."""
        azimuths = self.around()
        if fabric == Fabric.SHIRT:  # only its front shows, but that must reach under a jacket
            azimuths = np.radians(np.linspace(-72, 72, 1 + 2 * (2, 4, 8)[self.detail]))
        top, rows = level_of(neckline, azimuths), self.levels(min(neckline[1]), hem_m)
        knee = max(neckline[1]) + 0.05  # the rows above it share the neckline's curve
        levels = rows + (top - rows[0]) * np.clip((knee - rows) / (knee - rows[0]), 0, 1)
        heights = height_m + self.drape(azimuths, levels)
        if fabric == Fabric.SHIRT:  # its sides sink, or their folds would poke through the jacket's
            heights -= np.interp(levels, (0.1, 0.25), (0, 0.008)) * np.interp(np.abs(azimuths), (0.3, 0.7), (0, 1))
        shades = 1 + np.interp(levels, (0.03, 0.2), (0, 0.1)) * (self.folds(azimuths, levels) - 0.5)
        if self.detail:
            levels, heights = np.vstack([top + 0.001, levels]), np.vstack([top * 0 - 0.006, heights])
            shades = np.vstack([top * 0 + _UNDERSIDE, shades])
        return on_trunk(fabric, azimuths, levels, heights, shades)

    def band(self, fabric: Fabric, neckline: Neckline, width_m: float, height_m: float = CLOTH_M) -> list[Panel]:
        """Return a band of a `fabric`, `width_m` wide, that hems a `neckline` of cloth at `height_m`."""
        azimuths = self.around()
        levels = level_of(neckline, azimuths) + _column(-0.001, -0.002, 0.8 * width_m, width_m)
        heights = height_m + _column(-0.008, 0.002, 0.0025, 0) + self.drape(azimuths, levels)
        shades = _column(_UNDERSIDE, 1, 1, self._edge(0.65))
        return [on_trunk(fabric, azimuths, levels, heights, shades)] if self.detail else []

    def skin(self, neckline: Neckline) -> Panel:
        """Return bare skin down to a `neckline`. It sinks under the head's own skin, and under the cloth."""
        azimuths, levels = self.around(), self.levels(-0.03, max(neckline[1]) + 0.02)
        heights = np.interp(levels - level_of(BARE_NECK, azimuths), (-0.012, 0.008), (-0.006, 0.0015))
        step = azimuths[1]  # beside a steep edge, the cloth is a column away and not a row
        edge = np.min([level_of(neckline, azimuths + aside) for aside in (-step / 2, 0, step / 2)], axis=0)
        heights -= np.interp(levels - edge, (0, 0.03), (0, 0.008))
        return on_trunk(Fabric.CHEST, azimuths, levels, heights)

    def collar(self, fabric: Fabric, rise_m: float, gap_deg: float, front_m: float, height_m: float) -> list[Panel]:
        """Return a turned-down collar of a `fabric`.

        It stands `rise_m` up the neck at `height_m` over the skin, and ends `gap_deg` from the front, at the level
        `front_m`.
        """
        azimuths = self.around(gap_deg, 1.2)
        frontal = np.interp(np.degrees(np.arccos(np.cos(azimuths))), (gap_deg, 40 + 1.4 * gap_deg), (1, 0))
        top = -rise_m + (front_m + rise_m) * frontal**1.5
        depth = 0.038 + 0.022 * frontal**2 * (gap_deg < 45)
        spread = np.radians(max(24 - 0.4 * gap_deg, 0) if gap_deg < 45 else -6) * frontal * np.sign(np.pi - azimuths)
        down = _column(0.1, 0, 0.1, 0.55, 0.97, 1.08)
        levels = top + depth * down
        inner_m = CLOTH_M - 0.009 - height_m  # the inside runs into the neck, so that no gap shows
        heights = height_m + _column(inner_m, -0.001, 0.003, 0.007, 0.007, -0.002) + self.drape(azimuths, levels)
        shades = _column(_UNDERSIDE, 1, 1, 1, 1, self._edge(0.5))
        rows = slice(None) if self.detail else [1, 4]
        return [on_trunk(fabric, (azimuths + spread * down)[rows], levels[rows], heights[rows], shades[rows])]

    def roll(self, fabric: Fabric, middle: Neckline, width_m: float, thickness: Neckline, ripple: float) -> Panel:
        """Return a roll of a `fabric` around the neck, as of a hood or a scarf.

        It is `width_m` wide about the line `middle`. Its `thickness` is given like a neckline, and varies by `ripple`.
        """
        azimuths, turn = self.around(), np.linspace(0, np.pi, (3, 7, 13)[self.detail])[:, None]
        waves = ripple * np.sin(7 * turn + 2 * np.sin(2 * azimuths + self.style) + np.sin(5 * azimuths))
        heights = level_of(thickness, azimuths) * np.abs(np.sin(turn)) ** 0.5 * (1 + waves) - 0.002
        shades = (0.5 + 0.5 * np.abs(np.sin(turn)) ** 0.4) * (1 + waves - ripple)
        return on_trunk(fabric, azimuths, level_of(middle, azimuths) - width_m / 2 * np.cos(turn), heights, shades)

    def strip(
        self, fabric: Fabric, levels: ArrayLike, middle_m: ArrayLike, half_m: ArrayLike, up_m: ArrayLike
    ) -> Panel:
        """Return a strip of a `fabric` down the front.

        At each of its `levels` it lies `middle_m` from the midline, is twice `half_m` wide, and is `up_m` high.
        """
        rows, middle, half, up = (np.reshape(values, (-1, 1)) for values in (levels, middle_m, half_m, up_m))
        columns = slice(None) if self.detail else slice(1, 4, 2)
        azimuths = azimuths_at(middle + half * np.array([-1.08, -0.9, 0, 0.9, 1.08])[columns], rows)
        heights = up * np.array([0.45, 0.92, 1, 0.92, 0.45])[columns] + self.drape(azimuths, rows)
        edge = self._edge(0.5)
        return on_trunk(fabric, azimuths, rows, heights, np.array([edge, 1, 1, 1, edge])[columns])

    def placket(self, fabric: Fabric, top_m: float, bottom_m: float) -> list[Panel]:
        """Return a buttoned strip of a `fabric` from `top_m` to `bottom_m`."""
        if not self.detail:
            return []
        rim = np.array([-0.005, -0.003, 0.003, 0.005])
        buttons = [
            self.strip(Fabric.FASTENING, level + rim, 0, (0.002, 0.005, 0.005, 0.002), 0.0085)
            for level in np.arange(top_m + 0.015, min(bottom_m, self.end_m, 0.1 + 0.2 * (self.detail - 1)), 0.06)
        ]
        return [self.strip(fabric, self.levels(top_m, bottom_m), 0, 0.014, 0.0065), *buttons]

    def tie(self, top_m: float) -> list[Panel]:
        """Return a tie whose knot begins at the level `top_m`."""
        knot = top_m + np.array([0.002, 0.008, 0.02, 0.034, 0.038])
        levels = self.levels(top_m + 0.034, 0.42)
        half = np.interp(levels - top_m, (0.034, 0.08, 0.25), (0.008, 0.019, 0.033))
        return [
            self.strip(Fabric.ACCENT, knot, 0, (0.004, 0.01, 0.015, 0.01, 0.007), (0.005, 0.009, 0.015, 0.014, 0.007)),
            self.strip(Fabric.ACCENT, levels, 0, half, np.interp(levels, (0.05, 0.2), (0.009, 0.0075))),
        ]

    def jacket(self, closes_m: float, gap_m: float, lapel_m: float) -> list[Panel]:
        """Return a jacket whose fronts come within `gap_m` of the midline at `closes_m`, with lapels `lapel_m` wide."""
        levels = self.levels(-0.008, HEM_M + 0.05)
        edge = np.interp(levels, (-0.008, 0.03, closes_m), (0.052, 0.058, gap_m))
        opening, way = azimuths_at(edge, levels), self.around() / (2 * np.pi)
        azimuths = opening + (2 * np.pi - 2 * opening) * way
        padding = np.interp(levels, (0.06, 0.12, 0.2), (0, 0.003, 0.002))
        heights = JACKET_M + padding + self.drape(azimuths, levels)
        panels = [on_trunk(Fabric.TOP, azimuths, levels, heights, 0.95 + 0.08 * self.folds(azimuths, levels))]
        if self.detail:
            stops = -0.008, 0.044, 0.046, 0.062, 0.1, closes_m
            width = 0.008 + lapel_m * np.interp(levels, stops, (0.4, 0.8, 0.45, 1, 0.95, 0))
            across = azimuths_at(edge + np.hstack([0 * width - 0.003, 0 * width, width, width + 0.006]), levels)
            for azimuths in (across, -across):
                heights = JACKET_M + padding + (-0.012, 0.004, 0.005, 0) + self.drape(azimuths, levels)
                panels.append(on_trunk(Fabric.TOP, azimuths, levels, heights, (0.3, 1.05, 1.05, self._edge(0.6))))
        return panels

    def straps(self, fabric: Fabric, width_m: float) -> list[Panel]:
        """Return shoulder straps of a `fabric`, `width_m` wide, that run straight from the chest to the back."""
        columns = np.flatnonzero(np.abs(AZIMUTHS - np.pi / 2) < 1)[:: 1 if self.detail else 2]
        rows, edges = (LEVELS_M >= 0) & (LEVELS_M < 0.15), _STRAP_M + np.array([-0.5, 0, 0.5]) * width_m
        outwards = np.maximum.accumulate(mean_grid()[rows][:, columns, 0])
        levels = np.array([np.interp(edges, across, LEVELS_M[rows]) for across in outwards.T])
        return [on_trunk(fabric, side * AZIMUTHS[columns, None], levels, 0.007) for side in (1, -1)]

    def chain(self, lowest_m: float, width_m: float) -> list[Panel]:
        """Return a necklace `width_m` wide that hangs to the level `lowest_m`."""
        if not self.detail:
            return []
        azimuths = self.around(0, 1.5)
        line = level_of(((0, 12, 35, 70, 180), (lowest_m, 0.85 * lowest_m, 0.4 * lowest_m, 0, -0.008)), azimuths)
        links = 1 - 0.4 * (np.arange(len(azimuths)) % 2)
        rise = 0.002 + _column(0, width_m / 2, 0)
        pendant = self.strip(Fabric.FASTENING, lowest_m + np.array([0, 0.007, 0.016]), 0, (0.001, 0.006, 0.001), 0.005)
        return [on_trunk(Fabric.FASTENING, azimuths, line + width_m * _column(-0.5, 0, 0.5), rise, links), pendant]
