"""Finding and reading the parts of a downloaded benchmark."""

import glob
from pathlib import Path

from facewright.core.errors import InputError

_DEPTH = 3  # archives unpack into a folder or two of their own


def find_below(folder: Path, pattern: str) -> list[Path]:
    """The files that match a glob `pattern` in the `folder`, or else at the least depth below it that has any."""
    found = (sorted(folder.glob("[!.]*/" * depth + pattern)) for depth in range(_DEPTH + 1))
    return next((paths for paths in found if paths), [])


def find_near(folder: Path, name: str, suffixes: tuple[str, ...] = ("",)) -> Path | None:
    """A file with this relative `name` and one of the `suffixes`, below the `folder` or else below its parent."""
    for home in (folder, folder.absolute().parent):
        for suffix in suffixes:
            if found := find_below(home, glob.escape(name + suffix)):
                return found[0]
    return None


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    """The lines of the text file at `path` that are not blank, stripped, and each with its number from 1."""
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as such") from None
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
