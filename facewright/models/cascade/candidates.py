"""What passes from one stage of the cascade to the next."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.frames import Shapes


@dataclass(frozen=True, eq=False)
class Candidates:
    """Places that may hold a face: N `shapes`, with the (N,) `scores` that the last stage gave them."""

    shapes: Shapes
    scores: NDArray[np.floating]

    @staticmethod
    def join(batches: Iterable["Candidates"]) -> "Candidates":
        """The shapes and scores of all the `batches`, of which there may be none."""
        shapes: list[Shapes] = []
        scores: list[NDArray] = [np.empty(0)]
        for batch in batches:
            shapes.append(batch.shapes)
            scores.append(batch.scores)
        return Candidates(type(shapes[0]).join(shapes) if shapes else Shapes.of([]), np.concatenate(scores))


@dataclass(frozen=True, eq=False)
class ViewCandidates(Candidates):
    """Candidates that the hierarchy has scored, with the index of its `view` and the (N, S, S) `windows` it read."""

    view: int
    windows: NDArray[np.uint8]
