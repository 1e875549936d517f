"""Fitting the scanner's templates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.limits import Count, Positive
from facewright.core.streams import stream
from facewright.core.threads import in_threads
from facewright.core.validation import check_fields
from facewright.models.cascade.pyramid import Window
from facewright.models.cascade.scanner import BOX_PX, CELLS, Peaks, Scanner, ScanTemplate
from facewright.models.components.features import Gradients
from facewright.models.components.linear import Linear
from facewright.models.components.mlp import Mlp
from facewright.train.components.mlp import MlpTrainer
from facewright.train.components.svm import BACKGROUND, fit_svms
from facewright.train.detection.aligning import fit_aligner
from facewright.train.detection.negatives import Negatives
from facewright.train.detection.positives import Positives

_CONTEXT = 2  # cells around a training window, which its outer cells are normalised by
_WINDOW = Window((CELLS + 2 * _CONTEXT) * Gradients.step_px, BOX_PX)
_GRID_ERROR = 0.045  # how far a face is from the nearest window, as a share of its size


@dataclass(frozen=True, eq=False)
class _TemplateFaces:
    """One template's positives, as (N, CELLS, CELLS, C) cells."""

    near: NDArray[np.uint8]
    far: NDArray[np.uint8]  # further off in place, size and pose, as the template will also meet them
    aligner: Linear
    two_sided: bool


@dataclass(frozen=True)
class ScannerTrainer:
    """Fits one template for each view and roll. `conf/detector/default.yaml` explains each setting."""

    features: Gradients
    rolls_deg: tuple[float, ...]
    faces: Count
    cost: Positive
    rounds: int
    images: Count
    mixtures: Count
    sieve: MlpTrainer
    peaks: Positive
    proposals: Positive

    def __post_init__(self) -> None:
        check_fields(self)
        if not self.sieve.width:
            raise InputError("sieve.width must be above 0")

    def fit(
        self, positives: Positives, negatives: Negatives, views_deg: Sequence[tuple[float, float]], jobs: int | None
    ) -> Scanner:
        """Fit a scanner to `positives` and `negatives`, for the ranges of yaw `views_deg`, in `jobs` threads."""
        kinds = [(yaw_deg, roll_deg) for yaw_deg in views_deg for roll_deg in self.rolls_deg]
        faces = list(in_threads(partial(self._faces, positives, negatives.seed), kinds, jobs, "templates"))
        easy = np.concatenate(list(in_threads(partial(self._at_random, negatives), range(self.images // 3 + 1), jobs)))
        others = [easy] * len(kinds)
        for round_ in range(self.rounds + 1):
            fit = partial(self._template, with_filter=round_ == self.rounds)
            templates = tuple(in_threads(fit, zip(faces, others, strict=True), jobs))
            scanner = Scanner(self.features, templates, *self._mixtures(templates, faces[len(self.rolls_deg) // 2].far))
            peaks, area = _false_peaks(scanner, negatives, "scanner threshold", self.images // 5 + 2, jobs)
            scanner = replace(scanner, threshold=_passing(peaks.scores, self.peaks * area))
            if round_ < self.rounds:
                hard, _ = _false_peaks(scanner, negatives, f"scanner round {round_ + 1}", self.images, jobs)
                others = [np.concatenate([old, hard.cells[hard.templates == i]]) for i, old in enumerate(others)]
        filter_scores = scanner.filter_scores(peaks[peaks.scores > scanner.threshold])
        return replace(scanner, filter_threshold=_passing(filter_scores, self.proposals * area))

    def _faces(self, positives: Positives, seed: int, kind: tuple[tuple[float, float], float]) -> _TemplateFaces:
        yaw_deg, roll_deg = kind
        rng = stream(f"template {kind}", seed)
        faces = positives.facing(yaw_deg, rng, self.faces)
        near = self._cells(faces.cut(_WINDOW, faces.frames(rng, _GRID_ERROR, roll_deg)))
        faces = positives.facing((yaw_deg[0] - 15, yaw_deg[1] + 15), rng, self.faces)
        frames = faces.frames(rng, 1.5 * _GRID_ERROR, roll_deg)
        far = self._cells(faces.cut(_WINDOW, frames))
        return _TemplateFaces(near, far, fit_aligner(far, faces.codes(frames), 1.0), two_sided=sum(yaw_deg) != 0)

    def _template(self, examples: tuple[_TemplateFaces, NDArray[np.uint8]], with_filter: bool) -> ScanTemplate:
        faces, others = examples
        rows = np.concatenate([faces.far, faces.near, others])
        rows = rows.reshape(len(rows), -1)
        labels = np.where(np.arange(len(rows)) < len(rows) - len(others), 0, BACKGROUND)
        classifier = fit_svms(rows[len(faces.far) :], labels[len(faces.far) :], self.cost).classifier
        if with_filter:
            proposal_filter = self.sieve.fit(lambda batch: [rows[batch]], labels)[0]
        else:
            proposal_filter = Mlp(classifier, Linear(np.ones((1, 1), np.float32), np.zeros(1, np.float32)))
        return ScanTemplate(classifier, proposal_filter, faces.aligner, faces.two_sided)

    def _mixtures(self, templates: Sequence[ScanTemplate], cells: NDArray[np.uint8]) -> tuple[Linear, Linear]:
        """The mixtures of channels that keep the most of the templates' outputs, and the way back from them."""
        sample = np.concatenate([cells[::10], self.features.mirror(cells[::10])]).reshape(-1, cells.shape[-1])
        root = np.linalg.cholesky(np.cov(sample.T) + np.eye(sample.shape[1]))
        weights = np.concatenate([template.classifier.weights.reshape(cells.shape[1:]) for template in templates])
        weights = np.concatenate([weights, self.features.mirror(weights)]).reshape(-1, len(root))
        best = np.linalg.svd(weights @ root, full_matrices=False)[2][: self.mixtures]
        mix, unmix, mean = best @ np.linalg.inv(root), root @ best.T, sample.mean(axis=0)
        pairs = (mix, np.zeros(len(mix))), (unmix, mean - unmix @ mix @ mean)
        forth, back = (Linear(weights.astype(np.float32), bias.astype(np.float32)) for weights, bias in pairs)
        return forth, back

    def _cells(self, windows: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return self.features.maps(windows)[:, _CONTEXT:-_CONTEXT, _CONTEXT:-_CONTEXT].copy()

    def _at_random(self, negatives: Negatives, index: int) -> NDArray[np.uint8]:
        return self._cells(negatives.windows("first templates", index, _WINDOW, 100))


def _false_peaks(
    scanner: Scanner, negatives: Negatives, purpose: str, images: int, jobs: int | None
) -> tuple[Peaks, float]:
    """The peaks in a series of non-face images, and the megapixels that were scanned."""

    def search(index: int) -> tuple[Peaks, float]:
        negative = negatives.draw(purpose, index)
        peaks = Peaks.join(list(scanner.peaks(negative.image, negative.min_face)))
        return peaks[negative.is_background(peaks.centres, peaks.sizes)], negative.megapixels

    peaks, areas = zip(*in_threads(search, range(images), jobs, purpose), strict=True)
    return Peaks.join(peaks), sum(areas)


def _passing(scores: NDArray[np.float32], count: float) -> float:
    """The threshold that `count` of the scores pass."""
    return float(np.sort(scores)[-int(count) - 1]) if count < len(scores) else -np.inf
