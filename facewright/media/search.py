"""Finding the files in and below a folder."""

import json
import logging
import os
from collections.abc import Collection, Iterator
from pathlib import Path

from facewright.core.errors import InputError

log = logging.getLogger(__name__)
LISTING = ".drawn.json"  # names the marked copies that `--draw` has put in a folder


def find_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files in and below a folder that end in one of the lower-case suffixes, sorted.

    Hidden ones are left out, and so are the marked copies in its subfolders.
    """
    if not folder.is_dir():
        raise InputError(f"{folder}: {'not a folder' if folder.exists() else 'no such folder'}")
    files = sorted(path for path in _walk(folder, ()) if path.suffix.lower() in suffixes)
    homes = {home for parent in {file.parent for file in files} for home in (parent, *parent.parents)}
    copies = {copy for home in homes if folder in home.parents for copy in listed_copies(home)}
    return [file for file in files if not copies or file.resolve() not in copies]


def listed_copies(folder: Path) -> set[Path]:
    try:
        return {(folder / name).resolve() for name in json.loads((folder / LISTING).read_bytes())}
    except (OSError, TypeError, ValueError):  # without a listing, every file counts as the user's
        return set()


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Unlike `rglob`, this follows links to folders, short of a loop, and passes over no unreadable one in silence."""
    if (real := folder.resolve()) in above:
        return
    try:
        entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except OSError as error:
        if not above:
            raise InputError(f"{folder}: {error.strerror}") from error
        log.warning("%s: %s; its files are left out", folder, error.strerror)
        return
    for entry in entries:
        yield from _walk(folder / entry.name, (*above, real)) if entry.is_dir() else [folder / entry.name]
