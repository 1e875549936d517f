"""A texture and its halvings in one buffer, so that a small render of a large texture does not alias."""

from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
from numba import carray, types
from numba.core import cgutils
from numpy.typing import NDArray

from facewright.core.jit import inlined
from facewright.core.lanes import intrinsic

COUNT, FULL_WIDTH, FULL_HEIGHT, STARTS = range(4)  # the header: the levels' number, the first's size, and their places
FLAT = 1 << 15  # the code for a slope of 0


@dataclass(frozen=True, eq=False)
class Mipmap:
    """A texture at every level of detail.

    `texels` holds a header and then level after level, each with a border of one texel that repeats it.
    """

    texels: NDArray[np.int32]

    @property
    def address(self) -> int:
        """Where the texels lie for as long as this object lives. It lets one kernel read any number of mipmaps."""
        return self.texels.ctypes.data

    @classmethod
    def of(cls, texture: NDArray) -> Self:
        """Halve a `texture` of four bytes a texel until its shorter side is below 8 texels."""
        images = [texture]
        while min(images[-1].shape[:2]) >= 8:
            height, width = images[-1].shape[:2]
            images.append(cv2.resize(images[-1], (width // 2, height // 2), interpolation=cv2.INTER_AREA))
        levels = [cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_WRAP).ravel().view(np.int32) for image in images]
        starts = np.cumsum([STARTS + len(levels), *map(len, levels[:-1])])
        return cls(np.concatenate([np.array([len(levels), *texture.shape[1::-1], *starts], np.int32), *levels]))

    @classmethod
    def of_slopes(cls, heights: NDArray[np.float32]) -> tuple[Self, float]:
        """Return the slopes of (H, W) `heights` along u and v in 16 bits each, and the rise that one step stands for."""
        heights = np.asarray(heights, np.float32)
        along_u = cv2.Sobel(heights, cv2.CV_32F, 1, 0, ksize=1, scale=heights.shape[1] / 2)
        along_v = cv2.Sobel(heights, cv2.CV_32F, 0, 1, ksize=1, scale=heights.shape[0] / 2)
        slopes = cv2.merge([along_u, along_v])
        step = cv2.norm(slopes, cv2.NORM_INF) / (FLAT - 1) or 1.0
        return cls.of(cv2.addWeighted(slopes, 1 / step, slopes, 0, FLAT, dtype=cv2.CV_16U)), step


@intrinsic
def _pointer(_: Any, address: Any) -> tuple:
    return types.voidptr(types.int64), lambda context, builder, _, given: builder.inttoptr(given[0], cgutils.voidptr_t)


@inlined
def texels_at(address: float) -> NDArray[np.int32]:
    """Return the texels at a `Mipmap.address`. The array's stated length is only the header's."""
    return carray(_pointer(np.int64(address)), STARTS + 1, np.int32)
