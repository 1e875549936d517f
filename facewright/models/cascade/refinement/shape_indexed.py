"""Shape-indexed features: the cells around the present estimates of a face's points."""

from dataclasses import dataclass
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.models.cascade.frames import Frames
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.features import Gradients
from facewright.models.stored import stored

Images = Pyramid | list[Pyramid]  # one for all faces, or one for each
SomeImages = TypeVar("SomeImages", bound=Images)
F = np.float32
_BATCH = 64


@stored("shape_indexed_features", "window", "features", "probes", "offsets")
@dataclass(frozen=True, eq=False)
class ShapeIndexedFeatures:
    """Reads the `features` of a face's `window` at probes, which are spots that move with the face's points."""

    window: Window
    features: Gradients
    probes: NDArray[np.int64]  # (K,) the position in a code that each probe moves with
    offsets: NDArray[np.float32]  # (K, 2) from there, in the window's pixels

    def __call__(self, images: Images, frames: Frames, codes: NDArray) -> NDArray[np.uint8]:
        """The (N, K × channels) features of the faces in the `images` that have these `codes` in these `frames`."""
        pixels = codes.reshape(len(codes), -1, 2)[:, self.probes] * self.window.box_px + self.offsets
        cells = ((pixels + self.window.side_px / 2) / self.features.step_px - 0.5).astype(F, order="C")
        out = np.empty((len(codes), len(self.probes), self.features.channels), np.uint8)
        for start in range(0, len(codes), _BATCH):
            batch = slice(start, start + _BATCH)
            windows = self.window.cut(images if isinstance(images, Pyramid) else images[batch], frames[batch])
            _sample(self.features.maps(windows), cells[batch], out[batch])
        return out.reshape(len(codes), -1)


def pick(images: SomeImages, indices: NDArray[np.int64]) -> SomeImages:
    """The `images` of the faces at these `indices`."""
    return images if isinstance(images, Pyramid) else cast(SomeImages, [images[index] for index in indices.tolist()])


@kernel
def _sample(maps: NDArray[np.uint8], cells: NDArray[np.float32], out: NDArray[np.uint8]) -> None:
    """Interpolate (N, h, h, C) maps at (N, K, 2) fractional cells."""
    last = F(maps.shape[1] - 1.001)
    for n in range(len(maps)):
        for k in range(cells.shape[1]):
            x, y = min(max(cells[n, k, 0], F(0)), last), min(max(cells[n, k, 1], F(0)), last)
            left, top = np.uint64(x), np.uint64(y)
            right, bottom = left + np.uint64(1), top + np.uint64(1)
            u, v = x - F(left), y - F(top)
            for c in range(maps.shape[3]):
                above = F(maps[n, top, left, c]) * (F(1) - u) + F(maps[n, top, right, c]) * u
                below = F(maps[n, bottom, left, c]) * (F(1) - u) + F(maps[n, bottom, right, c]) * u
                out[n, k, c] = np.int32(above + (below - above) * v + F(0.5))
