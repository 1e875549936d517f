"""What each kind of network must supply to the one training loop. It imports PyTorch."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn

from facewright.core.errors import InputError
from facewright.core.limits import Share, Within
from facewright.synth.dataset.sample import Sample
from facewright.train.benchmarks.benchmark import Benchmark
from facewright.train.networks.augmentation import Augmentation
from facewright.train.networks.pool import FaceTiles, Pool, WholeImages

Example = dict[str, Any]  # `image`, an (S, S, 3) crop, and the arrays that the loss needs


class TrainableNetwork(nn.Module, ABC):
    """`forward` is what the ONNX file computes, from (N, H, W, 3) RGB bytes."""

    outputs: tuple[str, ...]  # the names of what `forward` returns
    takes_any_size = False  # whether the images' height and width are free

    @abstractmethod
    def losses(self, batch: dict[str, Tensor], progress: float) -> dict[str, Tensor]:
        """The terms whose sum is minimised, by name, for a `batch` of examples at a `progress` from 0 to 1."""


@dataclass(frozen=True)
class Recipe(ABC):
    """One kind of network: its settings, its examples and its layers.

    Attributes:
        samples: How many augmented examples are learned from in all.
        batch: How many of them make one step.
        learning_rate: The optimiser's highest rate.
        weight_decay: The share of a weight that a step of size 1 takes away.
        side_px: The side of an example.
        widths: The channels of each stage of the backbone.
        blocks: The residual blocks of each stage.
        augment: The chance of each random change to an example.
    """

    samples: Annotated[int, Within(1, 10**10)]
    batch: Annotated[int, Within(2, 8192)]
    learning_rate: Annotated[float, Within(1e-6, 1)]
    weight_decay: Share
    side_px: Annotated[int, Within(32, 1024)]
    widths: tuple[Annotated[int, Within(1, 2048)], ...]
    blocks: tuple[Annotated[int, Within(0, 64)], ...]
    augment: Augmentation

    def __post_init__(self) -> None:
        if len(self.widths) != len(self.blocks) or len(self.widths) < 2:
            raise InputError("widths and blocks need one number for each stage, and there must be two stages or more")

    @property
    @abstractmethod
    def pool_images(self) -> WholeImages | FaceTiles:
        """What the pool keeps of each image."""

    @staticmethod
    @abstractmethod
    def test_on(samples: Sequence[Sample]) -> Benchmark:
        """How this kind of network is scored on unseen `samples`."""

    def check(self, pool: Pool) -> None:  # noqa: B027 (most networks can learn from any pool)
        """Refuse a `pool` that lacks what this network learns from."""

    @abstractmethod
    def example(self, pool: Pool, textures: NDArray[np.uint8], rng: Generator) -> Example:
        """One augmented example from the `pool`, with backgrounds and occluders from the `textures`."""

    @abstractmethod
    def network(self, pool: Pool) -> TrainableNetwork:
        """A new network with random weights, for the `pool` that it will learn from."""

    @property
    @abstractmethod
    def header(self) -> dict[str, Any]:
        """What the ONNX file says of itself: its `kind`, and the numbers that are needed to run it."""

    def thresholds(self, network: TrainableNetwork, images: NDArray[np.uint8], textures: NDArray) -> dict[str, float]:
        """More of the header, measured on the trained `network` with held-out `images` and the faceless `textures`."""
        return {}
