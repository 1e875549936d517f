"""Fitting the two-layer hierarchy. scikit-learn takes a second to import, so its estimator is a subclass."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.errors import InputError
from facewright.core.threads import in_threads
from facewright.models.components.combiners import Mean
from facewright.models.components.component import Component
from facewright.models.components.features import Features, Gradients
from facewright.models.components.hierarchy import Expert, Hierarchy, Stack, stacked
from facewright.models.components.windows import Windows
from facewright.train.components.combiners import Combiner, ComponentOutputs, Stacked, Svm
from facewright.train.components.machines import LinearSvm, Machine, PolynomialSvm
from facewright.train.components.mlp import MlpTrainer
from facewright.train.components.splits import held_out
from facewright.train.components.svm import BACKGROUND

_GRADIENTS, _LINEAR_SVM, _SVM = Gradients(), LinearSvm(), Svm()
_BLOCK = 512  # windows whose features one thread computes at once


class HierarchyFitter:
    """A one-against-all `machine` on each component, and a `combiner` of their outputs.

    Args:
        components: The rectangles to read.
        features: What a component sees of the image.
        machine: The kind of classifier that each component has.
        combiner: How their outputs become one score for each class.
        whole: Whether the global component, which is the whole window, comes before the others.
        search: The share of the training faces' positions that a component's search region holds, or "window" for all
            of the window. At 0 there is no search, and components are cut at each window's own points.
        harden: Whether a component that searches learns again from the places that it found in the background.
        floor: The lowest output that the combiner sees, and what a covered component gives.
        units: How to fit an MLP on what each component finds. Without one the hierarchy is the papers' own.
        n_jobs: The number of threads; by default, one for each core.
    """

    def __init__(
        self,
        components: Sequence[Component] = (),
        *,
        features: Features = _GRADIENTS,
        machine: Machine = _LINEAR_SVM,
        combiner: Combiner = _SVM,
        whole: bool = True,
        search: float | Literal["window"] = 0.0,
        harden: bool = True,
        floor: float = -1.5,
        units: MlpTrainer | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.components = components
        self.features = features
        self.machine = machine
        self.combiner = combiner
        self.whole = whole
        self.search = search
        self.harden = harden
        self.floor = floor
        self.units = units
        self.n_jobs = n_jobs

    def fit(self, X: Windows, y: ArrayLike) -> Self:
        """Learn `hierarchy_` from the windows `X` and their labels `y`.

        The label −1 is background: non-faces for a detector, and strangers for an identifier.
        """
        y = np.asarray(y)
        if len(X) != len(y) or len(np.unique(y)) < 2 or np.unique(y, return_counts=True)[1].min() < 2:
            raise ValueError("fitting needs a label for each window, and two or more windows of two or more labels")
        components = (Component(None, *[X.shape[1] // 2] * 4),) * self.whole + tuple(self.components)
        if not components:
            raise InputError("a hierarchy needs a component, or the whole window")
        if self.search and (isinstance(self.machine, PolynomialSvm) or isinstance(self.combiner, Stacked)):
            raise InputError("components that search need a linear machine each")
        self.classes_ = np.unique(y[y != BACKGROUND])
        self.has_background_ = bool((y == BACKGROUND).any())
        labels = np.where(y == BACKGROUND, BACKGROUND, np.searchsorted(self.classes_, y))
        # The combiner learns from outputs on windows that the first layer has not yet seen, so those go last.
        learns = isinstance(self.combiner, Svm) and len(components) > 1
        later = held_out(labels, 4) if learns else np.zeros(len(labels), bool)
        order, split = np.argsort(later, kind="stable"), int((~later).sum())
        maps, points, labels = self._maps(X.images, order), X.points[order], labels[order]
        if isinstance(self.combiner, Stacked):
            classifier = self.machine.fit(stacked(components, maps, self.features, points), labels).classifier
            self.hierarchy_ = Hierarchy(self.features, (), Stack(components, classifier), self.floor)
            return self

        fitted = in_threads(lambda c: self._fit_expert(c, maps, points, labels, split), components, self.n_jobs)
        experts, outputs, corners = zip(*fitted, strict=True)
        faces = labels != BACKGROUND
        expected = np.array([c.corners(maps, self.features, points)[faces].mean(axis=0) for c in components], "f4")
        self.held_out_outputs_ = ComponentOutputs(
            np.stack(outputs, -1), np.stack(corners, 1)[split:], expected, labels[split:]
        )

        def cut(batch: NDArray[np.int64]) -> list[NDArray[np.uint8]]:
            chosen = maps[batch]
            return [c.cut(chosen, self.features, found[batch]) for c, found in zip(components, corners, strict=True)]

        units = self.units.fit(cut, labels) if self.units and self.units.width else []
        self.hierarchy_ = Hierarchy(self.features, experts, Mean(), self.floor, tuple(units))
        self.hierarchy_ = self.recombined(self.combiner)
        return self

    def recombined(self, combiner: Combiner) -> Hierarchy:
        """The fitted first layer under another `combiner`.

        That can be an `Svm` only if the first one was, since otherwise no windows were held out for it.
        """
        hierarchy = self.hierarchy_
        if len(hierarchy.experts) == 1 and not isinstance(combiner, Stacked):
            return hierarchy
        if isinstance(combiner, Stacked) or not hierarchy.experts:
            raise ValueError("stacked features have no first layer to share")
        if isinstance(combiner, Svm) and not len(self.held_out_outputs_.labels):
            raise ValueError("no windows were held out for an SVM to learn from")
        return replace(
            hierarchy,
            combiner=combiner.fit(self.held_out_outputs_, self.floor) if isinstance(combiner, Svm) else combiner,
        )

    def _maps(self, images: NDArray[np.uint8], order: NDArray[np.int64]) -> NDArray[np.uint8]:
        maps = np.empty((len(order), *self.features.maps(images[:0]).shape[1:]), np.uint8)
        starts = range(0, len(order), _BLOCK)
        blocks = in_threads(
            lambda start: self.features.maps(images[order[start : start + _BLOCK]]), starts, self.n_jobs
        )
        for start, block in zip(starts, blocks, strict=True):
            maps[start : start + _BLOCK] = block
        return maps

    def _fit_expert(
        self, component: Component, maps: NDArray[np.uint8], points: NDArray, labels: NDArray[np.int64], split: int
    ) -> tuple[Expert, NDArray[np.float32], NDArray[np.int64]]:
        """The expert; its outputs on the windows from `split` on, before it learned from those; and where it looked."""
        corners = component.corners(maps, self.features, points)
        rows, background = component.cut(maps, self.features, corners), labels == BACKGROUND
        solution = self.machine.fit(rows[:split], labels[:split])
        expert = Expert(component, solution.classifier, self._region(component, maps, corners[~background]))
        hardens = expert.region is not None and self.harden
        first = 0 if expert.region is not None and (self.harden or self.units) else split
        outputs, places = expert.locate(maps[first:], self.features, points[first:])
        found = np.concatenate([corners[:first], places])
        if hardens:
            rows = component.cut(maps, self.features, np.where(background[:, None], found, corners))
        if hardens or split < len(rows):
            start = np.pad(solution.duals, ((0, 0), (0, len(rows) - split)))
            expert = replace(expert, classifier=self.machine.fit(rows, labels, start).classifier)
        return expert, outputs[split - first :], found

    def _region(self, component: Component, maps: NDArray[np.uint8], corners: NDArray) -> NDArray[np.int64] | None:
        if not self.search or component.point is None:
            return None
        if isinstance(self.search, str):
            return np.array([(0, 0), np.subtract(maps.shape[2:0:-1], component.size(maps, self.features))])
        tail = (1 - self.search) / 2
        return np.ascontiguousarray(np.quantile(corners, [tail, 1 - tail], axis=0, method="nearest"))
