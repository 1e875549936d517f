"""A folder's record of the files that Facewright wrote there, so that it replaces or deletes no others."""

import itertools
import json
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from facewright.core.drafts import drafting, naming
from facewright.core.errors import InputError
from facewright.core.files import digest

log = logging.getLogger(__name__)
LEDGER = ".facewright.jsonl"
ASIDE = "earlier"  # the folder for outputs that no ledger lists


class Ledger:
    """The path from `folder` and the digest of each file that was written, one to a line of its file `name`.

    A line is added before its file takes its place, so a kill at any moment leaves no file unaccounted for.
    """

    def __init__(self, folder: Path, name: str = LEDGER) -> None:
        self.folder, self.path = folder, folder / name
        self._digests: dict[str, set[str]] = {}
        with suppress(OSError):  # without a ledger, every file counts as the user's
            for line in self.path.read_bytes().splitlines():
                with suppress(TypeError, ValueError):  # a line that a full disk cut short
                    file, written = json.loads(line)
                    self._digests.setdefault(file, set()).add(written)

    def lists(self, path: Path) -> bool:
        """Whether Facewright has written a file at `path`, whatever is there now."""
        return self._name(path) in self._digests

    def wrote(self, path: Path) -> bool:
        """Whether `path` is a plain file that still holds bytes that Facewright wrote there."""
        written = self._digests.get(self._name(path))
        return written is not None and path.is_file() and not path.is_symlink() and digest([path]) in written

    def require_replaceable(self, paths: Iterable[Path]) -> None:
        """Refuse unless each of the `paths` is free or holds what Facewright wrote."""
        for path in paths:
            if os.path.lexists(path) and not self.wrote(path):
                raise InputError(f"{path}: Facewright did not write this file, or it has changed since; move it away")

    def claim(self, paths: Iterable[Path]) -> None:
        """Make sure that a run may write the `paths`, in a folder that is new or is known to hold an earlier run.

        If that run left no ledger, nothing tells whether its files were edited, so they move to a sub-folder.
        """
        taken = [path for path in paths if os.path.lexists(path)]
        if self.path.exists() and self.path.stat().st_size:
            self.require_replaceable(taken)
            return
        if taken:
            names = (f"{ASIDE}-{number}" for number in itertools.count(1))
            aside = next(self.folder / name for name in names if not os.path.lexists(self.folder / name))
            aside.mkdir()
            for path in taken:
                path.rename(aside / path.name)
            log.warning("%s: the earlier run's files may have been edited, so they are kept in %s", self.folder, aside)
        self._append("\n")

    @contextmanager
    def replacing(self, path: Path) -> Iterator[IO[bytes]]:
        """A file that is recorded, and takes the place of `path`, once it is whole."""
        self.require_replaceable([path])
        with drafting(path) as draft:
            yield draft.file
            draft.file.flush()
            self.record(path, digest([Path(draft.file.name)]))
            self.require_replaceable([path])  # the writing may have taken long
            draft.publish()

    def record(self, path: Path, written: str) -> None:
        """Note that Facewright writes, or is known to have written, the bytes with the digest `written` at `path`."""
        if written not in (known := self._digests.setdefault(self._name(path), set())):
            self._append(f"\n{json.dumps([self._name(path), written])}")
            known.add(written)

    def remove(self, path: Path) -> None:
        """Delete `path` if it holds what Facewright wrote."""
        if self.wrote(path):
            path.unlink()

    def _append(self, text: str) -> None:
        if self.path.is_symlink():
            raise InputError(f"{self.path}: a link is in the place of Facewright's record of its files; move it away")
        with naming(self.path), self.path.open("a", encoding="ascii") as ledger:
            ledger.write(text)

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()
