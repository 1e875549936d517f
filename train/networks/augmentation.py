"""The random changes that every network's training images get."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.limits import Share
from facewright.media.augment import photometric
from facewright.media.augment.occlusion import cover_polygon
from facewright.media.augment.photometric import Image
from facewright.train.networks.textures import random_crop

_COVER_TURNS = 0.3  # the share of the covers that come from any side; the others come from below, as masks do
_TINY_BOX_PX = 9, 24


@dataclass(frozen=True)
class Augmentation:
    """The chance of each change. `conf/train_network.yaml` explains them."""

    background: Share
    occluder: Share
    cover: Share
    overlay: Share
    uneven_light: Share
    color: Share
    grey: Share
    tone: Share
    dim: Share
    blur: Share
    tiny: Share
    sharpen: Share
    noise: Share
    jpeg: Share

    def with_background(self, rgba: Image, textures: NDArray[np.uint8], rng: Generator) -> Image:
        """A square crop of a pool's image as RGB, perhaps with one of the `textures` behind its people."""
        image: NDArray = np.asarray(cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB))
        if rng.random() >= self.background:
            return image
        alpha = cv2.cvtColor(cv2.extractChannel(rgba, 3), cv2.COLOR_GRAY2RGB)
        behind = cv2.multiply(random_crop(textures, len(image), rng), cv2.bitwise_not(alpha), scale=1 / 255)
        return np.asarray(cv2.add(cv2.multiply(image, alpha, scale=1 / 255), behind))

    def occluded(self, image: Image, centre: NDArray, box_px: float, textures: NDArray, rng: Generator) -> Image:
        """A square image, perhaps with one of the `textures` over part of the face with this box."""
        chance = rng.random()
        if chance >= self.occluder + self.cover:
            return image
        corners = complex(*centre) + box_px * (_blob(rng) if chance < self.occluder else _half_cover(rng))
        fill = random_crop(textures, len(image), rng)
        if chance >= self.occluder:  # cloth and paper are plainer than most pictures
            fill = photometric.contrast(fill, rng.random(), float(fill.mean()), rng.uniform(20, 235))
        return cover_polygon(image, np.column_stack([corners.real, corners.imag]), fill)

    def degraded(self, image: Image, box_px: float, textures: NDArray[np.uint8], rng: Generator) -> Image:
        """A square image under other light and through a worse camera. A face of `box_px` stays recognisable."""
        overlay, uneven, color, grey, tone, focus, noise, jpeg = rng.random(8).tolist()
        if overlay < self.overlay:
            image = photometric.modulate(image, random_crop(textures, len(image), rng), 0.45 * rng.random())
        if uneven < self.uneven_light:
            cells = int(2 ** rng.uniform(1, 3.4))
            logs = rng.normal(0, 0.35 * rng.random(), (cells, cells, 1)) + rng.normal(0, 0.04, (cells, cells, 3))
            image = photometric.uneven_gain(image, np.exp(logs))
        if grey < self.grey:
            image = photometric.color_balance(image, 0)
        elif color < self.color:
            image = photometric.color_balance(image, rng.uniform(0.4, 1.4), np.exp(rng.normal(0, 0.07, 3)))
        if tone < self.tone:
            gamma, white, gain = np.exp(rng.normal(0, (0.35, 0.2, 0.2))).tolist()
            image = photometric.tone_curve(image, gamma, 235 * white, min(gain, 1))
        contrast = 1.0
        if self.dim and rng.random() < self.dim:
            contrast = rng.uniform(0.2, 0.65)
            image = photometric.contrast(image, contrast, 0, 255 * (1 - contrast) * rng.random() ** 4)
        is_tiny = self.tiny > 0 and rng.random() < self.tiny
        if is_tiny:
            image = photometric.low_resolution(image, min(rng.uniform(*_TINY_BOX_PX) / box_px, 1))
        elif focus < self.blur:
            strength, kind = rng.random() ** 1.5 * box_px / 64, rng.random()
            if kind < 0.45:
                image = photometric.gaussian_blur(image, 0.4 + 1.4 * strength)
            elif kind < 0.9:
                image = photometric.low_resolution(image, 1 / (1.1 + 2.2 * strength))
            else:
                image = photometric.motion_blur(image, 2 + 5 * strength, math.pi * rng.random())
        elif focus > 1 - self.sharpen:
            image = photometric.unsharp_mask(image, rng.uniform(0.3, 2), rng.uniform(0.6, 1.6))
        if noise < self.noise and not is_tiny:  # noise would be finer than a tiny face's own pixels
            sigma = contrast * 2 ** rng.uniform(0.5, 3.7)
            image = photometric.gaussian_noise(image, sigma, rng, grain_px=0.7 if rng.random() < 0.4 else 0)
        if jpeg < self.jpeg:
            image = photometric.jpeg(image, int(rng.integers(25, 90)))
        return image


def _blob(rng: Generator) -> NDArray[np.complex128]:
    """The corners of a rough ellipse somewhere on a face, in box sides from its centre."""
    turns, radii = np.linspace(0, 2 * np.pi, 12, endpoint=False), rng.uniform(0.05, 0.3, 2)
    blob = (radii[0] * np.cos(turns) + 1j * radii[1] * np.sin(turns)) * rng.uniform(0.8, 1.2, len(turns))
    return blob * np.exp(2j * np.pi * rng.random()) + complex(*rng.uniform(-0.55, 0.55, 2))


def _half_cover(rng: Generator) -> NDArray[np.complex128]:
    """The corners of a rough rectangle that hides about half of a face, in box sides from its centre."""
    half_width, near, far = rng.uniform((0.3, -0.1, 0.4), (0.65, 0.12, 0.9)).tolist()
    corners = half_width * np.array([-1, 1, 1, -1]) + 1j * np.array([near, near, far, far])
    turn = 2 * np.pi * rng.random() if rng.random() < _COVER_TURNS else rng.normal(0, 0.15)
    return (corners + rng.normal(0, 0.03, (4, 2)) @ (1, 1j)) * np.exp(1j * turn)
