"""Output folders, which must hold no other work and have one writer at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from facewright.synth.errors import InputError

LOCK = ".lock"  # it stays: deleting it would let two commands lock two files of one name
_LITTER = (LOCK, ".DS_Store", "Thumbs.db", "desktop.ini")


def require_vacant(folder: Path, *leftovers: str) -> None:
    """The folder must be new, or hold nothing but `leftovers` from an interrupted run."""
    if folder.exists() and (not folder.is_dir() or {path.name for path in folder.iterdir()} - {*_LITTER, *leftovers}):
        raise InputError(f"{folder}: it holds other work; choose a new or empty folder")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep other commands out of it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another command is writing there") from None
    with held:
        yield
