"""The stages of the detector's cascade, in the order in which they run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import NoneType

from facewright.models.cascade.candidates import Candidates, ViewCandidates
from facewright.models.cascade.cascade import CascadeStage, FaceSearch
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
        HierarchyStage(),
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

    margin: float = 0.0

    gives = ViewCandidates

    def __call__(self, batches: Iterable[Candidates], search: FaceSearch) -> Iterator[ViewCandidates]:
        cascade = search.cascade
        for batch in batches:
            frames, views = batch.shapes.frames(), cascade.nearest_views(batch.shapes)
            for index, members, windows, maps in cascade.windows_by_view(search.image, frames, views):
                shapes, scores = cascade.views[index].align(maps, frames[members]), cascade.views[index].scores(maps)
                passed = scores + cascade.size_prior(shapes) >= search.threshold - self.margin
                yield ViewCandidates(shapes[passed], scores[passed], index, windows[passed])


@stored("refinement_stage", "refiner")
@dataclass(frozen=True, eq=False)
class RefinementStage(CascadeStage):
    """Lets the `refiner` place each face's exact points, landmarks and pose. Scores stay as they are."""

    refiner: Refiner

    def __call__(self, batches: Iterable[Candidates], search: FaceSearch) -> Iterator[Candidates]:
        for batch in batches:
            yield Candidates(self.refiner(search.image, batch.shapes), batch.scores)
