"""Fitting a network by gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.limits import Count, Positive, Within
from facewright.core.streams import stream
from facewright.core.threads import in_threads, progress
from facewright.core.validation import check_fields
from facewright.models.cascade.convnet.layer import Layer
from facewright.models.cascade.convnet.network import INPUT_CHANNELS, Network
from facewright.models.cascade.convnet.product import BLOCK
from facewright.models.components.linear import Linear
from facewright.train.detection.backpropagation import network_gradients

F = np.float32
Floats = NDArray[np.float32]
Slopes = Callable[[Floats], Floats]  # from (N, K) outputs to the loss's slopes in them
Examples = Callable[[int], tuple[NDArray[np.uint8], Slopes]]  # a numbered batch of windows, and its loss

_BATCHES = 4  # to a step, whatever the number of cores
_WARM_UP = 40
_MOMENTUM = F(0.9)
_PLAIN_RATE = 0.15  # of the biases and the head, beside the filters'


@dataclass(frozen=True)
class NetworkTrainer:
    """Fits `layers` in `steps` of gradient descent, at a learning `rate` and with a weight `decay`.

    Filters follow their orthogonalised momentum (Jordan and others' Muon), and the rest a scaled one.
    """

    layers: tuple[tuple[Count, Count, Count], ...]  # side, stride and channels
    steps: Annotated[int, Within(0)]
    rate: Positive
    decay: Annotated[float, Within(0)]

    def __post_init__(self) -> None:
        check_fields(self)
        if any(channels % BLOCK for _, _, channels in self.layers):
            raise InputError(f"each layer is [side,stride,channels], with channels a multiple of {BLOCK}")

    def output_side(self, side_px: int) -> int:
        """The side of the last layer's maps, for windows of `side_px`."""
        for side, stride, _ in self.layers:
            side_px = (side_px - side) // stride + 1
        return side_px

    def fit(self, examples: Examples, side_px: int, outputs: int, jobs: int | None) -> Network:
        """Fit a network with this many `outputs` to `examples`, which are windows of `side_px`, in `jobs` threads."""
        rng, depths = stream("network"), [INPUT_CHANNELS, *(channels for _, _, channels in self.layers)]
        shapes = [(channels, side**2 * depth) for (side, _, channels), depth in zip(self.layers, depths, strict=False)]
        weights = [
            *(_Filters(rng.normal(0, (2 / shape[1]) ** 0.5, shape), self.decay) for shape in shapes),
            _Weights(np.zeros((outputs, self.output_side(side_px) ** 2 * depths[-1])), 0),
        ]
        biases = [_Weights(np.zeros(len(own.values)), 0) for own in weights]

        def network() -> Network:
            *filters, head = (Linear(w.values, b.values) for w, b in zip(weights, biases, strict=True))
            return Network(tuple(Layer(f, *layer[:2]) for f, layer in zip(filters, self.layers, strict=True)), head)

        def descend(rate: float, batches: list[list[Linear]], depth: int) -> None:
            weights[depth].move(reduce(np.add, (batch[depth].weights for batch in batches)), rate)
            biases[depth].move(reduce(np.add, (batch[depth].bias for batch in batches)), rate)

        for step in progress(range(self.steps), "network"):
            numbers = range(step * _BATCHES, (step + 1) * _BATCHES)
            batches = list(in_threads(partial(_gradients, network(), examples), numbers, jobs))
            rate = self.rate * min((step + 1) / _WARM_UP, 1, 1.5 * (1 - step / self.steps))
            list(in_threads(partial(descend, rate, batches), range(len(weights)), jobs))
        return network()


def _gradients(network: Network, examples: Examples, number: int) -> list[Linear]:
    windows, slopes = examples(number)
    maps = network.maps(windows)
    return network_gradients(network, maps, slopes(network.head(maps[-1])).astype(F))


class _Weights:
    def __init__(self, values: NDArray, decay: float) -> None:
        self.values, self.decay = values.astype(F), decay
        self.momentum, self.power = np.zeros_like(self.values), np.zeros_like(self.values)

    def move(self, gradient: NDArray, rate: float) -> None:
        self.momentum *= _MOMENTUM
        self.momentum += gradient + F(1e-15)  # or a unit that never fires would decay into slow, denormal numbers
        self.values *= F(1 - rate * self.decay)
        self.values -= F(rate) * self._direction(gradient)

    def _direction(self, gradient: NDArray) -> Floats:
        self.power += F(0.02) * (gradient**2 + F(1e-20) - self.power)
        return F(_PLAIN_RATE) * (1 - _MOMENTUM) * self.momentum / np.sqrt(self.power)


class _Filters(_Weights):
    def _direction(self, gradient: NDArray) -> Floats:
        """Newton-Schulz steps bring all singular values near 1."""
        ahead = gradient + _MOMENTUM * self.momentum
        ahead /= np.linalg.norm(ahead)
        for _ in range(4):
            gram = ahead @ ahead.T
            ahead = F(3.4445) * ahead + (F(2.0315) * gram @ gram - F(4.775) * gram) @ ahead
        return ahead
