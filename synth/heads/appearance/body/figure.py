"""A dressed body, which is posed under its head in each view."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.body import materials
from facewright.synth.heads.appearance.body.garments import pattern_of
from facewright.synth.heads.appearance.body.hand import Hand
from facewright.synth.heads.appearance.body.panel import Fabric, Pattern
from facewright.synth.heads.appearance.body.posture import Posture, elbow_between
from facewright.synth.heads.appearance.body.skinning import lay_out, without_covered
from facewright.synth.heads.appearance.body.tailor import Neckline, level_of
from facewright.synth.heads.appearance.body.trunk import Trunk, grid_normals, skin_places
from facewright.synth.heads.appearance.body.wardrobe import Outfit
from facewright.synth.heads.appearance.shapes import MIRROR
from facewright.synth.heads.head import Head, Stance
from facewright.synth.render.mesh import Mesh, Part

_DETAIL_STEPS_PX = 24, 110  # the sizes of a face's box at which the level of detail rises
_RESTING_HAND_PX = 48  # and at which a hand that is not raised gets its middle level
_BARE = {Fabric.CHEST: Part.NECK, Fabric.ARM: Part.HAND, Fabric.LEG: Part.LEG}
_SMALL = 0.72  # the size of a child whose waist may show in a portrait
_TUCKED_M = 0.012  # how far the head's own skin goes on under a neckline
_CHEST_M = -0.24  # a head's mesh has a chest if it reaches this low; what is lower is always covered
_FOOT_M = np.array([(0, -0.025, -0.03), (0.015, -0.035, 0.07), (0.035, -0.035, 0.18)])  # from the left ankle
_SHOULDER_INSET_M = np.array([-0.016, 0.0, 0.013])  # so that a sleeve's top lies within the trunk's

_Prepared = tuple[NDArray[np.bool_], Pattern, Callable[[NDArray[np.float32]], Mesh]]


class _Skeleton(NamedTuple):
    """The left and the right arm, and then the left and the right leg."""

    starts: NDArray[np.float64]  # (4, 3) the shoulders and the hips
    lengths: NDArray[np.float64]  # (4, 2, 1) of each one's two bones
    feet: NDArray[np.float64]  # (2, 3, 3) the joints of the feet, from the ankles


def detail_for(box_px: float) -> int:
    """Return the level of detail, from 0 to 2, for a person whose face's box is `box_px` wide."""
    return bisect(_DETAIL_STEPS_PX, box_px)


@dataclass(frozen=True, eq=False)
class Figure:
    """The follower that gives a head of an `anatomy` its `trunk` and limbs, in an `outfit`."""

    anatomy: Anatomy
    trunk: Trunk
    outfit: Outfit
    _prepared: dict[tuple[int, bool], _Prepared] = field(default_factory=dict)

    def __call__(self, head: Head, stance: Stance, posture: Posture | None = None) -> Head:
        """Return a `head` with its body in a `stance`, whose limbs have a `posture` or else hang."""
        posture, detail, turn = posture or Posture.upright(), detail_for(stance.box_px), stance.head_from_torso
        is_whole = stance.full_length or self.trunk.size < _SMALL
        is_covered, pattern, mesh_of = self._prepare(detail, is_whole or posture.raised is not None)
        joints = turn(self._joints(posture) if posture is not Posture.upright() else self._upright_joints)
        palms, hands = np.zeros((len(joints), 3)), []
        for side in range(2):
            if (hand := posture.raised) and hand.is_right == side:
                bone_m, hand_detail = self._skeleton.lengths[0].mean(), detail
                joints[side, 1:] = elbow_between(joints[side, 0], hand, bone_m), hand.wrist
            elif is_whole and detail:
                shape, axes = posture.resting_hand(side)
                hand = Hand(shape, self.hand_scale * turn.rotation @ axes, joints[side, 2], bool(side))
                hand_detail = int(stance.box_px > _RESTING_HAND_PX)
            else:
                continue
            palms[side] = hand.axes[:, 2] / self.hand_scale
            hands += [hand.mesh(hand_detail, self.skin)] if detail else []
        grid, girth = self.trunk.grid, self.trunk.girth
        vertices = lay_out(pattern.places, grid, grid_normals(), turn.rotation, turn.translation, joints, palms, girth)
        attire = *head.attire, mesh_of(vertices), *hands
        mesh = replace(head.mesh, triangles=without_covered(head.mesh.triangles, is_covered))
        return replace(head, mesh=mesh, attire=attire)

    @cached_property
    def skin(self) -> NDArray[np.float32]:
        """The linear colour of the skin."""
        return self._colors[Fabric.ARM]

    @cached_property
    def hand_scale(self) -> float:
        """The size of the hands, as a share of the mean one."""
        return float(0.96 * np.sqrt(self.trunk.size * self.trunk.girth))

    @cached_property
    def _colors(self) -> NDArray[np.float32]:
        return palette.linear(self.outfit.colors)

    @cached_property
    def _skeleton(self) -> _Skeleton:
        chains = self.trunk.joints.reshape(2, 3, 3).repeat(2, axis=0).astype(float)
        chains[:2] += _SHOULDER_INSET_M
        chains[2:, :, 0] *= 0.8  # the rig stands with its legs apart
        chains[1::2] *= MIRROR
        lengths = np.sqrt(np.square(chains[:, 1:] - chains[:, :2]).sum(2, keepdims=True))
        return _Skeleton(chains[:, 0], lengths, self.trunk.size * np.array([_FOOT_M, _FOOT_M * MIRROR]))

    def _joints(self, posture: Posture) -> NDArray[np.float64]:
        """The (limbs, 3, 3) joints in the trunk's axes."""
        (starts, lengths, feet), joints = self._skeleton, np.empty((6, 3, 3))
        joints[:4, 0], joints[:4, 1:] = starts, starts[:, None] + (posture.bones * lengths).cumsum(1)
        joints[4:] = joints[2:4, 2:] + feet
        return joints

    @cached_property
    def _upright_joints(self) -> NDArray[np.float64]:
        return self._joints(Posture.upright())

    def _prepare(self, detail: int, whole: bool) -> _Prepared:
        """The head's covered vertices, the pattern, and what makes its mesh of the vertices' places."""
        if (detail, whole) not in self._prepared:
            outfit = self.outfit
            neckline, pattern = pattern_of(outfit.garments, detail, whole, _has_chest(self.anatomy))
            colors, designs = self._colors.copy(), {Fabric.TOP: outfit.top, Fabric.ACCENT: outfit.accent}
            made_of = {}
            for fabric in set(pattern.material_fabrics):
                if design := designs.get(fabric):
                    colors[fabric] = 1
                    made_of[fabric] = materials.printed(design, detail)
                else:
                    made_of[fabric] = materials.bare(_BARE[fabric]) if fabric in _BARE else materials.cloth(detail)
            colors[: Fabric.CHEST] *= materials.WEAVE_GAIN
            colors = colors.take(pattern.fabrics, axis=0) * pattern.shades
            uvs = pattern.uvs_for_text if outfit.top and outfit.top.has_text else pattern.uvs
            mesh_of = partial(
                Mesh,
                triangles=pattern.triangles,
                uvs=uvs,
                materials=tuple(made_of[fabric] for fabric in pattern.material_fabrics),
                material_ids=pattern.material_ids,
                colors=colors,
            )
            self._prepared[detail, whole] = _covered(self.anatomy, neckline), pattern, mesh_of
        return self._prepared[detail, whole]


@lru_cache(4)
def _has_chest(anatomy: Anatomy) -> bool:
    return bool(anatomy.canonical[:, 1].min() < _CHEST_M)


@lru_cache(128)
def _covered(anatomy: Anatomy, neckline: Neckline) -> NDArray[np.bool_]:
    """Which of the vertices lie well under a `neckline`."""
    is_covered, (chosen, azimuths, levels) = np.zeros(len(anatomy.canonical), np.bool_), skin_places(anatomy)
    is_covered[chosen] = (levels > level_of(neckline, azimuths) + _TUCKED_M) | (anatomy.canonical[chosen, 1] < _CHEST_M)
    return is_covered
