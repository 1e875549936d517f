"""Where `--draw` puts its marked copies. Only those that it has listed may be replaced."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from facewright.core.errors import InputError
from facewright.core.files import replacing
from facewright.media.files import VIDEO_SUFFIXES, is_video
from facewright.media.images import IMAGE_SUFFIXES
from facewright.media.search import LISTING, listed_copies


def claim_copies(files: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """Where each file's copy goes: its path from the folder that all of them share."""
    if folder.is_file() or (not folder.exists() and folder.suffix.lower() in IMAGE_SUFFIXES | VIDEO_SUFFIXES):
        raise InputError(f"--draw {folder}: it takes a folder for the marked copies, as in --draw marked")
    sources = {file: Path(os.path.abspath(file)) for file in files}  # noqa: PTH100 (links keep their own names)
    shared = os.path.commonpath([source.parent for source in sources.values()])
    plain = {file: folder / source.relative_to(shared) for file, source in sources.items()}
    taken = set(plain.values())
    copies = {file: _writable(copy, taken) for file, copy in plain.items()}

    ours, targets = listed_copies(folder), {copy.resolve() for copy in copies.values()}
    if clashes := {path for path in targets if path.exists()} - (ours - {file.resolve() for file in files}):
        raise InputError(f"--draw {folder} would overwrite {min(clashes)}; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / LISTING) as listing:
        listing.write(json.dumps(sorted(os.path.relpath(path, folder.resolve()) for path in ours | targets)).encode())
    return copies


def _writable(copy: Path, taken: set[Path]) -> Path:
    """A format that is only read gets a second suffix: `a.heic.png`."""
    if copy.suffix.lower() in (".jpeg", ".jpg", ".mp4", ".png"):
        return copy
    while copy in taken:
        copy = copy.with_name(copy.name + (".mp4" if is_video(copy) else ".png"))
    return copy
