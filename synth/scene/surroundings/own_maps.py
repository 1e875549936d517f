"""The user's own environment maps, which give both the light and the picture behind the heads."""

import math
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import cv2
import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from facewright.media.hdr import read_panorama
from facewright.synth.render.camera import Camera
from facewright.synth.scene.surroundings.defocus import defocused, drawn_size
from facewright.synth.scene.surroundings.panorama import Panorama, photographed

_CACHE_BYTES = 400_000_000
_MOST_ROWS = 2048
_ROWS_PER_IMAGE_PX = 4  # an 85 mm lens would use 7, but what is behind a portrait is seldom sharp


@dataclass(frozen=True)
class MapFile:
    """An environment map at `path`, which the labels call `name`. `fingerprint` changes with its contents."""

    path: str
    name: str
    fingerprint: str

    def load(self, side_px: int) -> "LoadedMap":
        """Return the map with the detail that an image of `side_px` can show."""
        return _load(self, rows_shown(side_px))


class LoadedMap(NamedTuple):
    """A map's `light`, and its equirectangular sRGB `photo`."""

    light: Panorama
    photo: NDArray[np.uint8]

    def view(self, camera: Camera, heading_deg: float, blur: float) -> NDArray[np.uint8]:
        """Return what a level `camera` sees towards `heading_deg`, defocused by `blur` times the longer side."""
        size = drawn_size(camera.width, camera.height, blur)
        photo, pixels_per_radian = self.photo, camera.focal_px * size[0] / camera.width
        while len(photo) / math.pi > 2 * pixels_per_radian and len(photo) > 8:
            photo = np.asarray(cv2.resize(photo, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
        x, y = (
            ((np.arange(count) + 0.5) / count - 0.5) * length / camera.focal_px
            for count, length in zip(size, (camera.width, camera.height), strict=True)
        )
        turns = (np.arctan(x) + math.radians(heading_deg)) / math.tau + 0.5
        rows = (np.arctan(y[:, None] / np.hypot(x, 1)) / math.pi + 0.5) * len(photo) - 0.5
        columns = np.broadcast_to(turns % 1 * photo.shape[1] - 0.5, rows.shape)
        seen = cv2.remap(
            photo, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP
        )
        return defocused(np.square(seen, dtype=np.float32), blur, camera.width, camera.height)


def rows_shown(side_px: int) -> int:
    """Return the height to which a map is shrunk for images whose longer side is `side_px`."""
    return min(2 ** math.ceil(math.log2(_ROWS_PER_IMAGE_PX * side_px)), _MOST_ROWS)


@cached(LRUCache(_CACHE_BYTES, getsizeof=lambda loaded: loaded.photo.nbytes + 100_000), lock=Lock())
def _load(file: MapFile, rows: int) -> LoadedMap:
    radiance = read_panorama(Path(file.path))
    light = Panorama.of(file.name, radiance)
    return LoadedMap(light, photographed(radiance, rows, light.cast))
