"""What a component classifier sees of an image."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.models.components import cells
from facewright.models.stored import stored


@stored("grey")
@dataclass(frozen=True)
class Grey:
    """The papers' features: grey values, histogram-equalised within each component."""

    step_px: ClassVar[int] = 1
    equalised: ClassVar[bool] = True
    channels: ClassVar[int] = 1

    def maps(self, images: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The (N, H, W, 1) maps of (N, H, W) `images`."""
        return np.ascontiguousarray(images)[..., None]


@stored("gradients", "orientations", "ridges", "floor", "smooth")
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
        """The number of values in a cell."""
        return self.orientations * 3 // 2 + 8 * self.ridges + 3

    def maps(self, images: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The (N, H / 4, W / 4, channels) maps of (N, H, W) `images`."""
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
        """What (..., h, w, channels) `maps`, or weights on them, become when the image is mirrored."""
        return maps[..., ::-1, self.mirrored_channels]

    @cached_property
    def mirrored_channels(self) -> NDArray[np.int64]:
        """For each channel, the one that it becomes when the image is mirrored."""
        half, first = self.orientations // 2, self.orientations + 8 * self.ridges
        order = np.arange(self.channels)
        order[: self.orientations] = (half - np.arange(self.orientations)) % self.orientations
        order[self.orientations + 2 : first : 4] += 1  # the two diagonals swap
        order[self.orientations + 3 : first : 4] -= 1
        order[first : first + half] = first + (-np.arange(half)) % half
        return order


@stored("light_proof", "orientations", "ridges", "floor")
@dataclass(frozen=True)
class LightProof:
    """Cells of two pictures that change little with the light. The parameters are those of `Gradients`.

    Signed edges come from the image's logarithm, where detail in a shadow counts as much as detail in the light. More
    edges, and the ridges, come from the fine detail of that, brought to the same contrast everywhere.
    """

    orientations: int = 8
    ridges: int = 1
    floor: float = 2.0

    step_px: ClassVar[int] = cells.CELL_PX
    equalised: ClassVar[bool] = False

    def __post_init__(self) -> None:
        Gradients(self.orientations, self.ridges, self.floor)  # it checks them

    @property
    def channels(self) -> int:
        """The number of values in a cell."""
        return 2 * self.orientations + 8 * self.ridges

    def maps(self, images: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The (N, H / 4, W / 4, channels) maps of (N, H, W) `images`."""
        logs, details = np.empty((2, *images.shape), np.uint8)
        for image, log, detail in zip(images, logs, details, strict=True):
            log[:], detail[:] = cv2.LUT(image, _LOG_BYTES), _fine_detail(image)
        coarse = Gradients(self.orientations, 0, self.floor).maps(logs)[..., : self.orientations]
        fine = Gradients(self.orientations, self.ridges, self.floor).maps(details)
        return np.concatenate([coarse, fine[..., : self.channels - self.orientations]], axis=-1)


def _fine_detail(image: NDArray[np.uint8]) -> NDArray:
    log: NDArray = cv2.LUT(image, _LOGS)
    detail = log - cv2.GaussianBlur(log, (13, 13), 2)
    return 150 + 90 * np.tanh(detail / (1.5 * cv2.GaussianBlur(np.abs(detail), (19, 19), 3) + 0.03))


_LOGS = np.log1p(np.arange(256, dtype=np.float32) / 6)
_LOG_BYTES = np.rint(_LOGS / _LOGS[-1] * 255).astype(np.uint8)

Features: TypeAlias = Grey | Gradients | LightProof
