"""What a component classifier sees of an image."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.errors import InputError
from facewright.train.components import cells


@dataclass(frozen=True)
class Grey:
    """The papers' features: grey values, histogram-equalised within each component."""

    step_px: ClassVar[int] = 1
    equalised: ClassVar[bool] = True
    channels: ClassVar[int] = 1

    def maps(self, images: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """(N, H, W, 1) from (N, H, W)."""
        return np.ascontiguousarray(images)[..., None]


@dataclass(frozen=True)
class Gradients:
    """Cells of 4 × 4 pixels, each divided by the contrast around it.

    A cell's channels are signed edge orientations; dark and light ridges in four directions at each width;
    unsigned orientations; how much lighter and darker it is than its surroundings; and its share of their contrast.
    """

    orientations: int = 12
    ridges: int = 1  # how many widths
    floor: float = 2.0  # contrast, in grey levels, below which a cell fades out
    smooth: bool = False  # whether to blur by (1, 2, 1) first, against grain and printers' screens

    step_px: ClassVar[int] = cells.CELL_PX
    equalised: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.orientations < 4 or self.orientations % 4 or self.ridges < 0 or self.floor <= 0:
            raise InputError("orientations must be a multiple of 4, ridges 0 or more, and floor above 0")

    @property
    def channels(self) -> int:
        return self.orientations * 3 // 2 + 8 * self.ridges + 3

    def maps(self, images: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """(N, H / 4, W / 4, channels) from (N, H, W)."""
        count, height, width = images.shape
        out = np.empty((count, height // self.step_px, width // self.step_px, self.channels), np.uint8)
        images = np.ascontiguousarray(images)
        if self.smooth:
            sharp, images = images, np.empty_like(images)
            for source, target in zip(sharp, images, strict=True):
                cv2.GaussianBlur(source, (3, 3), 0, target)
        cells.describe(images, self.orientations, self.ridges, float(self.floor), out)
        return out

    def mirror(self, maps: NDArray) -> NDArray:
        """What (..., h, w, channels) maps, or weights on them, become when the image is mirrored."""
        return maps[..., ::-1, self.mirrored_channels]

    @cached_property
    def mirrored_channels(self) -> NDArray[np.int64]:
        half, first = self.orientations // 2, self.orientations + 8 * self.ridges
        order = np.arange(self.channels)
        order[: self.orientations] = (half - np.arange(self.orientations)) % self.orientations
        order[self.orientations + 2 : first : 4] += 1  # the two diagonals swap
        order[self.orientations + 3 : first : 4] -= 1
        order[first : first + half] = first + (-np.arange(half)) % half
        return order


@dataclass(frozen=True)
class LogGradients(Gradients):
    """The same of the image's logarithm, so that detail in a shadow counts as much as detail in the light."""

    def maps(self, images: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return super().maps(_LOGS[images])


_LOGS = np.rint(np.log1p(np.arange(256) / 6) / np.log1p(255 / 6) * 255).astype(np.uint8)

Features: TypeAlias = Grey | Gradients | LogGradients
