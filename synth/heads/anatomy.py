"""What a topology's triangles are, which is all that procedural appearance needs to dress any head that has it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.organs import materials as organs
from facewright.synth.heads.eyes import SIDES
from facewright.synth.heads.openness import openness
from facewright.synth.render.mesh import Material, Mesh

_BLANK = (Material(np.full((1, 1, 3), 200, np.uint8)),) * 5


class Tissue(IntEnum):
    """What a triangle of a head is made of."""

    SKIN = 0
    EYE = 1  # the outer surface of an eyeball
    TEETH = 2  # with the gums
    MOUTH = 3  # its lining and the tongue


@dataclass(frozen=True, eq=False)
class Anatomy:
    """A topology whose triangles have known tissues, so that any head that has it can be given a look."""

    triangles: NDArray[np.int32]  # (T, 3) counter-clockwise from outside
    tissues: NDArray[np.int32]  # (T,) values of `Tissue`
    canonical: NDArray[np.float32]  # (V, 3) the topology laid onto the built-in mean head
    known_openness: NDArray[np.float32] | None = None  # (V,) measured on `canonical` if not given

    def bare(self, vertices: NDArray[np.float32]) -> Mesh:
        """Return the mesh of `vertices` in head axes, with blank materials for skin, each eye, teeth and mouth."""
        colors, openness = self._cavity_tints, self._openness
        return Mesh(vertices, self.triangles, self.uvs, _BLANK, self._material_ids, colors, openness, self.canonical)

    @cached_property
    def torso(self) -> NDArray[np.float32]:
        """See `Head.torso`. It rises from 0 to 1 down the neck, from a plane under the jaw and the nape."""
        below = np.clip((-0.135 - self.canonical[:, 1] - 0.45 * self.canonical[:, 2]) / 0.07, 0, 1)
        return (below * below * (3 - 2 * below) * self.vertices_of(Tissue.SKIN)).astype(np.float32)

    @cached_property
    def eyeballs(self) -> dict[str, NDArray[np.intp]]:
        """See `Head.eyeballs`."""
        both = np.flatnonzero(self.vertices_of(Tissue.EYE))
        is_left = self.canonical[both, 0] > 0
        return {side: eye for side, eye in zip(SIDES, (both[~is_left], both[is_left]), strict=True) if len(eye)}

    def carry(self, points: NDArray[np.float32], vertices: NDArray[np.float32]) -> NDArray[np.float32]:
        """Move `points` near the mean head as the skin around them moves to make the head of these `vertices`."""
        anchors = self.canonical[self._controls]
        return _follow(
            points, np.ascontiguousarray(anchors.T), np.ascontiguousarray((vertices[self._controls] - anchors).T)
        )

    def vertices_of(self, tissue: Tissue) -> NDArray[np.bool_]:
        """Return which vertices belong to a triangle of this `tissue`."""
        chosen = np.zeros(len(self.canonical), np.bool_)
        chosen[self.triangles[self.tissues == tissue]] = True
        return chosen

    @cached_property
    def _controls(self) -> NDArray[np.intp]:
        """Exposed skin vertices, about 3 cm apart."""
        skin = np.flatnonzero(self.vertices_of(Tissue.SKIN) & (self._openness > 0.7) & (self.canonical[:, 1] > -0.24))
        cells = np.floor(self.canonical[skin] / 0.03).astype(int) @ (1, 100, 10_000)
        return skin[np.unique(cells, return_index=True)[1]]

    @cached_property
    def _material_ids(self) -> NDArray[np.int32]:
        is_left_eye = (self.tissues == Tissue.EYE) & (self.canonical[self.triangles[:, 0], 0] > 0)
        return (self.tissues + (self.tissues > Tissue.EYE) + is_left_eye).astype(np.int32)

    @cached_property
    def uvs(self) -> NDArray[np.float32]:
        """The (T, 3, 2) texture coordinates of the triangles' corners."""
        corners = self.canonical[self.triangles]
        uvs = chart.corner_uvs(corners)
        for eye in (self._material_ids == 1, self._material_ids == 2):
            if eye.any():
                front = corners[eye][..., :2]
                centre = (front.min((0, 1)) + front.max((0, 1))) / 2
                uvs[eye] = 0.5 + (front - centre) * (1000, -1000) / organs.EYE_SPAN_MM
        x, y, z = np.moveaxis(1000 * corners[self.tissues == Tissue.TEETH], -1, 0)
        bite = -70.5 + 0.21 * (11 - z)
        uvs[self.tissues == Tissue.TEETH] = np.stack(
            [0.5 + np.arctan2(x, z + 25) / np.pi, 0.5 - (y - bite) / organs.TEETH_SPAN_MM], -1
        )
        return uvs

    @cached_property
    def _openness(self) -> NDArray[np.float32]:
        """Measured with the mouth shut, so what lies inside it gets what it would see when open."""
        measured = openness(self.canonical, self.triangles) if self.known_openness is None else self.known_openness
        inside = np.interp(self.canonical[:, 2], (-0.04, -0.012, 0.01), (0.02, 0.3, 1))
        near_lips = np.abs(self.canonical[:, 1] + 0.068) < 0.006
        floor = np.where(
            self.vertices_of(Tissue.TEETH), inside, 0.28 * inside * (self.vertices_of(Tissue.MOUTH) | near_lips)
        )
        return np.maximum(np.maximum(measured, floor), 0.3 * self.vertices_of(Tissue.EYE)).astype(np.float32)

    @cached_property
    def _cavity_tints(self) -> NDArray[np.float32]:
        """Light that has bounced around in skin comes out red, and less of it reaches the teeth at the sides."""
        enclosed = np.clip(1 - self._openness / 0.6, 0, 1) * self.vertices_of(Tissue.SKIN)
        teeth = np.where(
            self.vertices_of(Tissue.TEETH), np.interp(np.abs(self.canonical[:, 0]), (0.014, 0.027), (1, 0.35)), 1
        )
        return ((1 - enclosed[:, None] * (0.4, 0.62, 0.64)) * teeth[:, None]).astype(np.float32)


@kernel
def _follow(
    points: NDArray[np.float32], anchors: NDArray[np.float32], shifts: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Shift (N, 3) points by a mean of (3, M) shifts that is weighted towards the nearest (3, M) anchors."""
    moved = np.empty_like(points)
    for p in range(len(points)):
        x, y, z = points[p, 0], points[p, 1], points[p, 2]
        total = dx = dy = dz = np.float32(0)
        for k in range(anchors.shape[1]):
            squared = (anchors[0, k] - x) ** 2 + (anchors[1, k] - y) ** 2 + (anchors[2, k] - z) ** 2
            weight = (np.float32(1) / (np.float32(1) + squared * np.float32(2500))) ** 3
            total, dx, dy, dz = (
                total + weight,
                dx + weight * shifts[0, k],
                dy + weight * shifts[1, k],
                dz + weight * shifts[2, k],
            )
        moved[p, 0], moved[p, 1], moved[p, 2] = x + dx / total, y + dy / total, z + dz / total
    return moved
