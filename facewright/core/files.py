"""Telling whether files have changed, and replacing them safely."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from facewright.core.drafts import clear_drafts, drafting, naming


def digest(paths: Iterable[Path], *notes: str) -> str:
    """Hash any `notes`, and the contents of the files at `paths` in this order, whatever their names and dates."""
    total = hashlib.sha256(ascii(notes).encode() if notes else b"")
    for path in paths:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:32]


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that takes the place of `path` only once it is whole."""
    with drafting(path) as draft:
        yield draft.file
        draft.publish()


def create_together(files: Mapping[Path, bytes]) -> None:
    """Write new `files` with the given contents: all of them or, after an error, none. Nothing is overwritten."""
    for folder in {path.parent for path in files}:
        folder.mkdir(parents=True, exist_ok=True)
        clear_drafts(folder)
    with ExitStack() as open_drafts, ExitStack() as undo:
        drafts = []
        for path, contents in files.items():
            drafts.append(draft := open_drafts.enter_context(drafting(path)))
            draft.file.write(contents)
            draft.file.flush()
        for draft in drafts:
            with naming(draft.path):
                draft.publish(overwrite=False)
            undo.callback(draft.path.unlink)
        undo.pop_all()
