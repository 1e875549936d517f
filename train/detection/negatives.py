"""An endless, seeded supply of images in which to look for false alarms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.files import digest
from facewright.core.limits import Share
from facewright.core.streams import stream
from facewright.media.augment.photometric import to_bytes
from facewright.media.images import read_grey
from facewright.models.cascade.frames import Frames
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.cascade.scanner import BOX_PX
from facewright.train.detection import procedural
from facewright.train.detection.augment import random_camera
from facewright.train.detection.procedural import Grey
from facewright.train.detection.tiles import TILE, Tiles

SIDE = 3 * TILE.side_px
_PHOTO_PIXELS = 400e6  # the user's photos are shrunk to fit in this many bytes


@dataclass(frozen=True, eq=False)
class Negative:
    """An `image` in which to look for false alarms of `min_face` pixels or more."""

    image: Pyramid
    min_face: float
    faces: NDArray[np.float64]  # (F, 3) the x, y and size of the upright faces that it does hold

    @property
    def megapixels(self) -> float:
        """Its area at the scan's finest level."""
        return self.image.image.size * (BOX_PX / self.min_face) ** 2 / 1e6

    def is_background(self, centres: NDArray, sizes: NDArray) -> NDArray[np.bool_]:
        """Which boxes, with these `centres` and `sizes`, are well off every face in place or in size."""
        near = np.linalg.norm(centres[:, None] - self.faces[:, :2], axis=2) < 0.45 * self.faces[:, 2]
        return ~(near & (np.abs(np.log(sizes[:, None] / self.faces[:, 2])) < 0.6)).any(axis=1)


@dataclass(frozen=True, eq=False)
class Negatives:
    """Draws procedural images, `photos` of scenery, and mosaics of the rendered `tiles`, all from one `seed`.

    `render_share` of the images are mosaics, and `photo_share` of the other images' layers are photos. In the mosaics,
    upturned faces and the parts of upright ones are non-faces in the renderer's own style, so that the style itself
    tells a classifier nothing.
    """

    photos: Sequence[Grey]
    tiles: Tiles | None  # None makes no mosaics
    photo_share: float
    render_share: float
    seed: int

    def draw(self, purpose: str, index: int) -> Negative:
        """Image `index` of the series that `purpose` names."""
        rng = stream(f"negatives for {purpose}", self.seed, index)
        if rng.random() < self.render_share and self.tiles and self.tiles.alone.any():
            image, faces = _mosaic(rng, self.tiles)
        else:
            image, faces = self.scenery(rng), np.empty((0, 3))
        min_face = 14 * 2 ** rng.uniform(0, 1.3)
        return Negative(Pyramid(random_camera(rng, image, 1.3 * min_face)), min_face, faces)

    def windows(self, purpose: str, index: int, window: Window, count: int) -> NDArray[np.uint8]:
        """Up to `count` non-faces, each cut as a `window` at a random place in `draw(purpose, index)`."""
        negative, rng = self.draw(purpose, index), stream(f"windows for {purpose}", self.seed, index)
        sizes = negative.min_face * 2 ** rng.uniform(0, 2, count)
        frames = Frames(rng.uniform(0, SIDE, (count, 2)), sizes, np.zeros(count), np.zeros(count, bool))
        return window.cut(negative.image, frames[negative.is_background(frames.centres, frames.sizes)])

    def scenery(self, rng: Generator) -> Grey:
        """A (SIDE, SIDE) image with no face at all, drawn from `rng`."""
        image = self._layer(rng)
        if rng.random() < 0.5:
            shown = procedural.fractal(rng, SIDE, int(rng.integers(3, 16)), 0.4) > 0
            image = np.where(shown, image, self._layer(rng))
        if rng.random() < 0.4:
            image = np.asarray(cv2.addWeighted(image, 0.7, self._layer(rng), 0.3, 0))
        if rng.random() < 0.3:  # larger, smoother shapes
            part = int(SIDE * rng.uniform(0.35, 0.8))
            image = np.asarray(cv2.resize(image[:part, :part], (SIDE, SIDE), interpolation=cv2.INTER_CUBIC))
        if rng.random() < 0.5:  # much of a photo is in shadow, or nearly flat
            light = procedural.fractal(rng, SIDE, int(rng.integers(3, 10)), 0.35) * rng.uniform(0, 0.8)
            level = rng.uniform(0, 60) if rng.random() < 0.7 else rng.uniform(60, 255)
            image = to_bytes(level + (image - np.float32(level)) * np.exp(light - rng.uniform(0, 1.6)))
        return procedural.mirror_strips(rng, image) if rng.random() < 0.15 else image

    def _layer(self, rng: Generator) -> Grey:
        real = self.photos and rng.random() < self.photo_share
        image = self._photo(rng) if real else procedural.paint(rng, SIDE)
        return 255 - image if rng.random() < 0.2 else image

    def _photo(self, rng: Generator) -> Grey:
        photo: NDArray = self.photos[int(rng.integers(len(self.photos)))]
        zoom = min((SIDE / max(photo.shape)) ** rng.uniform(0, 1.3), 1)
        size = np.maximum(np.array(photo.shape[::-1]) * zoom, 1).astype(int)
        photo = cv2.resize(photo[:, :: rng.choice([-1, 1])], size.tolist(), interpolation=cv2.INTER_AREA)
        centre = size * rng.uniform(0.25, 0.75, 2)
        angle = rng.uniform(0, 360) if rng.random() < 0.5 else 90 * rng.integers(4) + rng.normal(0, 4)
        matrix = cv2.getRotationMatrix2D(centre.tolist(), float(angle), 1)
        matrix[:, 2] += SIDE / 2 - centre
        matrix[0] *= np.exp(rng.normal(0, 0.15))
        return np.asarray(cv2.warpAffine(photo, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT))


def _mosaic(rng: Generator, renders: Tiles) -> tuple[Grey, NDArray[np.float64]]:
    across = int(rng.integers(3, 7))
    side, turns = SIDE / across, rng.choice([0, 0, 2, 2, 2], across**2)
    chosen = renders.images[rng.choice(np.flatnonzero(renders.alone), across**2)]
    tiles = np.array([np.rot90(tile, turn) for tile, turn in zip(chosen, turns, strict=True)])
    sheet = np.hstack(list(np.hstack(list(tiles.reshape(across, across, *tiles.shape[1:])))))
    rows, columns = np.divmod(np.flatnonzero(turns == 0), across)
    sizes = np.full(len(rows), side * TILE.box_px / TILE.side_px)
    faces = np.column_stack([(columns + 0.5) * side, (rows + 0.5) * side, sizes])
    return np.asarray(cv2.resize(sheet, (SIDE, SIDE), interpolation=cv2.INTER_AREA)), faces


@dataclass(frozen=True)
class NegativeSources:
    """All that `Negatives` depend on but the renders. The fields are theirs, with paths for the `photos`."""

    photos: tuple[Path, ...]
    photo_share: Share
    render_share: Share
    seed: int

    @property
    def fingerprint(self) -> str:
        """A text that changes whenever a setting or a photo's contents do."""
        return repr((digest(self.photos), self.photo_share, self.render_share, self.seed))

    def read_photos(self) -> list[Grey]:
        """The photos in grey, shrunk so that all of them fit in memory."""
        most = min(_PHOTO_PIXELS / max(len(self.photos), 1), 2e6)
        photos: list[NDArray] = []
        for photo in map(read_grey, self.photos):
            size = np.maximum(np.array(photo.shape[::-1]) * min(np.sqrt(most / photo.size), 1), 1).astype(int)
            photos.append(np.asarray(cv2.resize(photo, size.tolist(), interpolation=cv2.INTER_AREA)))
        return photos

    def sampler(self, photos: Sequence[Grey], tiles: Tiles | None = None) -> Negatives:
        """The `Negatives` that draw from these `photos`, and from rendered `tiles` if there are any."""
        return Negatives(photos, tiles, self.photo_share, self.render_share, self.seed)
