"""What lies behind the heads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Literal, Self

import cv2
import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from facewright.core.files import digest
from facewright.core.limits import Share
from facewright.media.images import read_image
from facewright.synth.render.camera import Camera
from facewright.synth.scene.patterns import clutter


@dataclass(frozen=True)
class BackgroundPhotos:
    """The user's photos to cut backgrounds from: their `paths`, and a `fingerprint` of their contents."""

    paths: tuple[str, ...] = ()
    fingerprint: str = ""

    @classmethod
    def of(cls, paths: Sequence[Path]) -> Self:
        """Take the photos at `paths`, which are known to be readable."""
        return cls(tuple(str(path.resolve()) for path in paths), digest(paths))

    def crop(self, camera: Camera, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Return a part of one photo, both drawn by `rng`, at the size of the `camera`'s image."""
        size = camera.width, camera.height
        photo = _shrunk(self.paths[rng.integers(len(self.paths))], self.fingerprint, 2 * max(size))
        scale = min(photo.shape[1] / camera.width, photo.shape[0] / camera.height) * rng.uniform(0.5, 1)
        width, height = (max(int(side * scale), 1) for side in size)
        left, top = rng.integers(photo.shape[1] - width + 1), rng.integers(photo.shape[0] - height + 1)
        return np.asarray(cv2.resize(photo[top : top + height, left : left + width], size), np.uint8)


@dataclass(frozen=True)
class Background:
    """The `kind` of background, and the grey `level` of a plain one."""

    kind: Literal["procedural", "plain", "folder"] = "plain"
    level: Share = 0.5

    def image(self, camera: Camera, photos: BackgroundPhotos, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Return a background for the `camera`, drawn by `rng`. The kind `folder` cuts it from `photos`."""
        if self.kind == "plain":
            return np.full((camera.height, camera.width, 3), round(255 * self.level), np.uint8)
        return photos.crop(camera, rng) if self.kind == "folder" else clutter(rng, camera.height, camera.width)


@cached(LRUCache(400_000_000, getsizeof=lambda photo: photo.nbytes), lock=Lock())
def _shrunk(path: str, fingerprint: str, side: int) -> NDArray[np.uint8]:
    """`fingerprint` only keeps the cache from outliving a change to the files."""
    photo = read_image(Path(path))
    scale = side / min(photo.shape[:2])
    return (
        np.asarray(cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
        if scale < 1
        else photo
    )
