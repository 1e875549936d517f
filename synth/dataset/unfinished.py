"""Keep a dataset's files in a hidden folder while it grows, so that no other program takes it for whole."""

import os
from collections.abc import Iterable
from pathlib import Path

import orjson

from facewright.core.errors import InputError
from facewright.synth.dataset.layout import METADATA, UNFINISHED
from facewright.synth.dataset.metadata import read_lines


def hide(folder: Path, names: Iterable[str]) -> Path:
    """Move the entries `names` of `folder` into its hidden folder, and return that.

    A relative link would break if it moved, so an entry that is a link, or has a linked part, is linked to instead.
    """
    work = folder / UNFINISHED
    work.mkdir(exist_ok=True)
    for name in names:
        entry = folder / name
        if entry.is_symlink() or (entry.is_dir() and any(part.is_symlink() for part in entry.iterdir())):
            (work / name).symlink_to(Path("..", name), entry.is_dir())
        elif entry.exists():
            entry.rename(work / name)
    return work


def reveal(folder: Path) -> None:
    """Undo `hide` in `folder`, keeping whatever has been put in either place since."""
    work = folder / UNFINISHED
    if work.is_dir():
        for entry in work.iterdir():
            if entry.is_symlink() and entry.readlink() == Path("..", entry.name):
                entry.unlink()
        _merge(work, folder)


def drop_cut_line(folder: Path) -> None:
    """Remove the start of a line that a kill or a full disk left at the end of the hidden metadata in `folder`."""
    path, last = folder / UNFINISHED / METADATA, None
    for line in read_lines(path) if path.is_file() else ():
        last = line
    if last and not last.text.endswith(b"\n") and b'{"file_name":'.startswith(last.text[:13]):
        try:
            orjson.loads(last.text)
        except orjson.JSONDecodeError:
            os.truncate(path, last.offset)


def _merge(source: Path, target: Path) -> None:
    for entry in sorted(source.iterdir(), key=Path.is_file):  # the images before the file that lists them
        place = target / entry.name
        if not os.path.lexists(place):
            entry.rename(place)
        elif entry.is_dir() and place.is_dir() and not (entry.is_symlink() or place.is_symlink()):
            _merge(entry, place)
        else:
            raise InputError(f"{place}: the unfinished dataset needs this name for {entry}; move one of them away")
    source.rmdir()
