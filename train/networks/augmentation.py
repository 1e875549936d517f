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


@dataclass(frozen=True)
class Augmentation:
    """The chance of each change. `conf/train_network.yaml` explains them."""

    background: Share
    occluder: Share
    overlay: Share
    uneven_light: Share
    color: Share
    grey: Share
    tone: Share
    blur: Share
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
        """A square image, perhaps with a blob of one of the `textures` over part of the face with this box."""
        if rng.random() >= self.occluder:
            return image
        turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        radii = box_px * rng.uniform(0.05, 0.3, 2)
        blob = (radii[0] * np.cos(turns) + 1j * radii[1] * np.sin(turns)) * rng.uniform(0.8, 1.2, len(turns))
        blob = blob * np.exp(2j * np.pi * rng.random()) + complex(*(centre + box_px * rng.uniform(-0.55, 0.55, 2)))
        return cover_polygon(image, np.column_stack([blob.real, blob.imag]), random_crop(textures, len(image), rng))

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
        if focus < self.blur:
            strength, kind = rng.random() ** 1.5 * box_px / 64, rng.random()
            if kind < 0.45:
                image = photometric.gaussian_blur(image, 0.4 + 1.4 * strength)
            elif kind < 0.9:
                image = photometric.low_resolution(image, 1 / (1.1 + 2.2 * strength))
            else:
                image = photometric.motion_blur(image, 2 + 5 * strength, math.pi * rng.random())
        elif focus > 1 - self.sharpen:
            image = photometric.unsharp_mask(image, rng.uniform(0.3, 2), rng.uniform(0.6, 1.6))
        if noise < self.noise:
            image = photometric.gaussian_noise(image, 2 ** rng.uniform(0.5, 3.7), rng, 0.7 * (rng.random() < 0.4))
        if jpeg < self.jpeg:
            image = photometric.jpeg(image, int(rng.integers(25, 90)))
        return image
