"""Growing components by cross-validation error, after Heisele, Serre and Poggio (2007)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facewright.synth.errors import InputError
from facewright.train.components.component import SIDES, Component
from facewright.train.components.features import Features
from facewright.train.components.splits import held_out
from facewright.train.components.svm import BACKGROUND, fit_svms
from facewright.train.components.windows import Windows
from facewright.train.work import in_threads


@dataclass(frozen=True, eq=False)
class Growth:
    """Every shape that a component took, and its cross-validation error."""

    shapes: tuple[Component, ...]
    errors: tuple[float, ...]

    @property
    def best(self) -> Component:
        """The last shape with the lowest error."""
        return self.shapes[-1 - int(np.argmin(self.errors[::-1]))]


@dataclass(frozen=True, eq=False)
class Trial:
    """A shape's errors on the held-out windows: how many are wrong, and the loss, which settles ties."""

    component: Component
    error: float
    loss: float
    duals: NDArray[np.float32] | None = None


class Judge:
    """Fits a shape's SVMs on two thirds of the windows, and tests them on the rest."""

    def __init__(self, windows: Windows, labels: NDArray[np.int64], features: Features, cost: float) -> None:
        testing = held_out(labels, 3)
        order = np.argsort(testing, kind="stable")
        self.maps, self.points, self.labels = features.maps(windows.images[order]), windows.points[order], labels[order]
        self.split, self.features, self.cost = int((~testing).sum()), features, cost

    def rows(self, component: Component) -> NDArray[np.uint8]:
        return component.cut(self.maps, self.features, component.corners(self.maps, self.features, self.points))

    def __call__(self, component: Component, start: NDArray[np.float32] | None) -> Trial:
        rows = self.rows(component)
        solution = fit_svms(rows[: self.split], self.labels[: self.split], self.cost, start)
        return replace(self.mark(component, solution.classifier(rows[self.split :])), duals=solution.duals)

    def mark(self, component: Component, outputs: NDArray) -> Trial:
        truth = self.labels[self.split :]
        guesses = outputs.argmax(axis=1)
        if (truth == BACKGROUND).any():
            guesses[outputs.max(axis=1) < 0] = BACKGROUND
        signs = np.where(truth[:, None] == np.arange(outputs.shape[1]), 1, -1)
        return Trial(
            component, float(np.mean(guesses != truth)), float(np.mean(np.maximum(1 - signs * outputs, 0) ** 2))
        )


@dataclass(frozen=True)
class Grower:
    """Starts from a small square, and keeps the best of the four ways to add one row or column of features.

    With `Grey` features that is one pixel at a time. Growth ends at zero error, or after `steps`.
    """

    features: Features
    start_px: int  # the first square's reach from its point
    steps: int
    cost: float
    samples: int  # at most this many windows are used

    def __post_init__(self) -> None:
        if self.start_px < 1 or self.steps < 0 or self.cost <= 0 or self.samples < 30:
            raise InputError("start_px and cost must be above 0, and samples 30 or more")

    def grow_all(self, windows: Windows, labels: NDArray[np.int64], jobs: int | None = None) -> Sequence[Growth]:
        """One component around each reference point. Each label gets a like share of the samples."""
        groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        share = max(self.samples // len(groups), 6)
        chosen = np.concatenate([g[np.linspace(0, len(g) - 1, min(share, len(g))).astype(int)] for g in groups])
        judge = Judge(windows[chosen], labels[chosen], self.features, self.cost)
        return list(in_threads(lambda p: self.grow(judge, p), range(windows.points.shape[1]), jobs, "growing"))

    def grow(self, judge: Judge, point: int) -> Growth:
        trial = judge(Component(point, *[self.start_px] * 4), None)
        shapes, errors = [trial.component], [trial.error]
        while trial.error > 0 and len(shapes) <= self.steps:
            larger = (replace(shapes[-1], **{s: getattr(shapes[-1], s) + self.features.step_px}) for s in SIDES)
            trial = min([judge(shape, trial.duals) for shape in larger], key=lambda t: (t.error, t.loss))
            shapes.append(trial.component)
            errors.append(trial.error)
        return Growth(tuple(shapes), tuple(errors))
