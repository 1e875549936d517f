"""The labels of a face's eyes: where they look, how far they are open, and where their irises lie."""

import math
from typing import TYPE_CHECKING, TypedDict
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import LID_PAIRS
from facewright.core.jit import kernel
from facewright.synth.heads.appearance.organs.eyeball import IRIS_RADIUS_MM, pupil_of
from facewright.synth.heads.eyes import SIDES, gaze_angles
from facewright.synth.heads.lips import gaps_m
from facewright.synth.heads.points import Anchors
from facewright.synth.render.camera import Camera

if TYPE_CHECKING:  # importing it would have every change to a scene compile this module's kernel again
    from facewright.synth.scene.shot import PosedHead

# The pupil's centre, then the iris's edge towards the face's left, top, right and bottom.
_IRIS_M = IRIS_RADIUS_MM / 1000 * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
_NEIGHBOURS = 8  # vertices between which a point is interpolated
_LIDS = LID_PAIRS.reshape(-1, 2)
# The anchors of the irises, by the landmarks' anchors, which the heads of a population share.
_IRISES: WeakKeyDictionary[Anchors, tuple[NDArray, ...]] = WeakKeyDictionary()
_PIXEL_DIGITS, _DIGITS = 4, 7


class EyeLabels(TypedDict, total=False):
    """Each label is a pair: the face's right eye, then its left."""

    gaze: list[list[float]]  # the line of sight, as a unit vector in camera axes
    eye_openness: list[float]  # the gap between the lids in metres, 0 when shut
    iris: list[list[list[float]]]  # pixels: the pupil's centre, then four points on the iris's edge


def eye_labels(posed: "PosedHead", camera: Camera) -> EyeLabels:
    """Return the labels of a `posed` head's eyes, as the `camera` sees them.

    A head without landmarks has none, and one without eyeballs has only `eye_openness`.
    """
    head, transform = posed.head, posed.camera_from_head
    if head.landmarks is None:
        return {}
    vertices, landmarks = head.mesh.vertices, head.landmarks
    gaps = gaps_m(vertices, landmarks.corners, landmarks.weights, _LIDS).tolist()
    labels = EyeLabels(eye_openness=[round(max(gaps[k] + gaps[k + 1], 0.0) / 2, _DIGITS) for k in (0, 2)])
    if len(head.eyeballs) == len(SIDES) and head.mesh.canonical is not None:
        if landmarks not in _IRISES:
            each = (_iris_anchors(head.mesh.canonical, head.eyeballs[side]) for side in SIDES)
            _IRISES[landmarks] = tuple(np.concatenate(arrays) for arrays in zip(*each, strict=True))
        angles = (*gaze_angles(posed.expression, SIDES[0]), *gaze_angles(posed.expression, SIDES[1]))
        neighbours, weights = _IRISES[landmarks]
        gaze, iris = _in_camera(vertices, neighbours, weights, angles, transform.rotation, transform.translation)
        pixels = camera.project(iris).round(_PIXEL_DIGITS).tolist()
        labels["gaze"], labels["iris"] = gaze.tolist(), [pixels[: len(_IRIS_M)], pixels[len(_IRIS_M) :]]
    return labels


def _iris_anchors(canonical: NDArray[np.float32], eyeball: NDArray[np.intp]) -> tuple[NDArray, NDArray]:
    """For each point of the iris that is painted on an `eyeball`, its nearest vertices and their weights."""
    front = eyeball[canonical[eyeball, 2] >= canonical[eyeball, 2].mean()]
    offsets_mm = 1000 * (canonical[front, :2] - (pupil_of(canonical[eyeball]) + _IRIS_M)[:, None])
    near = np.argsort((offsets_mm**2).sum(-1))[:, :_NEIGHBOURS]
    offsets_mm = np.take_along_axis(offsets_mm, near[..., None], 1)
    # A plane is fitted to the neighbours, the nearest counting most, and read at the point.
    trust = 1 / (0.1 + (offsets_mm**2).sum(-1, keepdims=True))
    return front[near], np.linalg.pinv(np.concatenate([trust, trust * offsets_mm], -1))[:, 0] * trust[..., 0]


@kernel
def _in_camera(
    vertices: NDArray[np.float32],
    neighbours: NDArray[np.intp],
    weights: NDArray[np.float64],
    angles: tuple[float, float, float, float],
    rotation: NDArray[np.float64],
    translation: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The two lines of sight, from each eye's yaw and pitch, and the irises' points, all in camera axes."""
    gaze, iris = np.empty((2, 3)), np.empty((len(neighbours), 3))
    for i in range(3):
        a, b, c = rotation[i, 0], rotation[i, 1], rotation[i, 2]
        for eye in range(2):
            yaw, pitch = angles[2 * eye], angles[2 * eye + 1]
            gaze[eye, i] = (a * math.sin(yaw) + c * math.cos(yaw)) * math.cos(pitch) + b * math.sin(pitch)
        for point in range(len(neighbours)):
            iris[point, i] = translation[i]
            for k, v in enumerate(neighbours[point]):
                iris[point, i] += weights[point, k] * (a * vertices[v, 0] + b * vertices[v, 1] + c * vertices[v, 2])
    return gaze, iris
