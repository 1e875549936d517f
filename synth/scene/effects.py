"""What a camera does to an image. None of it moves a pixel, so the labels stay exact."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.limits import Within
from facewright.media.augment.photometric import gaussian_blur, gaussian_noise, jpeg, low_resolution
from facewright.media.color import BYTE_FROM_STEP, ENCODE_STEPS, LINEAR_FROM_BYTE
from facewright.synth.render.light import Light


@dataclass(frozen=True)
class Effects:
    """The `effects` keys of one image. `conf/scene.yaml` gives the meaning of each field."""

    exposure_ev: Annotated[float, Within(-10, 10)] = 0.0
    white_balance: Annotated[float, Within(-1, 1)] = 0.0
    blur_px: Annotated[float, Within(-100, 50)] = 0.0
    resolution: Annotated[float, Within(0.02, 1)] = 1.0
    noise: Annotated[float, Within(-100, 100)] = 0.0
    jpeg_quality: Annotated[int, Within(1, 100)] = 100

    def expose(self, lights: Sequence[Light], background: NDArray[np.uint8]) -> tuple[list[Light], NDArray[np.uint8]]:
        """Return the `lights` and the `background` with exposure and white balance applied.

        Both scale linear light before it clips, so they act on what is to be rendered, and not on the image.
        """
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
        """Apply blur, low resolution, noise from `rng` and JPEG, in that order, to a colour or grey `image`."""
        if self.blur_px > 0.25:  # less would change no pixel
            image = gaussian_blur(image, self.blur_px)
        if self.resolution < 1:
            image = low_resolution(image, self.resolution)
        if self.noise > 0:
            image = gaussian_noise(image, self.noise, rng)
        return jpeg(image, self.jpeg_quality) if self.jpeg_quality < 100 else image
