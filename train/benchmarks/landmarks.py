"""300-W's rule for landmarks (Sagonas and others, 2013): the mean error, over the eyes' outer distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.train.benchmarks.benchmark import SHOWN, BenchmarkImage, BenchmarkResult, Tested, run_on
from facewright.train.evaluation.exhibits import Axis, Chart, Curve
from facewright.train.evaluation.intervals import average, share
from facewright.train.evaluation.models import TestedModels
from facewright.train.evaluation.paired import mean_by_group, resamples
from facewright.train.evaluation.rates import figures
from facewright.train.report.galleries import close_up
from facewright.train.report.pictures import Gallery, Picture

OUTER_CORNERS = 36, 45
_JAW = 17
_CAP, _FAILURE = 25, 10  # errors in per cent: the most that a face costs, even if it is missed, and a failure's


@dataclass(frozen=True, eq=False)
class LandmarkBenchmark:
    """A `Benchmark` of one face in each of the `images`.

    Attributes:
        landmarks: (N, 68, 2) pixels, with the jaw on the face's outline.
        units_px: (N,) the distances between the eyes' outer corners.
    """

    tests = "landmarks"

    key: str
    title: str
    images: Sequence[BenchmarkImage]
    landmarks: NDArray[np.float64]
    units_px: NDArray[np.float64]

    def score(self, models: Tested, jobs: int | None) -> BenchmarkResult:
        """See `Benchmark.score`. Of an image's faces, the one nearest to the labels counts."""

        def place(image: NDArray[np.uint8], own: BenchmarkImage) -> NDArray[np.float64]:
            if own.face and isinstance(models, TestedModels):
                faces = models.detector.place_landmarks(image, [own.face])
            else:
                faces = models.faces(image, own.path)
            return np.array([face.outlined_landmarks for face in faces if face.landmarks]).reshape(-1, 68, 2)

        found, unreadable = run_on(self.images, place, jobs)
        distances, nearest = np.full((len(found), 68), np.inf), {}
        for row, (index, faces) in enumerate(found.items()):
            if len(faces):
                each = 100 * np.linalg.norm(faces - self.landmarks[index], axis=2) / self.units_px[index]
                best = each.mean(axis=1).argmin()
                distances[row], nearest[index] = each[best], faces[best]
        errors, inner = (np.minimum(own.mean(axis=1), _CAP) for own in (distances, distances[:, _JAW:]))
        names, groups = np.unique([self.images[n].person for n in found], return_inverse=True)
        estimates = {
            "error": average(errors, groups),
            "inner_error": average(inner, groups),
            "over_10": share(errors > _FAILURE, groups),
            "auc": average(np.maximum(1 - errors / _FAILURE, 0), groups),
        }
        curve = Curve.of("all 68", np.sort(errors), np.arange(1, len(errors) + 1) / len(errors))
        chart = Chart("Cumulative error", Axis("Error, %", limits=(0, _FAILURE)), Axis("Faces", True), [curve])
        worst = sorted(zip(errors.tolist(), found, strict=True), reverse=True)[:SHOWN]
        kept = resamples({"error": mean_by_group(errors, groups)}, names.tolist(), len(errors))
        mean = estimates["error"].value
        return BenchmarkResult(
            {"faces": len(found), "missed": len(found) - len(nearest), **figures(estimates), **kept},
            f"On {self.title}, the landmarks are off by {mean:.2f}% of the eyes’ outer distance.",
            [chart],
            [Gallery("The largest landmark errors", [self._picture(n, nearest.get(n), error) for error, n in worst])],
            unreadable,
        )

    def _picture(self, index: int, found: NDArray | None, error: float) -> Picture:
        image, true = self.images[index], self.landmarks[index]
        x, y, width, height = np.hstack([true.min(axis=0), np.ptp(true, axis=0)]).tolist()
        verdict, points = ("not found", []) if found is None else (f"error {error:.1f}%", found.tolist())
        return close_up(image.read(), (x, y, width, height), caption=[verdict, image.title], points=points)
