"""A rectangle around a reference point, and how it is cut from feature maps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.models.components.features import Features
from facewright.models.components.linear import Linear
from facewright.models.components.sliding import slide
from facewright.models.stored import stored

SIDES = ("left", "right", "up", "down")


@stored("component", "point", "left", "right", "up", "down")
@dataclass(frozen=True)
class Component:
    """A rectangle that reaches so many pixels `left`, `right`, `up` and `down` in the image from its `point`."""

    point: int | None  # an index into the reference points; None is the window's centre, for the global component
    left: int
    right: int
    up: int
    down: int

    def size(self, maps: NDArray[np.uint8], features: Features) -> tuple[int, int]:
        """Its width and height, in the cells of `maps` of these `features`."""
        step = features.step_px
        width, height = int((self.left + self.right) / step + 0.5), int((self.up + self.down) / step + 0.5)
        return min(max(width, 1), maps.shape[2]), min(max(height, 1), maps.shape[1])

    def corners(self, maps: NDArray[np.uint8], features: Features, points: NDArray) -> NDArray[np.int64]:
        """The (N, 2) top-left cells of the rectangles at (N, P, 2) `points`, within `maps` of these `features`."""
        extent = np.array(maps.shape[2:0:-1])
        anchors = (
            np.tile(extent * features.step_px / 2, (len(maps), 1)) if self.point is None else points[:, self.point]
        )
        corners = np.floor((anchors - (self.left, self.up)) / features.step_px + 0.5).astype(np.int64)
        return np.clip(corners, 0, extent - self.size(maps, features))

    def cut(self, maps: NDArray[np.uint8], features: Features, corners: NDArray[np.int64]) -> NDArray[np.uint8]:
        """The (N, D) vectors at the `corners`, one from each of the (N, h, w, C) `maps` of these `features`."""
        width, height = self.size(maps, features)
        if (height, width) == maps.shape[1:3] and not features.equalised:
            return maps.reshape(len(maps), height * width * features.channels)
        rows = np.empty((len(maps), height * width * features.channels), np.uint8)
        _cut_all(maps, np.ascontiguousarray(corners), height, features.equalised, rows)
        return rows

    def search(
        self, maps: NDArray[np.uint8], features: Features, classifier: Linear, region: NDArray[np.int64]
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Slide a `classifier` over `maps` of these `features`, between the first and last corner of a (2, 2) `region`.

        Return its (N, K) highest outputs, and the (N, 2) corners at which its first class had them.
        """
        width, height = self.size(maps, features)
        left, top, right, bottom = region.ravel().tolist()
        fits = 0 <= left <= right <= maps.shape[2] - width and 0 <= top <= bottom <= maps.shape[1] - height
        if not fits or classifier.weights.shape[1] != width * height * features.channels:
            raise ValueError(f"{self} and its classifier do not fit maps of shape {maps.shape}")
        if features.equalised:
            part = maps[:, top : bottom + height, left : right + width, 0]
            outputs = np.stack([slide(part, own.reshape(height, width)) for own in classifier.weights], axis=1)
            outputs = outputs.reshape(*outputs.shape[:2], (bottom - top + 1) * (right - left + 1))
            y, x = np.divmod(outputs[:, 0].argmax(axis=1), right - left + 1)
            return outputs.max(axis=2) + classifier.bias, np.column_stack([x + left, y + top])
        best, corners = _search(maps, region, height, classifier.weights)
        return best + classifier.bias, corners


@kernel
def _cut(cells: NDArray[np.uint8], x: int, y: int, height: int, row: NDArray) -> None:
    source, run = cells.reshape(-1), np.uint64(len(row) // height)
    for line in range(height):
        start, target = np.uint64(((y + line) * cells.shape[1] + x) * cells.shape[2]), np.uint64(line) * run
        for i in range(run):
            row[target + i] = source[start + i]


@kernel
def _equalise(row: NDArray[np.uint8], counts: NDArray[np.int32]) -> None:
    """Each value becomes its mid-rank."""
    counts[:] = 0
    for i in range(len(row)):
        counts[row[i]] += 1
    below, gain = 0, (255 << 15) // len(row)
    for value in range(256):
        here = counts[value]
        counts[value] = ((2 * below + here) * gain) >> 16
        below += here
    for i in range(len(row)):
        row[i] = counts[row[i]]


@kernel
def _cut_all(maps: NDArray[np.uint8], corners: NDArray[np.int64], height: int, equalised: bool, rows: NDArray) -> None:
    counts = np.empty(256, np.int32)
    for n in range(len(maps)):
        _cut(maps[n], corners[n, 0], corners[n, 1], height, rows[n])
        if equalised:
            _equalise(rows[n], counts)


@kernel
def _search(
    maps: NDArray[np.uint8], region: NDArray[np.int64], height: int, weights: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    best = np.full((len(maps), len(weights)), -1e30, np.float32)
    corners = np.zeros((len(maps), 2), np.int64)
    row = np.empty(weights.shape[1], np.uint8)
    for n in range(len(maps)):
        for y in range(region[0, 1], region[1, 1] + 1):
            for x in range(region[0, 0], region[1, 0] + 1):
                _cut(maps[n], x, y, height, row)
                for k in range(len(weights)):
                    output = np.float32(0)
                    for j in range(len(row)):
                        output += np.float32(row[j]) * weights[k, j]
                    if output > best[n, k]:
                        best[n, k] = output
                        if k == 0:
                            corners[n, 0], corners[n, 1] = x, y
    return best, corners
