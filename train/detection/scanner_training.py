"""Fitting the scanner's templates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from facewright.synth.streams import stream
from facewright.train.components.features import Gradients
from facewright.train.components.linear import Linear
from facewright.train.components.svm import BACKGROUND, fit_svms
from facewright.train.detection.aligning import fit_aligner
from facewright.train.detection.negatives import Negatives
from facewright.train.detection.positives import Positives
from facewright.train.detection.pyramid import Window
from facewright.train.detection.scanner import BOX_PX, CELLS, Peaks, Scanner, Template
from facewright.train.work import in_threads

_CONTEXT = 2  # cells around a training window, which its outer cells are normalised by
_WINDOW = Window((CELLS + 2 * _CONTEXT) * Gradients.step_px, BOX_PX)
_GRID_ERROR = 0.045  # how far a face is from the nearest window, as a share of its size


@dataclass(frozen=True)
class ScannerTrainer:
    """One template for each view and roll, with bootstrapped negatives."""

    features: Gradients
    rolls_deg: tuple[float, ...]
    faces: int
    cost: float
    rounds: int
    images: int
    proposals: float

    def fit(
        self, positives: Positives, negatives: Negatives, views_deg: Sequence[tuple[float, float]], jobs: int | None
    ) -> Scanner:
        kinds = [(yaw_deg, roll_deg) for yaw_deg in views_deg for roll_deg in self.rolls_deg]
        prepare = partial(self._prepare, positives, negatives.seed)
        faces, aligners = zip(*in_threads(prepare, kinds, jobs, "templates"), strict=True)
        easy = np.concatenate(list(in_threads(partial(self._at_random, negatives), range(self.images // 2 + 1), jobs)))
        others = [easy] * len(kinds)

        def fit_template(index: int) -> Template:
            labels = np.repeat([0, BACKGROUND], [len(faces[index]), len(others[index])])
            classifier = fit_svms(np.concatenate([faces[index], others[index]]), labels, self.cost).classifier
            return Template(classifier, aligners[index], two_sided=sum(kinds[index][0]) != 0)

        for round_ in range(self.rounds + 1):
            scanner = Scanner(self.features, tuple(in_threads(fit_template, range(len(kinds)), jobs)), -np.inf)
            scanner = self._with_threshold(scanner, negatives, jobs)
            if round_ < self.rounds:
                mine = partial(_false_peaks, scanner, negatives, f"scanner round {round_}")
                hard = Peaks.join(list(in_threads(mine, range(self.images), jobs, "scanning non-faces")))
                others = [np.concatenate([old, hard.cells[hard.templates == i]]) for i, old in enumerate(others)]
        return scanner

    def _prepare(
        self, positives: Positives, seed: int, kind: tuple[tuple[float, float], float]
    ) -> tuple[NDArray[np.uint8], Linear]:
        """A template's positives, and its aligner, which also learns from windows that are further off."""
        yaw_deg, roll_deg = kind
        rng = stream(f"template {kind}", seed)
        faces = positives.facing(yaw_deg, rng, self.faces)
        near = self._cells(faces.cut(_WINDOW, faces.frames(rng, _GRID_ERROR, roll_deg)))
        faces = positives.facing((yaw_deg[0] - 15, yaw_deg[1] + 15), rng, self.faces)
        frames = faces.frames(rng, 1.7 * _GRID_ERROR, roll_deg)
        return near, fit_aligner(self._cells(faces.cut(_WINDOW, frames)), faces.shapes.encode(frames), 1.0)

    def _cells(self, windows: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return self.features.maps(windows)[:, _CONTEXT:-_CONTEXT, _CONTEXT:-_CONTEXT].copy()

    def _at_random(self, negatives: Negatives, index: int) -> NDArray[np.uint8]:
        return self._cells(negatives.windows("first templates", index, _WINDOW, 100))

    def _with_threshold(self, scanner: Scanner, negatives: Negatives, jobs: int | None) -> Scanner:
        def survey(index: int) -> tuple[NDArray[np.float32], float]:
            negative = negatives.draw("scanner threshold", index)
            batches = scanner.peaks(negative.image, negative.min_face)
            return np.concatenate([p.scores[negative.false(p.centres, p.sizes)] for p in batches]), negative.megapixels

        scores, areas = zip(*in_threads(survey, range(self.images // 4 + 2), jobs), strict=True)
        ranked = np.sort(np.concatenate(scores))[::-1]
        return replace(scanner, threshold=float(ranked[min(int(self.proposals * sum(areas)), len(ranked) - 1)]))


def _false_peaks(scanner: Scanner, negatives: Negatives, purpose: str, index: int) -> Peaks:
    negative = negatives.draw(purpose, index)
    peaks = Peaks.join(list(scanner.peaks(negative.image, negative.min_face)))
    return peaks[negative.false(peaks.centres, peaks.sizes)]
