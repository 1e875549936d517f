"""Cutting windows of any size and angle from an image."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.jit import kernel
from facewright.models.cascade.frames import Frames
from facewright.models.stored import stored

_MAX_SIDE = 32000  # OpenCV warps no larger source


class Pyramid:
    """An (H, W) grey `image` and its halvings, which are made when first needed."""

    __slots__ = ("_levels",)

    def __init__(self, image: NDArray[np.uint8]) -> None:
        self._levels: dict[int, NDArray] = {0: image}

    @property
    def image(self) -> NDArray[np.uint8]:
        """The image at its full size."""
        return self._levels[0]

    def level(self, halvings: int) -> NDArray[np.uint8]:
        """The image after this many `halvings` of its width and height."""
        if halvings not in self._levels:
            above = self.level(halvings - 1)
            small = min(above.shape) < 2
            self._levels[halvings] = above if small else cv2.resize(above, None, None, 0.5, 0.5, cv2.INTER_AREA)
        return self._levels[halvings]

    def warp(self, halvings: int, matrix: NDArray[np.float64], out: NDArray[np.uint8]) -> None:
        """Fill `out` from the level and with the matrix that `samplings` gives as `halvings` and `matrix`.

        Beyond the image, its border repeats.
        """
        source = self.level(halvings)
        if max(source.shape) > _MAX_SIDE:
            start = np.clip(matrix[:, 2] - _MAX_SIDE / 2, 0, np.array(source.shape[::-1]) - 1).astype(int)
            source = source[start[1] : start[1] + _MAX_SIDE, start[0] : start[0] + _MAX_SIDE]
            matrix = np.column_stack([matrix[:, :2], matrix[:, 2] - start])
        cv2.warpAffine(
            source, matrix, out.shape[::-1], out, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        )


@kernel
def samplings(steps: NDArray[np.float64], centres: NDArray[np.float64], side_px: int) -> tuple[NDArray, NDArray]:
    """The pyramid levels and OpenCV's (N, 2, 3) matrices that cut N windows of `side_px`.

    `steps` are the (N, 2, 2) moves in the image for one pixel across and down, and `centres` are (N, 2).
    """
    halvings, matrices = np.zeros(len(steps), np.int64), np.empty((len(steps), 2, 3))
    for n in range(len(steps)):
        across, down, shrink = steps[n, 0], steps[n, 1], 1.0
        while (across[0] ** 2 + across[1] ** 2) * shrink**2 >= 1.5**2 and halvings[n] < 32:
            halvings[n], shrink = halvings[n] + 1, shrink / 2
        for axis in range(2):
            first = centres[n, axis] - (across[axis] + down[axis]) * (side_px - 1) / 2
            matrices[n, axis, 0], matrices[n, axis, 1] = across[axis] * shrink, down[axis] * shrink
            matrices[n, axis, 2] = first * shrink - 0.5  # OpenCV counts from the first pixel's centre
    return halvings, matrices


@stored("window", "side_px", "box_px")
@dataclass(frozen=True)
class Window:
    """A square of `side_px`, with a frame `box_px` wide in its middle."""

    side_px: int
    box_px: float

    def __post_init__(self) -> None:
        if not 16 <= self.side_px <= 256 or self.side_px % 2 or not self.side_px / 4 <= self.box_px <= 2 * self.side_px:
            raise InputError(
                "side_px must be an even number from 16 to 256, and box_px from a quarter of it to twice it"
            )

    def cut(self, images: Pyramid | list[Pyramid], frames: Frames) -> NDArray[np.uint8]:
        """The (N, S, S) windows at the `frames`. `images` is one image for all of them, or a list with one for each."""
        out = np.empty((len(frames), self.side_px, self.side_px), np.uint8)
        centres = np.array(frames.centres, np.float64, order="C")
        halvings, matrices = samplings(frames.axes / self.box_px, centres, self.side_px)
        for n, image in enumerate([images] * len(frames) if isinstance(images, Pyramid) else images):
            image.warp(int(halvings[n]), matrices[n], out[n])
        return out

    def locate(self, frames: Frames, points: NDArray) -> NDArray[np.float32]:
        """Where an image's (N, 14, 2) reference `points` fall in the windows that are cut at the `frames`."""
        return (frames.from_image(points) * self.box_px + self.side_px / 2).astype(np.float32)
