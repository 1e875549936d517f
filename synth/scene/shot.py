"""One view: the heads, in their poses and expressions, before a camera."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.core.streams import stream
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.measures import TYPICAL_BOX_M
from facewright.synth.render.calibrated import CalibratedCamera
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.subdivision import subdivided
from facewright.synth.render.transform import Transform
from facewright.synth.scene.background import Backdrop, BackgroundPhotos
from facewright.synth.scene.cabin import cabin
from facewright.synth.scene.cast import Cast, detail_px_for
from facewright.synth.scene.crowd import grid_cells, scattered_cells
from facewright.synth.scene.hands import is_seen_from_below
from facewright.synth.scene.infrared import InfraredPerson, infrared_person
from facewright.synth.scene.motion import Movement, looking_around, movement_at
from facewright.synth.scene.placement import Placement, with_eyes_moved
from facewright.synth.scene.pose import Pose
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import SweepPosition

_FACE_M = np.array([0, -0.03, -0.02])  # where lights are aimed
# The body is made whole if the image reaches any of these places around the chest.
_BUST_END_M = np.array([(-0.2, -0.31, -0.1), (0.2, -0.31, -0.1), (0, -0.31, 0.03), (0, -0.31, -0.22)])
_MOVING_MARGIN_M = np.array([0, 0.05, 0])  # by which those places may rise as a person moves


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
    driving: dict[str, Any] = field(default_factory=dict)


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


@dataclass(frozen=True, eq=False)
class Actor:
    """One person of a view, with all that stays the same through a sequence.

    Attributes:
        head: Their head with no expression.
        drawn: Their own draws of the view's groups.
        rest: Where they are before they move.
        keys: The seed of their details and their movements.
        infrared: How a near-infrared camera sees them, if the camera is one.
    """

    head: Head
    drawn: dict[str, Any]
    rest: Placement
    keys: tuple[int, ...]
    infrared: InfraredPerson | None

    def posed(self, camera: Camera, time_s: float | None, first: int) -> tuple[PosedHead, list[PlacedMesh]]:
        """Return them before a `camera` at `time_s`, or in a still if that is None, and meshes numbered from `first`.

        Whatever changes in steps, such as the level of detail and the creases, follows how they rest, lest it flicker.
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
            silent, weights = (expression.weights(stream("mood", *self.keys), each) for each in ({}, movement.shapes))
            stance = Stance(silent, now.head_from_torso, now.camera_from_head, box_px, full_length)

        def at_rest() -> tuple[Head, Stance]:
            return rest.pose.bend(self.head.expressing(resting.expression), rest.head_from_torso), resting

        head, limbs = now.pose.bend(self.head.expressing(weights), now.head_from_torso), stream("limbs", *self.keys)
        keeps_clear = own["driver"].seated or (own["occluders"].chance == 0 and is_seen_from_below(resting))
        head, held, gesture = own["hands"].posed(head, stance, not keeps_clear, limbs, at_rest if movement else None)
        in_front, occluder = own["occluders"].meshes(resting, stream("occluder", *self.keys))
        meshes = [PlacedMesh(head.mesh, now.camera_from_head)]
        meshes += [
            PlacedMesh(mesh, now.camera_from_head, owner=first if mesh.is_teeth else None) for mesh in head.attire
        ]
        meshes += [*(PlacedMesh(mesh, now.camera_from_head) for mesh in held), *in_front]
        driving = {"glance": (movement and movement.target) or "none", "drowsiness": own["driver"].drowsiness}
        posed = PosedHead(
            head,
            weights,
            now.pose,
            now.camera_from_head,
            first,
            gesture,
            occluder,
            driving if own["driver"].seated else {},
        )
        return posed, [self.infrared.seen(mesh) for mesh in meshes] if self.infrared else meshes

    def _movement(self, time_s: float | None) -> Movement | None:
        """A still of a driver is one moment of a drive."""
        driver = self.drawn["driver"]
        if time_s is None and not driver.seated:
            return None
        glances = driver.seated and driver.glance != "none"
        fixations, drowsiness = driver.glances if glances else looking_around, driver.drowsiness * driver.seated
        movement = movement_at(time_s or 0.0, self.drawn["sequence"], fixations, drowsiness, self.keys)
        if time_s is None and not glances:  # the pose and the gaze stay as they were drawn
            return movement._replace(turn_deg=(0, 0, 0), sway_m=np.zeros(3), gaze_deg=(0, 0))
        return movement


@dataclass(frozen=True, eq=False)
class Staging:
    """All of a view that the frames of a sequence share.

    Attributes:
        drawn: The draws of the view's groups that hold for everyone in it.
        camera: Its camera.
        actors: Its people.
        photos: What a background of the kind `folder` is cut from.
        keys: Its seed.
    """

    drawn: dict[str, Any]
    camera: Camera
    actors: tuple[Actor, ...]
    photos: BackgroundPhotos
    keys: tuple[int, ...]

    def shot(self, time_s: float | None) -> Shot:
        """Return the frame at `time_s`, or the still if that is None."""
        camera, framing, heads, meshes = self.camera, self.drawn["camera"], list[PosedHead](), list[PlacedMesh]()
        for actor in self.actors:
            posed, own = actor.posed(camera, time_s, len(meshes))
            heads.append(posed)
            meshes += own
        if isinstance(camera, CalibratedCamera):
            meshes = [subdivided(placed, camera) for placed in meshes]
        world = World(camera, tuple(meshes), self._focus, framing.antialias)
        faces_m = tuple(actor.rest.camera_from_head.translation[2] for actor in self.actors)
        return Shot(world, tuple(heads), self._backdrop, framing.grey or framing.infrared, framing.infrared, faces_m)

    @cached_property
    def _focus(self) -> NDArray[np.float64]:
        faces = [actor.rest.camera_from_head(_FACE_M) for actor in self.actors] or [np.array([0.0, 0.0, 1.0])]
        return sum(faces[1:], faces[0]) / len(faces)

    @cached_property
    def _backdrop(self) -> Backdrop:
        if self.drawn["background"].kind == "cabin":
            return cabin(self.drawn["driver"], self.camera, self._focus, self.keys)
        return self.drawn["background"].backdrop(self.camera, self.photos, stream("backdrop", *self.keys))


def stage_view(
    scene: Scene,
    cast: Cast,
    position: SweepPosition,
    seed: tuple[int, ...],
    head_of: Callable[[int, int, tuple[int, ...], int], Head],
    photos: BackgroundPhotos,
) -> Staging:
    """Draw one view.

    Args:
        scene: The parameters to draw from.
        cast: The people. In a crowd, others of them join the position's own.
        position: The view's place in its sweep.
        seed: The dataset's seed.
        head_of: Takes the arguments of `Cast.head` that follow the scene, and may cache the result.
        photos: What a background of the kind `folder` is cut from.
    """
    keys = (*seed, position.view)
    shared = scene.draw("view", position.view_cell, *keys)
    framing, crowd, car, rng = shared["camera"], shared["crowd"], shared["driver"], stream("staging", *keys)
    camera = scene.calibration.applied_to(framing.camera)
    if is_scattered := crowd.layout == "scattered" and not car.seated:
        cells = scattered_cells(camera, crowd, partial(scene.groups["camera"].vary, framing, "face_size"), rng)
    else:
        cells = grid_cells(camera, crowd.faces, rng)
    people = cast.crowd(position.person, crowd.faces, scene.most_faces)
    outfit = (*seed, position.appearance // scene.redraw.every) if scene.redraw else ()
    actors = []
    for k, (person, cell) in enumerate(zip(people, cells, strict=True)):
        own = scene.draw("view", position.view_cell, *keys, k) if k else shared
        if k and (car.seated or own["driver"].seated):  # a passenger sits in the same car
            own["driver"] = replace(own["driver"], seated=car.seated, side=car.side)
        detail_px = detail_px_for(cell.box_px) if is_scattered and not own["camera"].distance_m else 0
        who = person, position.look_cell, outfit, detail_px
        head, pose = head_of(*who), own["pose"].summed()
        if car.seated:
            rest = car.place(own["driver"], k, pose)
        else:
            rest = Placement(pose, own["camera"].place(head, pose, camera, cell), pose.head_from_torso())
        infrared = infrared_person(head, cast.look(scene, *who)) if framing.infrared else None
        actors.append(Actor(infrared.head if infrared else head, own, rest, (*keys, k), infrared))
    return Staging(shared, camera, tuple(actors), photos, keys)
