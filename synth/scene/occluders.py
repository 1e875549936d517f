"""Things that get between a face and the camera."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np

from facewright.core.frozen import replace
from facewright.core.limits import Share, Within
from facewright.core.streams import weighted
from facewright.synth.heads.appearance import palette
from facewright.synth.heads.appearance.body.figure import detail_for
from facewright.synth.heads.appearance.body.hand import Hand, hand_axes
from facewright.synth.heads.appearance.body.lone_arm import lone_arm
from facewright.synth.heads.appearance.palette import linear
from facewright.synth.heads.head import Stance
from facewright.synth.heads.look import Look, Skin
from facewright.synth.heads.measures import TYPICAL_BOX_M
from facewright.synth.render.interface import PlacedMesh
from facewright.synth.render.mesh import Mesh, Part
from facewright.synth.render.transform import Transform
from facewright.synth.scene import props

OccluderKind = Literal["auto", "microphone", "pole", "leaves", "paper", "sign", "bottle", "ball", "hand"]

_FACE_M = np.array([0, -0.03, -0.01])
_CLEARANCE_M = 0.14  # in front of the face's centre


@dataclass(frozen=True)
class _Thing:
    """One kind of occluder.

    Attributes:
        weight: How common it is.
        prop: What makes it; None stands for a hand.
        width_m: The width of its top.
        scales: The least and the most by which it may be scaled.
        lean_deg: The most by which it leans from upright.
        breadth: How wide it should be, as a share of the side of the square that it is to cover.
        most_reach_m: The furthest that its top passes the face's centre, at a scale of 1.
        crosses: Whether it runs right across the face, and so covers more only by being thicker.
        gripped_at_m: How far below its top a hand holds it, if one does.
    """

    weight: float
    prop: props.Prop | None
    width_m: float
    scales: tuple[float, float]
    lean_deg: float
    breadth: float = 0.75
    most_reach_m: float = math.inf
    crosses: bool = False
    gripped_at_m: float | None = None


_THINGS = {
    "microphone": _Thing(5, partial(props.microphone, length_m=props.STAND_M), 0.04, (0.5, 3), 55),
    "pole": _Thing(2, props.pole, 0.03, (0.03, 10), 100, crosses=True),
    "leaves": _Thing(2, props.leaves, 0.05, (0.4, 4), 180),
    "paper": _Thing(1.5, props.paper, 0.21, (0.9, 1.5), 50),
    "sign": _Thing(1.5, props.sign, 0.34, (0.9, 1.5), 50),
    "bottle": _Thing(1.5, props.bottle, 0.042, (0.8, 2.5), 35, gripped_at_m=0.15),
    "ball": _Thing(1, props.ball, 0.07, (0.65, 4), 180, breadth=1.2, most_reach_m=0.05),
    "hand": _Thing(4, None, 0.07, (0.85, 2), 110),
}


@dataclass(frozen=True)
class Occluders:
    """The `chance` that something covers part of a face, its `kind`, and the `size` of what it covers.

    The size is the side of a square of about that area, as a share of the face's box.
    """

    chance: Share = 0.0
    size: Annotated[float, Within(0.01, 2)] = 0.3
    kind: OccluderKind = "auto"

    def meshes(self, stance: Stance, rng: np.random.Generator) -> tuple[list[PlacedMesh], str]:
        """With the set chance, draw from `rng` a thing that reaches over the face of a person in a `stance`.

        Returns its meshes, and its kind or `none`.
        """
        if rng.random() >= self.chance:
            return [], "none"
        choice, lean, aside = rng.random(3).tolist()
        kind = weighted({name: thing.weight for name, thing in _THINGS.items()}, choice)
        kind = kind if self.kind == "auto" else self.kind
        thing, side_m = _THINGS[kind], self.size * TYPICAL_BOX_M
        wanted_m = side_m * (min(self.size, 1) if thing.crosses else thing.breadth)
        scale = min(max(wanted_m / thing.width_m, thing.scales[0]), thing.scales[1])
        # How far its top passes the face's centre. It comes in from the edge until it covers the wanted area.
        reach_m = side_m**2 / min(scale * thing.width_m, 0.7 * TYPICAL_BOX_M) - 0.4 * TYPICAL_BOX_M
        reach_m = props.STAND_M if thing.crosses else min(reach_m, thing.most_reach_m * scale)
        shift = np.array([(aside - 0.5) * (0.5 * TYPICAL_BOX_M + max(thing.width_m - TYPICAL_BOX_M, 0)), reach_m, 0])

        meshes = [thing.prop(rng)] if thing.prop else _reaching_hand(rng, stance, None)
        if thing.gripped_at_m:
            meshes += _reaching_hand(rng, stance, thing.gripped_at_m)
        stretch = np.array([scale, max(scale, 1) if thing.crosses else scale, min(scale, 1.2)], np.float32)
        target = stance.camera_from_head(_FACE_M)
        nearer = max(1 - _CLEARANCE_M / target[2], 0.5)
        angle = math.radians(thing.lean_deg * (2 * lean - 1))
        sin, cos = math.sin(angle), math.cos(angle)
        rotation = np.array([(cos, sin, 0), (sin, -cos, 0), (0, 0, -1)])
        placing = Transform(rotation, nearer * (target + rotation @ shift))
        meshes = [replace(mesh, vertices=mesh.vertices * stretch * np.float32(nearer)) for mesh in meshes]
        return [PlacedMesh(mesh, placing) for mesh in meshes], kind


def _reaching_hand(rng: np.random.Generator, stance: Stance, grips_at_m: float | None) -> list[Mesh]:
    """Somebody else's hand, with its fingertips at the origin, or closed around a bottle so far below it."""
    tone, sleeved, side = rng.random(3).tolist()
    if grips_at_m is None:
        shape = rng.choice(["open", "flat", "relaxed", "fist", "point", "vee"])
        axes, held = hand_axes((0, 1, 0), (rng.uniform(-0.7, 0.7), 0, rng.choice([-1, 1]))), np.zeros(3)
        point = np.array([0, 0.11 if shape == "fist" else 0.17, 0.02])
    else:
        shape, axes, held = "grip", hand_axes((-1, 0.35, 0), (0, 0, -1)), np.array([0, -grips_at_m, 0])
        point = np.array([0, 0.09, 0.048])
    axes[0] *= 1 if side < 0.5 else -1
    skin = linear(palette.skin_color(Look(skin=Skin(tone=tone))))
    sleeve = linear(palette.any_color(rng)) if sleeved < 0.6 else None
    return lone_arm(
        Hand(shape, axes, held - axes @ point, side >= 0.5), detail_for(stance.box_px), skin, sleeve, Part.OCCLUDER
    )
