"""Augmented faces, and windows cut around them a little off true."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.core.threads import in_threads
from facewright.models.cascade.frames import Frames, Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.cascade.refinement.marked import Marked
from facewright.train.detection.augment import Augmenter
from facewright.train.detection.negatives import Negatives
from facewright.train.detection.tiles import TILE, Tiles

_TEXTURES = 100
_RUN = 500


@dataclass(frozen=True, eq=False)
class Positives:
    """Training faces: their `images`, one for each, and their true `shapes`."""

    images: list[Pyramid]
    shapes: Marked
    mirrored: NDArray[np.bool_]  # (N,) whether its windows are cut mirrored

    @classmethod
    def of(cls, tiles: Tiles, copies: int, augment: Augmenter, negatives: Negatives, jobs: int | None) -> Self:
        """Make `copies` versions of each of the `tiles` by `augment`, next to each other, in `jobs` threads.

        The textures and the seed come from the `negatives`.
        """
        sources = np.repeat(np.arange(len(tiles.images)), copies)

        def texture(index: int) -> NDArray:
            scenery = negatives.scenery(stream("textures", negatives.seed, index))
            return cv2.resize(scenery[: 2 * TILE.side_px, : 2 * TILE.side_px], (TILE.side_px, TILE.side_px))

        def run(start: int) -> list[tuple[NDArray[np.uint8], NDArray[np.float64]]]:
            rng = stream("augmentation", negatives.seed, start)
            return [augment(rng, tiles.images[source], textures) for source in sources[start : start + _RUN]]

        textures = np.array(list(in_threads(texture, range(min(_TEXTURES, len(sources) // 20 + 1)), jobs)))
        changed = [
            pair for pairs in in_threads(run, range(0, len(sources), _RUN), jobs, "augmenting") for pair in pairs
        ]
        scaled = tiles.shapes[sources].moved(np.array([scale for _, scale in changed]))
        return cls([Pyramid(image) for image, _ in changed], scaled, np.zeros(len(sources), bool))

    def __len__(self) -> int:
        return len(self.images)

    def facing(self, yaw_deg: tuple[float, float], rng: Generator, most: int) -> Self:
        """At `most` so many of the faces, chosen by `rng`, whose yaw is within `yaw_deg` as it is or mirrored."""
        yaws = self.shapes.poses[:, 0]
        plain, flipped = ((yaw_deg[0] <= sign * yaws) & (sign * yaws <= yaw_deg[1]) for sign in (1, -1))
        chosen = np.sort(rng.permutation(np.flatnonzero(plain | flipped))[:most])
        mirrored = np.where(plain & flipped, rng.random(len(yaws)) < 0.5, flipped)
        return type(self)([self.images[i] for i in chosen], self.shapes[chosen], mirrored[chosen])

    def frames(self, rng: Generator, error: float | NDArray, roll_deg: float | NDArray = 0.0) -> Frames:
        """Frames in which the faces appear rolled by `roll_deg`, and are off centre by about `error` of their size.

        The errors are drawn from `rng`. Scale and angle are off by as much as moves the face's edge that far.
        """
        true = self.shapes.frames(self.mirrored)
        noise = rng.standard_normal((4, len(self))) * error
        angles = true.angles - np.radians(roll_deg) * true.signs + 2 * noise[3]
        return Frames(
            true.centres + (noise[:2] * true.sizes).T, true.sizes * np.exp(1.5 * noise[2]), angles, true.mirrored
        )

    def codes(self, frames: Frames) -> NDArray[np.float32]:
        """What an aligner should give for windows at these `frames`. It has no use for the landmarks."""
        return Shapes.encode(self.shapes, frames)

    def cut(self, window: Window, frames: Frames) -> NDArray[np.uint8]:
        """Each face as a `window` at its own one of the `frames`."""
        return window.cut(self.images, frames)
