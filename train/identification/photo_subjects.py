"""Finding the one person in a photo that is meant to show only them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.images import read_image
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.models.protocols import FaceDetector
from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.scene.pose import Pose

_SMALLEST_PX, _SMALLEST_SHARE = 32, 0.05  # of the subject's box, in pixels and as a share of the shorter side
_BEST_YAWS_DEG = 0, 45, 85  # the views that a head is fitted to, if there is a choice
_SIMILAR_SIZE = 0.6  # a face this large beside the largest could as well be the one that is meant
_CONFIDENT_SCORE = 0.2  # a lower score beside a good one is likelier an ear or a collar than a second person


class PersonPhotos(NamedTuple):
    """What was read from one person's photos.

    Attributes:
        paths: The photos that can be used.
        face_crops: The face in each.
        problems: The path of each other photo, with the cause.
        hashes: The hashes of the photos that can be used.
    """

    paths: list[Path]
    face_crops: list[FaceCrop]
    problems: list[str]
    hashes: PhotoHashes


def read_face_crop(path: Path, detector: FaceDetector) -> FaceCrop:
    """The one face in the photo at `path`, as found by a `detector` that gives landmarks.

    A photo with no face, or with several of like size, is refused.
    """
    return _read(path, detector)[0]


def _read(path: Path, detector: FaceDetector) -> tuple[FaceCrop, PhotoHashes]:
    photo = read_image(path)
    smallest = max(_SMALLEST_PX, _SMALLEST_SHARE * min(photo.shape[:2]))
    faces = detector.detect(photo, min_face=smallest)
    if not faces:
        raise InputError(f"{path}: no face was found; it must be {smallest:.0f} pixels wide or more")
    faces = [face for face in faces if face.score >= min(_CONFIDENT_SCORE, faces[0].score / 2)]
    face = max(faces, key=lambda face: face.box[2])
    if (alike := sum(other.box[2] > _SIMILAR_SIZE * face.box[2] for other in faces)) > 1:
        raise InputError(f"{path}: it shows {alike} faces of like size; crop it to one")
    keypoints = np.array([*(face.points[name] for name in POINT_NAMES), *face.outlined_landmarks])
    face_crop = FaceCrop.cut(photo, keypoints, face.box[2], Pose(face.yaw_deg, face.pitch_deg, face.roll_deg))
    return face_crop, PhotoHashes.of(photo, face.box)


def read_face_crops(paths: Iterable[Path], detector: FaceDetector) -> PersonPhotos:
    """`read_face_crop` for each of the `paths` with this `detector`. Refusals are collected instead of raised."""
    read, problems = {}, []
    for path in paths:
        try:
            read[path] = _read(path, detector)
        except InputError as error:
            problems.append(str(error))
    hashes = PhotoHashes.join([own for _, own in read.values()])
    return PersonPhotos(list(read), [face_crop for face_crop, _ in read.values()], problems, hashes)


def best_views(face_crops: Sequence[FaceCrop]) -> list[FaceCrop]:
    """Up to three of the `face_crops`: those nearest to the front view, the half profile and the profile."""
    remaining, chosen = list(face_crops), []
    for yaw in _BEST_YAWS_DEG[: len(remaining)]:
        distances = [abs(abs(face_crop.pose.yaw_deg) - yaw) for face_crop in remaining]
        chosen.append(remaining.pop(int(np.argmin(distances))))
    return chosen
