"""From an image to scored candidates, in three stages of rising cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from facewright.train.detection.frames import Frames, Shapes
from facewright.train.detection.pyramid import Pyramid, Window
from facewright.train.detection.scanner import Scanner
from facewright.train.detection.suppression import strongest
from facewright.train.detection.view import View

_BATCH = 256


@dataclass(frozen=True, eq=False)
class Candidates:
    """Windows that reached the last stage of one view."""

    view: int
    windows: NDArray[np.uint8]  # (N, S, S)
    shapes: Shapes
    scores: NDArray[np.float32]  # (N,)


@dataclass(frozen=True, eq=False)
class Cascade:
    """The scanner proposes; each proposal is cut out upright and shown to the global component alone; and what
    passes is cut out again, better aligned, for the whole hierarchy."""

    scanner: Scanner
    window: Window
    views: tuple[View, ...]  # by rising yaw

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

    def _cut(
        self, image: Pyramid, shapes: Shapes
    ) -> Iterator[tuple[int, Frames, NDArray[np.uint8], NDArray[np.uint8]]]:
        """Batches of one view each: its index, and the frames, their windows and their maps."""
        borders = [(a.yaw_deg[1] + b.yaw_deg[0]) / 2 for a, b in pairwise(self.views)]
        nearest, frames = np.searchsorted(borders, np.abs(shapes.poses[:, 0])), shapes.frames()
        for index, view in enumerate(self.views):
            members = np.flatnonzero(nearest == index)
            for start in range(0, len(members), _BATCH):
                batch = frames[members[start : start + _BATCH]]
                windows = self.window.cut(image, batch)
                yield index, batch, windows, view.hierarchy.features.maps(windows)
