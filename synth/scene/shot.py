"""A still or a frame before it is lit: the posed heads before a camera."""

from dataclasses import dataclass
from typing import Any

from facewright.synth.heads.head import Head
from facewright.synth.render.interface import World
from facewright.synth.render.transform import Transform
from facewright.synth.scene.background import Backdrop
from facewright.synth.scene.pose import Pose


@dataclass(frozen=True, eq=False)
class PosedHead:
    """One person in a view.

    Attributes:
        head: The head with its expression applied.
        expression: The weights of that expression, by ARKit name.
        pose: How it is turned.
        camera_from_head: Takes head axes to camera axes.
        mesh_index: The place of its mesh in the world. Its hair, hat and glasses follow it.
        gesture: The value of `hands.kind` that a raised hand has, or `none`.
        occluder: The value of `occluders.kind` of what is put before the face, or `none`.
        driving: In a car, the labels `glance` and `drowsiness`.
    """

    head: Head
    expression: dict[str, float]
    pose: Pose
    camera_from_head: Transform
    mesh_index: int
    gesture: str
    occluder: str
    driving: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Shot:
    """A view before it is lit.

    Attributes:
        world: Its meshes and its camera.
        heads: The people in it.
        background: What lies behind them.
        grey: Whether its image has one channel.
        infrared: Whether that channel is the near infrared.
        faces_m: The depth at which each face rests, by which the lens is focused.
    """

    world: World
    heads: tuple[PosedHead, ...]
    background: Backdrop
    grey: bool
    infrared: bool
    faces_m: tuple[float, ...]
