"""Keeping real faces out of the photos that serve as backgrounds and as non-faces, where they would have no label."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.cache import UserCache, key_of
from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.media.images import find_images, read_image
from facewright.models import archive

log = logging.getLogger(__name__)
_warn_once = cache(log.warning)

_SMALLEST_FACE_PX = 14
_LOWEST_SCORE = -0.1  # leaving a photo out costs little, so faces get the benefit of the doubt
_LEAST_SIDE_PX = 512
_MOST_VERDICTS = 1_000_000
_verdicts: dict[str, bool] = {}  # whether a photo shows a face, by its digest and the size at which it was searched


@dataclass(frozen=True, eq=False)
class _Verdicts:
    """`_verdicts`, as the user's cache holds it."""

    names: NDArray[np.bytes_]
    show_faces: NDArray[np.bool_]


def photos_without_faces(key: str, folder: Path, side_px: int, jobs: int | None = None) -> list[Path]:
    """The photos in and below a folder in which the shipped detector finds no face. The others are named on stderr.

    Args:
        key: The setting that names the folder, for messages.
        folder: Where the photos are.
        side_px: The most pixels that a photo's shorter side will have when it is used.
        jobs: How many threads search; by default one for each core.
    """
    if not folder.is_dir():
        raise InputError(f"{key}={folder}: there is no such folder")
    if not (photos := find_images(folder)):
        raise InputError(f"{key}={folder}: the folder holds no images")
    side_px = max(side_px, _LEAST_SIDE_PX)
    names = {photo: digest([photo], str(side_px)) for photo in photos}
    _search({name: photo for photo, name in names.items()}, side_px, jobs)
    for photo in photos:
        if _verdicts[names[photo]]:
            _warn_once(f"{photo}: it seems to show a face, which would have no label, so it is left out of {key}")
    if not (usable := [photo for photo in photos if not _verdicts[names[photo]]]):
        raise InputError(f"{key}={folder}: every photo seems to show a face; give photos with none")
    return usable


def _search(photos: dict[str, Path], side_px: int, jobs: int | None) -> None:
    """Add a verdict for each name that has none, here or in the user's cache."""
    if photos.keys() <= _verdicts.keys():
        return
    results = UserCache(archive)
    if earlier := results.get("verdicts", key_of(), _Verdicts):
        _verdicts.update(zip(earlier.names.astype(str).tolist(), earlier.show_faces.tolist(), strict=True))
    if new := [name for name in photos if name not in _verdicts]:
        _verdicts.update(zip(new, _show_faces([photos[name] for name in new], side_px, jobs), strict=True))
        names = list(_verdicts)[-_MOST_VERDICTS:]
        results.put("verdicts", key_of(), _Verdicts(np.array(names, bytes), np.array([_verdicts[n] for n in names])))


def _show_faces(photos: Sequence[Path], side_px: int, jobs: int | None) -> list[bool]:
    from facewright.core.threads import in_threads
    from facewright.models.loading import load_detector

    detector = load_detector()

    def shows_face(photo: Path) -> bool:
        image = read_image(photo)
        if (scale := side_px / min(image.shape[:2])) < 1:
            image = np.asarray(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        return bool(detector.detect(image, min_face=_SMALLEST_FACE_PX, threshold=_LOWEST_SCORE))

    return list(in_threads(shows_face, photos, jobs, "looking for faces"))
