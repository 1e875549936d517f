"""Clamped and mirrored textures as textures that repeat, which are the only kind that the renderers have."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray


class Wrap(IntEnum):
    """What a texture shows outside the range 0 to 1, by OpenGL's numbers."""

    REPEAT = 10497
    CLAMP = 33071
    MIRROR = 33648


def wrapped_texels(coordinates: NDArray[np.floating], size: int, wrap: Wrap) -> NDArray[np.int64]:
    """The texels at `coordinates` along one axis of a texture that is `size` texels long and wraps by `wrap`."""
    texels = np.floor(coordinates * size).astype(np.int64)
    if wrap == Wrap.CLAMP:
        return texels.clip(0, size - 1)
    if wrap == Wrap.MIRROR:
        return np.minimum(texels % (2 * size), (-1 - texels) % (2 * size))
    return texels % size


@dataclass(frozen=True)
class TexturePadding:
    """The texels to add `before` and `after` an axis of `size` texels, so that repeating it shows what `wrap` would."""

    size: int
    wrap: Wrap
    before: int = 0
    after: int = 0

    @classmethod
    def of(cls, coordinates: NDArray[np.floating], size: int, wrap: Wrap) -> Self:
        """The padding that `coordinates` need on an axis that is `size` texels long and wraps by `wrap`."""
        beyond = (-coordinates.min(initial=0) * size, (coordinates.max(initial=1) - 1) * size)
        if wrap == Wrap.REPEAT or max(beyond) < 0.5:
            return cls(size, wrap)
        if wrap == Wrap.MIRROR:
            return cls(size, wrap, 0, size)
        most = max(size // 2, 1024)  # bounds the memory; coordinates further out are clipped
        return cls(size, wrap, *(min(math.ceil(texels) + 1, most) for texels in beyond))

    def padded(self, pixels: NDArray[np.uint8], axis: int) -> NDArray[np.uint8]:
        """`pixels` with the padding along `axis`."""
        if not self.before + self.after:
            return pixels
        centres = (np.arange(-self.before, self.size + self.after) + 0.5) / self.size
        return pixels.take(wrapped_texels(centres, self.size, self.wrap), axis)

    def moved(self, coordinates: NDArray[np.floating]) -> NDArray[np.floating]:
        """`coordinates` on the padded texture."""
        if self.wrap == Wrap.REPEAT:
            return coordinates
        if self.wrap == Wrap.MIRROR and self.after:
            return coordinates / 2
        length = self.before + self.size + self.after
        return np.clip(coordinates * self.size + self.before, 0.5, length - 0.5) / length
