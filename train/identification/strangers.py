"""The built-in strangers' windows, which are rendered once for all of a user's galleries."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from facewright.core.drafts import clear_drafts
from facewright.models.components.windows import Windows
from facewright.train.identification.sampling import WindowSampler
from facewright.train.kept import discard, keep, kept_files, stored

log = logging.getLogger(__name__)
_MOST_KEPT = 3  # files, each for other settings


def cached_strangers(sampler: WindowSampler, key: str, jobs: int | None) -> Windows:
    """`key` is a digest of the studio's detector. They show no real person, so the user's cache holds them."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "facewright")
    except RuntimeError:  # the user has no home
        return sampler.of_strangers(jobs)
    path = folder / f"strangers.{sampler.strangers_key(key)}.npz"
    with suppress(OSError):
        if (windows := stored(Windows, path)) is not None:
            return windows
    windows = sampler.of_strangers(jobs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        clear_drafts(folder)
        keep(windows, path)
        for old in sorted(kept_files(folder, "strangers"), key=lambda old: old.lstat().st_mtime)[:-_MOST_KEPT]:
            discard(old)
    except OSError as error:
        log.warning("%s: the strangers cannot be kept (%s); set XDG_CACHE_HOME", folder, error.strerror)
    return windows
