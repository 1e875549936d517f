"""How well a model did on each image of an audit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from facewright.train.audit.design import Design
from facewright.train.evaluation.inference import DetectionResults

Table = NDArray[np.float64]  # (scenes, conditions), with NaN where there is nothing to measure
_IDENTITY_GROUPS = "shape", "skin", "eyes"  # a change in these makes another person, and not another photo of one
_ERROR_CAP = 0.5  # in eye distances; beyond it a face is lost, by however much
_FLIP_RATIO = 2  # of the landmark errors in a pair


@dataclass(frozen=True, eq=False)
class Measure:
    """One figure for each image.

    Attributes:
        key: Its name in `metrics.json`.
        label: Its name in a report.
        values: Its value in each image.
        kind: A share is from 0 to 1, an error cannot be negative and is better when lower, and a score is any number.
        format: How its numbers are shown.
    """

    key: str
    label: str
    values: Table
    kind: Literal["share", "error", "score"]
    format: str = ".1%"

    @property
    def sign(self) -> int:
        """1 if more is better, and −1 if less is."""
        return -1 if self.kind == "error" else 1

    @property
    def flips(self) -> NDArray[np.int64]:
        """For each image, −1 if the model fails there but not in the baseline, 1 for the reverse, and else 0."""
        values, baseline = self.values, self.values[:, :1]
        if self.kind == "error":
            return (baseline > _FLIP_RATIO * values).astype(int) - (values > _FLIP_RATIO * baseline)
        return (values > baseline).astype(int) - (values < baseline)


@dataclass(frozen=True, eq=False)
class Task:
    """One thing that a model does.

    Attributes:
        key: Its name in `metrics.json`.
        title: Its name in a report.
        meaning: What is measured, in a sentence or two.
        main: The measure by which factors are ranked.
        others: Measures that are shown beside it. The first breaks ties.
    """

    key: str
    title: str
    meaning: str
    main: Measure
    others: tuple[Measure, ...] = ()


def detection(design: Design, results: DetectionResults, threshold: float) -> Task:
    """Finding the faces, by the `results` on the images of a `design`, at a score of `threshold`."""
    scores = results.column("score")
    alarms = np.array([alarm.image for alarm in results.false_alarms if alarm.score >= threshold], int)
    counts = np.where(results.groups >= 0, np.bincount(alarms, minlength=len(results.groups)), np.nan)
    lowest = scores[np.isfinite(scores)].min(initial=threshold)
    return Task(
        "detection",
        "Detection",
        f"A face is found if its score is {threshold:g} or more. In the mean score, a face with no detection counts as "
        f"{lowest:.3g}.",
        Measure("found", "Faces found", _by_image(design, results, scores >= threshold), "share"),
        (
            Measure("score", "Mean score", _by_image(design, results, np.maximum(scores, lowest)), "score", ".2f"),
            Measure("false_alarms", "False alarms per image", design.arranged(counts), "error", ".2f"),
        ),
    )


def landmarks(design: Design, results: DetectionResults, threshold: float) -> Task | None:
    """Placing landmarks, or else points, on faces that reach the `threshold`, if the `results` have any."""
    for key, label in (("landmark_error", "Landmark error"), ("point_error", "Point error")):
        errors = np.where(results.column("score") >= threshold, np.minimum(results.column(key), _ERROR_CAP), np.nan)
        if np.isfinite(errors).any():
            meaning = (
                f"The error is a share of the eye distance, and at most {_ERROR_CAP:.0%} for a face. A pair counts "
                "only if its face is found in both images, and it flips if the error doubles."
            )
            return Task(
                "landmarks", "Landmarks", meaning, Measure(key, label, _by_image(design, results, errors), "error")
            )
    return None


def recognition(design: Design, results: DetectionResults, threshold: float) -> Task | None:
    """Matching each image's first face, if it reaches the `threshold`, with everyone's face in another scene.

    It is None unless the `results` have embeddings, and the `design` has two people with two scenes each.
    """
    first = {face.image: face for face in reversed(results.faces)}
    embedded = {image: face.embedding for image, face in first.items() if face.embedding and face.score >= threshold}
    scenes = [own for person in np.unique(design.people) if len(own := np.flatnonzero(design.people == person)) > 1]
    if not embedded or len(scenes) < 2:
        return None
    vectors = np.full((len(results.groups) + 1, len(next(iter(embedded.values())))), np.nan, np.float32)
    vectors[list(embedded)] = list(embedded.values())
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    is_shown = np.isin(design.images, list(first))
    recognised, margins = np.full((2, *design.images.shape), np.nan)
    for turn in range(max(map(len, scenes))):
        people = np.flatnonzero([turn < len(own) for own in scenes])
        probes, enrolled = [scenes[n][turn] for n in people], [own[(turn + 1) % len(own)] for own in scenes]
        for column, gallery in enumerate(_gallery_columns(design)):
            cosines = vectors[design.images[probes, column]] @ vectors[design.images[enrolled, gallery]].T
            genuine = cosines[np.arange(len(people)), people]
            cosines[np.arange(len(people)), people] = np.nan
            margins[probes, column] = genuine - np.fmax.reduce(cosines, axis=1)
            is_enrolled = np.isfinite(vectors[design.images[enrolled, gallery], 0])
            counts = is_shown[probes, column] & is_enrolled[people] & (is_enrolled.sum() > 1)
            recognised[probes, column] = np.where(counts, margins[probes, column] > 0, np.nan)
    return Task(
        "recognition",
        "Recognition",
        f"Each face is compared by cosine with the baseline of another scene of each of {len(scenes):,} people, and is "
        "recognised if its own is nearest. The margin is that cosine less the nearest other’s. A change of skin, shape "
        "or eyes makes another person, so there everyone is enrolled with that same change.",
        Measure("recognised", "Recognised", recognised, "share"),
        (Measure("margin", "Margin", margins, "score", ".3f"),),
    )


def _gallery_columns(design: Design) -> list[int]:
    """For each condition, the one that makes only its changes to who the person is."""
    columns, galleries = {condition: column for column, condition in enumerate(design.conditions)}, []
    for factor, level in design.conditions:
        changes = zip(factor.split(","), level.split(","), strict=False)
        kept = [(key, value) for key, value in changes if key.partition(".")[0] in _IDENTITY_GROUPS]
        galleries.append(columns.get((",".join(key for key, _ in kept), ",".join(value for _, value in kept)), 0))
    return galleries


def _by_image(design: Design, results: DetectionResults, values: NDArray) -> Table:
    """The mean over each image's faces of the `values` that are not NaN."""
    known = ~np.isnan(values)
    images, count = np.array([face.image for face in results.faces], int)[known], len(results.groups)
    faces = np.bincount(images, minlength=count)
    return design.arranged(np.bincount(images, values[known], count) / np.where(faces, faces, np.nan))
