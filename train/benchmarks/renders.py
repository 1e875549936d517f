"""Unseen renders as benchmarks, scored by the same rules as photos."""

from collections.abc import Sequence

import numpy as np

from facewright.core.errors import InputError
from facewright.core.face_points import BOX_PER_EYE_DISTANCE
from facewright.media.images import rgb
from facewright.models.face import Face
from facewright.synth.dataset.sample import FaceLabels, Sample
from facewright.train.benchmarks.benchmark import BenchmarkImage
from facewright.train.benchmarks.detection import DetectionBenchmark, LabelledBoxes
from facewright.train.benchmarks.landmarks import LandmarkBenchmark
from facewright.train.benchmarks.verification import VerificationBenchmark

_TITLE = "unseen renders"
_LEAST_HEIGHTS_PX = {"easy": 50, "medium": 30, "hard": 10}  # of `face_box`, about as in WIDER FACE's levels
_MOST_HIDDEN, _MOST_YAW_DEG, _LEAST_BOX_PX = 0.5, 100, 24  # of a face that counts
_CORNERS_PER_EYE_DISTANCE = 1.4  # on the mean head, seen from the front


def detection_on(samples: Sequence[Sample]) -> DetectionBenchmark:
    """Finding the faces of the `samples`, in three levels by size."""
    labels = []
    for sample in samples:
        faces = [face for face in sample["faces"] if face.get("face_box")]
        boxes, clear = (
            np.array([face["face_box"] for face in faces], float).reshape(-1, 4),
            np.array(list(map(_is_clear, faces)), bool),
        )
        labels.append(
            LabelledBoxes(boxes, {name: clear & (boxes[:, 3] >= least) for name, least in _LEAST_HEIGHTS_PX.items()})
        )
    images = [
        BenchmarkImage(rgb(sample["image"]), f"image {index}", heads=[face["head"] for face in sample["faces"]])
        for index, sample in enumerate(samples)
    ]
    return DetectionBenchmark("test_detection", _TITLE, images, labels)


def landmarks_on(samples: Sequence[Sample]) -> LandmarkBenchmark:
    """Placing landmarks on the faces of the `samples`, from their true boxes. The unit is as seen from the front."""
    images, faces = _single_faces(samples, "landmarks")
    landmarks = np.array([[*face.get("outline", face["landmarks"][:17]), *face["landmarks"][17:]] for face in faces])
    units = np.array([face["box"][2] for face in faces]) * _CORNERS_PER_EYE_DISTANCE / BOX_PER_EYE_DISTANCE
    return LandmarkBenchmark("test_landmarks", _TITLE, images, landmarks, units)


def verification_on(samples: Sequence[Sample]) -> VerificationBenchmark:
    """Pairing each face of the `samples` with one of the same person and one of another, from their true points."""
    benchmark = VerificationBenchmark.among("test_verification", _TITLE, _single_faces(samples, "points")[0])
    if benchmark is None:
        raise InputError("the test needs two people or more, and two images of one; raise test.count")
    return benchmark


def _is_clear(face: FaceLabels) -> bool:
    return face.get("hidden", 0) <= _MOST_HIDDEN and abs(face["yaw_deg"]) <= _MOST_YAW_DEG


def _single_faces(samples: Sequence[Sample], needed: str) -> tuple[list[BenchmarkImage], list[FaceLabels]]:
    images, faces = [], []
    for index, sample in enumerate(samples):
        for face in sample["faces"]:
            if needed in face and _is_clear(face) and face["box"][2] >= _LEAST_BOX_PX:
                (x, y, width, height), points = face["box"], {name: (x, y) for name, (x, y) in face["points"].items()}
                given = Face((x, y, width, height), 1, points=points)
                images.append(BenchmarkImage(rgb(sample["image"]), f"image {index}", given, [face["head"]]))
                faces.append(face)
    if not faces:
        raise InputError(f"the test images show no clear face with {needed}; see test.count")
    return images, faces
