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
    """A face cut out of a photo and scaled so that its box is `BOX_PX` wide.

    Attributes:
        image: (SIDE_PX, SIDE_PX, 3) sRGB pixels, with the face in the middle.
        inside: A mask of the pixels that come from the photo. The others are padding.
        keypoints: (82, 2) pixels: the 14 reference points, then the 68 landmarks with the jaw on the face's outline.
        pose: The estimate from which a fit starts.
    """

    image: NDArray[np.uint8]
    inside: NDArray[np.bool_]
    keypoints: NDArray[np.float64]
    pose: Pose

    @classmethod
    def cut(cls, photo: NDArray[np.uint8], keypoints: NDArray[np.float64], box_px: float, pose: Pose) -> Self:
        """Crop an RGB `photo` around a face with these `keypoints`, this `pose` and a box of side `box_px`."""
        radius = 0.6 * SIDE_PX * box_px / BOX_PX
        first = np.maximum(keypoints[:14].mean(0) - radius, 0).astype(int)
        part, keypoints = photo[first[1] :, first[0] :][: int(2 * radius) + 2, : int(2 * radius) + 2], keypoints - first
        size = np.maximum(np.rint(np.array(part.shape[1::-1]) * BOX_PX / box_px), 1).astype(int)
        keypoints = keypoints * size / part.shape[1::-1]
        resized = cv2.resize(part, size.tolist(), interpolation=cv2.INTER_AREA if box_px > BOX_PX else cv2.INTER_CUBIC)
        shift = np.rint(SIDE_PX / 2 - keypoints[:14].mean(0))
        matrix, sides = np.column_stack([np.eye(2), shift]), (SIDE_PX, SIDE_PX)
        image = cv2.warpAffine(resized, matrix, sides, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        inside = cv2.warpAffine(np.ones(resized.shape[:2], np.uint8), matrix, sides, flags=cv2.INTER_NEAREST) > 0
        return cls(np.asarray(image, np.uint8), inside, keypoints + shift, pose)

    @cached_property
    def log_color(self) -> NDArray[np.float32]:
        """The log of the image's linear RGB values."""
        return np.log(LINEAR_FROM_BYTE + LOG_FLOOR)[self.image]

    def log_grey(self, blur_m: float) -> NDArray[np.float32]:
        """(SIDE_PX, SIDE_PX, 3): the log brightness, blurred by `blur_m` metres, and its derivatives in x and y."""
        level = cv2.GaussianBlur(self.log_color @ LUMA, (0, 0), blur_m * PX_PER_M)
        return np.dstack([level, *np.gradient(level)[::-1]])


def sample(image: NDArray, pixels: NDArray[np.floating]) -> NDArray:
    """Bilinear values of an `image` at (N, M, 2) or (N, 2) `pixels`, and 0 outside it."""
    positions = (pixels - 0.5).astype(np.float32)
    values = cv2.remap(image, positions.reshape(-1, positions.shape[-2], 2), None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
    return values.reshape(*pixels.shape[:-1], *image.shape[2:])
