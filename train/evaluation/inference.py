"""Running a detector over labelled images, and keeping what became of each face."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.media.images import grey
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.windows import Windows
from facewright.models.face import Face, Point
from facewright.models.identification.identifier import face_windows
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.models.pipeline import foreign_parts
from facewright.models.protocols import FaceDetector
from facewright.train.evaluation.cases import Box, Case, Cases, Label
from facewright.train.evaluation.pairing import FALSE_ALARM, pair

_LOWEST_SCORE = -1.0  # down to which the curves go


@dataclass(frozen=True)
class Outcome:
    """A labelled face, a detection, or the two as a pair. None is unknown, and errors are in eye distances.

    `box`, `name` and the conditions come from the label, and `found` and `score` from the detection. `image` is the
    image's index.
    """

    image: int = 0
    name: str | None = None
    box: Box | None = None  # as labelled
    found: Box | None = None
    score: float = -math.inf
    has_points: bool = False
    size_px: float | None = None  # the labelled box's longer side
    point_error: float | None = None
    landmark_error: float | None = None
    yaw_error_deg: float | None = None
    yaw_deg: float | None = None
    light_deg: float | None = None  # the key light's azimuth
    skin_tone: float | None = None
    sex: float | None = None
    age: float | None = None


_FIELDS = {field.name for field in fields(Outcome)}


@dataclass(frozen=True, eq=False)
class DetectionResults:
    """What a detector made of a set of labelled images.

    Attributes:
        groups: A number for each image, which is alike for those of one head, and −1 for those that are left out.
        faces: Every labelled face.
        false_alarms: Every detection of no face.
        points: The (F, 14, 2) points of the faces that were found, in their order.
        windows: The windows of the same faces, for an identifier.
        unreadable: A message for each image that could not be read.
        enrolled: The images that are left out because the identifier learned from them.
    """

    groups: NDArray[np.int64]
    faces: tuple[Outcome, ...]
    false_alarms: tuple[Outcome, ...]
    points: NDArray[np.float32]
    windows: Windows | None
    unreadable: tuple[str, ...]
    enrolled: tuple[str, ...] = ()

    @property
    def images(self) -> int:
        """How many images count."""
        return int((self.groups >= 0).sum())

    @property
    def found(self) -> NDArray[np.bool_]:
        """Whether each labelled face has a detection, however weak."""
        return np.array([face.found is not None for face in self.faces], bool)

    def column(self, field: str) -> NDArray[np.float64]:
        """This `field` of `Outcome` for each face, with NaN where it is unknown."""
        return np.array([getattr(face, field) for face in self.faces], float)

    def groups_of(self, outcomes: tuple[Outcome, ...]) -> NDArray[np.int64]:
        """The group of the image of each of the `outcomes`."""
        return self.groups[[outcome.image for outcome in outcomes]]


def run_detector(
    detector: FaceDetector,
    cases: Cases,
    jobs: int | None,
    *,
    window: Window | None = None,
    threshold: float = 0,
    enrolled: PhotoHashes | None = None,
) -> DetectionResults:
    """Search every image, and pair the detections with the labels.

    Args:
        detector: It must give each face its 14 points.
        cases: The labelled images.
        jobs: The number of workers. A detector of the user's own gets only one.
        window: If given, the faces that are found are also cut out at this size.
        threshold: The score at which a face counts as found. Weaker ones are recorded too, for the curves.
        enrolled: Photos to leave out.
    """
    jobs = 1 if foreign_parts(detector) else jobs
    groups: list[int] = []
    numbers: dict[str | int, int] = {}
    faces: list[Outcome] = []
    false_alarms: list[Outcome] = []
    points, windows, unreadable, known = [], [], [], []
    for image, detections in enumerate(cases.map(partial(_detect_in, detector, window, threshold, enrolled), jobs)):
        if detections is None:
            groups.append(-1)
            known.append(cases.name(image))
            continue
        if isinstance(detections, InputError):
            groups.append(-1)
            unreadable.append(str(detections))
            continue
        head = detections.faces[0].name if detections.faces else None
        groups.append(numbers.setdefault(head or image, len(numbers)))
        faces += [replace(face, image=image) for face in detections.faces]
        false_alarms += [replace(alarm, image=image) for alarm in detections.false_alarms]
        points.append(detections.points)
        windows += [] if detections.windows is None else [detections.windows]
    if known and not points:
        advice = "no image is left to test on, since the identifier was enrolled from these; give it other photos"
        raise InputError("\n".join([f"{advice}:", *known, *unreadable]))
    if not points:
        raise InputError(f"no image can be read; {unreadable[0]}" if unreadable else "there is no image to test on")
    joined = np.concatenate(points), Windows.join(windows) if windows else None
    return DetectionResults(
        np.array(groups), tuple(faces), tuple(false_alarms), *joined, tuple(unreadable), tuple(known)
    )


def _detect_in(
    detector: FaceDetector, window: Window | None, threshold: float, enrolled: PhotoHashes | None, case: Case
) -> DetectionResults | None:
    """Without a box nothing can vouch for a weak detection, so only one that passes the threshold is taken."""
    if enrolled and case.image in enrolled:
        return None
    boxes = [label.box for label in case.labels if label.box]
    boxed = len(boxes) == len(case.labels)
    lowest = min(threshold, _LOWEST_SCORE) if boxed else threshold
    found = detector.detect(case.image, min_face=case.min_face, threshold=lowest)
    size = case.image.shape[1], case.image.shape[0]
    pairs = pair([face.box for face in found], boxes, case.ignored, size).tolist() if boxed else [0][: len(found)]
    chosen = {label: index for index, label in enumerate(pairs) if label >= 0}
    faces = [_outcome(label, found[chosen[n]] if n in chosen else None) for n, label in enumerate(case.labels)]
    false_alarms = [Outcome(found=found[n].box, score=found[n].score) for n, p in enumerate(pairs) if p == FALSE_ALARM]
    shapes = Shapes.of_faces([found[chosen[label]] for label in sorted(chosen)])
    windows = face_windows(Pyramid(grey(case.image)), shapes, window) if window else None
    points = shapes.points.astype(np.float32)
    return DetectionResults(np.zeros(1, int), tuple(faces), tuple(false_alarms), points, windows, ())


def _outcome(label: Label, face: Face | None) -> Outcome:
    conditions: dict[str, Any] = {key: value for key, value in label.conditions.items() if key in _FIELDS}
    size_px = max(label.box[2:]) if label.box else None
    missed = Outcome(name=label.name, box=label.box, has_points=bool(label.points), size_px=size_px, **conditions)
    if face is None:
        return missed
    return replace(
        missed,
        found=face.box,
        score=face.score,
        point_error=_error(label.points, face.points, label.eyes_px),
        landmark_error=_error(label.landmarks, dict(enumerate(face.outlined_landmarks)), label.eyes_px),
        yaw_error_deg=None if missed.yaw_deg is None else abs(face.yaw_deg - missed.yaw_deg),
    )


def _error(true: Mapping[Any, Point], found: Mapping[Any, Point], eyes_px: float) -> float | None:
    distances = [math.dist(point, found[key]) for key, point in true.items() if key in found]
    return fmean(distances) / eyes_px if distances else None
