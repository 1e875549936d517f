"""A cache of results on disk, each in a file named `<name>.<key>.npz`.

The name says what a result is, and the key is a digest of all that it depends on. A cache's folder may also hold the
user's files, so a file is replaced or deleted only if its name has a key and its contents are as Facewright wrote them.
The exception is scratch space that `Cache.reserve` handed out.
"""

import hashlib
import itertools
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from filelock import FileLock

from facewright.core.drafts import clear_drafts
from facewright.core.errors import InputError
from facewright.core.version import code_digest

log = logging.getLogger(__name__)
Result = TypeVar("Result")
KEY_DIGITS = 20
_KEYED_NAME = rf"(?P<name>[^.]+)\.(?P<key>[0-9a-f]{{{KEY_DIGITS}}})(-\d+)?"
_RESULT_FILE = re.compile(rf"{_KEYED_NAME}\.npz")
_RESERVATION_FILE = re.compile(rf"\.(?P<file>{_KEYED_NAME}(?P<suffix>\..+))\.reserved")


def key_of(*inputs: object) -> str:
    """Return a key for a result that depends on Facewright's code and on the `repr` of each of the `inputs`."""
    return hashlib.sha256(repr((code_digest(), inputs)).encode()).hexdigest()[:KEY_DIGITS]


class Codec(Protocol):
    """How results become files. The module `facewright.models.archive` is one."""

    def save(self, value: Any, path: Path, *, compress: bool) -> None:
        """Write `value` to `path`, whole or not at all. Without `compress`, no precision is lost."""

    def load(self, kind: type[Result], path: Path) -> Result:
        """Read a result of the class `kind` from `path`, or raise an `InputError`."""

    def is_intact(self, path: Path) -> bool:
        """Return whether the file at `path` is exactly as `save` left it."""


class CacheEntry(NamedTuple):
    """A file at `path` whose name says that it holds the result with this `name` and `key`."""

    name: str
    key: str
    path: Path


class Cache:
    """The results in one folder.

    Args:
        folder: Where the files are. It is made when the first result is stored.
        codec: What reads and writes them.
        versions: How many keys of one name are retained, the newest first. None retains all, which lets several
            processes share the folder: one that needs a result then waits for another that is computing it.
    """

    def __init__(self, folder: Path, codec: Codec, versions: int | None = 1) -> None:
        self.folder, self.codec, self.versions = folder, codec, versions

    def get(self, name: str, key: str, kind: type[Result]) -> Result | None:
        """Return the result with this `name` and `key` as a `kind`, or None if it is missing or damaged."""
        for path in itertools.takewhile(os.path.lexists, self._candidate_paths(name, key, ".npz")):
            try:
                return self.codec.load(kind, path)
            except InputError as error:
                log.warning("%s; it is passed over, and can be deleted", error)
        return None

    def put(self, name: str, key: str, result: object) -> None:
        """Store the `result` under `name` and `key`, and delete that name's older versions.

        If a damaged or foreign file has its place, the result goes beside that file.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        clear_drafts(self.folder)
        paths = self._candidate_paths(name, key, ".npz")
        path = next(path for path in paths if not os.path.lexists(path) or self.codec.is_intact(path))
        self.codec.save(result, path, compress=False)
        if self.versions is not None:
            older = [entry for entry in self.entries(name) if entry.key != key]
            for entry in sorted(older, key=lambda entry: -entry.path.lstat().st_mtime)[self.versions - 1 :]:
                self.discard(entry)

    def get_or_compute(self, name: str, key: str, kind: type[Result], compute: Callable[[], Result]) -> Result:
        """Return the `kind` that is stored under `name` and `key`, or else call `compute` and store its result."""
        with self._lock(name, key):
            if (result := self.get(name, key, kind)) is None:
                self.put(name, key, result := compute())
        return result

    def entries(self, pattern: str) -> list[CacheEntry]:
        """List the files of results, with any key and intact or not, whose name matches the glob `pattern`."""
        matches = ((_RESULT_FILE.fullmatch(path.name), path) for path in sorted(self.folder.glob(f"{pattern}.*.npz")))
        return [CacheEntry(match["name"], match["key"], path) for match, path in matches if match]

    def discard(self, entry: CacheEntry) -> None:
        """Delete the file of an `entry`, or warn if it is no longer as Facewright wrote it."""
        if self.codec.is_intact(entry.path):
            entry.path.unlink(missing_ok=True)
        elif os.path.lexists(entry.path):
            log.warning("%s is no longer needed, but it is not as Facewright wrote it; delete it yourself", entry.path)

    def reserve(self, name: str, key: str, suffix: str) -> Path:
        """Return the path for a file that the caller writes itself, such as a checkpoint. It may exist already.

        An empty hidden file records that the path was handed out. Only such paths are ever deleted, which happens
        when the same `name` and `suffix` (such as `.pt`) are reserved with another `key`.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        paths = self._candidate_paths(name, key, suffix)
        path = next(path for path in paths if not path.is_symlink() and (_is_reserved(path) or not path.exists()))
        _reservation_of(path).touch()
        for reservation in () if self.versions is None else list(self.folder.glob(f".{name}.*.reserved")):
            match = _RESERVATION_FILE.fullmatch(reservation.name)
            if match and match["suffix"] == suffix and match["key"] != key:
                if (old := self.folder / match["file"]).is_file() and not old.is_symlink():
                    old.unlink()
                reservation.unlink()
        return path

    def _candidate_paths(self, name: str, key: str, suffix: str) -> Iterator[Path]:
        yield self.folder / f"{name}.{key}{suffix}"
        yield from (self.folder / f"{name}.{key}-{number}{suffix}" for number in itertools.count(2))

    def _lock(self, name: str, key: str) -> AbstractContextManager[object]:
        return FileLock(self.folder / f".{name}.{key}.lock") if self.versions is None else nullcontext()


class UserCache(Cache):
    """The cache in `$XDG_CACHE_HOME/facewright`, for results that any command may reuse and that show no real person.

    It only saves time, so work goes on where the folder cannot be read or written, or the user has no home.

    Args:
        codec: What reads and writes the files.
        versions: How many keys of one name are retained, the newest first.
    """

    def __init__(self, codec: Codec, versions: int = 3) -> None:
        base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 - it does not raise
        super().__init__(Path(base, "facewright"), codec, versions)
        self._has_folder = not base.startswith("~")

    def get(self, name: str, key: str, kind: type[Result]) -> Result | None:
        """As `Cache.get`, but a folder that cannot be read holds nothing."""
        with suppress(OSError):
            return super().get(name, key, kind) if self._has_folder else None
        return None

    def put(self, name: str, key: str, result: object) -> None:
        """As `Cache.put`, but a folder that cannot be written only causes a warning."""
        try:
            if self._has_folder:
                super().put(name, key, result)
        except OSError as error:
            log.warning("%s: the %s cannot be kept (%s); set XDG_CACHE_HOME", self.folder, name, error.strerror)


def _reservation_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.reserved")


def _is_reserved(path: Path) -> bool:
    return _reservation_of(path).is_file()
