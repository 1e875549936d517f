"""Masks over the nose and the mouth."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator

from facewright.core.easing import smoothstep
from facewright.synth.heads.appearance.accessories import fabric
from facewright.synth.heads.appearance.accessories.fabric import any_print, plain_texture, print_texture, solid, woven
from facewright.synth.heads.appearance.accessories.fit import Wearer
from facewright.synth.heads.appearance.palette import BLACK, WHITE, any_color, one_of
from facewright.synth.heads.appearance.shapes import (
    ACROSS,
    MIRROR,
    Points,
    joined,
    spline,
    steps,
    tube,
    unit,
)
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.heads.head import Head, Stance
from facewright.synth.render.mesh import Material, Mesh, Part

_SURGICAL = (150, 196, 224), (150, 196, 224), (170, 208, 228), (156, 206, 196), WHITE, BLACK
# Rows from the top down, each from the midline to the left edge, on the mean head.
_COVERING_MM = (
    ((0, -10, 16), (17, -15, 5), (40, -21, -3), (63, -25, -34)),
    ((0, -38, 30), (22, -42, 16), (46, -43, -6), (63, -42, -38)),
    ((0, -80, 19), (22, -78, 8), (44, -70, -13), (59, -59, -42)),
    ((0, -116, -18), (20, -110, -22), (40, -96, -34), (54, -75, -46)),
)
_UNDER_NOSE_MM = (0, -52, 20), (19, -51, 12), (43, -44, -5), (63, -34, -36)
_ON_CHIN_MM = (0, -87, 12), (21, -83, 4), (44, -69, -15), (61, -50, -42)
_EAR_LOOP_M = np.array([(74, 3, -78), (72, 3, -95), (67, -20, -103), (66, -43, -86), (66, -48, -72)]) / 1000
_PLEATS = 3


@dataclass(frozen=True, eq=False)
class Mask:
    """A mask, which is stretched over the face anew in each view.

    Attributes:
        wearer: The head at rest.
        design: (R, C, 3) its points on the mean head.
        lift: (R, C) their distances from the taut surface over nose, cheeks and chin.
        hem: (R, C) how far each point is drawn onto the skin itself, as the wire over the nose does.
        materials: Those of the cloth and of the loops.
    """

    wearer: Wearer
    design: Points
    lift: np.ndarray
    hem: np.ndarray
    materials: tuple[Material, Material]

    @classmethod
    def of(cls, wearer: Wearer, kind: str, lowered: bool, rng: Generator) -> Self:
        """Design a `kind` of mask for a `wearer`, perhaps `lowered` below the nose, with details from `rng`."""
        half = np.array(_COVERING_MM, np.float64)
        half[0, :, 1] -= rng.uniform(0, 6)
        if lowered:
            half[0] = _UNDER_NOSE_MM if rng.random() < 0.5 else _ON_CHIN_MM
            half[1:3] = half[0] + np.array([1 / 3, 2 / 3])[:, None, None] * (half[3] - half[0]) + (0, -3, 5)
        rows, columns = wearer.count(9, 37), 2 * wearer.count(6, 15) + 1
        whole = np.concatenate([half[:, :0:-1] * MIRROR, half], 1) / 1000
        design = spline(spline(whole, rows).swapaxes(0, 1), columns).swapaxes(0, 1)
        down, across = steps(rows), np.abs(2 * steps(columns).T - 1)
        inner = np.sin(np.pi * down).clip(0) ** 0.7 * (1 - across**2)
        if kind == "surgical":
            texture = _pleated(plain_texture(one_of(rng, _SURGICAL), wearer.detail_px))
            shape = 0.003 + 0.003 * (_pleat_phase(down, across) % 1) * (rows > 20)
        elif kind == "respirator":
            texture = plain_texture(one_of(rng, (WHITE, WHITE, WHITE, WHITE, BLACK)), wearer.detail_px)
            shape = (0.004 + 0.02 * (1 - across) ** 2) * (0.4 if lowered else 1)
        else:
            texture = print_texture(rng, any_color(rng), any_print(rng, 0.3), wearer.detail_px)
            shape = 0.001 + 0.005 * (1 - across) ** 4
        if kind != "surgical":
            _stitch(texture)
        loops = solid(texture[2, 2] if kind == "cloth" else WHITE, Part.MASK, 0.8)
        materials = woven(texture, "twill", Part.MASK), loops
        return cls(wearer, design, 0.002 + inner * shape, smoothstep(0.28, 0, down) + 0 * across, materials)

    def __call__(self, head: Head, stance: Stance) -> Head:
        """Return the `head`, which already has its `stance`, wearing this mask."""
        return head.wearing(self._fitted(replace(self.wearer, vertices=head.mesh.vertices)))

    def _fitted(self, wearer: Wearer) -> Mesh:
        hull, near = wearer.hull("face"), wearer.carry(self.design)
        grid = hull.onto(near, self.lift)
        top = np.flatnonzero(self.hem[:, 0] > 0)
        skin, rays = wearer.skin("face") - hull.centre, unit(grid[top] - hull.centre)
        # The outermost skin near each ray, which lies below the hull beside the nose.
        reach = rays @ skin.T
        beside = np.vecdot(skin, skin) - reach**2
        radii = (reach - 110 * beside).max(-1, keepdims=True)
        grid[top] += self.hem[top, :, None] * (hull.centre + rays * (radii + 0.003) - grid[top])
        loops = []
        for side, column in ((MIRROR, 0), (1, -1)):
            path = spline(np.vstack([grid[0, column], wearer.carry(_EAR_LOOP_M * side), grid[-1, column]]), 13)
            loops.append(tube(hull.outside(path, 0.0015), ACROSS, max(0.002, 0.5 * wearer.pixel_m), 0.002, 3))
        return joined([sheets([grid], self.materials[0], closed=False), sheets(loops, self.materials[1])])


def _pleat_phase(down: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Pleats fan out in the middle, and are gathered at the sides."""
    return np.clip(_PLEATS / 2 + (down - 0.52) * (4.6 + 1.5 * across**2), 0, _PLEATS + 0.5)


def _pleated(texture: np.ndarray) -> np.ndarray:
    u, v = fabric.texel_uvs(texture.shape[1])
    phase = _pleat_phase(v, np.abs(2 * u - 1))
    shade = 1 - 0.24 * (1 - phase % 1) ** 4 * (phase > 0)
    binding = (np.abs(u - 0.5) > 0.47) | (np.abs(v - 0.5) > 0.455)
    return np.where(binding[..., None], 0.5 * texture + 0.5 * texture.max(), texture * shade[..., None]).astype(
        np.uint8
    )


def _stitch(texture: np.ndarray) -> None:
    """Darken the seam down the middle, and those around the edge."""
    height, width = texture.shape[:2]
    for seam in (
        np.s_[:, width // 2],
        np.s_[height // 16],
        np.s_[-height // 16],
        np.s_[:, width // 24],
        np.s_[:, -width // 24],
    ):
        texture[seam] = 0.86 * texture[seam]
