"""Changes of tone, colour, sharpness and noise."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from facewright.core.streams import stream

Image = NDArray[np.uint8]
_LEVELS = np.arange(256)
_LUMA = np.array([0.299, 0.587, 0.114])  # ITU-R BT.601, as in OpenCV's conversion to grey
_NOISE_UNIT = 32  # one standard deviation of the stored noise


def to_bytes(values: ArrayLike) -> Image:
    """Grey levels of any type as `uint8`, clipped to 0-255 and rounded down."""
    return np.clip(values, 0, 255).astype(np.uint8)


def tone_curve(image: Image, gamma: float, white: float = 255, gain: float = 1) -> Image:
    """Clip at the level `white`, raise to the power `gamma`, and scale the result's white to `gain` × 255."""
    return np.asarray(cv2.LUT(image, to_bytes(gain * 255 * np.minimum(_LEVELS / white, 1) ** gamma)))


def contrast(image: Image, factor: float, pivot: float, level: float) -> Image:
    """Multiply each difference from the grey level `pivot` by `factor`, and move the pivot to `level`."""
    return np.asarray(cv2.LUT(image, to_bytes((_LEVELS - pivot) * factor + level)))


def color_balance(image: Image, saturation: float, gains: ArrayLike = (1, 1, 1)) -> Image:
    """Multiply an RGB image's `saturation`, where 0 gives grey, and then each channel by its one of `gains`."""
    matrix = saturation * np.eye(3) + (1 - saturation) * _LUMA
    return np.asarray(cv2.transform(image, np.reshape(gains, (3, 1)) * matrix))


def uneven_gain(image: Image, gains: NDArray[np.floating]) -> Image:
    """Multiply by a coarse (h, w) or (h, w, 3) grid of `gains` below 4, stretched smoothly over the image."""
    field = cv2.resize(to_bytes(64 * gains + 0.5), image.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    if field.ndim < image.ndim:
        field = cv2.cvtColor(field, cv2.COLOR_GRAY2RGB)
    return np.asarray(cv2.multiply(image, field, scale=1 / 64))


def modulate(image: Image, texture: Image, amount: float) -> Image:
    """Brighten and darken by a `texture` of the same shape, whose black and white give gains of 1 ∓ `amount`."""
    gains = cv2.convertScaleAbs(texture, alpha=amount, beta=128 * (1 - amount))
    return np.asarray(cv2.multiply(image, gains, scale=1 / 128))


def gaussian_blur(image: Image, sigma_px: float) -> Image:
    """Blur by a Gaussian whose standard deviation is `sigma_px`."""
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma_px))


def motion_blur(image: Image, length_px: float, angle_rad: float) -> Image:
    """Smear along a line of `length_px` that is turned clockwise by `angle_rad` from the horizontal."""
    reach = int(length_px / 2) + 1
    steps = np.linspace(-length_px / 2, length_px / 2, 4 * reach)
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    rows, columns = np.rint(reach + np.outer((np.sin(angle_rad), np.cos(angle_rad)), steps)).astype(int)
    np.add.at(kernel, (rows, columns), 1 / len(steps))
    return np.asarray(cv2.filter2D(image, -1, kernel))


def unsharp_mask(image: Image, amount: float, sigma_px: float) -> Image:
    """Sharpen, by adding `amount` times the detail that a blur of `sigma_px` removes."""
    return np.asarray(cv2.addWeighted(image, 1 + amount, gaussian_blur(image, sigma_px), -amount, 0))


def low_resolution(image: Image, factor: float) -> Image:
    """Shrink by a `factor` below 1, and enlarge again."""
    height, width = image.shape[:2]
    small = max(round(width * factor), 2), max(round(height * factor), 2)
    return np.asarray(cv2.resize(cv2.resize(image, small, interpolation=cv2.INTER_AREA), (width, height)))


def gaussian_noise(image: Image, sigma: float, rng: Generator, grain_px: float = 0) -> Image:
    """Add noise of `sigma` grey levels, drawn by `rng`. A blur of `grain_px` makes it coarser and fainter."""
    bank = _noise_bank(1 << (2 * image.size - 1).bit_length())
    noise, gain = bank[rng.integers(image.size) :][: image.size].reshape(image.shape), sigma / _NOISE_UNIT
    return np.asarray(
        cv2.addWeighted(image, 1, gaussian_blur(noise, grain_px) if grain_px else noise, gain, -128 * gain)
    )


def jpeg(image: Image, quality: int) -> Image:
    """Compress at a `quality` from 1 to 100, and decompress."""
    is_color = image.ndim == 3
    encoded = cv2.imencode(".jpg", image[..., ::-1] if is_color else image, (cv2.IMWRITE_JPEG_QUALITY, quality))[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB if is_color else cv2.IMREAD_GRAYSCALE))


def halftone(image: Image, amplitude: float, period_px: float) -> Image:
    """Add a printer's screen to a grey image: dots of `amplitude` grey levels, `period_px` apart."""
    rows, columns = (np.cos(2 * np.pi / period_px * np.arange(count, dtype=np.float32)) for count in image.shape)
    return to_bytes(image + np.outer(amplitude * rows, columns))


def posterize(image: Image, step: float) -> Image:
    """Round to grey levels that are `step` apart."""
    return np.asarray(cv2.LUT(image, to_bytes(np.rint(_LEVELS / step) * step)))


def line_drawing(image: Image, sigma_px: float, threshold: float, gain: float) -> Image:
    """White, but for what is darker than `threshold` times its surroundings within `sigma_px`; `gain` darkens that."""
    return to_bytes(255 + np.minimum(image / (gaussian_blur(image, sigma_px) + np.float32(8)) - threshold, 0) * gain)


@cache
def _noise_bank(size: int) -> Image:
    """Each image takes its own stretch of one Gaussian sequence, which is much quicker than drawing afresh."""
    rng, step = stream("noise"), min(size, 1 << 20)  # in pieces, since a large image's floats would take gigabytes
    pieces = (np.rint(128 + _NOISE_UNIT * rng.standard_normal(step, np.float32)) for _ in range(size // step))
    return np.concatenate([to_bytes(piece) for piece in pieces])
