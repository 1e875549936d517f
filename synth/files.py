"""Finding the user's files, and telling whether they have changed."""

import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from facewright.synth.errors import InputError


def find_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files in and below a folder that end in one of the lower-case suffixes, sorted. Hidden ones are left out."""
    if not folder.is_dir():
        raise InputError(f"{folder}: {'not a folder' if folder.exists() else 'no such folder'}")
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )


def digest(paths: Iterable[Path], *notes: str) -> str:
    """A hash of any notes, and of the files' contents in this order, whatever their names and dates."""
    total = hashlib.sha256(ascii(notes).encode() if notes else b"")
    for path in paths:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:32]
