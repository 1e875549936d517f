"""Output folders, which must hold no other work and have one writer at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from facewright.core.drafts import DRAFT_SUFFIX, clear_drafts
from facewright.core.errors import InputError
from facewright.core.ledger import LEDGER

LOCK = ".lock"  # it stays: deleting it would let two commands lock two files of one name
_IGNORED_FILES = (LOCK, LEDGER, ".DS_Store", "Thumbs.db", "desktop.ini")


def require_vacant(folder: Path, *leftovers: str) -> None:
    """Refuse a `folder` unless it is new, or holds nothing but the named `leftovers` of an interrupted run."""
    names = {path.name for path in folder.iterdir() if path.suffix != DRAFT_SUFFIX} if folder.is_dir() else set()
    if names - {*_IGNORED_FILES, *leftovers} or (folder.exists() and not folder.is_dir()):
        raise InputError(f"{folder}: it holds other work; choose a new or empty folder")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the `folder` if need be, keep other commands out of it, and clear the drafts of any that were killed."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = folder / LOCK
    if lock.is_symlink() or (lock.exists() and lock.stat().st_size):  # locking would empty it
        raise InputError(f"{lock}: Facewright did not write this file; move it away")
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another command is writing there") from None
    with held:
        clear_drafts(folder)
        yield
