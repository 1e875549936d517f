"""A texture and its halvings in one buffer, so that a small render of a large texture does not alias."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Mipmap:
    """A texture at every level of detail. `texels` holds all the levels, and `levels` says where each is."""

    texels: NDArray[np.int32]  # RGBA bytes, level after level, each with a border of one texel that repeats it
    levels: NDArray[np.int32]  # (L, 3) each level's first texel, and its width and height inside the border

    @classmethod
    def of(cls, texture: NDArray[np.uint8]) -> Self:
        """Halve an RGB or RGBA `texture` until its shorter side is below 16 texels."""
        images = [texture if texture.shape[2] == 4 else cv2.cvtColor(texture, cv2.COLOR_RGB2RGBA)]
        while min(images[-1].shape[:2]) >= 16:
            height, width = images[-1].shape[:2]
            images.append(cv2.resize(images[-1], (width // 2, height // 2), interpolation=cv2.INTER_AREA))
        bordered = [cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_WRAP).ravel() for image in images]
        starts = np.cumsum([0, *(len(level) // 4 for level in bordered[:-1])])
        levels = [(start, image.shape[1], image.shape[0]) for start, image in zip(starts, images, strict=True)]
        return cls(np.concatenate(bordered).view(np.int32), np.array(levels, np.int32))
