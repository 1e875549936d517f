"""From an image to scored candidates, in three stages of rising cost."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.frames import Frames, Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.cascade.scanner import Scanner
from facewright.models.cascade.suppression import strongest
from facewright.models.cascade.view_classifier import ViewClassifier

_BATCH = 256
_LOOKS = (1.0, False), (1.03, True), (1.09, False), (0.95, True)  # the frame's size, and whether it is mirrored


@dataclass(frozen=True, eq=False)
class Candidates:
    """Windows that reached the last stage of one view."""

    view: int
    windows: NDArray[np.uint8]  # (N, S, S)
    shapes: Shapes
    scores: NDArray[np.float32]  # (N,)


@dataclass(frozen=True, eq=False)
class Cascade:
    """The scanner proposes, and each proposal is cut out upright for the global component alone.

    What passes that is cut out again, better aligned, for the whole hierarchy.
    """

    scanner: Scanner
    window: Window
    views: tuple[ViewClassifier, ...]  # by rising yaw

    def candidates(self, image: Pyramid, min_face: float) -> Iterator[Candidates]:
        passed: list[Shapes] = []
        outputs = []
        for proposals in self.scanner.propose(image, min_face):
            for index, frames, _, maps in self._cut(image, proposals):
                glances = self.views[index].glance(maps)
                keep = glances > self.views[index].gate
                passed.append(self.views[index].align(maps[keep], frames[keep]))
                outputs.append(glances[keep])
        if passed:
            shapes = Shapes.join(passed)
            yield from self.judge(image, shapes[strongest(shapes, np.concatenate(outputs), 0.85, nested=False)])

    def judge(self, image: Pyramid, shapes: Shapes) -> Iterator[Candidates]:
        """The last stage alone."""
        for index, frames, windows, maps in self._cut(image, shapes):
            yield Candidates(index, windows, self.views[index].align(maps, frames), self.views[index].scores(maps))

    def second_look(self, image: Pyramid, shapes: Shapes) -> NDArray[np.float32]:
        """(N,) mean scores over a few more windows. A face scores well in all, and a chance pattern does not."""
        sources = np.repeat(np.arange(len(shapes)), len(_LOOKS))
        zooms, flips = np.tile(np.transpose(_LOOKS), len(shapes))
        looks, scores = shapes[sources], np.empty(len(sources), np.float32)
        frames = looks.frames()
        symmetric = np.array([sum(view.yaw_deg) == 0 for view in self.views])[self._nearest(looks)]
        frames = replace(frames, sizes=frames.sizes * zooms, mirrored=frames.mirrored ^ (symmetric & (flips > 0)))
        for index, members in self._batches(looks):
            view = self.views[index]
            scores[members] = view.scores(view.hierarchy.features.maps(self.window.cut(image, frames[members])))
        return scores.reshape(-1, len(_LOOKS)).mean(axis=1)

    def _nearest(self, shapes: Shapes) -> NDArray[np.int64]:
        borders = [(a.yaw_deg[1] + b.yaw_deg[0]) / 2 for a, b in pairwise(self.views)]
        return np.searchsorted(borders, np.abs(shapes.poses[:, 0]))

    def _batches(self, shapes: Shapes) -> Iterator[tuple[int, NDArray[np.int64]]]:
        """A view's index, and the indices of some shapes that are nearest to it."""
        nearest = self._nearest(shapes)
        for index in range(len(self.views)):
            members = np.flatnonzero(nearest == index)
            for start in range(0, len(members), _BATCH):
                yield index, members[start : start + _BATCH]

    def _cut(
        self, image: Pyramid, shapes: Shapes
    ) -> Iterator[tuple[int, Frames, NDArray[np.uint8], NDArray[np.uint8]]]:
        """Batches of one view each: its index, and the frames, their windows and their maps."""
        frames = shapes.frames()
        for index, members in self._batches(shapes):
            windows = self.window.cut(image, frames[members])
            yield index, frames[members], windows, self.views[index].hierarchy.features.maps(windows)
