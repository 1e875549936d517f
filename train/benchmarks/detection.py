"""WIDER FACE's rule for detection (Yang and others, 2016): average precision at an overlap of 0.5, by difficulty."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.boxes import overlaps
from facewright.train.benchmarks.benchmark import SHOWN, BenchmarkImage, BenchmarkResult, Tested, run_on
from facewright.train.evaluation.box_style import UNCHANGED, box_style, in_style
from facewright.train.evaluation.curves import precision_recall, weighted_precision
from facewright.train.evaluation.exhibits import Axis, Chart
from facewright.train.evaluation.intervals import resampled
from facewright.train.evaluation.paired import resamples
from facewright.train.evaluation.predictions import Predictions
from facewright.train.evaluation.rates import figures
from facewright.train.report.galleries import close_up
from facewright.train.report.pictures import BoxOverlay, Gallery, Picture

_OVERLAP, _ROUGH_OVERLAP = 0.5, 0.35
_MIN_FACE_PX, _LOWEST_SCORE = 12, -1


@dataclass(frozen=True, eq=False)
class LabelledBoxes:
    """The faces of one image: their (N, 4) tight `boxes`, and for each level of difficulty which (N,) count in it."""

    boxes: NDArray[np.float64]
    levels: Mapping[str, NDArray[np.bool_]]


@dataclass(frozen=True, eq=False)
class _Matches:
    """All detections, best first, and all labelled faces."""

    scores: NDArray[np.float64]  # (D,)
    images: NDArray[np.int64]  # (D,)
    boxes: NDArray[np.float64]  # (D, 4)
    faces: NDArray[np.int64]  # (D,) the labelled face that each overlaps, or −1
    face_images: NDArray[np.int64]  # (F,)

    def outcomes(self, counted: NDArray[np.bool_]) -> tuple[NDArray, NDArray, NDArray[np.int64]]:
        """The hits and the errors, as `curves` takes them, and the images of the errors and then of the hits.

        A detection of a face that is not `counted` is neither. A second one of a face that is counted is an error.
        """
        faces, firsts = np.unique(self.faces, return_index=True)
        faces, firsts = faces[faces >= 0], firsts[faces >= 0]
        hits, is_error = np.full(len(counted), -np.inf), np.append(counted, True)[self.faces]
        hits[faces], is_error[firsts] = self.scores[firsts], False
        return hits[counted], self.scores[is_error], np.concatenate([self.images[is_error], self.face_images[counted]])

    def average_precision(self, counted: NDArray[np.bool_]) -> Callable[[NDArray[np.float64]], float]:
        """The interpolated average precision on the `counted` faces, as a function of weights on the images."""
        hits, errors, images = self.outcomes(counted)
        area = weighted_precision(hits, errors, interpolated=True)
        return lambda weights: area(weights[images])


@dataclass(frozen=True, eq=False)
class DetectionBenchmark:
    """A `Benchmark` of the `images` with these `labels`, whose first level holds the clearest faces.

    Detectors draw boxes in their own styles, so one shift and stretch first takes all boxes to the labels' style. The
    figures named `strict` are without it.
    """

    tests = "detector"

    key: str
    title: str
    images: Sequence[BenchmarkImage]
    labels: Sequence[LabelledBoxes]

    def score(self, models: Tested, jobs: int | None) -> BenchmarkResult:
        """See `Benchmark.score`."""

        def detect(image: NDArray[np.uint8], own: BenchmarkImage) -> NDArray[np.float64]:
            faces = models.boxes(image, own.path, _MIN_FACE_PX, _LOWEST_SCORE)
            return np.array([(*(face.face_box or face.box), face.score) for face in faces]).reshape(-1, 5)

        found, unreadable = run_on(self.images, detect, jobs)
        levels = {name: np.concatenate([self.labels[n].levels[name] for n in found]) for name in self.labels[0].levels}
        easiest = next(iter(levels))
        clear = [(own[:, :4], self.labels[n].boxes[self.labels[n].levels[easiest]]) for n, own in found.items()]
        if isinstance(models, Predictions):
            models.require_pixel_boxes(clear)
        restyled, strict = self._matched(found, box_style(clear, _ROUGH_OVERLAP)), self._matched(found, UNCHANGED)
        everyone = np.arange(len(self.images))
        estimates = {
            name + suffix: resampled(matches.average_precision(counted), everyone, counted.sum())
            for suffix, matches in (("", restyled), ("_strict", strict))
            for name, counted in levels.items()
            if counted.any()
        }
        curves = [precision_recall(name, *restyled.outcomes(own)[:2]) for name, own in levels.items()]
        chart = Chart("Precision and recall", Axis("Recall", True, limits=(0, 1)), Axis("Precision", True), curves)
        words = ", ".join(f"{estimates[name].value:.3f} ({name})" for name in levels if name in estimates)
        statistics = {name: restyled.average_precision(own) for name, own in levels.items() if own.any()}
        kept = resamples(statistics, [each.heads or each.title for each in self.images], len(restyled.face_images))
        return BenchmarkResult(
            {"images": len(found), "faces": len(restyled.face_images), **figures(estimates), **kept},
            f"On {self.title}, the average precision is {words or 'unknown, since no face counts'}.",
            [chart],
            self._failures(restyled, np.concatenate([self.labels[n].boxes for n in found]), levels[easiest]),
            unreadable,
        )

    def _matched(self, found: Mapping[int, NDArray], style: NDArray) -> _Matches:
        parts, face_images = [], list[int]()
        for index, detections in found.items():
            boxes, true = in_style(detections[:, :4], style), self.labels[index].boxes
            shares = np.pad(overlaps(boxes, true), ((0, 0), (0, 1)))
            faces = np.where(shares.max(axis=1) >= _OVERLAP, len(face_images) + shares.argmax(axis=1), -1)
            parts.append((detections[:, 4], np.full(len(boxes), index), boxes, faces))
            face_images += [index] * len(true)
        scores, images, boxes, faces = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(-scores, kind="stable")
        return _Matches(scores[order], images[order], boxes[order], faces[order], np.array(face_images, int))

    def _failures(self, matches: _Matches, true_boxes: NDArray, clear: NDArray[np.bool_]) -> list[Gallery]:
        def picture(index: int, box: NDArray, kind: str, verdict: str) -> Picture:
            image, mark = self.images[index], BoxOverlay(tuple(box.tolist()), kind)
            return close_up(image.read(), mark.box, caption=[verdict, image.title], boxes=[mark])

        missed = np.setdiff1d(np.flatnonzero(clear), matches.faces[matches.scores >= 0])
        shown = np.random.default_rng(0).permutation(missed)[:SHOWN]
        alarms = np.flatnonzero(matches.faces < 0)[:SHOWN]
        galleries = {
            f"Clear faces that score below 0: {len(shown)} of {len(missed):,}": [
                picture(int(matches.face_images[face]), true_boxes[face], "label", "") for face in shown
            ],
            "The strongest false alarms": [
                picture(matches.images[n], matches.boxes[n], "bad", f"score {matches.scores[n]:.2f}") for n in alarms
            ],
        }
        return [Gallery(title, pictures) for title, pictures in galleries.items() if pictures]
