"""The folder in which `--draw` puts its marked copies."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from facewright.core.errors import InputError
from facewright.core.ledger import Ledger
from facewright.media.files import VIDEO_SUFFIXES, is_video
from facewright.media.images import IMAGE_SUFFIXES
from facewright.media.search import DRAWN_LEDGER


class DrawFolder:
    """Gives each of the `files` a place for its copy in `folder`: its path from the folder that all of them share.

    Only unchanged earlier copies are replaced. If anything else is in the way, this refuses before any work.
    """

    def __init__(self, folder: Path, files: Sequence[Path]) -> None:
        if folder.is_file() or (not folder.exists() and folder.suffix.lower() in IMAGE_SUFFIXES | VIDEO_SUFFIXES):
            raise InputError(f"--draw {folder}: it takes a folder for the marked copies, as in --draw marked")
        sources = {file: Path(os.path.abspath(file)) for file in files}  # noqa: PTH100 (links keep their own names)
        shared = os.path.commonpath([source.parent for source in sources.values()])
        plain = {file: folder / source.relative_to(shared) for file, source in sources.items()}
        taken = set(plain.values())
        self.paths = {file: _writable(path, taken) for file, path in plain.items()}
        self._ledger = Ledger(folder, DRAWN_LEDGER)
        inputs = {os.path.realpath(file) for file in files}
        for path in self.paths.values():
            if os.path.lexists(path) and (os.path.realpath(path) in inputs or not self._ledger.wrote(path)):
                raise InputError(f"--draw {folder} would overwrite {path}; move that away, or choose another folder")

    @contextmanager
    def writing(self, file: Path) -> Iterator[IO[bytes]]:
        """The copy of one `file`, which appears only once it is whole."""
        self.paths[file].parent.mkdir(parents=True, exist_ok=True)
        with self._ledger.replacing(self.paths[file]) as copy:
            yield copy


def _writable(path: Path, taken: set[Path]) -> Path:
    """A format that is only read gets a second suffix: `a.heic.png`."""
    if path.suffix.lower() in (".jpeg", ".jpg", ".mp4", ".png"):
        return path
    while path in taken:
        path = path.with_name(path.name + (".mp4" if is_video(path) else ".png"))
    return path
