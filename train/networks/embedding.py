"""The embedding network: from an aligned crop of a face to a unit vector. It imports PyTorch."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from facewright.core.errors import InputError
from facewright.core.limits import Share, Within
from facewright.media.augment.alignment import alignment
from facewright.media.augment.geometric import similarity, warp
from facewright.models.networks.landmarks import REFERENCE
from facewright.train.benchmarks.renders import verification_on
from facewright.train.networks.layers import Backbone, normalized
from facewright.train.networks.pool import FaceTiles, Pool
from facewright.train.networks.recipe import Example, Recipe, TrainableNetwork

_BOX_SHARE = 0.76  # of an aligned crop's side
_MARGIN_RAMP = 0.4  # the share of training in which the margin rises from 0


@dataclass(frozen=True)
class EmbeddingRecipe(Recipe):
    """`conf/network/embedding.yaml` explains each field."""

    dimensions: Annotated[int, Within(2, 4096)]
    scale: Annotated[float, Within(1, 128)]
    margin: Share
    jitter: Share

    @property
    def pool_images(self) -> FaceTiles:
        return FaceTiles(1.15 * _BOX_SHARE * self.side_px, 1.75)

    @property
    def header(self) -> dict[str, Any]:
        return {"kind": "embedding", "side_px": self.side_px, "dimensions": self.dimensions}

    test_on = staticmethod(verification_on)

    def check(self, pool: Pool) -> None:
        if len(pool.people) < 2:
            raise InputError("the training images show one person, and an embedding must learn to tell several apart")

    def example(self, pool: Pool, textures: NDArray[np.uint8], rng: Generator) -> Example:
        (tile, face), side, error = pool.draw(rng), self.side_px, self.jitter * rng.standard_normal(4)
        jitter = similarity(
            side * (0.5 + error[:2]), math.exp(2 * error[2]), 2 * error[3], side, mirror=rng.random() < 0.5
        )
        matrix = jitter @ np.vstack([alignment(face.points[0, REFERENCE], side), (0, 0, 1)])
        image = self.augment.with_background(warp(tile, np.zeros(2), matrix, side)[0], textures, rng)
        image = self.augment.occluded(image, np.full(2, side / 2), _BOX_SHARE * side, textures, rng)
        return {
            "image": self.augment.degraded(image, _BOX_SHARE * side, textures, rng),
            "person": pool.people[face.names[0]],
        }

    def network(self, pool: Pool) -> "EmbeddingNetwork":
        return EmbeddingNetwork(self, len(pool.people))


class EmbeddingNetwork(TrainableNetwork):
    """The `recipe`'s layers, and a centre for each of the training `people`, which the ONNX file leaves out."""

    outputs = ("embedding",)

    def __init__(self, recipe: EmbeddingRecipe, people: int) -> None:
        super().__init__()
        self.scale, self.margin = recipe.scale, recipe.margin
        self.backbone = Backbone(recipe.widths, recipe.blocks, 2)
        cells = math.ceil(recipe.side_px // 2 / 2 ** (len(recipe.widths) - 1)) ** 2
        self.neck = nn.Sequential(
            nn.Flatten(),
            nn.Linear(cells * recipe.widths[-1], recipe.dimensions, bias=False),
            nn.BatchNorm1d(recipe.dimensions, affine=False),
        )
        self.centres = nn.Parameter(0.02 * torch.randn(people, recipe.dimensions))

    def forward(self, image: Tensor) -> tuple[Tensor]:
        """(N, D) unit vectors."""
        return (functional.normalize(self.neck(self.backbone(normalized(image))[-1]).float()),)

    def losses(self, batch: dict[str, Tensor], progress: float) -> dict[str, Tensor]:
        """CosFace (Wang and others, 2018): a softmax over cosines, less a margin for the right person's."""
        cosines = (self(batch["image"])[0] @ functional.normalize(self.centres).T).float()
        margin = self.margin * min(progress / _MARGIN_RAMP, 1)
        cosines = cosines.scatter_add(1, batch["person"][:, None], cosines.new_full((len(cosines), 1), -margin))
        return {"identity": functional.cross_entropy(self.scale * cosines, batch["person"])}
