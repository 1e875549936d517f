"""What a camera does to an image. None of it moves a pixel, so the labels stay exact."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.limits import Angle, Share, Within
from facewright.media.augment.photometric import (
    color_balance,
    gaussian_blur,
    gaussian_noise,
    jpeg,
    low_resolution,
    unsharp_mask,
)
from facewright.synth.render.camera import Camera
from facewright.synth.render.frame import Frame
from facewright.synth.render.lens import Lens, streak, veiled
from facewright.synth.render.tone import ToneCurve

METERED_SKIN = 0.32  # the luminance that a meter aims for on a face, nearly a stop above middle grey
MOST_METERED_EV = 2.0  # no further, so that a face with no light on it stays dark
SHARPEN_PX = 1.1  # the radius of a camera's unsharp mask


@dataclass(frozen=True)
class Effects:
    """The `effects` keys of one image. `conf/scene.yaml` gives the meaning of each field."""

    exposure_ev: Annotated[float, Within(-10, 10)] = 0.0
    white_balance: Annotated[float, Within(-1, 1)] = 0.0
    blur_px: Annotated[float, Within(-100, 50)] = 0.0
    resolution: Annotated[float, Within(0.02, 1)] = 1.0
    noise: Annotated[float, Within(-100, 100)] = 0.0
    jpeg_quality: Annotated[int, Within(1, 100)] = 100
    tint: Annotated[float, Within(-1, 1)] = 0.0
    metering: Share = 0.0
    contrast: Annotated[float, Within(-1, 1)] = 0.0
    shoulder: Share = 0.0
    flare: Share = 0.0
    saturation: Annotated[float, Within(0, 3)] = 1.0
    sharpen: Annotated[float, Within(0, 5)] = 0.0
    aperture_mm: Annotated[float, Within(0, 200)] = 0.0
    motion_px: Annotated[float, Within(0, 100)] = 0.0
    motion_deg: Angle = 0.0

    def photograph(
        self, frame: Frame, backdrop: NDArray, camera: Camera, faces_m: Sequence[float], is_plain: bool = False
    ) -> tuple[NDArray[np.uint8], dict[str, float]]:
        """Focus, expose and tone-map a frame.

        Args:
            frame: The radiance of the meshes.
            backdrop: What lies behind them, as `ToneCurve.develop` takes it.
            camera: What the frame was drawn for.
            faces_m: The depth of each face.
            is_plain: Whether the backdrop is a grey that the user chose, which metering then leaves alone.

        Returns:
            The sRGB image, and the `effects` labels: these keys as they acted, with `metered_ev` and `focus_m`.
        """
        lens, metered_ev = Lens.focused(camera, self.aperture_mm / 1000, faces_m), self._metered_ev(frame)
        casts = self.white_balance - self.tint / 2, self.tint / 2, -self.white_balance - self.tint / 2
        pixels, exposure_ev = lens.defocus(frame), self.exposure_ev + (0 if is_plain else metered_ev)
        if is_plain and metered_ev:
            rows = pixels.reshape(len(pixels), -1)
            rows *= np.tile(np.array([2**metered_ev] * 3 + [1], np.float32), pixels.shape[1])
        gains = tuple(2 ** (exposure_ev + cast) for cast in casts)
        image = ToneCurve(self.contrast, self.shoulder).develop(pixels, lens.defocus_backdrop(backdrop), gains)
        if self.flare > 0:
            image = veiled(image, self.flare)
        if self.saturation != 1:
            image = color_balance(image, self.saturation)
        acted = {
            "blur_px": max(self.blur_px, 0.0),
            "noise": max(self.noise, 0.0),
            "aperture_mm": lens.aperture_m * 1000,
        }
        return image, vars(self) | acted | {"metered_ev": metered_ev, "focus_m": lens.focus_m}

    def degrade(self, image: NDArray, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Apply motion, blur, sharpening, low resolution, noise from `rng` and JPEG to a colour or grey `image`."""
        if self.motion_px > 1:
            image = cv2.filter2D(image, -1, streak(self.motion_px, self.motion_deg))
        if self.blur_px > 0.25:  # less would change no pixel
            image = gaussian_blur(image, self.blur_px)
        if self.sharpen > 0:
            image = unsharp_mask(image, self.sharpen, SHARPEN_PX)
        if self.resolution < 1:
            image = low_resolution(image, self.resolution)
        if self.noise > 0:
            image = gaussian_noise(image, self.noise, rng)
        return jpeg(image, self.jpeg_quality) if self.jpeg_quality < 100 else image

    def _metered_ev(self, frame: Frame) -> float:
        if self.metering == 0 or frame.skin_luminance <= 0:
            return 0.0
        wanted = math.log2(METERED_SKIN / frame.skin_luminance)
        wanted *= self.metering if wanted > 0 else 1 - (1 - self.metering) ** 2  # cameras guard highlights more
        return round(min(max(wanted, -MOST_METERED_EV), MOST_METERED_EV), 3)
