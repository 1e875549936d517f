"""Results that are kept in files named `<name>.<key>.npz`.

Such a file is known for Facewright's own by the key in its name and by its contents. No other is replaced or deleted.
"""

import itertools
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from facewright.core.errors import InputError
from facewright.models import archive

log = logging.getLogger(__name__)
Result = TypeVar("Result")
KEY_DIGITS = 20
_NAME = re.compile(rf"[^.]+\.[0-9a-f]{{{KEY_DIGITS}}}(-\d+)?\.npz")


def stored(kind: type[Result], path: Path) -> Result | None:
    """The result of this `kind` that `keep` was given for `path`, unless it is missing or damaged."""
    for place in itertools.takewhile(os.path.lexists, _places(path)):
        try:
            return archive.load(kind, place)
        except InputError as error:
            log.warning("%s; it is passed over, and can be deleted", error)
    return None


def keep(result: object, path: Path) -> None:
    """Save the `result` at `path`, or beside it if some other file is there."""
    place = next(place for place in _places(path) if not os.path.lexists(place) or archive.is_intact(place))
    archive.save(result, place, compress=False)


def kept_files(folder: Path, name: str) -> list[Path]:
    """The files in `folder` that are named as results, of any key. `name` is a glob pattern."""
    return sorted(path for path in folder.glob(f"{name}.*.npz") if _NAME.fullmatch(path.name))


def superseded(path: Path) -> list[Path]:
    """The files of the results that have the same name as the one at `path`, but another key."""
    return [old for old in kept_files(path.parent, path.name.partition(".")[0]) if not old.name.startswith(path.stem)]


def discard(path: Path) -> None:
    """Delete the result at `path`, unless the file has changed."""
    if archive.is_intact(path):
        path.unlink(missing_ok=True)
    elif os.path.lexists(path):
        log.warning("%s is no longer needed, but it is not as Facewright wrote it; delete it yourself", path)


def _places(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
