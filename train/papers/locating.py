"""The best window of each image, over all scales."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from facewright.core.threads import in_threads
from facewright.models.cascade.frames import Columns
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.windows import Windows
from facewright.train.papers.scales import resized
from facewright.train.papers.scanning import Scan

Result = TypeVar("Result")
_BATCH = 32


@dataclass(frozen=True, eq=False)
class BestWindows(Columns):
    """The best window in each of N images.

    Attributes:
        scores: Its score.
        sides_px: The side of the resized image in which it was found.
        corners: (N, 2) its corner in that image.
        points: (N, E, 2) where the components were found in it.
    """

    scores: NDArray[np.float32]
    sides_px: NDArray[np.int64]
    corners: NDArray[np.int64]
    points: NDArray[np.float32]

    def cut(self, images: NDArray[np.uint8], side_px: int) -> Windows:
        """Cut these windows, `side_px` wide, from the `images` that were searched or from others of the same size."""
        windows = np.empty((len(self), side_px, side_px), np.uint8)
        for scale in np.unique(self.sides_px).tolist():
            own = np.flatnonzero(self.sides_px == scale)
            windows[own] = _windows(resized(images[own], scale), self.corners[own][:, None], side_px)[:, 0]
        return Windows(windows, self.points)


@dataclass(frozen=True, eq=False)
class WindowSearch:
    """Slides a `hierarchy` with windows of `side_px` over images.

    If there is a `second` hierarchy, that alone scores, on the first one's `shortlist` best windows at each scale.
    """

    hierarchy: Hierarchy
    side_px: int
    second: Hierarchy | None = None
    shortlist: int = 1

    def locate(self, images: NDArray[np.uint8], sides_px: Sequence[int], jobs: int | None) -> BestWindows:
        """The best window in each of the `images`, which are resized to each of `sides_px`, found by `jobs` threads."""

        def best(batch: NDArray[np.uint8]) -> BestWindows:
            found = BestWindows.join([self._at_scale(resized(batch, side)) for side in sides_px])
            return found[found.scores.reshape(-1, len(batch)).argmax(axis=0) * len(batch) + np.arange(len(batch))]

        return BestWindows.join(in_batches(best, images, jobs))

    def _at_scale(self, images: NDArray[np.uint8]) -> BestWindows:
        experts, each = self.hierarchy.experts, np.arange(len(images))
        scan = Scan(images, self.side_px, experts)
        outputs, found = scan.outputs(experts)
        scores = self.hierarchy.combine(outputs, found).reshape(len(images), -1)
        ranked = np.argsort(-scores)[:, : self.shortlist] if self.second else scores.argmax(axis=1)[:, None]
        corners = np.stack(np.divmod(ranked, scan.across)[::-1], axis=-1)
        if self.second:
            windows = _windows(images, corners, self.side_px).reshape(-1, self.side_px, self.side_px, 1)
            scores = self.second.scores(windows, np.zeros((len(windows), 0, 2))).reshape(ranked.shape)
        else:
            scores = np.take_along_axis(scores, ranked, axis=1)
        best = scores.argmax(axis=1)
        points = found.reshape(len(images), -1, len(experts), 2)[each, ranked[each, best]].astype(np.float32)
        points += [(component.left, component.up) for component in self.hierarchy.components]
        return BestWindows(scores[each, best], np.full(len(images), images.shape[1]), corners[each, best], points)


def in_batches(
    function: Callable[[NDArray[np.uint8]], Result], images: NDArray[np.uint8], jobs: int | None
) -> list[Result]:
    """The `function` of each batch of the `images`, computed by `jobs` threads."""
    batches = [images[start : start + _BATCH] for start in range(0, len(images), _BATCH)]
    return list(in_threads(function, batches, jobs, "searching"))


def _windows(images: NDArray[np.uint8], corners: NDArray[np.int64], side_px: int) -> NDArray[np.uint8]:
    """(N, M, S, S) from (N, M, 2) corners."""
    views = sliding_window_view(images, (side_px, side_px), axis=(1, 2))
    return views[np.arange(len(images))[:, None], corners[..., 1], corners[..., 0]]
