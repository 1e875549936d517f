"""Files that are still being written. They have no name where the system allows, so that a kill leaves nothing."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

if sys.platform != "win32":
    import fcntl

DRAFT_SUFFIX = ".facewright-draft"
_OPEN_FILES = "/proc/self/fd"


class Draft:
    """The future contents of `path`, which are written to `file`. Its `name` is a path by which they can be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._hidden = path.with_name(f".{os.urandom(8).hex()}{DRAFT_SUFFIX}")
        self._nameless = _open_nameless(path.parent)
        raw = self._nameless or io.FileIO(self._hidden, "x+")
        self._lock = _lock(raw)
        self.file: IO[bytes] = io.BufferedRandom(raw)

    def publish(self, *, overwrite: bool = True) -> None:
        """Give the contents their name. Without `overwrite`, a file of that name is an error."""
        self.file.flush()
        if self._nameless:
            descriptor = self._nameless.fileno()
            try:  # only with a `src_dir_fd`, which an absolute path overrides, does Python follow the link
                os.link(self.file.name, self.path, src_dir_fd=descriptor)
                return
            except FileExistsError:
                if not overwrite:
                    raise
            os.link(self.file.name, self._hidden, src_dir_fd=descriptor)
        self.file.close()  # a network drive reports a full disk only now
        if not overwrite and os.path.lexists(self.path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        self._hidden.replace(self.path)

    def close(self) -> None:
        """Discard the contents, unless they were published."""
        with suppress(OSError):  # what is left in the buffer is not wanted
            self.file.close()
        self._hidden.unlink(missing_ok=True)
        if self._lock is not None:
            os.close(self._lock)


@contextmanager
def drafting(path: Path) -> Iterator[Draft]:
    """A draft of `path`, which is discarded unless it is published. The system's errors name `path`."""
    with naming(path):
        draft = Draft(path)
        try:
            yield draft
        finally:
            draft.close()


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Within this, an error of the system that names no file, or only a draft, names `path`."""
    try:
        yield
    except OSError as error:
        name = str(error.filename or "")
        if error.errno and (not name or name.startswith(_OPEN_FILES) or name.endswith(DRAFT_SUFFIX)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def clear_drafts(folder: Path) -> None:
    """Delete the drafts that killed commands have left in `folder`. Those that are being written stay."""
    for path in folder.glob(f".{'[0-9a-f]' * 16}{DRAFT_SUFFIX}"):
        with suppress(OSError):
            if sys.platform != "win32":  # which refuses to delete an open file
                with path.open("r+b") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()


def _open_nameless(folder: Path) -> io.FileIO | None:
    if sys.platform == "linux" and Path(_OPEN_FILES).is_dir():
        with suppress(OSError):  # not every file system has such files
            raw = io.FileIO(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "r+")
            raw.name = f"{_OPEN_FILES}/{raw.fileno()}"
            return raw
    return None


def _lock(raw: io.FileIO) -> int | None:
    """A descriptor that tells `clear_drafts` of a live writer, even once the file itself is closed."""
    if sys.platform != "win32":
        with suppress(OSError):  # where nothing can be locked, nothing is cleared
            fcntl.flock(raw, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return os.dup(raw.fileno())
    return None
