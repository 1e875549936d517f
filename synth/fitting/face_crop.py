"""One photo of a face, cut to a standard size."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.media.color import LINEAR_FROM_BYTE
from facewright.synth.scene.pose import Pose

SIDE_PX, BOX_PX = 448, 208
BOX_M = 0.143  # of the mean head
PX_PER_M = BOX_PX / BOX_M
LOG_FLOOR = np.float32(0.003)  # added to linear light before its log is taken
LUMA = np.array([0.3, 0.59, 0.11], np.float32)


@dataclass(frozen=True, eq=False)
class FaceCrop:
    image: NDArray[np.uint8]  # (SIDE_PX, SIDE_PX, 3) sRGB, with the face's box in its middle
    inside: NDArray[np.bool_]  # where the photo reaches
    marks: NDArray[np.float64]  # (82, 2) the 14 reference points, then the 68 landmarks with the jaw on the outline
    pose: Pose  # a first guess

    @classmethod
    def cut(cls, photo: NDArray[np.uint8], marks: NDArray[np.float64], box_px: float, pose: Pose) -> Self:
        """From an RGB photo, and the marks and the box's side in its pixels."""
        reach = 0.6 * SIDE_PX * box_px / BOX_PX
        first = np.maximum(marks[:14].mean(0) - reach, 0).astype(int)
        part, marks = photo[first[1] :, first[0] :][: int(2 * reach) + 2, : int(2 * reach) + 2], marks - first
        size = np.maximum(np.rint(np.array(part.shape[1::-1]) * BOX_PX / box_px), 1).astype(int)
        marks = marks * size / part.shape[1::-1]
        resized = cv2.resize(part, size.tolist(), interpolation=cv2.INTER_AREA if box_px > BOX_PX else cv2.INTER_CUBIC)
        shift = np.rint(SIDE_PX / 2 - marks[:14].mean(0))
        matrix, sides = np.column_stack([np.eye(2), shift]), (SIDE_PX, SIDE_PX)
        image = cv2.warpAffine(resized, matrix, sides, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        inside = cv2.warpAffine(np.ones(resized.shape[:2], np.uint8), matrix, sides, flags=cv2.INTER_NEAREST) > 0
        return cls(np.asarray(image, np.uint8), inside, marks + shift, pose)

    @cached_property
    def log_color(self) -> NDArray[np.float32]:
        return np.log(LINEAR_FROM_BYTE + LOG_FLOOR)[self.image]

    def log_grey(self, blur_m: float) -> NDArray[np.float32]:
        """(SIDE_PX, SIDE_PX, 3): the blurred log of the brightness, and its slopes in x and y."""
        level = cv2.GaussianBlur(self.log_color @ LUMA, (0, 0), blur_m * PX_PER_M)
        return np.dstack([level, *np.gradient(level)[::-1]])


def sample(image: NDArray, pixels: NDArray[np.floating]) -> NDArray:
    """Bilinear values of an image at (N, M, 2) or (N, 2) places, and 0 outside it."""
    places = (pixels - 0.5).astype(np.float32)
    values = cv2.remap(image, places.reshape(-1, places.shape[-2], 2), None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
    return values.reshape(*pixels.shape[:-1], *image.shape[2:])
