"""The cut-outs and materials in `assets/places`, each of which is decoded when a place first shows it."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel

BLOCK_PX = 16  # every sprite's sides are multiples of JPEG's block
VIEW_ELEVATION_DEG = 35  # the view of a built-in map reaches this far above and below the horizon
LEVELS = 7
_DECODING = cv2.IMREAD_COLOR, cv2.IMREAD_REDUCED_COLOR_2, cv2.IMREAD_REDUCED_COLOR_4, cv2.IMREAD_REDUCED_COLOR_8
_NOISE = 10  # JPEG leaves a clear or a solid alpha at most about this far from 0 or 255


class Sprite(NamedTuple):
    """A picture's `number`, and the `width_m` and `height_m` of what it shows."""

    number: int
    width_m: float
    height_m: float


@cache
def _archive() -> dict[str, NDArray]:
    with (files("facewright.assets") / "places/sprites.npz").open("rb") as file:
        return dict(np.load(file))


@cache
def sprite_groups() -> dict[str, list[Sprite]]:
    """Return the sprites of each group, such as `vehicle` or `masonry`."""
    groups: dict[str, list[Sprite]] = {}
    for number, (group, size_m) in enumerate(
        zip(*(_archive()[key].tolist() for key in ("groups", "sizes_m")), strict=True)
    ):
        groups.setdefault(group, []).append(Sprite(number, *size_m))
    return groups


class Atlas:
    """Mipmaps of all sprites, halved `halvings` times, from 0 to 3: JPEG decodes a small picture sooner.

    Attributes:
        levels: The (sprites, LEVELS, 3) first texel, width and height of each level of the loaded sprites.
        texels: Premultiplied sRGB and alpha, a byte each. Only the loaded sprites, which lie first, use memory.
    """

    def __init__(self, halvings: int) -> None:
        sizes = np.maximum(_archive()["sizes_px"][:, None] >> halvings + np.arange(LEVELS)[:, None], 1)
        counts = sizes.prod(axis=2)
        self.levels = np.dstack([counts.cumsum(axis=1) - counts, sizes]).astype(np.int32)
        self.texels = np.zeros(counts.sum(), np.int32)
        self._counts, self._used = counts.sum(axis=1).tolist(), 0
        self._decoding, self._lock = _DECODING[halvings], Lock()
        self._loaded: set[int] = set()

    def load(self, numbers: Iterable[int]) -> None:
        """Decode those of the sprites with these `numbers` that are not in `texels` yet."""
        with self._lock:
            for number in set(numbers) - self._loaded:
                start, end = _archive()["starts"][number : number + 2]
                bgr = np.asarray(cv2.imdecode(_archive()["jpegs"][start:end], self._decoding))
                self.levels[number, :, 0] += self._used
                self._used += self._counts[number]
                _store_mipmap(bgr, self.levels[number], self.texels.view(np.uint8).reshape(-1, 4))
                self._loaded.add(number)


atlas = cache(Atlas)


@kernel
def _store_mipmap(bgr: NDArray[np.uint8], levels: NDArray[np.int32], texels: NDArray[np.uint8]) -> None:
    """If the picture is twice as high as the first level, its lower half is the alpha."""
    first, width, height = levels[0, 0], levels[0, 1], levels[0, 2]
    for y in range(height):
        for x in range(width):
            alpha = 255 if len(bgr) == height else np.int64(bgr[y + height, x, 1])
            alpha = 0 if alpha < _NOISE else 255 if alpha > 255 - _NOISE else alpha
            texels[first + y * width + x, 3] = alpha
            for channel in range(3):
                texels[first + y * width + x, channel] = min(np.int64(bgr[y, x, 2 - channel]), alpha)
    for level in range(1, LEVELS):
        finer, finer_width, finer_height = first, width, height
        first, width, height = levels[level, 0], levels[level, 1], levels[level, 2]
        right, below = int(finer_width > 1), finer_width * int(finer_height > 1)
        for y in range(height):
            for x in range(width):
                at = finer + 2 * y * finer_width + 2 * x
                for channel in range(4):
                    upper = np.int64(texels[at, channel]) + np.int64(texels[at + right, channel])
                    lower = np.int64(texels[at + below, channel]) + np.int64(texels[at + below + right, channel])
                    texels[first + y * width + x, channel] = upper + lower + 2 >> 2
