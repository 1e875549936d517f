"""The sizes at which the papers' detectors search an image of one face."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.limits import Within
from facewright.models.cascade.pyramid import Window


@dataclass(frozen=True)
class Scales:
    """A square image is resized `count` times, from the side of the `window` up to `largest_px`."""

    window: Window
    largest_px: int
    count: Annotated[int, Within(2)]

    def __post_init__(self) -> None:
        if not self.window.side_px < self.largest_px <= 2 * self.window.side_px:
            raise InputError("largest_px must be above the window's side and at most twice it")

    @property
    def sides_px(self) -> list[int]:
        """The image's sides, from the smallest."""
        return np.geomspace(self.window.side_px, self.largest_px, self.count).round().astype(int).tolist()

    @property
    def middle_px(self) -> list[int]:
        """The sides that matter where the face's size is known, as in training."""
        return self.sides_px[self.count // 3 : self.count - self.count // 3]

    @property
    def crop(self) -> Window:
        """The image that is cut around a face, which then fits the window at the middle scale."""
        return Window(self.largest_px, self.window.box_px * (self.largest_px / self.window.side_px) ** 0.5)


def resized(images: NDArray[np.uint8], side_px: int) -> NDArray[np.uint8]:
    """(N, S, S) `images`, resized to `side_px`."""
    out = np.empty((len(images), side_px, side_px), np.uint8)
    for source, target in zip(images, out, strict=True):
        cv2.resize(source, (side_px, side_px), target, interpolation=cv2.INTER_LINEAR)
    return out
