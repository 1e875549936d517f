"""The scikit-learn estimator that fits the two-layer hierarchy."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from facewright.synth.streams import stream
from facewright.train.components.component import Component
from facewright.train.components.features import Features, Gradients
from facewright.train.components.hierarchy import Expert, Hierarchy
from facewright.train.components.linear import Linear
from facewright.train.components.splits import held_out
from facewright.train.components.svm import BACKGROUND, fit_svms
from facewright.train.components.units import UnitTrainer
from facewright.train.components.windows import Windows
from facewright.train.work import in_threads

_GRADIENTS = Gradients()


class ComponentClassifier(ClassifierMixin, BaseEstimator):
    """One-against-all linear SVMs on each component, and a linear SVM over their outputs.

    `X` is `Windows`. The label −1 is background: non-faces for a detector, strangers for an identifier.

    - `components`: the rectangles. The global component, which is the whole window, always comes first.
    - `cost`: the SVMs' C, for features of unit length.
    - `search`: the share of the training faces' positions that a component's search region holds. At 0 there is no
      search, and components are cut at each window's own points.
    - `knock_out`: the share of components that are covered in extra copies of the combiner's positives.
    - `floor`: the lowest output that the combiner sees, and what a covered component gives.
    - `units`: how to fit rectified units on what each SVM finds. Without them the hierarchy is the papers' own.
    """

    def __init__(
        self,
        components: Sequence[Component] = (),
        *,
        features: Features = _GRADIENTS,
        cost: float = 1.0,
        search: float = 0.0,
        knock_out: float = 0.0,
        floor: float = -1.5,
        units: UnitTrainer | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.components = components
        self.features = features
        self.cost = cost
        self.search = search
        self.knock_out = knock_out
        self.floor = floor
        self.units = units
        self.n_jobs = n_jobs

    def fit(self, X: Windows, y: ArrayLike) -> Self:
        y = np.asarray(y)
        if len(X) != len(y) or len(np.unique(y)) < 2 or np.unique(y, return_counts=True)[1].min() < 2:
            raise ValueError("fitting needs a label for each window, and two or more windows of two or more labels")
        self.classes_ = np.unique(y[y != BACKGROUND])
        self.has_background_ = bool((y == BACKGROUND).any())
        labels = np.where(y == BACKGROUND, BACKGROUND, np.searchsorted(self.classes_, y))
        # The combiner learns from outputs on windows that the first layer has not yet seen, so those go last.
        later = held_out(labels, 4) if self.components else np.zeros(len(labels), bool)
        order, split = np.argsort(later, kind="stable"), int((~later).sum())
        maps, points, labels = self._maps(X.images, order), X.points[order], labels[order]
        components = [Component(None, *[X.shape[1] // 2] * 4), *self.components]
        fitted = in_threads(lambda c: self._fit_expert(c, maps, points, labels, split), components, self.n_jobs)
        experts, outputs, corners = zip(*fitted, strict=True)
        if self.components:
            combiner = self._fit_combiner(np.stack(outputs, axis=-1), labels[split:])
        else:
            combiner = Linear(np.ones((1, 1), np.float32), np.zeros(1, np.float32))

        def cut(batch: NDArray[np.int64]) -> list[NDArray[np.uint8]]:
            chosen = maps[batch]
            return [c.cut(chosen, self.features, found[batch]) for c, found in zip(components, corners, strict=True)]

        units = self.units.fit(cut, labels) if self.units and self.units.width else []
        self.hierarchy_ = Hierarchy(self.features, experts, combiner, self.floor, tuple(units))
        return self

    def decision_function(self, X: Windows) -> NDArray[np.float32]:
        """(N, K) scores, in the order of `classes_`; (N,) where there is one class and background."""
        check_is_fitted(self)
        scores = self.hierarchy_.scores(self._maps(X.images, np.arange(len(X))), X.points)
        return scores[:, 0] if len(self.classes_) == 1 else scores

    def predict(self, X: Windows) -> NDArray[Any]:
        scores = self.decision_function(X).reshape(len(X), -1)
        best = self.classes_[scores.argmax(axis=1)]
        return np.where(scores.max(axis=1) < 0, BACKGROUND, best) if self.has_background_ else best

    def _maps(self, images: NDArray[np.uint8], order: NDArray[np.int64]) -> NDArray[np.uint8]:
        maps = np.empty((len(order), *self.features.maps(images[:0]).shape[1:]), np.uint8)
        starts = range(0, len(order), 512)
        blocks = in_threads(lambda start: self.features.maps(images[order[start : start + 512]]), starts, self.n_jobs)
        for start, block in zip(starts, blocks, strict=True):
            maps[start : start + 512] = block
        return maps

    def _fit_expert(
        self, component: Component, maps: NDArray[np.uint8], points: NDArray, labels: NDArray[np.int64], split: int
    ) -> tuple[Expert, NDArray[np.float32], NDArray[np.int64]]:
        """The expert; its outputs on the windows from `split` on, before it learned from those; and where it looked."""
        corners = found = component.corners(maps, self.features, points)
        rows = component.cut(maps, self.features, corners)
        solution = fit_svms(rows[:split], labels[:split], self.cost)
        expert = Expert(component, solution.classifier)
        if self.search and component.point is not None:
            tail, background = (1 - self.search) / 2, labels == BACKGROUND
            region = np.quantile(corners[~background], [tail, 1 - tail], axis=0, method="nearest")
            expert = replace(expert, region=np.ascontiguousarray(region))
            outputs, found = component.search(maps, self.features, solution.classifier, np.ascontiguousarray(region))
            outputs = outputs[split:]
            rows = component.cut(maps, self.features, np.where(background[:, None], found, corners))
        else:
            outputs = solution.classifier(rows[split:])
        if split < len(rows):
            start = np.pad(solution.duals, ((0, 0), (0, len(rows) - split)))
            expert = replace(expert, classifier=fit_svms(rows, labels, self.cost, start).classifier)
        return expert, outputs, found

    def _fit_combiner(self, outputs: NDArray[np.float32], labels: NDArray[np.int64]) -> Linear:
        """Learns whether a window is of a class from its (N, K, E) outputs for that class."""
        rows = np.maximum(outputs, self.floor).reshape(-1, outputs.shape[2])
        matches = (labels[:, None] == np.arange(outputs.shape[1])).ravel()
        if self.knock_out:
            covered = stream("knock out").random(rows[matches].shape) < self.knock_out
            rows = np.concatenate([rows, np.where(covered, np.float32(self.floor), rows[matches])])
            matches = np.concatenate([matches, np.ones(len(covered), bool)])
        return fit_svms(rows, np.where(matches, 0, BACKGROUND), 100 / len(rows)).classifier
