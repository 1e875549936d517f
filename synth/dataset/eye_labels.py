"""The labels of a face's eyes: where they look, how far they are open, and where their irises lie."""

from functools import lru_cache
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import LID_PAIRS
from facewright.synth.heads.appearance.organs.eyeball import IRIS_RADIUS_MM, pupil_of
from facewright.synth.heads.eyes import SIDES, gaze_rotation
from facewright.synth.render.camera import Camera
from facewright.synth.scene.shot import PosedHead

# The pupil's centre, then the iris's edge towards the face's left, top, right and bottom.
_IRIS_M = IRIS_RADIUS_MM / 1000 * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
_NEIGHBOURS = 8  # vertices between which a point is interpolated
_LIDS = LID_PAIRS.ravel()
_PIXEL_DIGITS, _DIGITS = 4, 7


class EyeLabels(TypedDict, total=False):
    """Each label is a pair: the face's right eye, then its left."""

    gaze: list[list[float]]  # the line of sight, as a unit vector in camera axes
    eye_openness: list[float]  # the gap between the lids in metres, 0 when shut
    iris: list[list[list[float]]]  # pixels: the pupil's centre, then four points on the iris's edge


def eye_labels(posed: PosedHead, camera: Camera) -> EyeLabels:
    """Return the labels of a `posed` head's eyes, as the `camera` sees them.

    A head without landmarks has no `eye_openness`, and one without eyeballs has neither `gaze` nor `iris`.
    """
    head, transform, labels = posed.head, posed.camera_from_head, EyeLabels()
    vertices, canonical = head.mesh.vertices, head.mesh.canonical
    if head.landmarks is not None:
        heights = head.landmarks[_LIDS].locate(vertices)[:, 1].tolist()
        gaps = [max(upper - lower, 0.0) for upper, lower in zip(heights[::2], heights[1::2], strict=True)]
        labels["eye_openness"] = [round((gaps[k] + gaps[k + 1]) / 2, _DIGITS) for k in (0, 2)]
    if len(head.eyeballs) == len(SIDES) and canonical is not None:
        sights = np.array([gaze_rotation(posed.expression, side)[:, 2] for side in SIDES])
        labels["gaze"] = (sights @ transform.rotation.T).round(_DIGITS).tolist()
        eyeballs = [head.eyeballs[side] for side in SIDES]
        irises = [_iris_weights(canonical.take(eye, 0).tobytes()) @ vertices.take(eye, 0) for eye in eyeballs]
        labels["iris"] = (
            camera.project(transform(np.concatenate(irises))).round(_PIXEL_DIGITS).reshape(2, -1, 2).tolist()
        )
    return labels


@lru_cache(maxsize=8)
def _iris_weights(canonical: bytes) -> NDArray[np.float32]:
    """The (5, N) weights of an eyeball's vertices that give the painted iris's points, from their canonical places."""
    eyeball = np.frombuffer(canonical, np.float32).reshape(-1, 3)
    front = np.flatnonzero(eyeball[:, 2] >= eyeball[:, 2].mean())
    weights = np.zeros((len(_IRIS_M), len(eyeball)), np.float32)
    for row, point in zip(weights, pupil_of(eyeball) + _IRIS_M, strict=True):
        offsets_mm = 1000 * (eyeball[front, :2] - point)
        near = np.argsort((offsets_mm**2).sum(1))[:_NEIGHBOURS]
        # A plane is fitted to the neighbours, the nearest counting most, and read at the point.
        trust = 1 / (0.1 + (offsets_mm[near] ** 2).sum(1))
        row[front[near]] = np.linalg.pinv(np.c_[np.ones(len(near)), offsets_mm[near]] * trust[:, None])[0] * trust
    return weights
