"""A texture and its halvings in one buffer, so that a small render of a large texture does not alias."""

from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
from numba import carray, types
from numba.core import cgutils
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, counting, floats, gather, intrinsic, ints, lesser, load, store, unzip

COUNT, FULL_WIDTH, FULL_HEIGHT, STARTS = range(4)  # the header: the levels' number, the first's size, and their places
SMALLEST = 8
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
        return _address(self.texels)

    @classmethod
    def of(cls, texture: NDArray[np.uint8]) -> Self:
        """Halve a grey, RGB or RGBA `texture` until its shorter side is below `SMALLEST`."""
        if texture.shape[2:] != (4,):
            texture = np.asarray(
                cv2.cvtColor(texture, cv2.COLOR_RGB2RGBA if texture.ndim == 3 else cv2.COLOR_GRAY2RGBA)
            )
        return cls(_levels(np.require(texture, requirements=["C", "W"]).reshape(len(texture), -1).view(np.int32), 8))

    @classmethod
    def of_slopes(cls, heights: NDArray[np.float32]) -> tuple[Self, float]:
        """Return the slopes of (H, W) `heights` along u and v in 16 bits each, and the rise that a step stands for."""
        heights = np.require(heights, np.float32, ["C", "W"])
        low, high, *_ = cv2.minMaxLoc(heights)
        step = (high - low) * max(heights.shape) / 2 / (FLAT - 1) or 1.0  # no slope can be steeper
        return cls(_levels(_slopes(heights, np.float32(1 / step)), 16)), step


@kernel
def _address(texels: NDArray[np.int32]) -> int:
    """Outside a kernel, `ctypes` takes many times as long."""
    return texels.ctypes.data


@kernel
def _slopes(heights: NDArray[np.float32], scale: np.float32) -> NDArray[np.int32]:
    """Central differences. The outermost columns repeat their neighbours, for a relief need not tile."""
    height, width = heights.shape
    packed = np.empty((height, width), np.int32)
    if width <= 2:
        packed.fill(FLAT | FLAT << 16)
    by_u, by_v, flat = scale * np.float32(width / 2), scale * np.float32(height / 2), np.float32(FLAT + 0.5)
    for y in range(height if width > 2 else 0):
        above, row, below, out = heights[max(y - 1, 0)], heights[y], heights[min(y + 1, height - 1)], packed[y]
        for x in range(width - 2):
            along_u, along_v = (row[x + 2] - row[x]) * by_u + flat, (below[x + 1] - above[x + 1]) * by_v + flat
            out[x + 1] = np.int32(along_u) | np.int32(along_v) << 16
        out[0], out[-1] = out[1], out[-2]
    return packed


@inlined
def blend(one: Lanes, other: Lanes, share: Lanes, bits: int) -> Lanes:
    """Return `one` texel moved towards the `other` by a `share` in 256ths. Their channels have 8 or 16 `bits`."""
    mask, half = (0x00FF00FF, 0x00800080) if bits == 8 else (0xFFFF, 0x80)
    low = ((one & mask) * (256 - share) + (other & mask) * share + half) >> 8 & mask
    high = ((one >> bits & mask) * (256 - share) + (other >> bits & mask) * share + half) >> 8 & mask
    return low | high * (1 << bits)


@kernel
def _levels(image: NDArray[np.int32], bits: int) -> NDArray[np.int32]:
    (height, width), count, size = image.shape, 1, image.size + 2 * sum(image.shape) + 4
    while min(height, width) >> count - 1 >= SMALLEST:
        size, count = size + ((height >> count) + 2) * ((width >> count) + 2), count + 1
    texels, start, source = np.empty(STARTS + count + size + 2 * WIDTH, np.int32), STARTS + count, 0
    texels[COUNT], texels[FULL_WIDTH], texels[FULL_HEIGHT] = count, width, height
    for level in range(count):
        rows, columns, stride = height >> level, width >> level, (width >> level) + 2
        old_rows, old_columns = height >> max(level - 1, 0), width >> max(level - 1, 0)
        for y in range(rows):
            at, down = start + (y + 1) * stride + 1, (2 * y + 1) * old_rows * 128 // rows + 128
            above = source + (down >> 8) * (old_columns + 2)
            below = above + old_columns + 2
            for x in range(columns if level == 0 else 0):
                texels[np.uint64(at + x)] = image[y, x]
            for x in range(0, columns if level else 0, WIDTH):
                if old_columns == 2 * columns:
                    across = ints(128)
                    a, b = unzip(load(texels, above + 2 * x + 1), load(texels, above + 2 * x + 1 + WIDTH))
                    c, d = unzip(load(texels, below + 2 * x + 1), load(texels, below + 2 * x + 1 + WIDTH))
                else:  # an odd side is resampled, so that nothing shifts
                    across = (
                        ints((floats(lesser(counting() + x, columns - 1)) + 0.5) * (256 * old_columns / columns)) + 128
                    )
                    left = across >> 8
                    a, b = gather(texels, left + above), gather(texels, left + (above + 1))
                    c, d = gather(texels, left + below), gather(texels, left + (below + 1))
                upper, lower = blend(a, b, across & 255, bits), blend(c, d, across & 255, bits)
                store(texels, at + x, blend(upper, lower, ints(down & 255), bits))
            texels[at - 1], texels[at + columns] = texels[at + columns - 1], texels[at]
        for x in range(stride):
            texels[start + x] = texels[start + rows * stride + x]
            texels[start + (rows + 1) * stride + x] = texels[start + stride + x]
        texels[STARTS + level], source, start = start, start, start + (rows + 2) * stride
    return texels


@intrinsic
def _pointer(_: Any, address: Any) -> tuple:
    return types.voidptr(types.int64), lambda context, builder, _, given: builder.inttoptr(given[0], cgutils.voidptr_t)


@inlined
def texels_at(address: float) -> NDArray[np.int32]:
    """Return the texels at a `Mipmap.address`. The array's stated length is only the header's."""
    return carray(_pointer(np.int64(address)), STARTS + 1, np.int32)
