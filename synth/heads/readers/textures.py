"""The images and plain colours of mesh files, as the renderers take them."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from facewright.media.color import LINEAR_FROM_BYTE, encode
from facewright.media.images import open_image, to_srgb
from facewright.synth.render.mesh import Material, Mesh

MAX_TEXTURE_PX = 4096  # larger textures are shrunk


def flat(srgb: ArrayLike) -> Material:
    """A material of the one 8-bit colour `srgb`."""
    return Material(np.full((2, 2, 3), srgb, np.uint8))


UNCOLORED = flat((205, 160, 135))  # plain skin, for surfaces that a file gives no colour
WHITE = flat(255)  # under vertex colours


def is_colored(mesh: Mesh) -> bool:
    """Whether `mesh` has more colour than the plain grey that modelling programs give it."""
    textures = [material.texture for material in mesh.materials if material is not UNCOLORED]
    return mesh.colors is not None or any(t.size > UNCOLORED.texture.size or np.ptp(t) > 0 for t in textures)


@dataclass(frozen=True)
class TextureFile:
    """An image to put on a mesh whose file does not name it.

    Attributes:
        path: The image's file.
        flipped: Whether the image is upside down for this mesh's texture coordinates.
        fallback: Whether it is only for surfaces that have no image of their own.
    """

    path: Path
    flipped: bool = False
    fallback: bool = False

    def material(self, alpha: bool = False) -> Material:
        """Read the image, the right way up. With `alpha`, its alpha channel is the opacity."""
        rows = slice(None, None, -1 if self.flipped else 1)
        pixels, opacity = read_texture(self.path), read_opacity(self.path) if alpha else None
        return with_opacity(Material(pixels[rows].copy()), None if opacity is None else opacity[rows])


def palette(face_colors: NDArray[np.uint8]) -> tuple[Material, NDArray[np.float64]]:
    """A texture with a texel for each of the (T, 3) sRGB `face_colors`, and the (T, 3, 2) coordinates on it."""
    codes = face_colors.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    _, firsts, index = np.unique(codes, return_index=True, return_inverse=True)
    side = math.isqrt(len(firsts)) + 1
    centres = (np.stack([index % side, index // side], axis=-1).reshape(-1, 1, 2) + 0.5) / side
    return Material(np.resize(face_colors[firsts], (side, side, 3))), centres.repeat(3, axis=1)


def texture_pixels(image: Image.Image, source: Path | str) -> NDArray[np.uint8]:
    """The (H, W, 3) sRGB pixels of `image`, shrunk if it is very large. Errors name it as `source`."""
    rgb = to_srgb(image, source).convert("RGB")
    return np.array(rgb.reduce(math.ceil(max(rgb.size) / MAX_TEXTURE_PX)))


def read_texture(path: Path) -> NDArray[np.uint8]:
    """What `texture_pixels` gives for the image file at `path`."""
    with open_image(path) as image:
        return texture_pixels(image, path)


def read_opacity(path: Path, *, or_grey: bool = False) -> NDArray[np.uint8] | None:
    """The alpha channel of the image file at `path`. Failing that it is None, or with `or_grey` the grey levels."""
    with open_image(path) as image:
        decoded = to_srgb(image, path)
        if decoded.has_transparency_data:
            channel = decoded.convert("RGBA").getchannel("A")
        elif or_grey:
            channel = decoded.convert("L")
        else:
            return None
        return np.array(channel.reduce(math.ceil(max(channel.size) / MAX_TEXTURE_PX)))


def with_opacity(material: Material, image: NDArray[np.uint8] | None, factor: float = 1.0) -> Material:
    """The `material` with an (H, W) `image` of opacity, if there is one, times a `factor`."""
    if image is None or image.min() == 255:
        return material if factor == 1 else replace(material, opacity=factor)
    return replace(material, opacity=np.rint(image * np.float32(factor)).astype(np.uint8, order="C"))


def tinted(pixels: NDArray[np.uint8], tint: tuple[float, ...]) -> NDArray[np.uint8]:
    """The sRGB `pixels` multiplied, in linear light, by the three factors of `tint`."""
    if min(tint) == 1:
        return pixels
    return np.stack([encode(LINEAR_FROM_BYTE * scale)[pixels[..., c]] for c, scale in enumerate(tint)], axis=-1)
