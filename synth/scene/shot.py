"""One view: the heads, in their poses and expressions, before a camera."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from facewright.core.streams import stream
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.measures import TYPICAL_BOX_M
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.transform import Transform
from facewright.synth.scene.background import Backdrop, BackgroundPhotos
from facewright.synth.scene.cast import Cast, detail_px_for
from facewright.synth.scene.crowd import grid_cells, scattered_cells
from facewright.synth.scene.pose import Pose
from facewright.synth.scene.scene import Scene
from facewright.synth.scene.sweep import SweepPosition

_FACE_M = np.array([0, -0.03, -0.02])  # where lights are aimed
# The body is made whole if the image reaches any of these places around the chest.
_BUST_END_M = np.array([(-0.2, -0.31, -0.1), (0.2, -0.31, -0.1), (0, -0.31, 0.03), (0, -0.31, -0.22)])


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
    """

    head: Head
    expression: dict[str, float]
    pose: Pose
    camera_from_head: Transform
    mesh_index: int
    gesture: str
    occluder: str


@dataclass(frozen=True, eq=False)
class Shot:
    """A view before it is lit: its `world`, the `heads` in it, its `background`, and whether it is `grey`."""

    world: World
    heads: tuple[PosedHead, ...]
    background: Backdrop
    grey: bool


def compose_shot(
    scene: Scene,
    cast: Cast,
    position: SweepPosition,
    seed: tuple[int, ...],
    head_of: Callable[[int, int, tuple[int, ...], int], Head],
    photos: BackgroundPhotos,
) -> Shot:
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
    camera, crowd, rng = shared["camera"].camera, shared["crowd"], stream("staging", *keys)
    if is_scattered := crowd.layout == "scattered":
        cells = scattered_cells(camera, crowd, partial(scene.groups["camera"].vary, shared["camera"], "face_size"), rng)
    else:
        cells = grid_cells(camera, crowd.faces, rng)
    people = cast.crowd(position.person, crowd.faces, scene.most_faces)
    outfit = (*seed, position.appearance // scene.redraw.every) if scene.redraw else ()
    heads: list[PosedHead] = []
    meshes: list[PlacedMesh] = []
    for k, (person, cell) in enumerate(zip(people, cells, strict=True)):
        own = scene.draw("view", position.view_cell, *keys, k) if k else shared
        detail_px = detail_px_for(cell.box_px) if is_scattered and not own["camera"].distance_m else 0
        neutral, pose = head_of(person, position.look_cell, outfit, detail_px), own["pose"].summed()
        camera_from_head = own["camera"].place(neutral, pose, camera, cell)
        weights = own["expression"].seen_from(camera_from_head).weights(stream("mood", *keys, k))
        box_px = TYPICAL_BOX_M * camera.focal_px / camera_from_head.translation[2]
        head_from_torso = pose.head_from_torso()
        full_length = camera.project(camera_from_head(head_from_torso(_BUST_END_M)))[:, 1].min() < camera.height
        stance = Stance(weights, head_from_torso, camera_from_head, box_px, bool(full_length))
        head, may_cover = pose.bend(neutral.expressing(weights)), own["occluders"].chance > 0
        head, held, gesture = own["hands"].posed(head, stance, may_cover, stream("limbs", *keys, k))
        in_front, occluder = own["occluders"].meshes(stance, stream("occluder", *keys, k))
        heads.append(PosedHead(head, weights, pose, camera_from_head, len(meshes), gesture, occluder))
        meshes += [PlacedMesh(mesh, camera_from_head) for mesh in (head.mesh, *head.attire, *held)]
        meshes += in_front
    faces = [posed.camera_from_head(_FACE_M) for posed in heads] or [np.array([0.0, 0.0, 1.0])]
    focus = sum(faces[1:], faces[0]) / len(faces)
    background = shared["background"].backdrop(camera, photos, stream("backdrop", *keys))
    world = World(camera, tuple(meshes), focus, shared["camera"].antialias)
    return Shot(world, tuple(heads), background, shared["camera"].grey)
