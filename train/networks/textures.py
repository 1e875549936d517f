"""Colour pictures with no face, for backgrounds, occluders and overlays."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.media.augment.photometric import Image, to_bytes
from facewright.media.images import read_image
from facewright.synth.scene.surroundings.places import Place
from facewright.train.detection import procedural

SIDE_PX = 320
_PLACE_SHARE = 0.7  # of the other procedural layers; abstract patterns have shapes and colours that places lack
_MOST_PLACE_BLUR = 0.02  # most places are sharp, since crops enlarge them and augmentation blurs them
_SKIN = np.array([(250, 215, 195), (225, 170, 135), (170, 115, 80), (85, 55, 40)])  # from light to dark


def read_photo(path: Path) -> Image:
    """The photo at `path`, no larger than a texture can use, and as one channel if it is grey."""
    photo: NDArray = read_image(path)
    if (scale := 2 * SIDE_PX / min(photo.shape[:2])) < 1:
        photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return photo if np.ptp(photo, axis=2).any() else np.ascontiguousarray(photo[..., 0])


def texture(photos: Sequence[Image], photo_share: float, seed: int, number: int) -> Image:
    """A (SIDE_PX, SIDE_PX, 3) collage of up to three layers.

    Args:
        photos: Grey or RGB pictures with no face.
        photo_share: The chance that a layer is part of a photo, and not procedural.
        seed: Chooses the series of textures.
        number: Chooses one of the series.
    """
    rng = stream("network textures", seed, number)
    image = _layer(rng, photos, photo_share)
    for _ in range(rng.integers(3)):
        shown = procedural.fractal(rng, SIDE_PX, int(rng.integers(3, 12)), rng.uniform(0.2, 0.5)) > rng.uniform(0, 0.8)
        image = np.where(shown[..., None], _layer(rng, photos, photo_share), image)
    return np.asarray(cv2.GaussianBlur(image, (3, 3), 0.5))


def random_crop(textures: NDArray[np.uint8], side_px: int, rng: Generator) -> Image:
    """A square of `side_px` from one of the (N, SIDE_PX, SIDE_PX, 3) `textures`, at a random size, turn and colour."""
    choice, size, x, y, turn = rng.random(5).tolist()
    extent = min(int(side_px * 2 ** (3 * size - 1.7)) + 1, SIDE_PX)
    left, top = int(x * (SIDE_PX - extent)), int(y * (SIDE_PX - extent))
    crop: NDArray = textures[int(choice * len(textures)), top : top + extent, left : left + extent]
    crop = cv2.resize(crop, (side_px, side_px))
    crop = cv2.transpose(crop) if int(8 * turn) % 2 else crop
    return np.asarray(cv2.flip(crop, int(4 * turn) - 1) if turn < 0.75 else crop)


def _layer(rng: Generator, photos: Sequence[Image], photo_share: float) -> Image:
    if photos and rng.random() < photo_share:
        photo = photos[int(rng.integers(len(photos)))]
        extent = max(int(min(photo.shape[:2]) * rng.uniform(0.4, 1)), 1)
        top, left = rng.integers(np.subtract(photo.shape[:2], extent - 1))
        part = cv2.resize(photo[top : top + extent, left : left + extent], (SIDE_PX,) * 2, interpolation=cv2.INTER_AREA)
        return np.asarray(part) if part.ndim == 3 else _colorized(rng, np.asarray(part))
    if rng.random() < 0.15:  # like hands and limbs, so that the colour of skin alone makes no face
        darkness = rng.random()
        tone = [np.interp(darkness, np.linspace(0, 1, len(_SKIN)), channel) for channel in _SKIN.T]
        return to_bytes(procedural.folds(rng, SIDE_PX)[..., None] * (np.array(tone, np.float32) / 170))
    if rng.random() < _PLACE_SHARE:
        return Place.drawn(rng).picture(SIDE_PX, SIDE_PX, _MOST_PLACE_BLUR * rng.random() ** 4)
    return _colorized(rng, procedural.paint(rng, SIDE_PX))


def _colorized(rng: Generator, grey: Image) -> Image:
    """Each grey level gets a hue, from a palette that changes slowly or quickly with the level."""
    knots = int(2 ** rng.uniform(1, 5))
    hues = np.exp(rng.normal(0, 0.5 * rng.random(), (knots, 3)) + rng.normal(0, 0.15, 3))
    gains = np.column_stack([np.interp(np.arange(256), np.linspace(0, 255, knots), hue) for hue in hues.T])
    low, high = rng.uniform(0, 100) * rng.random(), 255 - rng.uniform(0, 150) * rng.random()
    return to_bytes(np.linspace(low, high, 256)[:: rng.choice([1, 1, -1]), None] * gains)[grey]
