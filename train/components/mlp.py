"""Fitting the MLPs of all components together, with components left out at random."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.limits import Count, Within
from facewright.core.streams import stream
from facewright.core.validation import check_fields
from facewright.models.components.linear import Linear
from facewright.models.components.mlp import Mlp

F = np.float32
Cutter = Callable[[NDArray[np.int64]], Sequence[NDArray[np.uint8]]]  # samples' indices to each component's rows
_BATCH = 128
_RATES = 0.03, 0.003, 0.003  # Adam's, for the hidden weights, their biases and the output weights
_WARM_UP = 30
_MIN_STEPS = 150


@dataclass(frozen=True)
class MlpTrainer:
    """Minimises the one-against-all logistic loss of the sum over components, by Adam.

    It makes `epochs` passes over the samples, with a weight decay of `decay`.
    """

    width: int  # units to a component; 0 leaves the hierarchy linear
    epochs: Count
    knock_out: Annotated[float, Within(0, 0.99)]  # the chance that a component is left out of a sample's sum
    decay: Annotated[float, Within(0)]

    def __post_init__(self) -> None:
        check_fields(self)

    def fit(self, cut: Cutter, labels: NDArray[np.int64]) -> list[Mlp]:
        """One MLP for each component. `cut` gives each one's rows for some samples, and `labels` are of all samples."""
        rng, classes = stream("units"), int(labels.max()) + 1
        learners = [_Learner(rows, self.width, classes, rng) for rows in cut(rng.permutation(len(labels))[:1000])]
        steps = max(self.epochs * len(labels) // _BATCH, _MIN_STEPS)
        order = np.concatenate([rng.permutation(len(labels)) for _ in range(steps * _BATCH // len(labels) + 1)])
        for step, batch in enumerate(order[: steps * _BATCH].reshape(steps, _BATCH)):
            dropout = (rng.random((len(learners), _BATCH, 1)) >= self.knock_out) / F(1 - self.knock_out)
            outputs = np.stack([learner.forward(rows) for learner, rows in zip(learners, cut(batch), strict=True)])
            odds = np.clip((outputs * dropout).sum(axis=0), -15, 15)
            slopes = (1 / (1 + np.exp(-odds)) - (labels[batch, None] == np.arange(classes))) / F(_BATCH)
            for learner, shown in zip(learners, dropout, strict=True):
                learner.backward(slopes * shown, min((step + 1) / _WARM_UP, 1 - step / steps), self.decay)
        return [learner.fitted() for learner in learners]


class _Learner:
    """One component's units, which see its rows centred and scaled to a mean squared length of 1."""

    def __init__(self, sample: NDArray[np.uint8], width: int, classes: int, rng: np.random.Generator) -> None:
        self.mean = sample.mean(axis=0, dtype=F)
        self.scale = F(1 / np.sqrt(sample.var(axis=0, dtype=F).sum() + 1))
        hidden, output = rng.normal(0, 0.5, (width, len(self.mean))), rng.choice([-0.05, 0.05], (classes, width))
        self.weights = [hidden.astype(F), np.zeros(width, F), output.astype(F)]
        self.moments = [np.zeros((2, weights.size), F) for weights in self.weights]
        self.rows, self.active = np.empty((_BATCH, len(self.mean)), F), np.empty((_BATCH, width), F)

    def forward(self, rows: NDArray[np.uint8]) -> NDArray[np.float32]:
        _standardise(rows, self.mean, self.scale, self.rows)
        self.active = np.maximum(self.rows @ self.weights[0].T + self.weights[1], 0)
        return self.active @ self.weights[2].T

    def backward(self, slopes: NDArray[np.float32], rate_factor: float, decay: float) -> None:
        inner = (slopes @ self.weights[2]) * (self.active > 0)
        gradients = inner.T @ self.rows, inner.sum(axis=0), slopes.T @ self.active
        for weights, gradient, moments, rate in zip(self.weights, gradients, self.moments, _RATES, strict=True):
            _adam(weights.reshape(-1), gradient.reshape(-1), moments, F(rate * rate_factor), F(decay))

    def fitted(self) -> Mlp:
        hidden, bias, output = self.weights[0] * self.scale, self.weights[1], self.weights[2]
        return Mlp(Linear(hidden, bias - hidden @ self.mean), Linear(output, np.zeros(len(output), F)))


@kernel
def _standardise(rows: NDArray[np.uint8], mean: NDArray[np.float32], scale: np.float32, out: NDArray) -> None:
    for i in range(len(rows)):
        for j in range(len(mean)):
            out[i, j] = (F(rows[i, j]) - mean[j]) * scale


@kernel
def _adam(weights: NDArray, gradient: NDArray, moments: NDArray, rate: np.float32, decay: np.float32) -> None:
    first, second = moments[0], moments[1]
    for i in range(len(weights)):
        slope = gradient[i] + F(1e-15)  # a unit that never fires would otherwise decay into slow, denormal numbers
        first[i] = F(0.9) * first[i] + F(0.1) * slope
        second[i] = F(0.99) * second[i] + F(0.01) * slope * slope
        weights[i] -= rate * (first[i] / (np.sqrt(second[i]) + F(1e-8)) + decay * weights[i])
