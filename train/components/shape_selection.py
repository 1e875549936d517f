"""How good a component's shape is."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facewright.models.components.component import Component
from facewright.models.components.features import Features
from facewright.models.components.windows import Windows
from facewright.train.components.machines import LinearSvm, PolynomialSvm
from facewright.train.components.svm import BACKGROUND, INTERCEPT


@dataclass(frozen=True, eq=False)
class ShapeScore:
    """A `component`'s `error`, its `loss`, which settles ties, and the `duals` from which the next fit starts."""

    component: Component
    error: float
    loss: float
    duals: NDArray[np.float32] | None = None


class CrossValidation:
    """Scores a shape by fitting a `machine` to the `features` of some `windows`, and counting its errors on the rest.

    `labels` are the windows' classes, and `testing` says which windows are held out.
    """

    def __init__(
        self,
        windows: Windows,
        labels: NDArray[np.int64],
        testing: NDArray[np.bool_],
        features: Features,
        machine: LinearSvm | PolynomialSvm,
    ) -> None:
        order = np.argsort(testing, kind="stable")
        self.maps, self.points, self.labels = features.maps(windows.images[order]), windows.points[order], labels[order]
        self.split, self.features, self.machine = int((~testing).sum()), features, machine

    def rows(self, component: Component) -> NDArray[np.uint8]:
        """The `component`'s feature vector in each window, with the held-out windows last."""
        return component.cut(self.maps, self.features, component.corners(self.maps, self.features, self.points))

    def __call__(self, component: Component, start: NDArray[np.float32] | None) -> ShapeScore:
        """Score a `component`, fitting from the duals `start` of a similar one."""
        rows = self.rows(component)
        solution = self.machine.fit(rows[: self.split], self.labels[: self.split], start)
        return replace(self.score_outputs(component, solution.classifier(rows[self.split :])), duals=solution.duals)

    def score_outputs(self, component: Component, outputs: NDArray) -> ShapeScore:
        """Score a `component` by its classifiers' (N, K) `outputs` on the held-out windows."""
        truth = self.labels[self.split :]
        predictions = outputs.argmax(axis=1)
        if (truth == BACKGROUND).any():
            predictions[outputs.max(axis=1) < 0] = BACKGROUND
        losses = np.maximum(1 - _margins(outputs, truth), 0) ** 2
        return ShapeScore(component, float(np.mean(predictions != truth)), float(np.mean(losses)))


class ErrorBound(CrossValidation):
    """Vapnik's bound on the expected error, R² / (M² N), for N windows within a radius R and a margin M.

    It tests on no window. The squared hinge loss is a hard margin in a space with one more axis for each window, and R
    and M are measured there.
    """

    def __call__(self, component: Component, start: NDArray[np.float32] | None) -> ShapeScore:
        rows, labels, ridge = self.rows(component)[: self.split], self.labels[: self.split], 0.5 / self.machine.cost
        solution = self.machine.fit(rows, labels, start)
        duals = solution.duals.T
        # Twice the dual objective is 1 / M² at the optimum, and is hardly moved by the solver's tolerance.
        inverse_margins = (duals * (2 - _margins(solution.classifier(rows), labels) - ridge * duals)).sum(axis=0)
        centred = rows - rows.mean(axis=0, dtype=np.float32)
        lengths = np.vecdot(centred, centred)
        furthest = lengths.max() / max(lengths.mean(), 1e-12)
        radius = (1 + furthest) ** 2 if isinstance(self.machine, PolynomialSvm) else furthest + INTERCEPT**2
        bound = float((radius + ridge) * inverse_margins.mean() / len(rows))
        return ShapeScore(component, bound, bound, solution.duals)


def _margins(outputs: NDArray, labels: NDArray[np.int64]) -> NDArray:
    return np.where(labels[:, None] == np.arange(outputs.shape[1]), outputs, -outputs)
