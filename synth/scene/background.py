"""What lies behind the heads."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, Literal, Self

import cv2
import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from facewright.core.files import digest
from facewright.core.limits import Share, Within
from facewright.media.images import read_image
from facewright.synth.render.calibrated import CalibratedCamera
from facewright.synth.render.camera import Camera
from facewright.synth.render.light import Light
from facewright.synth.scene.surroundings.own_maps import MapFile
from facewright.synth.scene.surroundings.panorama import Panorama
from facewright.synth.scene.surroundings.places import Place


@dataclass(frozen=True)
class BackgroundPhotos:
    """The user's files: the `paths` of photos, environment `maps`, and a `fingerprint` of the contents of both."""

    paths: tuple[str, ...] = ()
    fingerprint: str = ""
    maps: tuple[MapFile, ...] = ()

    @classmethod
    def of(cls, paths: Sequence[Path], maps: Mapping[str, Path] | None = None) -> Self:
        """Take the photos at `paths`, and the environment `maps` by name. All are known to be readable."""
        maps = maps or {}
        fingerprint = digest([*paths, *maps.values()], *maps)
        files = (MapFile(str(path.resolve()), name, fingerprint) for name, path in maps.items())
        return cls(tuple(str(path.resolve()) for path in paths), fingerprint, tuple(files))

    def crop(self, camera: Camera, rng: np.random.Generator) -> NDArray[np.uint8]:
        """Return a part of one photo, both drawn by `rng`, at the size of the `camera`'s image."""
        size = camera.width, camera.height
        photo = _shrunk(self.paths[rng.integers(len(self.paths))], self.fingerprint, 2 * max(size))
        scale = min(photo.shape[1] / camera.width, photo.shape[0] / camera.height) * rng.uniform(0.5, 1)
        width, height = (max(int(side * scale), 1) for side in size)
        left, top = rng.integers(photo.shape[1] - width + 1), rng.integers(photo.shape[0] - height + 1)
        return np.asarray(cv2.resize(photo[top : top + height, left : left + width], size), np.uint8)


@dataclass(frozen=True, eq=False)
class Backdrop:
    """The place of one view.

    Attributes:
        kind: What the labels call it: `plain`, `photo`, `environment`, or a kind of built-in place such as `street`.
        light: The environment map that lights the heads, if there is one.
        picture_towards: Takes the longitude in that map that the camera faces, and returns what it sees.
    """

    kind: str
    light: Panorama | None
    picture_towards: Callable[[float], NDArray[np.uint8]]

    def picture(self, key: Light) -> NDArray[np.uint8]:
        """Return the (H, W, 3) sRGB picture behind the heads, with the place turned to suit the `key` light.

        Photos and plain backgrounds do not turn. The array must not be written to.
        """
        return self.picture_towards(self.light.heading_deg(key.azimuth_deg) if self.light else 0)

    def labels(self, key: Light) -> dict[str, Any]:
        """Return the kind of place, its map's name, and the longitude that the camera faces under the `key` light."""
        name, heading_deg = (self.light.name, self.light.heading_deg(key.azimuth_deg)) if self.light else (None, None)
        return {"kind": self.kind, "environment": name, "heading_deg": heading_deg}


@dataclass(frozen=True)
class Background:
    """The `background` keys of one view. `conf/scene.yaml` gives the meaning of each field."""

    kind: Literal["procedural", "plain", "folder", "cabin"] = "plain"
    level: Share = 0.5
    blur: Annotated[float, Within(0, 0.25)] = 0.0

    def backdrop(self, camera: Camera, photos: BackgroundPhotos, rng: np.random.Generator) -> Backdrop:
        """Return a place for the `camera`, drawn by `rng`. The user's files, if there are any, are in `photos`."""
        if isinstance(camera, CalibratedCamera) and self.kind != "plain":  # the place's straight lines bend too
            flat = self.backdrop(camera.undistorted, photos, rng)
            bent = lru_cache(1)(lambda heading_deg: camera.resampled(flat.picture_towards(heading_deg)))
            return Backdrop(flat.kind, flat.light, bent)
        size, which = (camera.width, camera.height), rng.random()
        own = photos.maps[int(which * len(photos.maps))].load(max(size)) if photos.maps else None
        light = own.light if own else None
        if self.kind == "plain":
            kind, picture = "plain", np.full((camera.height, camera.width, 3), round(255 * self.level), np.uint8)
        elif self.kind == "folder":
            kind, picture = "photo", photos.crop(camera, rng)
        elif own:
            return Backdrop("environment", light, lru_cache(1)(partial(own.view, camera, blur=self.blur)))
        else:
            place = Place.drawn(rng)
            return Backdrop(place.kind.name, place.light, lru_cache(1)(partial(place.picture, *size, self.blur)))
        return Backdrop(kind, light, lambda _: picture)


@cached(LRUCache(400_000_000, getsizeof=lambda photo: photo.nbytes), lock=Lock())
def _shrunk(path: str, fingerprint: str, side: int) -> NDArray[np.uint8]:
    """`fingerprint` only keeps the cache from outliving a change to the files."""
    photo = read_image(Path(path))
    scale = side / min(photo.shape[:2])
    if scale >= 1:
        return photo
    return np.asarray(cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
