"""One person's head."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import BOX_PER_EYE_DISTANCE, POINT_NAMES
from facewright.core.frozen import replace
from facewright.synth.heads import eyes, lips
from facewright.synth.heads.morph import morphed
from facewright.synth.heads.points import Anchors
from facewright.synth.render.mesh import Mesh
from facewright.synth.render.transform import Transform


@dataclass(frozen=True, eq=False)
class Stance:
    """How a person stands in one view.

    Attributes:
        expression: The weights of the expression, by ARKit name.
        head_from_torso: Takes what belongs to the body from its place at rest to its place in head axes.
        camera_from_head: Takes head axes to camera axes.
        box_px: The side of the face's box in the image, by which detail is spent.
        full_length: Whether the body may be seen far below the chest.
    """

    expression: Mapping[str, float]
    head_from_torso: Transform
    camera_from_head: Transform
    box_px: float
    full_length: bool = False


@dataclass(frozen=True, eq=False)
class Head:
    """A mesh with reference points, and what it wears.

    Head axes are glTF's: x to the face's left, y up, z out of the face, in metres from midway between the eyes.
    """

    name: str
    mesh: Mesh
    points: Anchors  # in the order of `point_names`
    point_names: tuple[str, ...] = POINT_NAMES  # the 14 reference points, then any that a config adds
    landmarks: Anchors | None = None  # the 68 iBUG landmarks
    jaw_paths: Anchors | None = None  # for each of the 17 jaw landmarks in turn, equally many steps towards the front
    attire: tuple[Mesh, ...] = ()  # hair, glasses, a hat
    expressions: Mapping[str, NDArray[np.float32]] = field(default_factory=dict)  # (V, 3) offsets, by ARKit name
    eyeballs: Mapping[str, NDArray[np.intp]] = field(default_factory=dict)  # each one's vertices, by `eyes.SIDES`
    torso: NDArray[np.float32] | None = None  # (V,) how far each vertex belongs to the body rather than the skull
    identity: NDArray[np.float32] | None = None  # the weights that made this shape from its morphable model
    traits: Mapping[str, float] = field(default_factory=dict)  # age, skin tone and the like, where they are known
    followers: tuple[Callable[["Head", Stance], "Head"], ...] = ()  # each adds a part that moves with face or body

    def wearing(self, *meshes: Mesh) -> Self:
        """This head with more `meshes` in its attire."""
        return replace(self, attire=self.attire + meshes)

    def having(self, **traits: float) -> Self:
        """This head with more `traits`."""
        return replace(self, traits={**self.traits, **{name: float(value) for name, value in traits.items()}})

    def followed_by(self, follower: Callable[["Head", Stance], "Head"]) -> Self:
        """This head with one more `follower`."""
        return replace(self, followers=(*self.followers, follower))

    def completed(self, stance: Stance) -> "Head":
        """This head, whose mesh already has the `stance`, with the parts that follow it."""
        head: Head = replace(self, followers=())
        for follower in self.followers:
            head = follower(head, stance)
        return head

    @property
    def expression_names(self) -> list[str]:
        """The ARKit shapes that this head follows. Eyeballs turn even where a model has no shapes for gaze."""
        sides = tuple(self.eyeballs)
        gaze = (name for name in eyes.GAZE_SHAPES if name not in self.expressions and name.endswith(sides))
        return [*self.expressions, *gaze]

    @cached_property
    def box(self) -> tuple[NDArray[np.float64], float]:
        """The centre of the face's box, in head axes, and its side in metres."""
        points = self.points.locate(self.mesh.vertices)[: len(POINT_NAMES)]
        return points.mean(0), BOX_PER_EYE_DISTANCE * math.dist(points[0], points[1])

    def expressing(self, weights: Mapping[str, float]) -> Self:
        """This head with `weights` on its expression shapes, by ARKit name. Shapes that it lacks are passed over.

        A weight for gaze turns the eyeball by that share of 30 degrees, and a blink closes that share of the lids' gap.
        """
        if not weights or not (self.expressions or self.eyeballs):
            return self
        blinks = {
            side: name for side in eyes.SIDES if self.landmarks and (name := f"eyeBlink{side}") in self.expressions
        }
        terms = {
            name: (weight, self.expressions[name])
            for name, weight in weights.items()
            if name in self.expressions and name not in blinks.values()
        }
        gaze = [terms.pop(name) for name in eyes.GAZE_SHAPES if name in terms]
        ahead = morphed(self.mesh.vertices, terms.values())
        gain = eyes.GAZE_PER_WEIGHT_DEG / eyes.SHAPE_GAZE_DEG
        vertices = morphed(ahead, [(gain * weight, offsets) for weight, offsets in gaze])
        if self.landmarks:
            vertices = lips.parted(vertices, self.landmarks, self.expressions)
            for side, name in blinks.items():
                share, lift_m = weights.get(name, 0.0), self._lid_lift_m(weights, side)
                eyes.close_lids(vertices, self.landmarks, side, self.expressions[name], share, lift_m)
        for side, eyeball in self.eyeballs.items():
            if not weights.keys().isdisjoint(eyes.GAZE_SHAPES):
                eyes.turn_eyeball(ahead, eyeball, eyes.gaze_rotation(weights, side))
                vertices[eyeball] = ahead.take(eyeball, axis=0)
            down = eyes.RETRACTION_DOWN * weights.get(f"eyeLookDown{side}", 0.0)
            if side in blinks and (lowered := max(weights.get(blinks[side], 0.0), down)):
                vertices[:, 2][eyeball] -= eyes.RETRACTION_M * lowered
        return replace(self, mesh=replace(self.mesh, vertices=vertices))

    def _lid_lift_m(self, weights: Mapping[str, float], side: str) -> float:
        """What the upper lid needs, on top of the shapes for gaze, to keep the iris in view."""
        if side not in self.eyeballs:
            return 0.0
        down = 0.0 if f"eyeLookDown{side}" in self.expressions else weights.get(f"eyeLookDown{side}", 0.0)
        return eyes.LID_LIFT_M * weights.get(f"eyeLookUp{side}", 0.0) - eyes.LID_DROP_M * down
