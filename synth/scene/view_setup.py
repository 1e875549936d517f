"""Drawing one view: its camera, its people and where they stand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.core.streams import stream
from facewright.synth.heads.head import Head
from facewright.synth.render.calibrated import CalibratedCamera
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.subdivision import subdivided
from facewright.synth.scene.actor import Actor
from facewright.synth.scene.background import Backdrop, BackgroundPhotos
from facewright.synth.scene.cabin import cabin
from facewright.synth.scene.cast import Cast, detail_px_for
from facewright.synth.scene.crowd import grid_cells, scattered_cells
from facewright.synth.scene.framing import NEAREST_M
from facewright.synth.scene.infrared import infrared_person
from facewright.synth.scene.placement import Placement
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.shot import PosedHead, Shot
from facewright.synth.scene.sweep import SweepPosition

_FACE_M = np.array([0, -0.03, -0.02])  # where lights are aimed


@dataclass(frozen=True, eq=False)
class ViewSetup:
    """All of a view that the frames of a sequence share.

    Attributes:
        drawn: The draws of the view's groups that hold for everyone in it.
        camera: Its camera.
        actors: Its people.
        photos: The user's photos and environment maps.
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


def draw_view(
    scene: Scene,
    cast: Cast,
    position: SweepPosition,
    seed: tuple[int, ...],
    head_of: Callable[[int, int, tuple[int, ...], int], Head],
    photos: BackgroundPhotos,
) -> ViewSetup:
    """Draw one view.

    Args:
        scene: The parameters to draw from.
        cast: The people. In a crowd, others of them join the position's own.
        position: The view's place in its sweep.
        seed: The dataset's seed.
        head_of: Takes the arguments of `Cast.head` that follow the scene, and may cache the result.
        photos: The user's photos and environment maps.
    """
    keys = (*seed, position.view)
    shared = scene.draw("view", position.view_cell, *keys)
    framing, crowd, car, rng = shared["camera"], shared["crowd"], shared["driver"], stream("staging", *keys)
    camera = scene.calibration.applied_to(framing.camera)
    if is_scattered := crowd.layout == "scattered" and not car.seated:
        face_size = partial(scene.group_in("camera", position.view_cell).vary, framing, "face_size")
        cells = scattered_cells(camera, crowd, face_size, rng)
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
            if rest.camera_from_head.translation[2] < NEAREST_M:  # the seat is beside or behind the camera
                continue
        else:
            rest = Placement(pose, own["camera"].place(head, pose, camera, cell), pose.head_from_torso())
        infrared = infrared_person(head, cast.look(scene, *who)) if framing.infrared else None
        held = cast.held_by(person, outfit)
        actors.append(Actor(infrared.head if infrared else head, held, own, rest, (*keys, k), infrared))
    return ViewSetup(shared, camera, tuple(actors), photos, keys)
