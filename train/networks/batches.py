"""Batches of augmented examples, made on any worker from the pool's files."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.train.networks.pool import Pool, PoolIndex
from facewright.train.networks.recipe import Recipe

Batch = dict[str, NDArray]


@dataclass(frozen=True)
class PoolFiles:
    """The files of a pool's `pixels` and its `index`, and of the `textures` that go with it."""

    pixels: Path
    index: Path
    textures: Path

    def delete(self) -> None:
        """Delete those that exist."""
        for path in vars(self).values():
            path.unlink(missing_ok=True)


@lru_cache(maxsize=1)  # a worker that keeps deleted textures mapped keeps their space on the disk
def open_pool(files: PoolFiles, held_out: bool) -> tuple[Pool, NDArray[np.uint8]]:
    """The pool in these `files`, to draw the `held_out` images from or else the others, and its textures."""
    pool = Pool(files.pixels, PoolIndex.load(files.index), held_out)
    return pool, np.asarray(np.load(files.textures, mmap_mode="r"))


@dataclass(frozen=True)
class Batches:
    """Gives the batch of any step, which depends only on the `recipe`, the pool's `files`, the `seed` and the step."""

    recipe: Recipe
    files: PoolFiles
    seed: int
    held_out: bool = False

    def __call__(self, step: int) -> Batch:
        (pool, textures), rng = open_pool(self.files, self.held_out), stream("examples", self.seed, step, self.held_out)
        examples = [self.recipe.example(pool, textures, rng) for _ in range(self.recipe.batch)]
        return {name: np.stack([example[name] for example in examples]) for name in examples[0]}
