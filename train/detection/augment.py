"""The random changes that the component detector's training images get, which the renderer does not make."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.limits import Positive, Share, Within
from facewright.media.augment import photometric
from facewright.media.augment.geometric import resize
from facewright.media.augment.occlusion import cover, replicate_border
from facewright.train.detection.procedural import Grey
from facewright.train.detection.tiles import TILE


@dataclass(frozen=True)
class Augmenter:
    """Changes a face's tile. `conf/detector/default.yaml` explains each setting."""

    texture: Share
    shade: Share
    harsh: Share
    patch: Share
    mask: Share
    cut: Share
    shrink: Share
    sketch: Share
    wear: Share
    smallest_px: Positive
    stretch: Annotated[float, Within(0)]

    def __call__(self, rng: Generator, tile: Grey, textures: NDArray[np.uint8]) -> tuple[Grey, NDArray[np.float64]]:
        """The `tile` after changes drawn from `rng`, and its scale in x and y. `textures` are tile-sized non-faces."""
        side, box = TILE.side_px, TILE.box_px
        image = tile
        if rng.random() < self.harsh:
            white = image[side // 3 : -side // 3, side // 3 : -side // 3].max() * rng.uniform(0.8, 1.2) + 1
            image = photometric.tone_curve(image, rng.uniform(1.4, 2.8), white)
        if rng.random() < self.texture:
            image = photometric.modulate(image, textures[rng.integers(len(textures))], rng.uniform(0, 0.4))
        if rng.random() < self.patch:
            image = random_patch(rng, image, box, textures)
        if rng.random() < self.mask:
            image = random_mask(rng, image, box, textures)
        if rng.random() < self.shade:
            image = photometric.uneven_gain(image, np.exp(rng.normal(0, 0.25, (int(rng.integers(3, 8)),) * 2)))
        if rng.random() < self.sketch:
            image = photometric.line_drawing(image, *rng.uniform((1.5, 0.85, 800), (4, 0.95, 2000)).tolist())
        scale = (self.smallest_px / box) ** rng.random() if rng.random() < self.shrink else 1.0
        size = np.rint(side * scale * np.exp(rng.normal(0, self.stretch / 2) * np.array([1, -1]))).astype(int)
        image, scales = resize(image, np.ones(2), *size.tolist())
        if rng.random() < self.wear:
            image = random_camera(rng, image, box * scale)
        if rng.random() < self.cut:
            image = random_border(rng, image, box / side)
        return image, scales


def random_camera(rng: Generator, image: Grey, face_px: float) -> Grey:
    """Give an `image` a tone curve from `rng`, then perhaps blur, noise, a printer's screen, few levels and JPEG.

    The blur leaves a face of `face_px` recognisable.
    """
    gamma, factor = np.exp(rng.normal(0, (0.35, 0.4))).tolist()
    pivot = (cv2.mean(image)[0] / 255) ** gamma
    level = min(max(pivot + rng.normal(0, 0.12), 0.12), 0.85)
    image = photometric.contrast(photometric.tone_curve(image, gamma), factor, 255 * pivot, 255 * level)
    focus = rng.random()
    if focus < 0.4:
        image = photometric.gaussian_blur(image, rng.uniform(0.3, 0.045 * face_px + 0.1))
    elif focus < 0.6:
        image = photometric.unsharp_mask(image, rng.uniform(0.3, 1.5), rng.uniform(0.7, 2))
    if rng.random() < 0.6:
        image = photometric.gaussian_noise(image, 2 ** rng.uniform(0, 3.7), rng, rng.uniform(0.1, 0.7))
    if rng.random() < 0.15:
        image = photometric.halftone(image, rng.uniform(3, 20), 2 * np.pi / rng.uniform(1.5, np.pi))
    if rng.random() < 0.08:
        image = photometric.posterize(image, rng.uniform(8, 40))
    return photometric.jpeg(image, int(rng.integers(30, 90))) if rng.random() < 0.3 else image


def random_patch(rng: Generator, image: Grey, box_px: float, textures: NDArray[np.uint8]) -> Grey:
    """Cover a part of the face, chosen by `rng`, with one of the `textures`.

    The face's box of `box_px` is in the middle of the square `image`.
    """
    size = box_px * rng.uniform(0.1, 0.45, 2)
    return cover(image, (len(image) - size) / 2 + box_px * rng.uniform(-0.5, 0.5, 2), size, _fill(rng, textures))


def random_mask(rng: Generator, image: Grey, box_px: float, textures: NDArray[np.uint8]) -> Grey:
    """As `random_patch`, but over the nose and mouth."""
    size = box_px * rng.uniform((0.7, 0.5), (1.1, 0.8))
    corner = np.array([-size[0] / 2, box_px * rng.uniform(-0.08, 0.12)]) + len(image) / 2
    return cover(image, corner, size, _fill(rng, textures))


def random_border(rng: Generator, image: Grey, box_share: float) -> Grey:
    """End the `image` on one side or all four, as `rng` decides, close to a face that is `box_share` of its side."""
    tight = rng.random() < 0.5
    sides = np.ones(4) if tight else np.eye(4)[rng.integers(4)]
    reaches = 1 - 2 * (rng.uniform(0.24, 0.33, 4) if tight else rng.uniform(0.2, 0.38))  # in boxes, from the middle
    margins = sides * (0.5 - reaches * box_share) * np.repeat(image.shape, 2)
    return replicate_border(image, *margins.astype(int).tolist())


def _fill(rng: Generator, textures: NDArray[np.uint8]) -> Grey:
    texture = textures[rng.integers(len(textures))]
    return photometric.contrast(texture, max(rng.uniform(-0.5, 1), 0), 128, rng.uniform(0, 255))
