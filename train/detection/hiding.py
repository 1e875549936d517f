"""Hiding part of a face whose box is in the middle of a square image. `textures` are non-faces at least as large."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.train.detection.procedural import Grey


def patch(rng: Generator, image: NDArray[np.float32], box_px: float, textures: NDArray[np.uint8]) -> None:
    """Cover any part."""
    size = box_px * rng.uniform(0.1, 0.45, 2)
    _cover(rng, image, box_px * rng.uniform(-0.5, 0.5, 2) - size / 2, size, textures)


def mask(rng: Generator, image: NDArray[np.float32], box_px: float, textures: NDArray[np.uint8]) -> None:
    """Cover the nose and mouth."""
    size = box_px * rng.uniform((0.7, 0.5), (1.1, 0.8))
    _cover(rng, image, np.array([-size[0] / 2, box_px * rng.uniform(-0.08, 0.12)]), size, textures)


def cut(rng: Generator, image: Grey, box_share: float) -> Grey:
    """End the image on one side or all four, and repeat its border as the pyramid does."""
    tight = rng.random() < 0.5
    sides = np.ones(4) if tight else np.eye(4)[rng.integers(4)]
    reaches = 1 - 2 * (rng.uniform(0.24, 0.33, 4) if tight else rng.uniform(0.2, 0.38))  # in boxes, from the middle
    top, bottom, left, right = (sides * (0.5 - reaches * box_share) * np.repeat(image.shape, 2)).astype(int).tolist()
    inside = image[top : image.shape[0] - bottom, left : image.shape[1] - right]
    return np.asarray(cv2.copyMakeBorder(inside, top, bottom, left, right, cv2.BORDER_REPLICATE))


def _cover(rng: Generator, image: NDArray[np.float32], offset: NDArray, size: NDArray, textures: NDArray) -> None:
    corner = len(image) / 2 + offset
    (left, top), (right, bottom) = np.clip([corner, corner + size], 0, len(image)).astype(int)
    texture = textures[rng.integers(len(textures)), top:bottom, left:right]
    image[top:bottom, left:right] = rng.uniform(0, 255) + max(rng.uniform(-0.5, 1), 0) * (texture - 128.0)
