"""The images and plain colours of mesh files, as the renderers take them."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from facewright.media.color import LINEAR_FROM_BYTE, encode
from facewright.media.images import open_image, to_srgb
from facewright.synth.render.mesh import Material

MAX_TEXTURE_PX = 4096  # larger textures are shrunk


def flat(srgb: ArrayLike) -> Material:
    """A material of the one 8-bit colour `srgb`."""
    return Material(np.full((2, 2, 3), srgb, np.uint8))


def texture_pixels(image: Image.Image, source: Path | str) -> NDArray[np.uint8]:
    """The (H, W, 3) sRGB pixels of `image`, shrunk if it is very large. Errors name it as `source`."""
    rgb = to_srgb(image, source).convert("RGB")
    return np.array(rgb.reduce(math.ceil(max(rgb.size) / MAX_TEXTURE_PX)))


def read_texture(path: Path) -> NDArray[np.uint8]:
    """What `texture_pixels` gives for the image file at `path`."""
    with open_image(path) as image:
        return texture_pixels(image, path)


def tinted(pixels: NDArray[np.uint8], tint: tuple[float, ...]) -> NDArray[np.uint8]:
    """The sRGB `pixels` multiplied, in linear light, by the three factors of `tint`."""
    if min(tint) == 1:
        return pixels
    return np.stack([encode(LINEAR_FROM_BYTE * scale)[pixels[..., c]] for c, scale in enumerate(tint)], axis=-1)
