"""What a topology's triangles are, which is all that procedural appearance needs to dress any head that has it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import smoothstep
from facewright.core.jit import kernel
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.organs import arches, eyeball, mouth, mouth_opening
from facewright.synth.heads.appearance.organs.rims import on_wet_rim
from facewright.synth.heads.appearance.organs.shade import lash_shade
from facewright.synth.heads.appearance.organs.socket import Socket
from facewright.synth.heads.appearance.sheet import plain
from facewright.synth.heads.eyes import SIDES
from facewright.synth.heads.measures import height_along_jaw
from facewright.synth.heads.openness import openness
from facewright.synth.heads.voxels import voxel_subsample
from facewright.synth.render.mesh import Material, Mesh
from facewright.synth.render.normals import vertex_normals

_SKIN, _RIGHT_EYE, _LEFT_EYE, _TEETH, _MOUTH = _SLOTS = range(5)  # the order of a dressed head's materials
_BLANK = (Material(plain((200, 200, 200))),) * len(_SLOTS)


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
        return smoothstep(-0.135, -0.205, height_along_jaw(self.canonical)) * self.vertices_of(Tissue.SKIN)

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
    def teeth_bands(self) -> NDArray[np.intp] | None:
        """The (2, 68) vertices of the upper and the lower `Arch.band`, or None if a model has teeth of its own."""
        teeth, bands = np.flatnonzero(self.vertices_of(Tissue.TEETH)), np.array([arch.band for arch in arches.ARCHES])
        if 3 * len(teeth) != bands.size:
            return None
        distances = np.linalg.norm(self.canonical[teeth] - bands.reshape(2, -1, 1, 3), axis=-1)
        return teeth[distances.argmin(-1)] if distances.min(-1).max() < 1e-5 else None

    @cached_property
    def sockets(self) -> dict[str, Socket]:
        """Each eyeball with the skin around it."""
        is_skin = self.vertices_of(Tissue.SKIN)
        return {side: Socket.of(self.canonical, vertices, is_skin) for side, vertices in self.eyeballs.items()}

    @cached_property
    def under_lids(self) -> dict[str, NDArray[np.intp]]:
        """The vertices of each eyeball and of its wet rim, on which the upper lid casts its shadow."""
        slots = {"Right": _RIGHT_EYE, "Left": _LEFT_EYE}
        return {side: np.unique(self.triangles[self._material_ids == slots[side]]) for side in self.eyeballs}

    @cached_property
    def behind_lips(self) -> NDArray[np.intp]:
        """The vertices that shut lips keep in the dark: of the teeth, the tongue, the lining and the lips' insides."""
        return np.flatnonzero(self._in_mouth | mouth_opening.between_lips(self.canonical))

    @cached_property
    def last_teeth(self) -> int:
        """How many triangles at the end of `triangles` are teeth, which a slice can leave out."""
        return int(np.argmin(self.tissues[::-1] == Tissue.TEETH))

    @cached_property
    def _controls(self) -> NDArray[np.intp]:
        """Exposed skin vertices, about 3 cm apart."""
        skin = np.flatnonzero(self.vertices_of(Tissue.SKIN) & (self._openness > 0.7) & (self.canonical[:, 1] > -0.24))
        return skin[voxel_subsample(self.canonical[skin], 0.03)]

    @cached_property
    def _material_ids(self) -> NDArray[np.int32]:
        tissues = np.where(self._wet_rims, Tissue.EYE, self.tissues)
        is_left_eye = (tissues == Tissue.EYE) & (self.canonical[self.triangles[:, 0], 0] > 0)
        return np.where(is_left_eye, _LEFT_EYE, np.take((_SKIN, _RIGHT_EYE, _TEETH, _MOUTH), tissues)).astype(np.int32)

    @cached_property
    def _wet_rims(self) -> NDArray[np.bool_]:
        """The skin's triangles that are the caruncles and the lower lids' inner rims. They take the eyes' materials."""
        inside = on_wet_rim(self.canonical)
        return inside[self.triangles].all(1) & (self.tissues == Tissue.SKIN) & bool(self.eyeballs)

    @cached_property
    def uvs(self) -> NDArray[np.float32]:
        """The (T, 3, 2) texture coordinates of the triangles' corners."""
        corners = self.canonical[self.triangles]
        uvs = chart.corner_uvs(mouth_opening.with_lips_apart(self.canonical, self._upward)[self.triangles])
        for pupil in self.pupils.values():
            eye = (self.tissues == Tissue.EYE) & (corners[:, 0, 0] * pupil[0] > 0)
            uvs[eye] = eyeball.uvs_around(pupil, corners[eye])
        uvs[self._wet_rims] = eyeball.FLESH_UV
        if self.teeth_bands is not None:
            of_vertices, teeth = np.zeros((len(self.canonical), 2), np.float32), self.tissues == Tissue.TEETH
            of_vertices[self.teeth_bands] = mouth.band_uvs()
            uvs[teeth] = of_vertices[self.triangles[teeth]]
        return uvs

    @cached_property
    def _upward(self) -> NDArray[np.float32]:
        """The y of each vertex's normal."""
        return vertex_normals(self.canonical, self.triangles)[:, 1]

    @cached_property
    def pupils(self) -> dict[str, NDArray[np.float32]]:
        """The canonical x and y of each eyeball's pupil."""
        return {side: eyeball.pupil_of(self.canonical[vertices]) for side, vertices in self.eyeballs.items()}

    @cached_property
    def _openness(self) -> NDArray[np.float32]:
        """Measured with the mouth shut, so what lies inside it gets what it would see when open."""
        measured = openness(self.canonical, self.triangles) if self.known_openness is None else self.known_openness
        least = mouth_opening.light_on_lips(self.canonical, self._upward)
        least[self.triangles[self._wet_rims]] = 0.6
        least[self.vertices_of(Tissue.EYE)] = 0.85
        return np.where(self._in_mouth, self._mouth_shade[1], np.maximum(measured, least)).astype(np.float32)

    @cached_property
    def _cavity_tints(self) -> NDArray[np.float32]:
        """Light that has bounced around in skin comes out red."""
        on_skin = 1 - np.clip(1 - self._openness / 0.6, 0, 1)[:, None] * (0.4, 0.62, 0.64)
        on_skin *= np.where(self.vertices_of(Tissue.SKIN)[:, None], lash_shade(self.canonical), 1)
        return np.where(self._in_mouth[:, None], self._mouth_shade[0], on_skin).astype(np.float32)

    @cached_property
    def _in_mouth(self) -> NDArray[np.bool_]:
        return (self.vertices_of(Tissue.TEETH) | self.vertices_of(Tissue.MOUTH)) & ~self.vertices_of(Tissue.SKIN)

    @cached_property
    def _mouth_shade(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """See `arches.in_shade`."""
        light = mouth_opening.light_in_mouth(self.canonical, self.vertices_of(Tissue.TEETH))
        if self.teeth_bands is not None:
            light[self.teeth_bands] *= [[arch.light] for arch in arches.ARCHES]
        return arches.in_shade(light)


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
