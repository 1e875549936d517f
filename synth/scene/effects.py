"""What a camera does to an image. None of it moves a pixel, so the labels stay exact."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.color import BYTE_FROM_STEP, ENCODE_STEPS, LINEAR_FROM_BYTE
from facewright.synth.limits import Within
from facewright.synth.scene.light import Light
from facewright.synth.streams import stream

_NOISE_UNIT = 32  # one standard deviation of the stored noise


@dataclass(frozen=True)
class Effects:
    exposure_ev: Annotated[float, Within(-10, 10)] = 0.0
    white_balance: Annotated[float, Within(-1, 1)] = 0.0
    blur_px: Annotated[float, Within(-100, 50)] = 0.0
    resolution: Annotated[float, Within(0.02, 1)] = 1.0
    noise: Annotated[float, Within(-100, 100)] = 0.0
    jpeg_quality: Annotated[int, Within(1, 100)] = 100

    def expose(self, lights: Sequence[Light], background: NDArray[np.uint8]) -> tuple[list[Light], NDArray[np.uint8]]:
        """Exposure and white balance scale linear light before it clips, so they act on what is to be rendered."""
        if self.exposure_ev == self.white_balance == 0:
            return list(lights), background
        red, green, blue = gains = [2 ** (self.exposure_ev + warmth * self.white_balance) for warmth in (1, 0, -1)]
        table = BYTE_FROM_STEP[(np.minimum(np.outer(LINEAR_FROM_BYTE, gains), 1) * ENCODE_STEPS + 0.5).astype(np.intp)]
        exposed = [
            replace(light, color=(light.color[0] * red, light.color[1] * green, light.color[2] * blue))
            for light in lights
        ]
        return exposed, np.asarray(cv2.LUT(background, table[None]), np.uint8)

    def degrade(self, image: NDArray, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Blur, low resolution, noise and JPEG, in that order, on a colour or grey image."""
        height, width = image.shape[:2]
        if self.blur_px > 0.25:  # less would change no pixel
            image = cv2.GaussianBlur(image, (0, 0), self.blur_px)
        if self.resolution < 1:
            small = max(round(width * self.resolution), 2), max(round(height * self.resolution), 2)
            image = cv2.resize(cv2.resize(image, small, interpolation=cv2.INTER_AREA), (width, height))
        if self.noise > 0:
            bank = _noise(2 * image.size)
            grain, gain = bank[rng.integers(image.size) :][: image.size].reshape(image.shape), self.noise / _NOISE_UNIT
            image = cv2.addWeighted(image, 1, grain, gain, -128 * gain)
        if self.jpeg_quality < 100:
            encoded = cv2.imencode(
                ".jpg", image[..., ::-1] if image.ndim == 3 else image, (cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality)
            )[1]
            image = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB if image.ndim == 3 else cv2.IMREAD_GRAYSCALE))
        return image


def _noise(size: int) -> NDArray[np.uint8]:
    """Each image takes its own stretch of one Gaussian sequence, which is much quicker than drawing afresh."""
    return _noise_bank(1 << (size - 1).bit_length())


@cache
def _noise_bank(size: int) -> NDArray[np.uint8]:
    rng, step = stream("noise"), min(size, 1 << 20)  # in pieces, since a large image's floats would take gigabytes
    pieces = (np.rint(128 + _NOISE_UNIT * rng.standard_normal(step, np.float32)) for _ in range(size // step))
    return np.concatenate([piece.clip(0, 255).astype(np.uint8) for piece in pieces])
