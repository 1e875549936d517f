"""From linear radiance to the bytes of an image."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, bits, floats, greater, ints, lesser, load, sqrt, store, unzip, where
from facewright.media.color import BYTE_FROM_STEP, ENCODE_STEPS, LINEAR_FROM_BYTE
from facewright.synth.render.raster import F32

PIVOT = 0.22  # the radiance that contrast leaves alone, near middle grey
STEEPEST = 0.85  # at full contrast, the darkest tones are scaled by 1 minus this and the brightest by 1 plus it
LOWEST_KNEE = 0.3  # where the longest shoulder begins
_WHITE = 25.0  # every curve has reached white by this radiance


@dataclass(frozen=True)
class ToneCurve:
    """A camera's response, which acts on each channel. The default is plain sRGB, which clips at 1.

    Attributes:
        contrast: From -1 to 1. Above 0 it steepens the middle tones and deepens the shadows.
        shoulder: From 0 to 1: how gently the highlights roll off into white.
    """

    contrast: float = 0.0
    shoulder: float = 0.0

    def develop(
        self, pixels: NDArray[np.float32], backdrop: NDArray, gains: tuple[float, ...] = (1.0, 1.0, 1.0)
    ) -> NDArray[np.uint8]:
        """Return the (H, W, 3) sRGB image of a frame over a backdrop. The two are mixed in linear light.

        Args:
            pixels: `Frame.pixels`.
            backdrop: (H, W, 3) linear radiance as floats, or sRGB bytes, which come out unchanged at a gain of 1.
            gains: The exposure, as a factor on each channel's radiance.
        """
        if backdrop.shape != (*pixels.shape[:2], 3):
            raise ValueError(f"a backdrop of shape {backdrop.shape} does not fit a frame of {pixels.shape[:2]}")
        image, flat = np.empty(backdrop.shape, np.uint8), backdrop.reshape(-1)
        picture, radiance = (
            (flat, np.empty(0, F32)) if flat.dtype == np.uint8 else (np.empty(0, np.uint8), np.asarray(flat, F32))
        )
        curve = F32(STEEPEST * self.contrast), F32(1 - (1 - LOWEST_KNEE) * self.shoulder)
        _develop(pixels.reshape(-1), picture, radiance, np.array(gains, F32), curve, image.reshape(-1))
        return image


@inlined
def _respond(radiance: Lanes, curve: tuple[np.float32, np.float32]) -> Lanes:
    """The linear light that a display gives for a radiance."""
    contrast, knee = curve
    level = greater(radiance, 0)
    level = level * (level * (1 + contrast) + PIVOT * (1 - contrast)) / (level + PIVOT)  # like a power, and quicker
    over, room = greater(level - knee, 0), (1 - knee) * 1.02  # the shoulder aims past white, so as to reach it
    return lesser(lesser(level, knee) + over * room / sqrt(room * room + over * over + 1e-12), 1)


@inlined
def _step(radiance: Lanes, curve: tuple[np.float32, np.float32]) -> Lanes:
    return lesser(greater(ints(_respond(radiance, curve) * ENCODE_STEPS + 0.5), 0), ENCODE_STEPS)


@kernel
def _develop(
    pixels: NDArray[np.float32],
    picture: NDArray[np.uint8],
    radiance: NDArray[np.float32],
    gains: NDArray[np.float32],
    curve: tuple[np.float32, np.float32],
    image: NDArray[np.uint8],
) -> None:
    """The backdrop is either the `picture` or the `radiance`, and the other is empty. All arrays are flat."""
    unexposed, exposed = np.empty(256, F32), np.empty((3, 256), np.int32)
    for first in range(0, 256, WIDTH):  # the radiance behind each byte of a picture, by bisection
        wanted, root, stride = lesser(load(LINEAR_FROM_BYTE, first), 0.998), floats(0), F32(_WHITE**0.5 / 2)
        for _ in range(16):
            trial = root + stride
            root, stride = where(_respond(trial * trial, curve) < wanted, trial, root), stride / F32(2)
        store(unexposed, first, root * root)
        for c in range(3):
            store(exposed, c * 256 + first, _step(root * root * gains[c], curve))
    exposed_bytes = np.empty((3, 256), np.uint8)
    for c in range(3):
        for byte in range(256):
            exposed_bytes[c, byte] = BYTE_FROM_STEP[exposed[c, byte]]

    behind, steps, total = np.zeros((3, WIDTH), F32), np.empty((3, WIDTH), np.int32), len(image) // 3
    for first in range(0, total, WIDTH):
        at, count = 4 * first, min(WIDTH, total - first)
        even0, odd0 = unzip(load(pixels, at), load(pixels, at + WIDTH))
        even1, odd1 = unzip(load(pixels, at + 2 * WIDTH), load(pixels, at + 3 * WIDTH)) if count > 8 else (even0, odd0)
        (red, blue), (green, alpha) = unzip(even0, even1), unzip(odd0, odd1)
        if len(picture) and not bits(alpha + red + green + blue > 0):
            for i in range(first, first + count):
                for c in range(3):
                    image[np.uint64(3 * i + c)] = exposed_bytes[c, picture[np.uint64(3 * i + c)]]
            continue
        if bits(alpha < 1):
            for lane in range(count):
                for c in range(3):
                    k = np.uint64(3 * (first + lane) + c)
                    behind[c, lane] = unexposed[picture[k]] if len(picture) else radiance[k]
        for c, own in enumerate((red, green, blue)):
            mixed = own + load(behind, c * WIDTH) * greater(1 - alpha, 0)
            store(steps, c * WIDTH, _step(mixed * gains[c], curve))
        for lane in range(count):
            for c in range(3):
                image[np.uint64(3 * (first + lane) + c)] = BYTE_FROM_STEP[np.uint32(steps[c, lane])]
