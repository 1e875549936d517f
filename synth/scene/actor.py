"""One person of a view, who is posed anew for each frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from facewright.core.streams import stream
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.measures import TYPICAL_BOX_M
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh
from facewright.synth.render.mesh import Mesh
from facewright.synth.scene.hands import is_seen_from_below
from facewright.synth.scene.infrared import InfraredPerson
from facewright.synth.scene.motion import Movement, looking_around, movement_at
from facewright.synth.scene.placement import Placement, with_eyes_moved
from facewright.synth.scene.shot import PosedHead

# The body is made whole if the image reaches any of these places around the chest.
_BUST_END_M = np.array([(-0.2, -0.31, -0.1), (0.2, -0.31, -0.1), (0, -0.31, 0.03), (0, -0.31, -0.22)])
_MOVING_MARGIN_M = np.array([0, 0.05, 0])  # by which those places may rise as a person moves


@dataclass(frozen=True, eq=False)
class Actor:
    """One person of a view, with all that stays the same through a sequence.

    Attributes:
        head: Their head with no expression.
        held: The user's meshes that they hold, in the axes of a face that looks at the camera.
        drawn: Their own draws of the view's groups.
        rest: Where they are before they move.
        keys: The seed of their details and their movements.
        infrared: How a near-infrared camera sees them, if the camera is one.
    """

    head: Head
    held: list[Mesh]
    drawn: dict[str, Any]
    rest: Placement
    keys: tuple[int, ...]
    infrared: InfraredPerson | None

    def posed(self, camera: Camera, time_s: float | None, first: int) -> tuple[PosedHead, list[PlacedMesh]]:
        """Return the person and their meshes. Those are their head, what they wear, and then anything else.

        Whatever changes in steps, such as the level of detail and the creases, follows how they rest, so that it does
        not flicker.

        Args:
            camera: What sees them.
            time_s: The time in a sequence, or None for a still.
            first: The index that their first mesh will have in the world.
        """
        own, rest, movement = self.drawn, self.rest, self._movement(time_s)
        expression = own["expression"].seen_from(rest.camera_from_head)
        box_px = TYPICAL_BOX_M * camera.focal_px / rest.camera_from_head.translation[2]
        bust = rest.head_from_torso(_BUST_END_M + _MOVING_MARGIN_M if movement else _BUST_END_M)
        full_length = bool(camera.project(rest.camera_from_head(bust))[:, 1].min() < camera.height)
        now, weights = rest, expression.weights(stream("mood", *self.keys))
        stance = resting = Stance(weights, rest.head_from_torso, rest.camera_from_head, box_px, full_length)
        if movement:
            now, expression = rest.moved(movement), with_eyes_moved(expression, movement)
            silent = expression.weights(stream("mood", *self.keys))
            weights = expression.weights(stream("mood", *self.keys), movement.shapes)
            stance = Stance(silent, now.head_from_torso, now.camera_from_head, box_px, full_length)

        def at_rest() -> tuple[Head, Stance]:
            return rest.pose.bend(self.head.expressing(resting.expression), rest.head_from_torso), resting

        head, limbs = now.pose.bend(self.head.expressing(weights), now.head_from_torso), stream("limbs", *self.keys)
        arms_hang = own["driver"].seated or (own["occluders"].chance == 0 and is_seen_from_below(resting))
        head, in_hand, gesture = own["hands"].posed(head, stance, not arms_hang, limbs, at_rest if movement else None)
        in_front, occluder = own["occluders"].meshes(resting, stream("occluder", *self.keys))
        transform = now.camera_from_head
        meshes = [
            PlacedMesh(head.mesh, transform),
            *(PlacedMesh(mesh, transform, owner=first if mesh.is_teeth else None) for mesh in head.attire),
            *(PlacedMesh(mesh, transform) for mesh in in_hand),
            *(PlacedMesh(mesh, now.camera_from_frontal) for mesh in self.held),
            *in_front,
        ]
        posed = PosedHead(head, weights, now.pose, transform, first, gesture, occluder, self._driving_labels(movement))
        return posed, [self.infrared.seen(mesh) for mesh in meshes] if self.infrared else meshes

    def _movement(self, time_s: float | None) -> Movement | None:
        """People in stills do not move, except that a still of a driver is one moment of a drive."""
        driver = self.drawn["driver"]
        if time_s is None and not driver.seated:
            return None
        glances = driver.seated and driver.glance != "none"
        fixations = driver.glances if glances else looking_around
        drowsiness = driver.drowsiness if driver.seated else 0.0
        movement = movement_at(time_s or 0.0, self.drawn["sequence"], fixations, drowsiness, self.keys)
        if time_s is None and not glances:  # the pose and the gaze stay as they were drawn
            return movement._replace(turn_deg=(0, 0, 0), sway_m=np.zeros(3), gaze_deg=(0, 0))
        return movement

    def _driving_labels(self, movement: Movement | None) -> dict[str, Any]:
        driver = self.drawn["driver"]
        if not (driver.seated and movement):
            return {}
        return {"glance": movement.target or "none", "drowsiness": driver.drowsiness}
