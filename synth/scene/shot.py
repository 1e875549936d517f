"""One view: the heads, in their poses and expressions, before a camera."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.synth.heads.head import Head
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.transform import Transform
from facewright.synth.scene.background import BackgroundPhotos
from facewright.synth.scene.cast import Cast
from facewright.synth.scene.framing import crowd_cells
from facewright.synth.scene.pose import Pose
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import SweepPosition

_FACE_M = np.array([0, -0.03, -0.02])  # where lights are aimed


@dataclass(frozen=True, eq=False)
class PosedHead:
    head: Head  # with its expression applied
    expression: dict[str, float]
    pose: Pose
    camera_from_head: Transform
    mesh_index: int  # in the stage; its attire follows it


@dataclass(frozen=True, eq=False)
class Shot:
    world: World
    figures: tuple[PosedHead, ...]
    background: NDArray[np.uint8]
    grey: bool


def compose_shot(
    scene: Scene,
    cast: Cast,
    slot: SweepPosition,
    seed: tuple[int, ...],
    head_of: Callable[[int, int], Head],
    photos: BackgroundPhotos,
) -> Shot:
    """`head_of` takes a person and a look's cell. In a crowd, others of the `cast` join the slot's own."""
    keys = (*seed, slot.view)
    shared = scene.draw("view", slot.view_cell, *keys)
    camera, rng = shared["camera"].camera, stream("staging", *keys)
    figures: list[PosedHead] = []
    meshes: list[PlacedMesh] = []
    people = cast.crowd(slot.person, shared["crowd"].faces, int(scene.groups["crowd"].high("faces", 0.999)))
    for k, spot in enumerate(crowd_cells(camera, len(people), rng)):
        own = scene.draw("view", slot.view_cell, *keys, k) if k else shared
        neutral, pose = head_of(people[k], slot.look_cell), own["pose"]
        camera_from_head = own["camera"].place(neutral, pose, camera, spot)
        weights = own["expression"].weights(stream("mood", *keys, k))
        head = pose.bend(neutral.expressing(weights))
        figures.append(PosedHead(head, weights, pose, camera_from_head, len(meshes)))
        meshes += [PlacedMesh(mesh, camera_from_head) for mesh in (head.mesh, *head.attire)]
        meshes += own["occluders"].before(camera_from_head, stream("occluder", *keys, k))
    focus = np.mean([figure.camera_from_head(_FACE_M) for figure in figures] or [np.array([0.0, 0.0, 1.0])], axis=0)
    background = shared["background"].image(camera, photos, stream("backdrop", *keys))
    return Shot(
        World(camera, tuple(meshes), focus, shared["camera"].antialias),
        tuple(figures),
        background,
        shared["camera"].grey,
    )
