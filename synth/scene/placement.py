"""Where a person is before the camera, at rest and as they move."""

import math
from dataclasses import dataclass, replace

import numpy as np

from facewright.synth.render.transform import Transform
from facewright.synth.scene.expression import Expression, angles_deg_of, limited_gaze
from facewright.synth.scene.motion import Movement
from facewright.synth.scene.pose import Pose, about_neck

MOVING_NECK = 0.85  # the share of a movement of the head that the shoulders do not follow


@dataclass(frozen=True, eq=False)
class Placement:
    """A head's `pose` from the line of sight, its transform `camera_from_head`, and its body's `head_from_torso`."""

    pose: Pose
    camera_from_head: Transform
    head_from_torso: Transform

    @classmethod
    def of(cls, camera_from_head: Transform, head_from_torso: Transform) -> "Placement":
        """Return the placement that has the transforms `camera_from_head` and `head_from_torso`."""
        ray = camera_from_head.translation / np.linalg.norm(camera_from_head.translation)
        pose = Pose.of(Pose().rotation(ray).T @ camera_from_head.rotation, MOVING_NECK)
        return cls(pose, camera_from_head, head_from_torso)

    @property
    def camera_from_frontal(self) -> Transform:
        """The transform that the head would have if it looked straight at the camera."""
        place = self.camera_from_head.translation
        return Transform(Pose().rotation(place / np.linalg.norm(place)), place)

    def moved(self, movement: Movement) -> "Placement":
        """Return this placement after a `movement`, which turns the head about the neck. The camera stays."""
        turn, rest = Pose(*movement.turn_deg, neck=MOVING_NECK), self.camera_from_head
        turned = about_neck(turn.turn)
        return Placement.of(
            Transform(rest.rotation @ turned.rotation, rest(turned.translation + movement.sway_m)),
            about_neck(turn.head_from_torso().rotation @ self.head_from_torso.rotation),
        )


def with_eyes_moved(expression: Expression, movement: Movement) -> Expression:
    """Return an `expression` with the gaze and the lids of a `movement`.

    The eyes undo the head's turn as far as they can, so that the line of sight holds still during a fixation.
    """
    right, up = movement.gaze_deg
    yaw, pitch = math.radians(expression.gaze_yaw_deg + right), math.radians(expression.gaze_pitch_deg + up)
    sight = np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])
    yaw_deg, pitch_deg = map(limited_gaze, angles_deg_of(sight @ Pose(*movement.turn_deg).turn))
    blink = 1 - (1 - max(expression.blink, 0)) * (1 - movement.blink)
    return replace(expression, gaze_yaw_deg=yaw_deg, gaze_pitch_deg=pitch_deg, blink=blink)
