"""Running the rescoring stage, which only files of format version 1 hold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.candidates import Candidates
from facewright.models.cascade.cascade import CascadeStage, FaceSearch
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.version1.critic import CriticCandidates
from facewright.models.stored import stored


@stored("rescoring_stage", "zooms", "flips")
@dataclass(frozen=True)
class RescoringStage(CascadeStage):
    """Gives the final scores, and drops the candidates below the threshold.

    The hierarchy's score is averaged over a few windows and blended with any critic's, and the size prior is added.

    Attributes:
        zooms: The size of each window, as a multiple of the candidate's.
        flips: Whether each window is mirrored, in a view that is symmetric.
    """

    zooms: tuple[float, ...]
    flips: tuple[bool, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.zooms) == len(self.flips):
            raise ValueError(f"{len(self.zooms)} zooms do not go with {len(self.flips)} flips")

    def __call__(self, batches: Iterable[Candidates], search: FaceSearch) -> Iterator[Candidates]:
        for batch in batches:
            means = self._mean_scores(batch.shapes, search)
            found = batch.blended(means) if isinstance(batch, CriticCandidates) else Candidates(batch.shapes, means)
            scores = found.scores + search.cascade.size_prior(batch.shapes)
            passed = scores >= search.threshold
            yield Candidates(found.shapes[passed], scores[passed])

    def _mean_scores(self, shapes: Shapes, search: FaceSearch) -> NDArray[np.floating]:
        cascade, repeated = search.cascade, shapes[np.repeat(np.arange(len(shapes)), len(self.zooms))]
        frames, views = repeated.frames(), cascade.nearest_views(repeated)
        flips = np.tile(self.flips, len(shapes)) & np.array([sum(view.yaw_deg) == 0 for view in cascade.views])[views]
        sizes = frames.sizes * np.tile(self.zooms, len(shapes))
        frames, scores = replace(frames, sizes=sizes, mirrored=frames.mirrored ^ flips), np.empty(len(views), "f4")
        for index, members, _, maps in cascade.windows_by_view(search.image, frames, views):
            scores[members] = cascade.views[index].scores(maps)
        return scores.reshape(-1, len(self.zooms)).mean(axis=1)
