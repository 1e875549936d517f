"""The papers' search: a hierarchy's window at every pixel of an image, with nothing to propose where to look."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.models.components.hierarchy import Expert
from facewright.models.components.linear import Linear
from facewright.models.components.sliding import slide


class Scan:
    """The outputs of linear `experts` in every window of `side_px` in (N, H, W) `images`.

    The windows are numbered row by row.
    """

    def __init__(self, images: NDArray[np.uint8], side_px: int, experts: Sequence[Expert]) -> None:
        self.down, self.across = (extent - side_px + 1 for extent in images.shape[1:])
        self.origins, self.responses = [], []
        for expert in experts:
            assert isinstance(expert.classifier, Linear)
            (left, top), (right, bottom) = _region(expert)
            own = expert.component
            height, width = min(own.up + own.down, side_px), min(own.left + own.right, side_px)
            part = images[:, top : bottom + height + self.down - 1, left : right + width + self.across - 1]
            weights, bias = expert.classifier.weights.reshape(height, width), expert.classifier.bias
            self.origins.append((left, top))
            self.responses.append(slide(part, weights) + bias)

    def outputs(self, experts: Sequence[Expert]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """What `Hierarchy.outputs` gives for all the windows. The experts' regions may be smaller than at first."""
        count = len(self.responses[0]) * self.down * self.across
        outputs, corners = np.empty((count, 1, len(experts)), np.float32), np.empty((count, len(experts), 2), np.int64)
        for index, (expert, origin, response) in enumerate(zip(experts, self.origins, self.responses, strict=True)):
            region = _region(expert) - origin
            if region.min() < 0 or (region[1] + (self.across, self.down) > response.shape[:0:-1]).any():
                raise ValueError(f"the region of {expert.component} reaches beyond what was scanned")
            _maxima(response, region, self.down, self.across, outputs[:, 0, index], corners[:, index])
        return outputs, corners + np.array(self.origins)


def _region(expert: Expert) -> NDArray[np.int64]:
    """An expert with no region is the whole window."""
    return np.zeros((2, 2), np.int64) if expert.region is None else expert.region


@kernel
def _maxima(responses: NDArray, region: NDArray, down: int, across: int, best: NDArray, corners: NDArray) -> None:
    """Down the columns, then along the rows. A key holds an output above its place, so one maximum finds both."""
    (left, top), (right, bottom) = region[0], region[1]
    width = right - left + across
    keys, tallest, n = np.empty((bottom - top + down, width), np.int64), np.empty(width, np.int64), 0
    for response in responses:
        for y in range(len(keys)):
            row = response[top + y, left:]
            for x in range(width):
                keys[y, x] = np.int64(row[x] * np.float32(1 << 20)) << 32 | y << 16 | x
        for y in range(down):
            tallest[:] = keys[y]
            for below in range(y + 1, y + bottom - top + 1):
                for x in range(width):
                    tallest[x] = max(tallest[x], keys[below, x])
            for x in range(across):
                run, key = tallest[x : x + right - left + 1], tallest[x]
                for i in range(len(run)):
                    key = max(key, run[i])
                found_x, found_y = left + (key & 0xFFFF), top + (key >> 16 & 0xFFFF)
                best[n], corners[n, 0], corners[n, 1] = response[found_y, found_x], found_x - x, found_y - y
                n += 1
