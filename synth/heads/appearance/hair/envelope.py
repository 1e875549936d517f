"""The room that a haircut takes on one head: a surface, the hair's thickness over it, and where the hair is cut."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import smoothstep
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance.accessories.cover import Cover
from facewright.synth.heads.appearance.hair import scalp_grid
from facewright.synth.heads.appearance.hair.haircut import Haircut
from facewright.synth.heads.appearance.hair.hairline import Hairline
from facewright.synth.heads.appearance.hair.scalp_grid import (
    ARCS,
    AZIMUTHS,
    F32,
    MAP_X,
    MAP_Y,
    NORMALS,
    TURNS_DEG,
    arc_at,
)

NO_BARRIER_M = 9.0
_CROPPED_M = 0.0045  # the scalp shows through hair that is no thicker
_FLAT_M = 0.003  # the thickness of hair under a hat
_SHOULDERS_M = -0.13  # hair that is cut below this height lies on the body
_BEFORE_EAR_DEG, _BEHIND_EAR_DEG = 52, 102  # where hair begins to hang
_FRAMING_DEG = 17  # how much further forward it may fall, over the temples and the cheeks
_BROWS, _EAR_TOPS = arc_at(0.012), arc_at(0.012) - F32(0.002)
_EAR_ROW, _EAR_COLUMNS = 14, np.flatnonzero(np.isclose(TURNS_DEG, 90))  # where the grid passes over the ears
_EARS = (
    smoothstep(48, 78, TURNS_DEG)
    * (1 - smoothstep(105, 150, TURNS_DEG))
    * np.interp(ARCS, (0.1, 0.135, 0.16, 0.21, 0.3), (0, 0.5, 1, 1, 0.3)).astype(F32)
)
_TOP = 1 - smoothstep(0.075, 0.15, ARCS - 0.03 * np.maximum(np.cos(AZIMUTHS), 0))
_HANGING = smoothstep(0.13, 0.27, ARCS) * smoothstep(48, 80, TURNS_DEG) * (1 - 0.6 * smoothstep(110, 160, TURNS_DEG))
_FOREHEAD = 1 - smoothstep(35, 60, TURNS_DEG)


@dataclass(frozen=True, eq=False)
class Envelope:
    """The bounds of one person's hair, on the grid of `scalp_grid`.

    Attributes:
        base: The (ROWS, COLUMNS, 3) places that thickness is measured from.
        inner: The height over them of the opaque mass of hair. It is negative where there is none.
        outer: The height of the outermost strands.
        shown: 0 where headwear hides the hair, and 1 elsewhere.
        free: How far the hair is free to stand up, which it is not near headwear.
        hem: The (COLUMNS,) arcs at which strands are cut.
        barrier: The arcs that combed hair does not pass, which keeps it off the face and behind the ears.
        solid: The arcs at which the opaque mass ends.
    """

    base: NDArray[np.float32]
    inner: NDArray[np.float32]
    outer: NDArray[np.float32]
    shown: NDArray[np.float32]
    free: NDArray[np.float32]
    hem: NDArray[np.float32]
    barrier: NDArray[np.float32]
    solid: NDArray[np.float32]

    @classmethod
    def of(
        cls,
        cut: Haircut,
        hairline: Hairline,
        cover: Cover | None,
        anatomy: Anatomy,
        vertices: NDArray[np.float32],
        rng: np.random.Generator,
    ) -> Self:
        """Fit a `cut` that grows within a `hairline`, under any `cover`, to an `anatomy`'s `vertices`.

        `rng` draws how the hair falls.
        """
        split, tuck, droop = rng.random(3).tolist()
        lumps = np.asarray(cv2.resize(rng.standard_normal((10, 14), F32), (len(AZIMUTHS), len(ARCS))))
        lumps[:, -1] = lumps[:, 0]
        tucked = np.where(AZIMUTHS < 0, *cut.tucked)
        right, left = _FRAMING_DEG * rng.random(2) ** 1.5
        hangs_from = np.where(tucked, _BEHIND_EAR_DEG, _BEFORE_EAR_DEG - np.where(AZIMUTHS < 0, right, left))
        loose = smoothstep(0, 12, TURNS_DEG - hangs_from) * (cut.hem_m is not None)
        hem, barrier, solid = _edges(cut, hairline, loose, droop)

        depth = cut.side_depth_m + (cut.top_depth_m - cut.side_depth_m) * _TOP
        depth += F32(cut.quiff_m * (1 - cut.fringe)) * _FOREHEAD * smoothstep(0.02, 0.08, ARCS)
        depth += F32(cut.flare_m) * _HANGING
        depth *= (1 + F32(0.07 + 0.07 * cut.curl) * lumps * np.minimum(ARCS * 25, 1)) * hairline.density
        if cut.combing == "parted":
            depth *= 1 - 0.3 * smoothstep(-0.05, 0, MAP_Y) * (1 - smoothstep(0, 0.035, np.abs(MAP_X - cut.parting_m)))
        within = np.maximum(
            hairline.inside_m - F32(0.8 * hairline.softness_m), (solid - ARCS) * (solid > hairline.arcs) - 0.001
        )
        edge = np.clip(within / (0.012 + 0.7 * depth), 0, 1)
        edge = np.maximum(np.sqrt(edge * (2 - edge)) * np.minimum(4 * edge, 1), loose * smoothstep(0.1, 0.15, ARCS))
        outer = depth * (0.2 + 0.8 * edge) + F32(0.001)
        inner = depth * edge * F32(0.88 if cut.style == "afro" else 0.62)
        thick = smoothstep(0.7, 0.95, hairline.density * (1 - cut.fade * (1 - _TOP))) * (cut.top_depth_m > _CROPPED_M)
        inner = inner * thick - 0.006 * (1 - thick)

        base, free, shown = scalp_grid.skin(), np.ones_like(depth), np.ones_like(depth)
        if cut.hem_m is not None:
            on_chest_deg = 97 if split < 0.4 else 117 if split < 0.82 else 0  # some, most or none of it
            hanging = scalp_grid.hanging(on_chest_deg, tuck, on_body=cut.hem_m < _SHOULDERS_M)
            base = base + F32(0.5 if cut.style == "shaggy" else 1) * (hanging - base)
        if cover is not None:
            above = base[..., 1] + NORMALS[..., 1] * F32(_FLAT_M) - cover.edge_m(AZIMUTHS).astype(F32)
            free = 1 - smoothstep(-0.04, -0.004, above)
            shown = shown if cover.headwear.open_top else 1 - smoothstep(0, 0.008, above)
        base = scalp_grid.fitted(base, anatomy, vertices)
        if cut.hem_m is not None:
            clearance = _ear_clearance(base, inner, anatomy, vertices) * _EARS * ~tucked
            inner, outer = inner + clearance, outer + clearance
        if cover is not None:
            inner, outer = (np.minimum(height, _FLAT_M + free * height) for height in (inner, outer))
        return cls(base, inner.astype(F32), outer.astype(F32), shown, free, hem, barrier, solid)

    def points(self, azimuths: NDArray[np.floating], arcs: NDArray[np.floating], outer: bool) -> NDArray[np.float32]:
        """Return the points at two-dimensional `azimuths` and `arcs` on the `outer` bound, or else on the inner."""
        heights = self.outer if outer else self.inner
        return scalp_grid.sample(self.base + NORMALS * heights[..., None], azimuths, arcs)


def _edges(cut: Haircut, hairline: Hairline, loose: NDArray[np.float32], droop: float) -> tuple[NDArray, ...]:
    """`Envelope`'s hem, barrier and solid, given how far each column hangs `loose` and how far a sweep may `droop`."""
    line, is_combed_away = hairline.arcs, cut.combing in ("back", "tied") or cut.style in ("buzz", "afro", "braids")
    fringe = np.maximum(_BROWS - line, 0) * _FOREHEAD * F32(0 if is_combed_away else cut.fringe**0.6)
    hem = line + fringe + F32(0.07 * min(cut.sides_m, 0.1) + 0.12 * min(cut.top_m, 0.05) * droop)
    solid = (
        line
        - F32(0.8 * hairline.softness_m)
        + np.maximum(fringe - 0.022, 0) * (cut.combing == "forward" or droop < 0.5)
    )
    barrier = np.minimum(line, _EAR_TOPS)
    if cut.combing == "parted":
        from_parting = np.abs(AZIMUTHS - cut.parting_m / 0.11)
        swept = smoothstep(0, 0.7, from_parting) * F32((0.004 + 0.016 * droop) * (1.3 if cut.hem_m else 0.4))
        barrier = np.minimum(line + swept, _EAR_TOPS)
        hem = np.maximum(hem, barrier + F32(0.004))
    barrier = np.where((loose > 0) | (TURNS_DEG > _BEHIND_EAR_DEG), NO_BARRIER_M, barrier)
    if cut.combing == "forward":
        barrier = np.full_like(barrier, NO_BARRIER_M)
    if cut.hem_m is not None:
        cut_line = arc_at(cut.hem_m - 0.02 * smoothstep(70, 150, TURNS_DEG) * (cut.style != "bob"))
        hem = np.where(loose > 0, np.maximum(hem, cut_line), hem)
        solid = solid + loose**3 * np.maximum(cut_line - F32(0.012 + 0.75 * cut.layers_m) - solid, 0)
    return hem.astype(F32), barrier.astype(F32), solid.astype(F32)


def _ear_clearance(
    base: NDArray[np.float32], inner: NDArray[np.float32], anatomy: Anatomy, vertices: NDArray[np.float32]
) -> np.float32:
    """How much further out the mass of hair has to lie to hide this head's ears."""
    reach = np.abs(vertices[scalp_grid.ear_vertices(anatomy), 0]).max(initial=0)
    covered = (np.abs(base[_EAR_ROW, _EAR_COLUMNS, 0]) + inner[_EAR_ROW, _EAR_COLUMNS]).min()
    return F32(max(reach + 0.003 - covered, 0))
