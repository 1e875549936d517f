"""Where the reference points, the landmarks and the outline of a posed head lie."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.synth.heads.head import Head
from facewright.synth.heads.jaw_outline import even_spacing, outermost_steps
from facewright.synth.heads.points import JAW_POINTS, LANDMARKS, Anchors, uncross
from facewright.synth.render.camera import Camera
from facewright.synth.render.transform import Transform

METRE_DIGITS = 7


class FacePoints(NamedTuple):
    """A head's named points, then any 68 landmarks, then any 17 points of its outline."""

    in_head: NDArray[np.float64]  # (N, 3) rounded to `METRE_DIGITS`; the others follow from the rounded values
    in_camera: NDArray[np.float64]  # (N, 3)
    normals: NDArray[np.float64]  # (N, 3) in camera axes
    in_image: NDArray[np.float64]  # (N, 2)


def face_points(head: Head, camera_from_head: Transform, camera: Camera, with_landmarks: bool) -> FacePoints:
    """Locate the points of a `head` that a `camera` sees at `camera_from_head`, `with_landmarks` if it has any."""
    landmarks = head.landmarks if with_landmarks else None
    paths = None if landmarks is None else head.jaw_paths
    anchors, named = _joined(head.points, landmarks, paths), len(head.points.corners)
    count = named + LANDMARKS * (landmarks is not None) + JAW_POINTS * (paths is not None)
    found = np.empty((3, count, 3))
    lens = float(camera.focal_px), camera.width / 2, camera.height / 2
    view = camera_from_head.rotation, camera_from_head.translation, lens
    _place(head.mesh.vertices, head.mesh.normals, anchors.corners, anchors.weights, named, view, found)
    return FacePoints(found[0].round(METRE_DIGITS), found[1], found[2], camera.project(found[1]))


@lru_cache(16)
def _joined(*groups: Anchors | None) -> Anchors:
    """The heads of one population share their anchors."""
    return Anchors.join([group for group in groups if group is not None])


@inlined
def _turned(rotation: NDArray[np.float64], vectors: NDArray[np.float64], row: int, axis: int) -> float:
    a, b, c = rotation[axis, 0], rotation[axis, 1], rotation[axis, 2]
    return a * vectors[row, 0] + b * vectors[row, 1] + c * vectors[row, 2]


@inlined
def _project(places: NDArray[np.float64], view: tuple, pixels: NDArray[np.float64]) -> None:
    rotation, translation, (focal_px, centre_x, centre_y) = view
    for row in range(len(places)):
        scale = focal_px / (_turned(rotation, places, row, 2) + translation[2])
        pixels[row, 0] = (_turned(rotation, places, row, 0) + translation[0]) * scale + centre_x
        pixels[row, 1] = (_turned(rotation, places, row, 1) + translation[1]) * scale + centre_y


@kernel
def _place(
    vertices: NDArray[np.float32],
    vertex_normals: NDArray[np.float32],
    corners: NDArray[np.int32],
    weights: NDArray[np.float64],
    named: int,
    view: tuple,
    found: NDArray[np.float64],
) -> None:
    """Fill `found` with the first three fields of `FacePoints`. The outline is chosen as a pinhole would see it."""
    rotation, translation, paths = view[0], view[1], named + LANDMARKS
    places, normals = np.zeros((len(corners), 3)), np.zeros((len(corners), 3))
    for row in range(len(corners)):
        for corner in range(3):
            for axis in range(3):
                places[row, axis] += weights[row, corner] * vertices[corners[row, corner], axis]
                normals[row, axis] += weights[row, corner] * vertex_normals[corners[row, corner], axis]
    if len(corners) > named:
        uncross(places[named:paths])
    if len(corners) > paths:
        pixels, outline = np.empty((len(corners) - paths, 2)), np.empty((2, JAW_POINTS, 3))
        _project(places[paths:], view, pixels)
        steps = outermost_steps(pixels, rotation)
        for row in range(JAW_POINTS):
            for axis in range(3):
                outline[0, row, axis] = places[paths + steps[row], axis]
                outline[1, row, axis] = normals[paths + steps[row], axis]
        _project(outline[0], view, pixels)
        spacing = even_spacing(pixels[:JAW_POINTS])
        for row in range(JAW_POINTS):
            for axis in range(3):
                places[paths + row, axis] = normals[paths + row, axis] = 0.0
                for other in range(JAW_POINTS):
                    places[paths + row, axis] += spacing[row, other] * outline[0, other, axis]
                    normals[paths + row, axis] += spacing[row, other] * outline[1, other, axis]
    in_head = found[0]
    for row in range(len(in_head)):
        for axis in range(3):
            in_head[row, axis] = np.rint(places[row, axis] * 10.0**METRE_DIGITS) / 10.0**METRE_DIGITS
        for axis in range(3):
            found[1, row, axis] = _turned(rotation, in_head, row, axis) + translation[axis]
            found[2, row, axis] = _turned(rotation, normals, row, axis)
