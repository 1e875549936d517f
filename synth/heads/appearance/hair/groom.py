"""The strands of a haircut: where they are rooted, how they are combed, and how they gather in locks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.hair import combing, surface
from facewright.synth.heads.appearance.hair.color import HairColor
from facewright.synth.heads.appearance.hair.envelope import NO_BARRIER_M, Envelope
from facewright.synth.heads.appearance.hair.haircut import COILED, Haircut
from facewright.synth.heads.appearance.hair.hairline import Hairline
from facewright.synth.heads.appearance.hair.scatter import Detail, evenly
from facewright.synth.heads.appearance.hair.surface import AZIMUTHS, F32, NORMALS, smoothstep
from facewright.synth.render.mesh import Part
from facewright.synth.render.strands.curves import Strands

_POINTS = 4600  # that a head of hair has at the usual detail
_SCALP_M2 = 0.06
_LAYERS = 2.0  # how many times over the strands cover the hair's surface
_WHORL_M = -0.045  # on the map of the scalp
_STRAYS = 0.035  # the share of fine strands that leave their lock


@dataclass(frozen=True, eq=False)
class Groom:
    """One head of hair: its `cut`, `hairline`, `envelope` and `color`."""

    cut: Haircut
    hairline: Hairline
    envelope: Envelope
    color: HairColor

    def strands(self, detail: Detail, rng: np.random.Generator, shape: tuple[int, int] | None = None) -> Strands:
        """Return the loose hair at a level of `detail`, drawn from `rng`. Every level has the same locks.

        A `shape` sets the number of strands and of their points, which otherwise follow from the detail.
        """
        cut, sweep = self.cut, rng.random()
        length = min(0.6 * cut.top_m + 0.4 * cut.sides_m, float(self.envelope.hem.max()) - 0.07)
        wavelength, amplitude = self._curls(length)
        points = round(2.4 + length * (22 + 10 * detail.scale) + min(cut.curl * 4, 1) * length / wavelength * 3)
        points = min(points, round(8 + 10 * detail.scale))
        wavelength = max(wavelength, 3.8 * length / points)  # a curl needs about four points
        count = detail.count(_POINTS * (0.7 if length < 0.015 else 1) / points)
        count, points = shape or (count, points)
        roots, density = self._roots(count, rng)
        draws = rng.random((len(density), 8), F32).T
        guides = combing.nearest_guides(roots[0], roots[1], min(110 if length > 0.06 else 260, len(density)))
        lock, own = draws[:4].take(guides, axis=1), draws[4:]

        tie_m = cut.tie_m * (cut.combing == "tied")
        described = self._combed(roots, lock, own, sweep)
        paths = combing.trace(described, self.envelope.hem, self.envelope.barrier, tie_m, points)
        is_stray = own[3] < _STRAYS * (0.5 + detail.fineness) * (cut.style != "buzz")
        shapes = np.empty((combing.SHAPE_ROWS, len(density)), F32)
        shapes[combing.CLUMP] = cut.clumping * (0.5 + 0.7 * own[0]) * ~is_stray
        shapes[combing.LAYER] = 0.5 * lock[0] + 0.25 * own[1] + 0.25 * smoothstep(0.17, 0.09, roots[2])
        shapes[combing.RISE] = cut.lift * (0.4 + 0.8 * lock[1] + 0.3 * own[2]) * smoothstep(0.2, 0.1, roots[2])
        shapes[combing.CURL] = amplitude * (0.6 + 0.8 * lock[3])
        shapes[combing.PHASE] = roots[2] / wavelength + lock[2] * (0.25 + cut.curl) + own[2] * 0.5 * cut.curl**4
        shapes[combing.WAVE] = (1 + (0.15 + 0.4 * cut.curl) * (lock[1] - 0.5)) / wavelength
        shapes[combing.FRIZZ] = min(length * 0.15, 0.009) * (
            own[0] ** 2 * (0.22 + 0.5 * cut.curl) + is_stray * own[1] * 1.7
        )
        shapes[combing.FRIZZ_PHASE] = 7 * own[1]
        order = np.argsort(shapes[combing.LAYER] + is_stray)
        values = combing.lift(paths, guides, shapes, self._grid(), order)

        lock, own, along = lock[:, order], own[:, order], values[8]
        area = _SCALP_M2 * len(density) / count * (1 + 25 * cut.side_depth_m) * (1 + 3 * max(length - 0.1, 0))
        width = min(_LAYERS * area / float(along[:, -1].sum() + 1e-6), min(0.8 + 10 * length, 1.5) * detail.pixel_m)
        t = np.linspace(0, 1, points, dtype=F32)
        widths = np.where(is_stray, F32(min(0.4 * width, 0.25 * detail.pixel_m)), F32(width) * density)[order, None]
        widths = widths * (1 - 0.8 * t**3)
        opacity = values[6] * (0.85 - 0.5 * t**4) * np.minimum(0.2 + along * F32(1 / min(0.5 * length, 0.014)), 1)
        colors = self._colors(lock, own, along, detail)
        shine = (1 - 0.5 * cut.curl**2) * (0.5 if length < 0.015 else 1) * (0.7 + 0.6 * sweep)
        return Strands(values[:3], values[3:6], colors, widths, opacity, values[7], Part.HAIR, shine, occludes=True)

    def _curls(self, length: float) -> tuple[float, float]:
        """The wavelength and the amplitude of hair of this `length`. Even straight hair bends a little."""
        curl = self.cut.curl
        wavelength = float(np.interp(curl, (0, 0.3, 0.55, COILED, 1), (0.16, 0.085, 0.04, 0.02, 0.009)))
        amplitude = float(np.interp(curl, (0, 0.3, 0.55, COILED, 1), (0.001, 0.0055, 0.0065, 0.0045, 0.0028)))
        return wavelength, min(amplitude, 0.22 * length) * (0.25 if self.cut.combing == "tied" else 1)

    def _roots(self, count: int, rng: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Up to `count` roots as rows of x and y on the map, arc and azimuth, and how much hair each stands for."""
        around, down, kept = evenly(count, rng)
        around = 2 * around - 1
        azimuths = F32(np.pi) * around * (0.62 + 0.38 * around * around)  # the front is seen the most
        edge = np.interp(azimuths, AZIMUTHS, self.hairline.arcs).astype(F32)
        arcs = (edge + F32(0.3 * self.hairline.softness_m)) * down ** F32(0.52)
        density = surface.sample(self.hairline.density, azimuths[None], arcs[None])[0]
        density *= 1 - self.cut.fade * smoothstep(0.1, 0.18, arcs)
        thinning = np.minimum(0.45 + (edge - arcs) * F32(0.4 / self.hairline.softness_m), 1)  # the edge's hair is finer
        roots = np.stack([arcs * np.sin(azimuths), arcs * np.cos(azimuths), arcs, azimuths])
        grows = (density > kept * kept * 0.9) | (np.arange(count) == density.argmax())
        return np.ascontiguousarray(roots[:, grows]), (np.sqrt(density) * thinning)[grows]

    def _combed(self, roots: NDArray[np.float32], lock: NDArray, own: NDArray, sweep: float) -> NDArray[np.float32]:
        """What `combing.trace` asks for, given uniform numbers of each strand's `lock`, its `own`, and the `sweep`."""
        cut, (x, y, arcs, azimuths) = self.cut, roots
        described = np.empty((combing.PATH_ROWS, len(x)), F32)
        side = np.where(x > cut.parting_m * (cut.combing == "parted") * smoothstep(-0.08, -0.02, y), F32(1), F32(-1))
        heading, weight = np.arctan2(x, y - _WHORL_M), np.full(len(x), 0.55, F32)  # 0 is to the front
        margin = 0.012 * own[1] * lock[0]
        if cut.combing == "forward":
            heading -= np.sign(cut.parting_m) * sweep * smoothstep(-0.02, 0.08, y) * (np.abs(x) < 0.08)
        elif cut.combing == "parted":
            backward = F32(0.12 if cut.hem_m else 0.15 + 0.5 * sweep)
            away = side * (F32(np.pi / 2) + backward + 1.1 * smoothstep(0.03, -0.09, y))
            heading, weight[:] = away, 1 if cut.hem_m else 0.42
        else:
            heading, weight = side * F32(2.75), (0.55 if cut.combing == "back" else 0) * smoothstep(0.05, -0.03, y)
        lengths = cut.sides_m + (cut.top_m - cut.sides_m) * smoothstep(0.14, 0.08, arcs - 0.25 * np.maximum(y, 0))
        lengths = np.minimum(lengths * (0.7 + 0.3 * own[2] + 0.3 * lock[3]), self.envelope.hem.max() + 0.14 - arcs)
        if cut.combing == "parted" and cut.fringe and cut.style not in ("braids", "locs"):
            falls = (np.abs(azimuths) < 0.75) & (arcs > 0.06 + 0.06 * np.abs(azimuths) ** 2 - 0.04 * cut.fringe)
            aside = -np.sign(cut.parting_m) * max(1.8 * sweep - 0.6, 0)
            heading, lengths = np.where(falls, 0.9 * azimuths + aside, heading), np.where(falls, 0.1, lengths)
            weight, margin = np.where(falls, 0.3, weight), np.where(falls, -NO_BARRIER_M, margin)
        is_sideburn = arcs > np.interp(azimuths, AZIMUTHS, self.envelope.barrier) + 0.004
        heading = np.where(is_sideburn, azimuths, heading) + cut.mess * (2 * lock[1] + 0.7 * own[0] - 1.35)
        strength = 0.62 * np.abs(np.sin(azimuths)) if cut.combing == "tied" else 1
        if cut.combing == "tied":
            heading, lengths = azimuths, 1.25 * np.hypot(x, y + cut.tie_m)
        described[combing.ROOT_X], described[combing.ROOT_Y] = x, y
        described[combing.COMB_X], described[combing.COMB_Y] = strength * np.sin(heading), strength * np.cos(heading)
        described[combing.WEIGHT] = weight * (cut.mess < 1)
        described[combing.LENGTH] = np.where(is_sideburn, np.minimum(lengths, 0.02), lengths)
        described[combing.SHORTFALL] = cut.layers_m * (lock[0] * lock[3] * 1.3 + 0.3 * own[3]) + 0.3 * min(
            cut.top_m, 0.08
        ) * (lock[1] + own[2] - 1)
        described[combing.MARGIN], described[combing.SIDE] = np.where(is_sideburn, -NO_BARRIER_M, margin), side
        return described

    def _colors(self, lock: NDArray, own: NDArray, along: NDArray[np.float32], detail: Detail) -> NDArray[np.float32]:
        """Each lock and each strand has a shade of its own, and hair is paler the further it is from its root."""
        color = self.color
        colors = color.strands(0.6 * own[2] + 0.4 * (own[2] if detail.fineness > 0.5 else lock[2]), detail.fineness)[
            ..., None
        ]
        if color.dyed:
            dyed = (lock[3] < color.dyed)[:, None] * np.minimum(0.15 + along * F32(1 / (color.roots_m + 0.01)), 1)
            colors = colors + dyed * (color.dye.astype(F32)[:, None, None] - colors)
        shades = (0.72 + 0.56 * lock[1]) * (1 + F32(0.35 + 0.35 * detail.fineness) * (own[0] - 0.5))
        return np.ascontiguousarray(colors * (shades[:, None] * (0.88 + np.minimum(along * 2, 0.35))), F32)

    def _grid(self) -> NDArray[np.float32]:
        bounds = self.envelope
        return np.dstack([bounds.base, NORMALS, bounds.inner, bounds.outer, bounds.shown, bounds.free])
