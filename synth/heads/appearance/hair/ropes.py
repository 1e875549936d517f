"""Hair that is gathered into ropes: ponytails, buns and plaits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.appearance.hair import scalp_grid
from facewright.synth.heads.appearance.hair.detail import Detail
from facewright.synth.heads.appearance.hair.groom import Groom
from facewright.synth.heads.appearance.hair.scalp_grid import F32, NORMALS
from facewright.synth.heads.appearance.hair.shell import SHADE, TEXTURE_MEAN, hair_material
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.mesh import Mesh, Part
from facewright.synth.render.strands.curves import Strands

_TUBE_SIDES = 8


@dataclass(frozen=True, eq=False)
class Ropes:
    """R ropes of K points each.

    Attributes:
        centres: The (3, R, K) points along their middles.
        outward: The (3, R, K) directions away from the head.
        radii: Their (R, K) radii.
        shown: The (R, K) shares that headwear leaves in view.
        turns: How often a hair winds around one from end to end.
    """

    centres: NDArray[np.float32]
    outward: NDArray[np.float32]
    radii: NDArray[np.float32]
    shown: NDArray[np.float32]
    turns: float = 0.0

    def frames(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return two (3, R, K) unit vectors across the ropes: the one nearest to `outward`, and the one beside it."""
        along = _unit(np.gradient(self.centres, axis=2))
        beside = _unit(np.cross(along, self.outward, axis=0))
        return np.cross(beside, along, axis=0), beside

    def rings(self, angles: NDArray[np.float32], radii: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the (R, K, A, 3) points of tubes with these (R, K) `radii`, at A `angles` from `outward`."""
        up, beside = self.frames()
        spokes = up[..., None] * np.cos(angles) + beside[..., None] * np.sin(angles)
        return np.ascontiguousarray(np.moveaxis(self.centres[..., None] + radii[..., None] * spokes, 0, -1), F32)

    def core(self, groom: Groom) -> Mesh:
        """Return opaque tubes just inside the ropes of a `groom`."""
        grids = self.rings(np.linspace(0, 2 * np.pi, _TUBE_SIDES, endpoint=False, dtype=F32), 0.8 * self.radii)
        step = max(grids.shape[1] // 12, 1)
        return sheets(list(grids[:, ::step]), hair_material(False), groom.color.mean * (SHADE / TEXTURE_MEAN))

    def strands(self, groom: Groom, detail: Detail, rng: np.random.Generator) -> Strands:
        """Return the hairs of a `groom` on the ropes at a level of `detail`, drawn from `rng`."""
        ropes, points = self.radii.shape
        each = max(detail.count(900 / points) // ropes, 3)
        phase, depth, shade, grey = rng.random((4, ropes, each, 1), F32)
        t = np.linspace(0, 1, points, dtype=F32)
        angles, reach = F32(2 * np.pi) * (phase + F32(self.turns) * t), 0.85 + 0.25 * depth**2 + 0 * t
        openness = 0.55 + 0.45 * depth + 0 * t
        up, beside = (vector[:, :, None] for vector in self.frames())
        normals = up * np.cos(angles) + beside * np.sin(angles)
        radii, opacity = self.radii[:, None], self.shown[:, None] * (0.9 - 0.5 * t**6) + 0 * depth
        widths = np.minimum(radii * (14 / each), 1.6 * detail.pixel_m) + 0 * depth
        color = groom.color
        colors = color.strands(grey.ravel(), detail.fineness).reshape(3, ropes, each, 1)
        colors += (rng.random((ropes, each, 1)) < color.dyed) * (color.dye.astype(F32)[:, None, None, None] - colors)
        vectors = (
            self.centres[:, :, None] + radii * reach * normals,
            normals,
            colors * (0.7 + 0.7 * shade + 0 * t) * (0.7 + 0.6 * rng.random((ropes, 1, 1))),
        )
        places, normals, colors = (np.ascontiguousarray(v.reshape(3, -1, points), F32) for v in vectors)
        widths, opacity, openness = (
            np.ascontiguousarray(v.reshape(-1, points), F32) for v in (widths, opacity, openness)
        )
        shine = 1.3 - 0.3 * groom.cut.curl
        return Strands(places, normals, colors, widths, opacity, openness, Part.HAIR, shine, occludes=True)


def tied_hair(groom: Groom, detail: Detail, rng: np.random.Generator) -> Ropes:
    """Return the bun, the ponytail or the plait of a `groom` at a level of `detail`, drawn from `rng`."""
    cut, (size, sway, plaited) = groom.cut, rng.random(3).tolist()
    place = np.full((1, 1), np.pi), np.full((1, 1), cut.tie_m)
    tie, normal = groom.envelope.points(*place, outer=False)[0].T, scalp_grid.sample(NORMALS, *place)[0].T
    t, left = np.linspace(0, 1, 13 if detail.scale < 2 else 49), np.array([[1.0], [0], [0]])
    thickness = (0.013 + 0.008 * size) * (1 + 0.7 * cut.curl**2)
    if cut.style == "bun":
        turn, coil = 3 * np.pi * t, 1.15 * thickness * np.minimum(2.6 * (1 - t), 1)
        ring = left * np.cos(turn) + np.cross(normal, left, axis=0) * np.sin(turn)
        centres, outward = tie + coil * ring + normal * thickness * (0.3 + 1.3 * t), normal + 0 * t
        radii, turns = thickness * np.minimum(9 * (1 - t) + 0.1, 1), 1.5
    else:
        fall = cut.layers_m * t
        centres = tie + normal * 0.04 * (1 - np.exp(-fall / 0.025)) + left * 0.1 * (sway - 0.5) * t * t
        centres[1] -= fall * fall / (fall + 0.03)
        centres[2] = np.minimum(centres[2], np.interp(centres[1], (-0.16, -0.06, 0.05), (-0.215, -0.19, 0)))
        outward, turns = left + 0 * t, 0.2 + cut.curl
        radii = thickness * np.interp(t, (0, 0.08, 0.35, 0.75, 1), (0.7, 0.6, 1.25, 1, 0.2))
        if plaited < 0.15:
            radii, turns = radii * (0.75 + 0.15 * np.sin(24 * np.pi * t)), 4
    return Ropes(
        centres[:, None].astype(F32),
        outward[:, None].astype(F32),
        radii[None].astype(F32),
        np.ones((1, len(t)), F32),
        turns,
    )


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.sqrt((vectors * vectors).sum(0) + 1e-18)
