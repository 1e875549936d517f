"""A folder's record of the files that Facewright wrote there, so that it replaces or deletes no others."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from facewright.synth.errors import InputError
from facewright.synth.files import digest, replacing

LEDGER = ".facewright.jsonl"


class Ledger:
    """The name and digest of each file that was written in or below `folder`, one to a line.

    A line is added before its file takes its place, so a kill at any moment leaves no file unaccounted for.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._entries: set[tuple[str, str]] = set()
        with suppress(OSError):  # without a ledger, every file counts as the user's
            for line in (folder / LEDGER).read_bytes().splitlines():
                with suppress(TypeError, ValueError):  # a line that a full disk cut short
                    name, written = json.loads(line)
                    self._entries.add((name, written))

    def wrote(self, path: Path) -> bool:
        """Whether `path` is a plain file that still holds bytes that Facewright wrote there."""
        return path.is_file() and not path.is_symlink() and (self._name(path), digest([path])) in self._entries

    def require_replaceable(self, paths: Iterable[Path]) -> None:
        """Refuse unless each of the `paths` is free or holds what Facewright wrote."""
        for path in paths:
            if (path.exists() or path.is_symlink()) and not self.wrote(path):
                raise InputError(f"{path}: Facewright did not write this file, or it has changed since; move it away")

    @contextmanager
    def replacing(self, path: Path) -> Iterator[IO[bytes]]:
        """A file that is recorded, and takes the place of `path`, once it is whole."""
        self.require_replaceable([path])
        with replacing(path) as file:
            yield file
            file.flush()
            entry = self._name(path), digest([Path(file.name)])
            with (self.folder / LEDGER).open("a", encoding="ascii") as ledger:
                ledger.write(f"\n{json.dumps(entry)}")
            self._entries.add(entry)

    def remove(self, path: Path) -> None:
        """Delete `path` if it holds what Facewright wrote."""
        if self.wrote(path):
            path.unlink()

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()
