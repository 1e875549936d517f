"""Linear SVMs by dual coordinate descent, straight from rows of bytes and from a warm start.

The objective is that of scikit-learn's `LinearSVC`: the squared hinge loss. Rows are centred, and scaled to a mean
squared length of 1, so that one `cost` suits components of every size.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.models.components.linear import Linear

BACKGROUND = -1  # the label of a non-face or a stranger: a negative for every class
INTERCEPT = 0.5  # the constant feature that carries the bias
_TOLERANCE = 0.15
_MAX_PASSES = 200
F = np.float32
Fitted = TypeVar("Fitted", covariant=True)


@dataclass(frozen=True, eq=False)
class Solution(Generic[Fitted]):
    """A fitted `classifier`, and the `duals` from which a similar problem can start."""

    classifier: Fitted
    duals: NDArray[np.float32]  # (K, N)


def fit_svms(
    rows: NDArray, labels: NDArray[np.int64], cost: float, start: NDArray | None = None, *, distances: bool = False
) -> Solution[Linear]:
    """One SVM for each of the `labels` from 0 up, against all other `rows`. `cost` is C.

    `start` is the duals of a similar problem. With `distances`, outputs are distances from the hyperplanes, among the
    scaled rows.
    """
    rows = np.ascontiguousarray(rows).reshape(len(rows), -1)
    mean, lengths = _moments(rows)
    spread = max(float(lengths.mean()), 1e-12)
    classes = int(labels.max()) + 1
    duals = np.zeros((classes, len(rows)), F) if start is None else start.copy()
    weights, bias = np.zeros((classes, rows.shape[1]), F), np.zeros(classes, F)
    for k in range(classes):
        signs = np.where(labels == k, F(1), F(-1))
        bias[k] = _descend(rows, mean, lengths, spread, signs, float(cost), duals[k], weights[k])
    if distances:
        normals = np.maximum(np.linalg.norm(weights, axis=1) * F(spread**0.5), F(1e-12))
        weights, bias = weights / normals[:, None], bias / normals
    return Solution(Linear(weights, bias - weights @ mean), duals)


@kernel
def _moments(rows: NDArray) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The mean of about a thousand of the rows, and each row's squared distance from it."""
    mean, lengths = np.zeros(rows.shape[1], F), np.empty(len(rows), F)
    sample = range(0, len(rows), len(rows) // 1024 + 1)
    for i in sample:
        _add(rows[i], np.zeros_like(mean), F(1 / len(sample)), mean)
    for i in range(len(rows)):
        total = F(0)
        for j in range(len(mean)):
            total += (F(rows[i, j]) - mean[j]) * (F(rows[i, j]) - mean[j])
        lengths[i] = total
    return mean, lengths


@kernel
def _add(row: NDArray, mean: NDArray[np.float32], amount: np.float32, weights: NDArray[np.float32]) -> None:
    for j in range(len(weights)):
        weights[j] += amount * (F(row[j]) - mean[j])


@kernel
def _descend(
    rows: NDArray,
    mean: NDArray[np.float32],
    lengths: NDArray[np.float32],
    spread: float,
    signs: NDArray[np.float32],
    cost: float,
    duals: NDArray[np.float32],
    weights: NDArray[np.float32],
) -> float:
    """Update `duals` and `weights`, and return the bias. Rows well past the margin sit out until the last pass."""
    bias, ridge, state = 0.0, 0.5 / cost, 1
    for i in range(len(rows)):
        if duals[i] > 0:
            _add(rows[i], mean, F(duals[i] * signs[i] / spread), weights)
            bias += duals[i] * signs[i] * INTERCEPT**2
    order, active = np.arange(len(rows)), len(rows)
    for _ in range(_MAX_PASSES):
        whole, worst, position = active == len(rows), 0.0, 0
        while position < active:
            state = (state * 1103515245 + 12345) % (1 << 31)
            pick = position + ((state * (active - position)) >> 31)
            i = order[pick]
            order[pick], order[position] = order[position], i
            output = F(0)
            for j in range(len(weights)):
                output += (F(rows[i, j]) - mean[j]) * weights[j]
            slope = signs[i] * (output + bias) - 1 + ridge * duals[i]
            if duals[i] == 0 and slope > 0.2:
                active -= 1
                order[position], order[active] = order[active], i
                continue
            position += 1
            if duals[i] > 0 or slope < 0:
                worst = max(worst, abs(slope))
                change = max(-slope / (lengths[i] / spread + INTERCEPT**2 + ridge), -duals[i])
                duals[i] += change
                _add(rows[i], mean, F(change * signs[i] / spread), weights)
                bias += change * signs[i] * INTERCEPT**2
        if worst < _TOLERANCE:
            if whole:
                break
            active = len(rows)
    return bias
