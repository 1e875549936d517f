"""A texture and its halvings in one buffer, so that a small render of a large texture does not alias."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Mipmap:
    texels: NDArray[np.uint32]  # RGBA bytes, level after level
    levels: NDArray[np.int64]  # (L, 3) first texel, width and height of each level

    @classmethod
    def of(cls, texture: NDArray[np.uint8]) -> Self:
        images = [texture if texture.shape[2] == 4 else cv2.cvtColor(texture, cv2.COLOR_RGB2RGBA)]
        while min(images[-1].shape[:2]) >= 16:
            height, width = images[-1].shape[:2]
            images.append(cv2.resize(images[-1], (width // 2, height // 2), interpolation=cv2.INTER_AREA))
        starts = np.cumsum([0, *(image.size // 4 for image in images[:-1])])
        levels = [(start, image.shape[1], image.shape[0]) for start, image in zip(starts, images, strict=True)]
        return cls(np.concatenate([image.ravel() for image in images]).view(np.uint32), np.array(levels))
