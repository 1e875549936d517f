"""Where `--draw` puts its marked copies, and how they are told from the user's own files."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from facewright.media import is_video
from facewright.synth.errors import InputError
from facewright.synth.files import replacing

_LISTING = ".drawn.json"  # names the copies in a folder, which are the only files there that may be replaced


def claim_copies(files: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """Where each file's copy goes: its path from the folder that all of them share."""
    sources = {file: Path(os.path.abspath(file)) for file in files}  # noqa: PTH100 (links keep their own names)
    shared = os.path.commonpath([source.parent for source in sources.values()])
    plain = {file: folder / source.relative_to(shared) for file, source in sources.items()}
    taken = set(plain.values())
    copies = {file: _writable(copy, taken) for file, copy in plain.items()}

    ours, targets = _listed(folder), {copy.resolve() for copy in copies.values()}
    if clashes := {path for path in targets if path.exists()} - (ours - {file.resolve() for file in files}):
        raise InputError(f"--draw {folder} would overwrite {min(clashes)}; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / _LISTING) as listing:
        listing.write(json.dumps(sorted(os.path.relpath(path, folder.resolve()) for path in ours | targets)).encode())
    return copies


def without_copies(files: Sequence[Path], searched: Path) -> list[Path]:
    """The files found in a folder, less the copies that earlier runs drew into its subfolders."""
    folders = {folder for parent in {file.parent for file in files} for folder in (parent, *parent.parents)}
    copies = {copy for folder in folders if searched in folder.parents for copy in _listed(folder)}
    return [file for file in files if not copies or file.resolve() not in copies]


def _writable(copy: Path, taken: set[Path]) -> Path:
    """A format that is only read gets a second suffix: `a.heic.png`."""
    if copy.suffix.lower() in (".jpeg", ".jpg", ".mp4", ".png"):
        return copy
    while copy in taken:
        copy = copy.with_name(copy.name + (".mp4" if is_video(copy) else ".png"))
    return copy


def _listed(folder: Path) -> set[Path]:
    try:
        return {(folder / name).resolve() for name in json.loads((folder / _LISTING).read_bytes())}
    except (OSError, TypeError, ValueError):  # without a listing, every file counts as the user's
        return set()
