"""The built-in strangers' windows, which are rendered once for all of a user's galleries."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from facewright.train import archive
from facewright.train.components.windows import Windows
from facewright.train.identification.studio import Studio
from facewright.train.stages import stored

log = logging.getLogger(__name__)
_MOST_KEPT = 3  # files, each for other settings


def cached_strangers(studio: Studio, key: str, jobs: int | None) -> Windows:
    """`key` is a digest of the studio's detector. They show no real person, so the user's cache holds them."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "facewright")
    except RuntimeError:  # the user has no home
        return studio.of_strangers(jobs)
    path = folder / f"strangers.{studio.strangers_key(key)}.npz"
    with suppress(OSError):
        if (windows := stored(Windows, path)) is not None:
            return windows
    windows = studio.of_strangers(jobs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        archive.save(windows, path, compress=False)
        for old in sorted(folder.glob("strangers.*.npz"), key=os.path.getmtime)[:-_MOST_KEPT]:
            old.unlink(missing_ok=True)
    except OSError as error:
        log.warning("%s: the strangers cannot be kept (%s); set XDG_CACHE_HOME", folder, error.strerror)
    return windows
