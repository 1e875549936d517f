"""Searching non-faces for the cascade's false alarms."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.threads import in_threads
from facewright.models.cascade.cascade import Cascade
from facewright.models.cascade.frames import Columns
from facewright.models.cascade.stages import HierarchyStage
from facewright.models.cascade.suppression import non_maximum_suppression
from facewright.train.detection.negatives import Negatives


@dataclass(frozen=True, eq=False)
class FalseAlarms(Columns):
    """The `windows` of non-faces that the cascade took for faces, and their `scores`."""

    windows: NDArray[np.uint8]  # (N, S, S)
    scores: NDArray[np.float32]  # (N,)

    def top(self, count: int) -> "FalseAlarms":
        """The `count` highest, in their first order, so that those from one image stay together."""
        return self[np.sort(np.argsort(-self.scores, kind="stable")[:count])]


@dataclass(frozen=True, eq=False)
class MinedNegatives:
    """The false `alarms` of one search, and the `megapixels` that it scanned."""

    alarms: list[FalseAlarms]  # for each view
    megapixels: float


def mine(
    cascade: Cascade, negatives: Negatives, purpose: str, images: int, keep: int, jobs: int | None
) -> MinedNegatives:
    """Search non-faces for each view's worst false alarms.

    Args:
        cascade: What searches, as far as its hierarchy.
        negatives: The source of the images.
        purpose: Names the series of images, so that each search sees new ones.
        images: How many to search.
        keep: How many false alarms to return for each view.
        jobs: The number of threads.
    """
    side = cascade.window.side_px
    empty = FalseAlarms(np.empty((0, side, side), np.uint8), np.empty(0, np.float32))

    def search(index: int) -> tuple[list[tuple[int, FalseAlarms]], float]:
        negative, found = negatives.draw(purpose, index), []
        for batch in cascade.run(negative.image, negative.min_face, -np.inf, last=HierarchyStage):
            chosen = non_maximum_suppression(batch.shapes, batch.scores, 0.6, nested=False)
            chosen = chosen[negative.is_background(batch.shapes.centres[chosen], batch.shapes.sizes[chosen])]
            found.append((batch.view, FalseAlarms(batch.windows[chosen], batch.scores[chosen])))
        return found, negative.megapixels

    batches, counts, area = [[empty] for _ in cascade.views], [0] * len(cascade.views), 0.0
    for found, megapixels in in_threads(search, range(images), jobs, purpose):
        area += megapixels
        for view, alarms in found:
            batches[view].append(alarms)
            counts[view] += len(alarms)
            if counts[view] > 2 * keep:
                batches[view], counts[view] = [FalseAlarms.join(batches[view]).top(keep)], keep
    return MinedNegatives([FalseAlarms.join(own).top(keep) for own in batches], area)
