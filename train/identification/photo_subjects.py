"""Finding the one person in a photo that is meant to show only them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facewright.core.errors import InputError
from facewright.media.images import read_image
from facewright.models.cascade.detector import Detector
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.scene.pose import Pose

_SMALLEST_PX, _SMALLEST_SHARE = 32, 0.05  # of a sitter's box, and of the photo's shorter side
_BEST_YAWS_DEG = 0, 45, 85  # the views that a head is fitted to, if there is a choice
_LIKE_SIZE = 0.6  # a face this large beside the largest could as well be the one that is meant
_SURE = 0.2  # a lower score beside a good one is likelier an ear or a collar than a second person


class Album(NamedTuple):
    """One person's photos."""

    face_crops: list[FaceCrop]  # of those that can be used
    faults: list[str]  # each other one's path, with the cause
    hashes: PhotoHashes  # of those that can be used


def read_face_crop(path: Path, detector: Detector) -> FaceCrop:
    return _read(path, detector)[0]


def _read(path: Path, detector: Detector) -> tuple[FaceCrop, PhotoHashes]:
    photo = read_image(path)
    smallest = max(_SMALLEST_PX, _SMALLEST_SHARE * min(photo.shape[:2]))
    faces = detector.detect(photo, min_face=smallest)
    if not faces:
        raise InputError(f"{path}: no face was found; it must be upright, and {smallest:.0f} pixels wide or more")
    faces = [face for face in faces if face.score >= min(_SURE, faces[0].score / 2)]
    face = max(faces, key=lambda face: face.box[2])
    if (alike := sum(other.box[2] > _LIKE_SIZE * face.box[2] for other in faces)) > 1:
        raise InputError(f"{path}: it shows {alike} faces of like size; crop it to one")
    marks = np.array([*face.points.values(), *face.landmarks])
    face_crop = FaceCrop.cut(photo, marks, face.box[2], Pose(face.yaw_deg, face.pitch_deg, face.roll_deg))
    return face_crop, PhotoHashes.of(photo, face.box)


def read_face_crops(paths: Iterable[Path], detector: Detector) -> Album:
    read, faults = [], []
    for path in paths:
        try:
            read.append(_read(path, detector))
        except InputError as error:
            faults.append(str(error))
    return Album([face_crop for face_crop, _ in read], faults, PhotoHashes.join([hashes for _, hashes in read]))


def best_views(face_crops: Sequence[FaceCrop]) -> list[FaceCrop]:
    left, chosen = list(face_crops), []
    for yaw in _BEST_YAWS_DEG[: len(left)]:
        chosen.append(left.pop(int(np.argmin([abs(abs(face_crop.pose.yaw_deg) - yaw) for face_crop in left]))))
    return chosen
