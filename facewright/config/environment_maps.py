"""From `background.environments` to the maps that can be used."""

import logging
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.validation import validate
from facewright.media.hdr import find_panoramas, read_panorama
from facewright.models.protocols import FaceDetector
from facewright.synth.scene.surroundings.own_maps import rows_shown
from facewright.synth.scene.surroundings.panorama import photographed

_KEY = "background.environments"
_SMALLEST_FACE_PX = 14
_warn_once = cache(logging.getLogger(__name__).warning)


def environment_maps(written: object, shown_px: int) -> dict[str, Path]:
    """Return the user's maps by name. Each is read now, so that a bad one is found before anything is written.

    Args:
        written: The key's value: a file, a folder or None.
        shown_px: The longer side of the images that show the maps, or 0 if they only give light. A map that would
            show a face is left out, and named on stderr.
    """
    if written is None:
        return {}
    from facewright.models.loading import load_detector

    root, maps = validate(Path, _KEY, written), {}
    paths, detector = find_panoramas(root), load_detector() if shown_px else None
    for path in paths:
        if _shows_face(detector, read_panorama(path), shown_px):
            _warn_once(f"{path}: it seems to show a face, which would have no label, so it is left out of {_KEY}")
        else:
            maps[path.relative_to(root if root.is_dir() else root.parent).as_posix()] = path
    if not maps:
        raise InputError(f"{_KEY}={root}: every map seems to show a face; add background=none to use only their light")
    return maps


def _shows_face(detector: FaceDetector | None, radiance: NDArray[np.float32], shown_px: int) -> bool:
    if detector is None:
        return False
    photo = photographed(radiance, rows_shown(shown_px), (1, 1, 1))
    wrapped = np.hstack([photo, photo[:, : len(photo) // 4]])  # a face may lie across the edge
    return bool(detector.detect(wrapped, min_face=_SMALLEST_FACE_PX))
