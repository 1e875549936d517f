"""Running a detector over labelled images, and keeping what became of each face."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from statistics import fmean
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.threads import progress
from facewright.models.embeddings import embeddings
from facewright.models.face import Face, Point
from facewright.models.identification.identifier import Identifier
from facewright.models.pipeline import foreign_parts
from facewright.models.protocols import Embedder, FaceDetector, LandmarkModel
from facewright.train.evaluation.box_style import ROUGH_OVERLAP, UNCHANGED, Boxes, box_style
from facewright.train.evaluation.cases import Box, Case, Cases, Label
from facewright.train.evaluation.pairing import FALSE_ALARM, pair
from facewright.train.evaluation.predictions import Predictions

_LOWEST_SCORE = -1.0  # down to which the curves go


@dataclass(frozen=True)
class Outcome:
    """A labelled face, a detection, or the two as a pair. None is unknown, and errors are in eye distances.

    `box`, `name` and the conditions come from the label, and `found`, `score`, `points` and `embedding` from the
    detection. `image` is the image's index.
    """

    image: int = 0
    name: str | None = None
    box: Box | None = None  # as labelled
    found: Box | None = None
    score: float = -math.inf
    points: tuple[Point, ...] = ()  # for pictures: its named points, or else its landmarks
    has_points: bool = False  # whether the label has reference points, and the model is asked for them
    size_px: float | None = None  # the labelled box's longer side
    point_error: float | None = None
    landmark_error: float | None = None
    yaw_error_deg: float | None = None
    yaw_deg: float | None = None
    light_deg: float | None = None  # the key light's azimuth
    skin_tone: float | None = None
    sex: float | None = None
    age: float | None = None
    embedding: tuple[float, ...] = ()


_FIELDS = {field.name for field in fields(Outcome)}


@dataclass(frozen=True, eq=False)
class DetectionResults:
    """What a detector made of a set of labelled images.

    Attributes:
        groups: A number for each image, which is alike for those of one head, and −1 for those that are left out.
        faces: Every labelled face.
        false_alarms: Every detection of no face.
        name_scores: An identifier's (F, K) scores of the faces that were found, in their order.
        unreadable: A message for each image that could not be read.
        enrolled: The images that are left out because the identifier learned from them.
    """

    groups: NDArray[np.int64]
    faces: tuple[Outcome, ...]
    false_alarms: tuple[Outcome, ...]
    name_scores: NDArray[np.float32] | None = None
    unreadable: tuple[str, ...] = ()
    enrolled: tuple[str, ...] = ()

    @property
    def images(self) -> int:
        """How many images count."""
        return int((self.groups >= 0).sum())

    @property
    def found(self) -> NDArray[np.bool_]:
        """Whether each labelled face has a detection, however weak."""
        return np.array([face.found is not None for face in self.faces], bool)

    @property
    def group_names(self) -> list[object]:
        """What tells each group from the others, in any run on the same data: whom it shows, or else where."""
        names: list[object] = [None] * (int(self.groups.max()) + 1)
        for face in reversed(self.faces):
            names[self.groups[face.image]] = face.name or face.box
        return names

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
    identifier: Identifier | None = None,
    threshold: float = 0,
    embedder: Embedder | None = None,
) -> DetectionResults:
    """Search every image, and pair the detections with the labels.

    Args:
        detector: It must give each face its 14 points.
        cases: The labelled images.
        jobs: The number of workers. A detector of the user's own gets only one.
        identifier: If given, it scores the faces that are found, and the photos that it learned from are left out.
        threshold: The score at which a face counts as found. Weaker ones are recorded too, for the curves.
        embedder: If given, it embeds the faces that are found.
    """
    if foreign_parts(detector) or (embedder and foreign_parts(embedder)) or (identifier and identifier.foreign_parts):
        jobs = 1
    return _joined(cases, cases.map(partial(_detect_in, detector, embedder, identifier, threshold), jobs))


def score_predictions(predictions: Predictions, cases: Cases, threshold: float = 0) -> DetectionResults:
    """Pair the `predictions` with the labels of the `cases`, whatever the style of their boxes.

    Where the labels have no box, only a face that reaches the `threshold` is taken.
    """
    images = [
        case if isinstance(case, InputError) else _Found.of(case, predictions.boxes(case.image, path))
        for (path, _), case in zip(cases.files(), progress(cases, "testing", len(cases)), strict=True)
    ]
    boxes = [image.boxes for image in images if isinstance(image, _Found)]
    predictions.require_pixel_boxes(boxes)
    style = box_style(boxes, ROUGH_OVERLAP)
    results = _joined(
        cases, (each.paired(threshold, style)[0] if isinstance(each, _Found) else each for each in images)
    )
    if np.isfinite(results.column("point_error")).any():
        return results
    return replace(results, faces=tuple(replace(face, has_points=False) for face in results.faces))


def run_on_true_faces(model: LandmarkModel | Embedder, cases: Cases, jobs: int | None) -> DetectionResults:
    """Give the `model` each labelled face of the `cases`, with `jobs` workers, so that no detector has a part in it."""
    return _joined(cases, cases.map(partial(_on_true_faces, model), 1 if foreign_parts(model) else jobs))


def _joined(cases: Cases, images: Iterable[DetectionResults | InputError | None]) -> DetectionResults:
    """The results of single `images` as one. None stands for an enrolled photo."""
    groups: list[int] = []
    numbers: dict[str | int, int] = {}
    faces: list[Outcome] = []
    false_alarms: list[Outcome] = []
    scores, unreadable, enrolled = [], [], []
    for image, detections in enumerate(images):
        if detections is None:
            groups.append(-1)
            enrolled.append(cases.name(image))
            continue
        if isinstance(detections, InputError):
            groups.append(-1)
            unreadable.append(str(detections))
            continue
        head = detections.faces[0].name if detections.faces else None
        groups.append(numbers.setdefault(head or image, len(numbers)))
        faces += [replace(face, image=image) for face in detections.faces]
        false_alarms += [replace(alarm, image=image) for alarm in detections.false_alarms]
        scores += [] if detections.name_scores is None else [detections.name_scores]
    if enrolled and not numbers:
        advice = "no image is left to test on, since the identifier was enrolled from these; give it other photos"
        raise InputError("\n".join([f"{advice}:", *enrolled, *unreadable]))
    if not numbers:
        raise InputError(f"no image can be read; {unreadable[0]}" if unreadable else "there is no image to test on")
    name_scores = np.concatenate(scores) if scores else None
    return DetectionResults(
        np.array(groups), tuple(faces), tuple(false_alarms), name_scores, tuple(unreadable), tuple(enrolled)
    )


@dataclass(frozen=True, eq=False)
class _Found:
    """The `faces` that were found in an image of this `size`, best first, with its `labels` and `ignored` regions."""

    faces: Sequence[Face]
    labels: Sequence[Label]
    ignored: Sequence[Box]
    size: tuple[int, int]

    @classmethod
    def of(cls, case: Case, faces: Sequence[Face]) -> Self:
        return cls(faces, case.labels, case.ignored, (case.image.shape[1], case.image.shape[0]))

    @property
    def boxes(self) -> tuple[Boxes, Boxes]:
        found, true = [face.box for face in self.faces], [label.box for label in self.labels if label.box]
        return np.array(found, float).reshape(-1, 4), np.array(true, float).reshape(-1, 4)

    def paired(self, threshold: float, style: NDArray = UNCHANGED) -> tuple[DetectionResults, list[Face]]:
        """The results, and the faces that have labels, in the labels' order.

        Without a box nothing can vouch for a weak detection, so only one that passes the threshold is taken.
        """
        found = self.faces
        if all(label.box for label in self.labels):
            tight = [label.face_box or (0, 0, 0, 0) for label in self.labels]
            pairs = pair(*self.boxes, self.ignored, self.size, style, tight).tolist()
        else:
            pairs = [0 for face in found[:1] if face.score >= threshold]
        chosen = {label: found[index] for index, label in enumerate(pairs) if label >= 0}
        alarms = [Outcome(found=found[n].box, score=found[n].score) for n, p in enumerate(pairs) if p == FALSE_ALARM]
        own = [chosen.get(number) for number in range(len(self.labels))]
        return _of_one_image(self.labels, own, alarms), [face for face in own if face]


def _detect_in(
    detector: FaceDetector,
    embedder: Embedder | None,
    identifier: Identifier | None,
    threshold: float,
    case: Case,
) -> DetectionResults | None:
    if identifier and identifier.photos and case.image in identifier.photos:
        return None
    lowest = min(threshold, _LOWEST_SCORE) if all(label.box for label in case.labels) else threshold
    found = detector.detect(case.image, min_face=case.min_face, threshold=lowest)
    results, faces = _Found.of(case, found).paired(threshold)
    if embedder:
        embedded = iter(_embedded(embedder, case, faces))
        own = [next(embedded) if outcome.found else None for outcome in results.faces]
        results = _of_one_image(case.labels, own, results.false_alarms)
    return replace(results, name_scores=identifier.score_faces(case.image, faces)) if identifier else results


def _on_true_faces(model: LandmarkModel | Embedder, case: Case) -> DetectionResults:
    """A landmark model gets the boxes, and an embedder the points too."""
    faces = [Face(label.box, math.inf) for label in case.labels if label.box]
    if faces and isinstance(model, Embedder):
        given = [replace(face, points=dict(label.points)) for face, label in zip(faces, case.labels, strict=True)]
        faces = _embedded(model, case, given)
    elif faces and isinstance(model, LandmarkModel):
        faces = [replace(face, score=math.inf) for face in model.place_landmarks(case.image, faces)]
    return _of_one_image(case.labels, faces, [])


def _embedded(embedder: Embedder, case: Case, faces: Sequence[Face]) -> list[Face]:
    vectors = embeddings(embedder, case.image, faces).tolist() if faces else []
    return [replace(face, embedding=tuple(vector)) for face, vector in zip(faces, vectors, strict=True)]


def _of_one_image(labels: Sequence[Label], faces: Sequence[Face | None], alarms: Sequence[Outcome]) -> DetectionResults:
    outcomes = tuple(_outcome(label, face) for label, face in zip(labels, faces, strict=True))
    return DetectionResults(np.zeros(1, int), outcomes, tuple(alarms))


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
        points=tuple((float(x), float(y)) for x, y in face.points.values() or face.outlined_landmarks),
        point_error=_error(label.points, face.points, label.eyes_px),
        landmark_error=_error(label.landmarks, dict(enumerate(face.outlined_landmarks)), label.eyes_px),
        yaw_error_deg=None if missed.yaw_deg is None else abs(face.yaw_deg - missed.yaw_deg),
        embedding=face.embedding,
    )


def _error(true: Mapping[Any, Point], found: Mapping[Any, Point], eyes_px: float) -> float | None:
    distances = [math.dist(point, found[key]) for key, point in true.items() if key in found]
    return fmean(distances) / eyes_px if distances else None
