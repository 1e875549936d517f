"""A cascade: stages of rising cost, each of which drops some of the candidates of the one before."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from types import NoneType
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.candidates import Candidates
from facewright.models.cascade.frames import Frames, Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.cascade.scanner import Scanner
from facewright.models.cascade.view_classifier import ViewClassifier
from facewright.models.stored import stored

_BATCH = 256


@dataclass(frozen=True, eq=False)
class FaceSearch:
    """One run of a `cascade` on an `image`, for faces of `min_face` pixels or more that score `threshold` or more."""

    cascade: "Cascade"
    image: Pyramid
    min_face: float
    threshold: float


class CascadeStage(ABC):
    """One step of a cascade. Its fields are its thresholds, and any model that no other stage shares.

    Attributes:
        takes: The type of the batches that it reads.
        gives: The type of the batches that it yields.
    """

    takes: ClassVar[type] = Candidates
    gives: ClassVar[type] = Candidates

    @abstractmethod
    def __call__(self, batches: Iterable[Any], search: FaceSearch) -> Iterator[Any]:
        """Turn the `batches` of the stage before into this stage's, for one `search`."""


@stored("size_prior", "per_octave", "neutral_px", "largest_px")
@dataclass(frozen=True)
class SizePrior:
    """A bonus for a face's size, which is added to its score. It is 0 except in detectors of format version 1.

    Attributes:
        per_octave: What a score gains each time the box's side doubles.
        neutral_px: The side that gains nothing.
        largest_px: The side beyond which the bonus stops growing.
    """

    per_octave: float = 0
    neutral_px: float = 20
    largest_px: float = 160

    def __call__(self, shapes: Shapes) -> NDArray[np.float64]:
        """The (N,) bonuses of the `shapes`."""
        return self.per_octave * np.log2(np.minimum(shapes.sizes, self.largest_px) / self.neutral_px)


@stored("cascade", "scanner", "window", "views", "stages", "size_prior")
@dataclass(frozen=True, eq=False)
class Cascade:
    """The stages of a detector, and the classifiers that several of them share.

    Attributes:
        scanner: The coarse templates and their proposal filters.
        window: How a candidate is cut out for the `views`.
        views: The classifiers of each range of yaw, by rising yaw.
        stages: What runs, in order. `stages.default_stages` gives the usual ones.
        size_prior: What a face's size adds to its score.
    """

    scanner: Scanner
    window: Window
    views: tuple[ViewClassifier, ...]
    stages: tuple[CascadeStage, ...]
    size_prior: SizePrior = SizePrior()

    def __post_init__(self) -> None:
        given = [NoneType, *(stage.gives for stage in self.stages)]
        if not all(map(issubclass, given, [*(stage.takes for stage in self.stages), Candidates])):
            raise ValueError(f"the stages {[type(stage).__name__ for stage in self.stages]} cannot run in that order")

    def run(self, image: Pyramid, min_face: float, threshold: float, last: type | None = None) -> Iterable[Any]:
        """Search an `image`, and give the batches of the final stage, or of the first whose class is `last`.

        `min_face` and `threshold` are those of `Detector.detect`.
        """
        search = FaceSearch(self, image, min_face, threshold)
        batches: Iterable[Any] = ()
        for stage in self.stages:
            batches = stage(batches, search)
            if type(stage) is last:
                break
        return batches

    def nearest_views(self, shapes: Shapes) -> NDArray[np.int64]:
        """The index of the view whose range of yaw is nearest to each of the `shapes`."""
        borders = [(a.yaw_deg[1] + b.yaw_deg[0]) / 2 for a, b in pairwise(self.views)]
        return np.searchsorted(borders, np.abs(shapes.poses[:, 0]))

    def windows_by_view(
        self, image: Pyramid, frames: Frames, views: NDArray[np.int64]
    ) -> Iterator[tuple[int, NDArray[np.int64], NDArray[np.uint8], NDArray[np.uint8]]]:
        """Cut `frames` from an `image`, in batches that each belong to one of their (N,) `views`.

        A batch is the view's index, the indices of its frames, their windows, and the windows' feature maps.
        """
        for index, view in enumerate(self.views):
            own = np.flatnonzero(views == index)
            for start in range(0, len(own), _BATCH):
                members = own[start : start + _BATCH]
                windows = self.window.cut(image, frames[members])
                yield index, members, windows, view.hierarchy.features.maps(windows)
