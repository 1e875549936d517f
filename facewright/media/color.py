"""Conversion between 8-bit sRGB and linear light."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

ENCODE_STEPS = 8191


def decode(srgb: ArrayLike) -> NDArray[np.float32]:
    """Linear light from `srgb` values, both from 0 to 1."""
    value = np.asarray(srgb, np.float32)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def encode(linear: ArrayLike) -> NDArray[np.uint8]:
    """8-bit sRGB from `linear` light, which is clipped to the range 0 to 1."""
    value = np.clip(linear, 0.0, 1.0)
    srgb = np.where(value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055)
    return np.rint(srgb * 255).astype(np.uint8)


LINEAR_FROM_BYTE = decode(np.arange(256) / 255)
BYTE_FROM_STEP = encode(np.arange(ENCODE_STEPS + 1) / ENCODE_STEPS)
