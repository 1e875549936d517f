"""The labels of a shot. They come from its geometry, so they are the same whichever back end draws it."""

import math
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import BOX_PER_EYE_DISTANCE, POINT_NAMES
from facewright.synth.dataset.eye_labels import eye_labels
from facewright.synth.dataset.face_box import face_box_and_hidden
from facewright.synth.dataset.point_labels import face_points
from facewright.synth.dataset.sample import FaceLabels
from facewright.synth.heads.points import LANDMARKS
from facewright.synth.render.backends import view_of
from facewright.synth.render.cpu import CpuBackend
from facewright.synth.render.geometry import flatten
from facewright.synth.render.interface import World
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.raster import TRIANGLE_MASK, rasterise
from facewright.synth.render.scratch import padded
from facewright.synth.render.strands.labels import StrandPixels
from facewright.synth.render.visibility import STATES, visibility
from facewright.synth.scene.shot import PosedHead, Shot

MAP_NAMES = ("depth", "normals", "albedo", "segmentation", "instances", "correspondence", "alpha")

_PIXEL_DIGITS = 4


@dataclass(frozen=True)
class Labeller:
    """Computes the labels that a dataset asks for.

    Attributes:
        landmarks: Whether faces get the 68 landmarks, the outline and the labels of their eyes.
        weights: Whether they get the weights of their identity and expression.
        maps: The per-pixel labels, among `MAP_NAMES`.
    """

    landmarks: bool = True
    weights: bool = True
    maps: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if unknown := [name for name in self.maps if name not in MAP_NAMES]:
            raise InputError(f"labels.maps: there is no {unknown[0]}; choose from {', '.join(MAP_NAMES)}")

    def faces(self, shot: Shot) -> list[FaceLabels]:
        """Return the labels of each face in a `shot`."""
        return [self._face(shot.world, posed) for posed in shot.heads]

    def pixel_maps(self, shot: Shot) -> dict[str, NDArray]:
        """Return the per-pixel labels of a `shot`, by name."""
        of_people = {"instances": _instances, "alpha": _alpha}
        maps = PixelMaps(shot.world) if set(self.maps) - of_people.keys() else None
        return {name: of_people[name](shot) if name in of_people else getattr(maps, name)() for name in self.maps}

    def _face(self, world: World, posed: PosedHead) -> FaceLabels:
        head, transform, names = posed.head, posed.camera_from_head, posed.head.point_names
        in_head, in_camera, normals, in_image = face_points(head, transform, world.camera, self.landmarks)
        numbered = slice(len(names), len(names) + LANDMARKS)
        found = visibility(world, posed.mesh_index, in_camera, normals)
        states = [STATES[state] for state in found.tolist()]
        pixels, places = in_image.round(_PIXEL_DIGITS).tolist(), in_head.tolist()
        translation = transform.translation.tolist()

        x, y = (sum(axis) / len(axis) for axis in zip(*in_image[: len(POINT_NAMES)].tolist(), strict=True))
        side = BOX_PER_EYE_DISTANCE * math.dist(places[0], places[1]) * world.camera.focal_px_at(x, y) / translation[2]
        face_box, hidden = face_box_and_hidden(world, posed)
        face: FaceLabels = {
            "head": head.name,
            "yaw_deg": posed.pose.yaw_deg,
            "pitch_deg": posed.pose.pitch_deg,
            "roll_deg": posed.pose.roll_deg,
            "box": [round(value, _PIXEL_DIGITS) for value in (x - side / 2, y - side / 2, side, side)],
            "face_box": face_box,
            "hidden": hidden,
            "gesture": posed.gesture,
            "occluder": posed.occluder,
            "rotation": transform.rotation.tolist(),
            "translation": translation,
            "points": dict(zip(names, pixels, strict=False)),
            "points_3d": dict(zip(names, places, strict=False)),
            "visible": {name: state == "visible" for name, state in zip(names, states, strict=False)},
            "visibility": dict(zip(names, states, strict=False)),
        }
        if len(places) > numbered.start:
            face["landmarks"], face["landmarks_3d"], face["landmarks_visibility"] = (
                pixels[numbered],
                places[numbered],
                states[numbered],
            )
        if len(places) > numbered.stop:
            face["outline"], face["outline_visibility"] = pixels[numbered.stop :], states[numbered.stop :]
        if self.landmarks:
            face.update(eye_labels(posed, world.camera))
        face.update(cast(FaceLabels, posed.driving))
        if head.traits:
            face["traits"] = dict(head.traits)
        if self.weights and head.identity is not None:
            face["identity"] = head.identity.astype(float).round(4).tolist()
        if self.weights and (shapes := head.expression_names):
            face["expression"] = {name: posed.expression.get(name, 0.0) for name in shapes}
        return face


def _person_numbers(shot: Shot) -> NDArray[np.uint8]:
    """For each mesh, 1 + the index of the person whom it is part of, or 0."""
    numbers = np.zeros(len(shot.world.meshes), np.uint8)
    for number, posed in enumerate(shot.heads, 1):
        numbers[posed.mesh_index :][: 1 + len(posed.head.attire)] = number
    return numbers


def _alpha(shot: Shot) -> NDArray[np.uint8]:
    return np.rint(255 * view_of(CpuBackend(), shot.world).alpha(_person_numbers(shot) > 0)).astype(np.uint8)


def _instances(shot: Shot) -> NDArray[np.uint8]:
    """Only the nearest triangle at each pixel is needed, which costs far less than the other maps."""
    camera, geometry, numbers = shot.world.camera, flatten(shot.world), _person_numbers(shot)
    shape = camera.height, padded(camera.width)
    nearness, ids = np.empty(shape, np.float32), np.full(shape, len(geometry.uvs), np.int32)
    rasterise(geometry.screen, 1, geometry.faces, nearness, ids)
    by_triangle = np.append(numbers[geometry.owners].take(geometry.faces.surfaces), np.uint8(0))
    image = by_triangle.take(ids[:, : camera.width] & TRIANGLE_MASK)
    strands = StrandPixels.of(shot.world, nearness)
    image.put(strands.pixels, numbers[strands.meshes])
    return image
