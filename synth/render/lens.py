"""Depth of field, flare and motion blur. All spread light evenly about its place, so labels stay where they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.render.camera import Camera
from facewright.synth.render.frame import Frame
from facewright.synth.render.raster import F32

MOST_FACE_BLUR_M = 0.006  # the widest circle of confusion on any face; at this, eyes and lips can still be told
BACKDROP_BEHIND_M = 1.5  # how far the backdrop stands behind the furthest face
LEAST_BLUR_PX = 1.6  # a smaller circle of confusion is lost in the pixel's own width
FLARE_CELLS, FLARE_SIGMA = 32, 1.2  # stray light is found on a grid this wide, and spreads by so many cells
_DISC_PX = 5  # a backdrop is shrunk until its circle of confusion is about this wide
_SPAN_M = 0.2  # how much of a person lies behind the eyes


@dataclass(frozen=True)
class Lens:
    """A thin lens of diameter `aperture_m` and focal length `focal_px`, sharp at `focus_m`, before `furthest_m`."""

    aperture_m: float
    focal_px: float
    focus_m: float
    furthest_m: float

    @classmethod
    def focused(cls, camera: Camera, aperture_m: float, faces_m: Sequence[float]) -> Self:
        """Focus a `camera` on the nearest of the depths `faces_m`, and narrow `aperture_m` until all can be seen."""
        nearest, furthest = float(min(faces_m, default=1)), float(max(faces_m, default=1))
        widest = MOST_FACE_BLUR_M / max(furthest / nearest - 1, 1e-9)
        return cls(min(aperture_m, widest), camera.focal_px, nearest, furthest)

    def blur_px(self, depth_m: float) -> float:
        """Return the diameter of the circle of confusion at `depth_m`."""
        return self.aperture_m * self.focal_px * abs(1 / self.focus_m - 1 / depth_m)

    def defocus(self, frame: Frame) -> NDArray[np.float32]:
        """Blur the pixels of a `frame` in place, each by its depth, and return them.

        Each pixel is mixed with one blurred copy, by the share that gives its circle of confusion's variance.
        """
        widest = self.blur_px(self.focus_m + _SPAN_M)
        if widest > LEAST_BLUR_PX:
            sigma, (height, width) = widest / 4, frame.pixels.shape[:2]  # a disc's standard deviation
            blurred = _gaussian(frame.pixels, sigma)
            share = np.empty(((height + 3) // 4, (width + 3) // 4), F32)
            _blur_shares(
                frame.nearness, 4 * frame.zoom, 1 / self.focus_m, self.aperture_m * self.focal_px / widest, share
            )
            _mix(frame.pixels, blurred, np.asarray(cv2.resize(cv2.blur(share, (3, 3)), (width, height)), F32))
        return frame.pixels

    def defocus_backdrop(self, backdrop: NDArray) -> NDArray:
        """Return a `backdrop` blurred by a disc. An sRGB picture is squared first, so that bright spots spread."""
        diameter, (height, width) = self.blur_px(self.furthest_m + BACKDROP_BEHIND_M), backdrop.shape[:2]
        if diameter <= LEAST_BLUR_PX:
            return backdrop
        shrink = 2 ** int(math.log2(max(diameter / _DISC_PX * 1.4, 1)))
        small = cv2.resize(backdrop, (-(-width // shrink), -(-height // shrink)), interpolation=cv2.INTER_AREA)
        if backdrop.dtype == np.uint8:
            small = cv2.convertScaleAbs(np.sqrt(disc_blurred(np.square(small, dtype=F32), diameter / shrink)))
        else:
            small = disc_blurred(small, diameter / shrink)
        return cv2.resize(small, (width, height))


def disc_blurred(light: NDArray, diameter_px: float) -> NDArray[np.float32]:
    """Return an image of linear `light` in which each pixel is spread over a disc of `diameter_px`."""
    return np.abs(cv2.filter2D(light, -1, _disc(round(4 * diameter_px))), dtype=F32)  # a large filter dips below 0


@cache
def _disc(quarters: int) -> NDArray[np.float32]:
    """A kernel for a disc whose diameter is this many quarters of a pixel."""
    reach = math.ceil(quarters / 8)
    weights = np.clip(quarters / 8 + 0.6 - np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1]), 0, 1)
    return (weights / weights.sum()).astype(F32)


def veiled(image: NDArray[np.uint8], share: float) -> NDArray[np.uint8]:
    """Return an sRGB `image` in which a `share` of the light has strayed. Its squares stand for linear light."""
    (height, width), shrink = image.shape[:2], max(max(image.shape[:2]) // FLARE_CELLS, 1)
    small = cv2.resize(image, (-(-width // shrink), -(-height // shrink)))
    stray = cv2.convertScaleAbs(np.sqrt(_gaussian(np.square(small, dtype=F32), FLARE_SIGMA)))
    return _mix_light(image, np.asarray(cv2.resize(stray, (width, height)), np.uint8), F32(share))


def streak(length_px: float, angle_deg: float) -> NDArray[np.float32]:
    """Return the kernel of a motion of `length_px` about its middle, at `angle_deg` anticlockwise from level."""
    steps, angle = np.arange(-math.ceil(length_px / 2), math.ceil(length_px / 2) + 1), math.radians(angle_deg)
    along = steps * math.cos(angle) - steps[:, None] * math.sin(angle)
    aside = steps * math.sin(angle) + steps[:, None] * math.cos(angle)
    weights = np.clip(length_px / 2 + 0.5 - np.abs(along), 0, 1) * np.clip(1 - np.abs(aside), 0, 1)
    return (weights / weights.sum()).astype(F32)


def _gaussian(pixels: NDArray[np.float32], sigma: float) -> NDArray[np.float32]:
    side = 2 * math.ceil(2 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(pixels, (side, side), sigma), F32)


@kernel
def _blur_shares(
    nearness: NDArray[np.float32], step: int, focus: float, scale: float, out: NDArray[np.float32]
) -> None:
    """Each block's share of the blurred copy. A block with no surface is blurred as an outline is."""
    for j in range(out.shape[0]):
        for i in range(out.shape[1]):
            found = nearness[min(j * step + step // 2, len(nearness) - 1), i * step + step // 2]
            out[j, i] = min(((found - focus) * scale) ** 2, 1) if found > 0 else 0.6


@kernel
def _mix(pixels: NDArray[np.float32], blurred: NDArray[np.float32], shares: NDArray[np.float32]) -> None:
    own, other = pixels.reshape(-1), blurred.reshape(-1)
    for i, share in enumerate(shares.reshape(-1)):
        for k in range(4):
            at = np.uint64(4 * i + k)
            own[at] += (other[at] - own[at]) * share


@kernel
def _mix_light(image: NDArray[np.uint8], stray: NDArray[np.uint8], share: np.float32) -> NDArray[np.uint8]:
    own, other, mixed = image.reshape(-1), stray.reshape(-1), np.empty(image.size, np.uint8)
    for i in range(len(own)):
        mixed[i] = np.int32(np.sqrt(F32(own[i]) ** 2 * (F32(1) - share) + F32(other[i]) ** 2 * share) + F32(0.5))
    return mixed.reshape(image.shape)
