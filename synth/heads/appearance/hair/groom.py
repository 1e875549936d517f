"""The strands of a haircut: where they are rooted, how they are combed, and how they gather in locks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import smoothstep
from facewright.synth.heads.appearance.hair import combing, scalp_grid
from facewright.synth.heads.appearance.hair.color import HairColor
from facewright.synth.heads.appearance.hair.detail import Detail
from facewright.synth.heads.appearance.hair.envelope import NO_BARRIER_M, Envelope
from facewright.synth.heads.appearance.hair.haircut import COILED, Haircut
from facewright.synth.heads.appearance.hair.hairline import Hairline
from facewright.synth.heads.appearance.hair.scalp_grid import AZIMUTHS, F32, NORMALS
from facewright.synth.heads.appearance.hair.scatter import evenly
from facewright.synth.render.mesh import Part
from facewright.synth.render.strands.curves import Strands

_LOCKS = 110
_POINTS = 2700  # that a head of hair has at the usual detail
_SCALP_M2 = 0.06
_LAYERS = 2.0  # how many times over the strands cover the hair's surface
_WHORL_M = -0.045  # on the map of the scalp
_STRAYS = 0.04  # the share of fine strands that leave their lock


@dataclass(frozen=True, eq=False)
class Groom:
    """One head of hair: its `cut`, `hairline`, `envelope` and `color`, and the albedo of the `scalp`."""

    cut: Haircut
    hairline: Hairline
    envelope: Envelope
    color: HairColor
    scalp: NDArray[np.float32]

    def strands(self, detail: Detail, rng: np.random.Generator, shape: tuple[int, int] | None = None) -> Strands:
        """Return the loose hair at a level of `detail`, drawn from `rng`. Every level has the same locks.

        A `shape` sets the number of strands and of their points, which otherwise follow from the detail.
        """
        cut, sweep = self.cut, rng.random()
        length = min(0.6 * cut.top_m + 0.4 * cut.sides_m, float(self.envelope.hem.max()) - 0.07)
        wavelength, amplitude = self._curls(length)
        points = round(
            2.4
            + length * (18 + 10 * detail.scale)
            + min(cut.curl * 4, 1) * length / wavelength * (3 + 2 * detail.fineness)
        )
        points = min(points, round(4 + 13 * detail.scale))
        count, points = shape or (detail.count(_POINTS * (0.7 if length < 0.015 else 1) / points), points)
        wavelength = max(wavelength, (3.8 + 2 * detail.fineness) * length / points)  # a curl needs so many points
        roots, density = self._roots(count, rng)
        draws = rng.random((len(density), 8), F32).T

        # Strands gather in wisps, where they are fine enough, and those in locks. Each group shares its guide's draws.
        # The four rows of `lock`, `wisp` and `own` are plain uniform numbers, and each is used for several purposes.
        own = wisp = draws[4:]
        locks = _LOCKS if length > 0.06 else 2 * _LOCKS
        guides, squares = combing.nearest_guides(roots[0], roots[1], locks)
        lock, is_stray = draws[:4].take(guides, axis=1), own[3] < _STRAYS * (0.5 + detail.fineness) * (length > 0.015)
        if has_wisps := detail.fineness > 0 and not shape:
            wisps = combing.nearest_guides(roots[0], roots[1], 5 * locks)[0]
            wisp = 0.8 * own.take(wisps, axis=1) + 0.2 * own
        described = self._combed(roots, lock, wisp, sweep)
        described[combing.MARGIN] -= 0.015 * is_stray * own[0]
        paths = combing.trace(
            described, self.envelope.hem, self.envelope.barrier, cut.tie_m * (cut.combing == "tied"), points
        )
        if has_wisps:
            combing.clump(paths, wisps, min(1.6 * cut.clumping, 0.75) * (0.6 + 0.6 * own[0]) * ~is_stray)
        combing.clump(paths, guides, cut.clumping * (0.6 + 0.6 * wisp[0]) * ~is_stray)

        shapes = np.empty((combing.SHAPE_ROWS, len(density)), F32)
        at_rim = np.minimum(squares * F32(locks / _SCALP_M2), 1) * F32(min(cut.clumping * 2, 1))  # a lock is rounded
        on_top = smoothstep(0.19, 0.09, roots[2])
        shapes[combing.LAYER] = (0.08 + 0.35 * lock[0] + 0.4 * wisp[1] + 0.2 * on_top) * (1 - 0.55 * at_rim)
        shapes[combing.RISE] = cut.lift * (0.4 + 0.8 * lock[1] + 0.3 * wisp[2]) * on_top
        shapes[combing.CURL] = amplitude * (0.6 + 0.8 * lock[3])
        shapes[combing.PHASE] = roots[2] / wavelength + lock[2] * min(0.4 + 2 * cut.curl, 1) + wisp[2] * cut.curl**4
        shapes[combing.WAVE] = (1 + (0.3 + 0.4 * cut.curl) * (lock[1] - 0.5)) / wavelength
        shapes[combing.FRIZZ] = min(length * 0.15, 0.009) * (
            wisp[0] ** 2 * (0.4 + 0.5 * cut.curl) + is_stray * own[1] * 1.7
        )
        shapes[combing.FRIZZ_PHASE] = 2 * wisp[1]
        is_parted = cut.combing == "parted" and not shape and cut.curl < COILED and self.hairline.baldness < 0.5
        if is_parted:  # the last strand is the line of scalp
            paths[-1], shapes[:, -1], is_stray[-1] = self._parting(points), 0, False
        rank = shapes[combing.LAYER] + is_stray
        rank[-1] += 0.5 * is_parted  # the parting lies low, but only the outer strands cross it
        order = np.argsort(rank)
        values = combing.lift(paths, shapes, self._grid(), order)

        if cut.waves_m:
            _wave(values[combing.PLACE :][:3], lock[2, order], cut.waves_m, sweep)
        along, t = values[combing.ALONG], np.linspace(0, 1, points, dtype=F32)
        area = _SCALP_M2 * len(density) / count * (1 + 25 * cut.side_depth_m) * (1 + 3 * max(length - 0.1, 0))
        width = min(_LAYERS * area / float(along[:, -1].sum() + 1e-6), min(0.8 + 12 * length, 1.6) * detail.pixel_m)
        widths = np.where(is_stray, F32(min(0.5 * width, 0.3 * detail.pixel_m)), F32(width) * density)[order, None]
        widths = widths * (1 - 0.8 * t**3)
        opacity = (
            values[combing.OPACITY]
            * (0.88 - 0.5 * t**4)
            * np.minimum(0.3 + along * F32(1 / min(0.5 * length, 0.01)), 1)
        )
        colors = self._colors(lock[:, order], wisp[:, order], own[:, order], along, detail)
        if is_parted:
            row = int(order.argmax())
            colors[:, row], widths[row] = self.scalp[:, None], 0.0016 * (1 - 0.7 * t)
        shine = (1 - 0.5 * cut.curl**2) * (0.5 if length < 0.015 else 1) * (0.7 + 0.6 * sweep)
        places, normals = values[combing.PLACE :][:3], values[combing.NORMAL :][:3]
        return Strands(
            places, normals, colors, widths, opacity, values[combing.OPENNESS], Part.HAIR, shine, occludes=True
        )

    def _parting(self, points: int) -> NDArray[np.float32]:
        """The path, of so many `points`, of the line of scalp that a parting shows."""
        across, t = self.cut.parting_m, np.linspace(0, 1, points)
        front = np.sqrt(np.interp(across / 0.1, AZIMUTHS, self.hairline.arcs) ** 2 - across**2)
        return np.stack([across + 0.0003 * np.sin(40 * t), front - (front + 0.02) * t], -1, dtype=F32)

    def _curls(self, length: float) -> tuple[float, float]:
        """The wavelength and the amplitude of hair of this `length`. Even straight hair bends a little."""
        curl = self.cut.curl
        wavelength = float(np.interp(curl, (0, 0.3, 0.55, COILED, 1), (0.2, 0.09, 0.04, 0.02, 0.009)))
        amplitude = float(np.interp(curl, (0, 0.3, 0.55, COILED, 1), (0.0025, 0.0055, 0.0065, 0.0045, 0.0028)))
        return wavelength, min(amplitude, 0.22 * length) * (0.25 if self.cut.combing == "tied" else 1)

    def _roots(self, count: int, rng: np.random.Generator) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Up to `count` roots as rows of x and y on the map, arc and azimuth, and how much hair each stands for."""
        around, down, kept = evenly(count, rng)
        around, bias = 2 * around - 1, 0.6 if self.cut.fringe else 0.42  # towards the front, which is seen the most
        azimuths = F32(np.pi) * around * (1 - bias + bias * around * around)
        edge = np.interp(azimuths, AZIMUTHS, self.hairline.arcs).astype(F32)
        arcs = (edge + F32(0.3 * self.hairline.softness_m)) * down ** F32(0.47)
        density = scalp_grid.sample(self.hairline.density, azimuths[None], arcs[None])[0]
        density *= 1 - self.cut.fade * smoothstep(0.1, 0.18, arcs)
        thinning = np.minimum(0.45 + (edge - arcs) * F32(0.4 / self.hairline.softness_m), 1)  # the edge's hair is finer
        roots = np.stack([arcs * np.sin(azimuths), arcs * np.cos(azimuths), arcs, azimuths])
        grows = (density > kept * kept * 0.9) | (np.arange(count) == density.argmax())
        return np.ascontiguousarray(roots[:, grows]), (density**0.8 * thinning)[grows]

    def _combed(self, roots: NDArray[np.float32], lock: NDArray, own: NDArray, sweep: float) -> NDArray[np.float32]:
        """What `combing.trace` asks for, given uniform numbers of each strand's `lock`, its `own`, and the `sweep`."""
        cut, (x, y, arcs, azimuths) = self.cut, roots
        described = np.empty((combing.PATH_ROWS, len(x)), F32)
        side = np.where(x > cut.parting_m * (cut.combing == "parted") * smoothstep(-0.08, -0.02, y), F32(1), F32(-1))
        heading, weight = np.arctan2(x, y - _WHORL_M), np.full(len(x), 0.55, F32)  # 0 is to the front
        margin = 0.016 * own[1] + 0.012 * lock[0] - 0.009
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
        layered = cut.layers_m * (lock[0] * lock[3] * 1.3 + 0.3 * own[3])
        ragged = 0.9 * min(cut.top_m, 0.045) * (lock[1] + own[2] - 1)
        described[combing.SHORTFALL] = layered + ragged
        described[combing.MARGIN], described[combing.SIDE] = np.where(is_sideburn, -NO_BARRIER_M, margin), side
        return described

    def _colors(
        self, lock: NDArray, wisp: NDArray, own: NDArray, along: NDArray, detail: Detail
    ) -> NDArray[np.float32]:
        """Each lock, wisp and strand has a shade of its own, and hair is paler the further it is from its root."""
        color = self.color
        colors = color.strands(own[2], detail.fineness)[..., None]
        if color.dyed:
            is_dyed = 0.6 * lock[3] + 0.4 * wisp[3] < color.dyed
            dyed = is_dyed[:, None] * np.minimum(0.15 + along * F32(1 / (color.roots_m + 0.01)), 1)
            colors = colors + dyed * (color.dye.astype(F32)[:, None, None] - colors)
        shades = (0.9 + 0.4 * lock[1]) * (0.8 + 0.4 * wisp[2]) * (1 + F32(0.2 + 0.6 * detail.fineness) * (own[0] - 0.5))
        return np.minimum(colors * (shades[:, None] * (0.95 + np.minimum(along * 2, 0.35))), F32(0.95), order="C")

    def _grid(self) -> NDArray[np.float32]:
        bounds = self.envelope
        return np.dstack([bounds.base, NORMALS, bounds.inner, bounds.outer, bounds.shown, bounds.free])


def _wave(places: NDArray[np.float32], phases: NDArray[np.float32], reach_m: float, size: float) -> None:
    """Swing the (3, N, K) `places` below the temples outwards by up to twice `reach_m`, in waves of some `size`."""
    x, y, z = places
    turns = y * F32(2 * np.pi / (0.08 + 0.05 * size)) + 45 * (x + z) + 2.5 * phases[:, None]
    reach = np.clip((0.02 - y) * 12, 0, 1) * F32(reach_m)
    x += reach * np.clip(x * 20, -1, 1) * (0.7 + np.sin(turns))
    z += reach * 0.5 * np.cos(turns)
