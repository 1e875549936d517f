"""Finding the files in and below a folder."""

import logging
import os
from collections.abc import Collection, Iterator
from pathlib import Path

from facewright.core.errors import InputError
from facewright.core.ledger import Ledger

log = logging.getLogger(__name__)
DRAWN_LEDGER = ".drawn.jsonl"  # records the annotated copies that `--draw` has put in a folder


def find_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files in and below a `folder` that end in one of the lower-case `suffixes`, sorted.

    Hidden ones are left out, and so are the unchanged copies that `--draw` put in a subfolder.
    """
    if not folder.is_dir():
        raise InputError(f"{folder}: {'not a folder' if folder.exists() else 'no such folder'}")
    files = []
    for path in _walk(folder, ()):
        if path.suffix.lower() in suffixes:
            files.append(path)
        elif path.is_symlink() and not path.exists():  # it may be a folder on a drive that is not mounted
            log.warning("%s: the link leads nowhere, so any files behind it are left out", path)
    ancestors = {ancestor for parent in {file.parent for file in files} for ancestor in (parent, *parent.parents)}
    ledgers = [
        Ledger(ancestor, DRAWN_LEDGER)
        for ancestor in ancestors
        if folder in ancestor.parents and holds_drawn_copies(ancestor)
    ]
    return sorted(file for file in files if not any(ledger.wrote(file) for ledger in ledgers))


def holds_drawn_copies(folder: Path) -> bool:
    """Whether `--draw` has written to the `folder`."""
    return os.path.lexists(folder / DRAWN_LEDGER)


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
