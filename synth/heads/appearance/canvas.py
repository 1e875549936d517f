"""A texture that is painted in layers."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.easing import s_curve
from facewright.core.jit import kernel
from facewright.core.streams import stream
from facewright.synth.heads.appearance.grain import smooth_noise

Grain = Literal["fine", "spots", "upright", "lying"]

_GRAIN_CELLS = {"fine": (1.5, 1.5), "spots": (4.6, 4.6), "upright": (1.4, 6), "lying": (5.5, 1.3)}
_GRAIN_SIDE = 512  # the canvas size at which those are texels
F32 = np.float32


@dataclass(frozen=True, eq=False)
class Region:
    """A signed field that is positive inside the region, cropped to where paint can reach."""

    field: NDArray[np.float32]
    top: int
    left: int

    @classmethod
    def of(cls, field: NDArray[np.floating], reach: float = 0.0) -> Self:
        """Crop a whole texture's `field` to where it lies above `-reach`."""
        left, top, width, height = cv2.boundingRect((field > -reach).view(np.uint8))
        return cls(np.ascontiguousarray(field[top : top + height, left : left + width], F32), top, left)


@dataclass(frozen=True)
class Brush:
    """Opacity fades in as a region's field, with `grow` and `rough` × grain added, rises from 0 to `soft`."""

    soft: float = 1.0
    grow: float = 0.0
    grain: Grain = "fine"
    rough: float = 0.0
    speckle: float = 0.0  # how much the grain varies the opacity
    shine: float | None = None  # the layer's share of the material's specular strength; None leaves it as it is


class Canvas:
    """A square texture in the making.

    Args:
        planes: The (4, N, N) sRGB colour and shine, from 0 to 255, that it starts with. They are painted in place.
        parts: Each texel's label. It is copied, to be changed in `parts`.
        seed: Chooses the piece of grain that the layers take.
    """

    def __init__(self, planes: NDArray[np.float32], parts: NDArray[np.uint8], seed: int) -> None:
        self.parts, self._planes, self._seed = parts.copy(), planes, seed

    def paint(self, region: Region, color: ArrayLike, opacity: float, brush: Brush) -> None:
        """Lay an sRGB `color`, from 0 to 255, over a `region` with a `brush`, at an `opacity`."""
        if opacity <= 0:
            return
        size = len(self.parts)
        down, across = (self._seed >> shift & 1023 for shift in (0, 10))
        settings = F32(1 / brush.soft), F32(brush.grow), F32(brush.rough), F32(brush.speckle), F32(opacity)
        paint = np.array([*np.asarray(color).tolist(), *([] if brush.shine is None else [255 * brush.shine])], F32)
        places = region.top, region.left, down * size // 2048, across * size // 2048
        _paint(self._planes, region.field, _grain(brush.grain, size), places, settings, paint)

    def texture(self) -> NDArray[np.uint8]:
        """(size, size, 4) sRGB and shine."""
        return np.asarray(cv2.merge([cv2.convertScaleAbs(plane) for plane in self._planes]), np.uint8)


@cache
def _grain(name: Grain, size: int) -> NDArray[np.float32]:
    """Half as large again as the canvas, so that every canvas can take its own piece. Alike at every size."""
    side, goal = _GRAIN_SIDE * 3 // 2, size * 3 // 2 + 1
    across, down = (round(side / cell) for cell in _GRAIN_CELLS[name])
    noise = smooth_noise(stream(name), (side, side), (across, down))
    return np.asarray(
        cv2.resize(noise, (goal, goal), interpolation=cv2.INTER_AREA if goal < side else cv2.INTER_LINEAR), F32
    )


@kernel
def _paint(
    planes: NDArray[np.float32],
    field: NDArray[np.float32],
    grain: NDArray[np.float32],
    places: tuple[int, int, int, int],
    settings: tuple[np.float32, np.float32, np.float32, np.float32, np.float32],
    paint: NDArray[np.float32],
) -> None:
    top, left, down, across = places
    sharp, grow, rough, speckle, opacity = settings
    width = field.shape[1]
    cover = np.empty(width, np.float32)
    for y in range(len(field)):
        depth, noise = field[y], grain[down + top + y, across + left :]
        for x in range(width):
            inside = s_curve(min(max((depth[x] + grow + rough * noise[x]) * sharp, F32(0)), F32(1)))
            cover[x] = min(max(inside * opacity * (F32(1) + speckle * noise[x]), F32(0)), F32(1))
        for channel in range(len(paint)):
            row, value = planes[channel, top + y, left:], paint[channel]
            for x in range(width):
                row[x] += cover[x] * (value - row[x])
