"""The stages of the detector's cascade, in the order in which they run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from types import NoneType

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.candidates import Candidates, ViewCandidates
from facewright.models.cascade.cascade import CascadeStage, FaceSearch
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.refinement.refiner import Refiner
from facewright.models.cascade.scanner import Peaks
from facewright.models.cascade.suppression import non_maximum_suppression
from facewright.models.stored import stored


def default_stages(refiner: Refiner | None = None) -> tuple[CascadeStage, ...]:
    """The stages that training gives a cascade, with or without a `refiner`."""
    return (
        ScanStage(),
        ProposalFilterStage(),
        GlobalComponentStage(),
        SuppressionStage(overlap=0.85),
        HierarchyStage(margin=0.3),
        SuppressionStage(overlap=0.7),
        RescoringStage(zooms=(1.0, 1.03, 1.09, 0.95), flips=(False, True, False, True)),
        SuppressionStage(overlap=0.45, nested=True),
        *([RefinementStage(refiner)] if refiner else []),
    )


@stored("scan_stage")
@dataclass(frozen=True)
class ScanStage(CascadeStage):
    """Slides the scanner's templates over the image, and gives the peaks above the scanner's `threshold`."""

    takes, gives = NoneType, Peaks

    def __call__(self, batches: Iterable[None], search: FaceSearch) -> Iterator[Peaks]:
        return search.cascade.scanner.peaks(search.image, search.min_face)


@stored("proposal_filter_stage")
@dataclass(frozen=True)
class ProposalFilterStage(CascadeStage):
    """Keeps the peaks that a small network puts above the scanner's `filter_threshold`, and gives each a shape."""

    takes = Peaks

    def __call__(self, batches: Iterable[Peaks], search: FaceSearch) -> Iterator[Candidates]:
        scanner = search.cascade.scanner
        for peaks in batches:
            scores = scanner.filter_scores(peaks)
            passed = scores > scanner.filter_threshold
            yield Candidates(scanner.align(peaks[passed]), scores[passed])


@stored("global_component_stage")
@dataclass(frozen=True)
class GlobalComponentStage(CascadeStage):
    """Cuts each candidate out upright, and realigns those whose global component is above their view's `gate`."""

    def __call__(self, batches: Iterable[Candidates], search: FaceSearch) -> Iterator[Candidates]:
        cascade = search.cascade
        for batch in batches:
            frames, views = batch.shapes.frames(), cascade.nearest_views(batch.shapes)
            for index, members, _, maps in cascade.windows_by_view(search.image, frames, views):
                view = cascade.views[index]
                scores = view.global_outputs(maps)
                passed = scores > view.gate
                yield Candidates(view.align(maps[passed], frames[members[passed]]), scores[passed])


@stored("suppression_stage", "overlap", "nested")
@dataclass(frozen=True)
class SuppressionStage(CascadeStage):
    """Drops each candidate that a better one overlaps, and sorts the rest, best first.

    Attributes:
        overlap: The share of the larger box's area that two boxes may have in common.
        nested: Whether the share is of the smaller box instead.
    """

    overlap: float
    nested: bool = False

    def __call__(self, batches: Iterable[Candidates], search: FaceSearch) -> Iterator[Candidates]:
        found = Candidates.join(batches)
        if len(found.scores):
            best = non_maximum_suppression(found.shapes, found.scores, self.overlap, nested=self.nested)
            yield Candidates(found.shapes[best], found.scores[best])


@stored("hierarchy_stage", "margin")
@dataclass(frozen=True)
class HierarchyStage(CascadeStage):
    """Scores and realigns candidates by all components, and drops those more than `margin` below the threshold."""

    margin: float

    gives = ViewCandidates

    def __call__(self, batches: Iterable[Candidates], search: FaceSearch) -> Iterator[ViewCandidates]:
        cascade = search.cascade
        for batch in batches:
            frames, views = batch.shapes.frames(), cascade.nearest_views(batch.shapes)
            for index, members, windows, maps in cascade.windows_by_view(search.image, frames, views):
                shapes, scores = cascade.views[index].align(maps, frames[members]), cascade.views[index].scores(maps)
                passed = scores + cascade.size_prior(shapes) >= search.threshold - self.margin
                yield ViewCandidates(shapes[passed], scores[passed], index, windows[passed])


@stored("rescoring_stage", "zooms", "flips")
@dataclass(frozen=True)
class RescoringStage(CascadeStage):
    """Gives the final scores, and drops the candidates below the threshold.

    The hierarchy's score is averaged over a few windows: a face scores well in all, and a chance pattern does not.
    The size prior is added.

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
            found = batch.rescored(self._mean_scores(batch.shapes, search))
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


@stored("refinement_stage", "refiner")
@dataclass(frozen=True, eq=False)
class RefinementStage(CascadeStage):
    """Lets the `refiner` place each face's exact points, landmarks and pose. Scores stay as they are."""

    refiner: Refiner

    def __call__(self, batches: Iterable[Candidates], search: FaceSearch) -> Iterator[Candidates]:
        for batch in batches:
            yield Candidates(self.refiner(search.image, batch.shapes), batch.scores)
