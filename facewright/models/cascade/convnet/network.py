"""A fitted network that reads grey windows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.models.cascade.convnet.layer import Layer, Maps
from facewright.models.components.linear import Linear
from facewright.models.stored import stored

CHUNK = 16  # windows whose maps stay in the cache
INPUT_CHANNELS = 2  # channels that the first layer reads
_LOGS = np.log(np.arange(256, dtype=np.float32) + 6)
_REACH = 3  # of the neighbourhood that a pixel is compared with
F = np.float32


@stored("convnet", "layers", "head")
@dataclass(frozen=True, eq=False)
class Network:
    """Convolutional `layers`, and a linear `head` on the last one's maps."""

    layers: tuple[Layer, ...]
    head: Linear

    def __call__(self, windows: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The (N, K) outputs for (N, S, S) `windows`."""
        starts = range(0, max(len(windows), 1), CHUNK)
        return np.concatenate([self.head(self.maps(windows[start : start + CHUNK])[-1]) for start in starts])

    def maps(self, windows: NDArray[np.uint8]) -> list[Maps]:
        """The first layer's input and every layer's output, for (N, S, S) `windows`."""
        maps = [_normalised(windows, _LOGS)]
        for layer in self.layers:
            maps.append(layer(maps[-1]))
        return maps


@kernel
def _normalised(windows: NDArray[np.uint8], logs: NDArray[np.float32]) -> Maps:
    """Each window's log grey values beside their mean: that of the whole window, and that of their neighbours."""
    side = windows.shape[1]
    out = np.empty((len(windows), side, side, INPUT_CHANNELS), F)
    tones, sums = np.empty((side, side), F), np.zeros((side + 1, side + 1), F)
    for n in range(len(windows)):
        mean = power = F(0)
        for y in range(side):
            for x in range(side):
                tones[y, x] = logs[windows[n, y, x]]
                mean += tones[y, x]
        mean /= F(tones.size)
        for y in range(side):
            for x in range(side):
                tones[y, x] -= mean
                power += tones[y, x] * tones[y, x]
        gain = F(1) / (np.sqrt(power / F(tones.size)) + F(0.05))
        for y in range(side):
            line = F(0)
            for x in range(side):
                line += tones[y, x]
                sums[y + 1, x + 1] = sums[y, x + 1] + line
        for y in range(side):
            top, bottom = max(y - _REACH, 0), min(y + _REACH + 1, side)
            for x in range(side):
                left, right = np.uint64(max(x - _REACH, 0)), np.uint64(min(x + _REACH + 1, side))
                near = sums[bottom, right] - sums[bottom, left] - sums[top, right] + sums[top, left]
                relief = (tones[y, x] - near / F((bottom - top) * F(right - left))) * gain
                out[n, y, x, 0], out[n, y, x, 1] = tones[y, x] * gain, F(2.5) * relief / (abs(relief) + F(0.4))
    return out
