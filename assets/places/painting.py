"""What the painters of materials and signs share. Their pictures are floats from 0 to 1, in sRGB."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

SIDE = 256
DOWN, ACROSS = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE


def noise(rng: Generator, slope: float = 1.0, stretch: float = 1.0, shape: tuple[int, int] = (SIDE, SIDE)) -> NDArray:
    """Return tiling noise of unit deviation that falls as 1 / f^`slope`, `stretch` times taller than wide."""
    frequency = np.hypot(np.fft.fftfreq(shape[0])[:, None] * stretch, np.fft.rfftfreq(shape[1]))
    frequency[0, 0] = np.inf
    field = np.fft.irfft2(np.fft.rfft2(rng.standard_normal(shape)) / frequency**slope, shape)
    return field / field.std()


def blurred(picture: NDArray, sigma_px: float) -> NDArray:
    """Return a tiling `picture`, blurred by `sigma_px`."""
    pad = int(3 * sigma_px) + 1
    wrapped = cv2.copyMakeBorder(picture.astype(np.float32), pad, pad, pad, pad, cv2.BORDER_WRAP)
    return cv2.GaussianBlur(wrapped, (0, 0), sigma_px)[pad:-pad, pad:-pad]


def relief(height_px: NDArray) -> NDArray:
    """Return the (H, W, 1) shading of a surface with `height_px`, which is 1 where it is flat."""
    slope = np.roll(height_px, -1, 0) - np.roll(height_px, 1, 0) + 0.5 * (np.roll(height_px, -1, 1) - height_px)
    hollow = np.maximum(blurred(height_px, 3) - height_px, 0)
    return (np.clip(1 + 0.17 * slope, 0.4, 1.3) / (1 + 0.3 * hollow))[..., None]


def weathered(rng: Generator, picture: NDArray, amount: float = 0.04) -> NDArray:
    """Return the RGB `picture` with stains and grain of about this `amount`."""
    shape = picture.shape[0], picture.shape[1]
    return picture * (1 + amount * (noise(rng, 1.1, 1, shape) + 0.6 * noise(rng, 1.3, 5, shape)))[..., None]


def vivid(rng: Generator) -> NDArray:
    """Return a colour of print or cloth: often black, white, red or blue."""
    if rng.random() < 0.35:
        return np.full(3, rng.choice([0.08, 0.15, 0.5, 0.9, 0.96]))
    hue = rng.choice([0, 0, 0.07, 0.13, 0.36, 0.55, 0.6, 0.63, rng.random()]) + rng.normal(0, 0.015)
    return np.array(colorsys.hsv_to_rgb(hue % 1, rng.uniform(0.4, 0.92), rng.uniform(0.35, 0.92)))


def resized(picture: NDArray, width: float, height: float) -> NDArray:
    """Return the `picture` at `width` by `height`."""
    size = max(round(width), 1), max(round(height), 1)
    return cv2.resize(picture.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def paste(picture: NDArray, cutout: NDArray, left: float, top: float, shadow: float = 0.0) -> None:
    """Lay a premultiplied RGBA `cutout` on the RGB `picture` at `left`, `top`, over a `shadow` of this darkness."""
    moved = cv2.warpAffine(
        cutout.astype(np.float32), np.array([[1, 0, left], [0, 1, top]], float), picture.shape[1::-1]
    )
    if shadow:
        picture *= 1 - shadow * np.roll(blurred(moved[..., 3], 2), (3, 1), (0, 1))[..., None]
    picture[:] = picture * (1 - moved[..., 3:]) + moved[..., :3]


def inked(coverage: NDArray, color: NDArray | float = 1.0) -> NDArray:
    """Return a premultiplied RGBA cut-out of one `color` or picture, with this `coverage`."""
    return np.dstack([coverage[..., None] * (np.ones(3) * color), coverage])
