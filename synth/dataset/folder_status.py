"""What a dataset's folder holds, and what a render must do there. Finding out changes nothing."""

import logging
import os
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from facewright.core.errors import InputError
from facewright.core.streams import stream
from facewright.core.version import code_digest
from facewright.synth.dataset.checksums import UNKNOWN, checksum, recorded_checksum
from facewright.synth.dataset.encoding import decode
from facewright.synth.dataset.layout import METADATA
from facewright.synth.dataset.manifest import Manifest
from facewright.synth.dataset.metadata import MetadataLine, files_in, parse_record, read_records
from facewright.synth.dataset.sample_files import SampleFiles, is_rendering, require_no_loss
from facewright.synth.dataset.stored import require_size

log = logging.getLogger(__name__)

# How many samples are rendered again before any is added, since a library or a processor may have changed.
_COMPARED = 4
_COMPARED_FOR_OTHER_CODE = 64  # this finds a change to a tenth of the images 999 times in 1,000


@dataclass
class FolderStatus:
    """What a folder holds and lacks of a dataset. Samples are given by their indices."""

    offsets: dict[int, int] = field(default_factory=dict)  # of the samples' lines, in the file's order
    checksums: dict[str, str] = field(default_factory=dict)  # by file name, as the files were rendered
    changed: set[str] = field(default_factory=set)  # whole files that are no longer as they were rendered
    broken: dict[int, list[str]] = field(default_factory=dict)  # listed samples' files that are missing or cut short
    unlisted: list[int] = field(default_factory=list)  # samples that need a line
    structures: set[Hashable] = field(default_factory=set)  # of the lines that the render has since added
    surplus: list[Path] = field(default_factory=list)  # what an interrupted run for a larger count left


def examine_folder(files: SampleFiles, folder: Path, earlier: Manifest | None, jobs: int | None) -> FolderStatus:
    """Examine a `folder` whose manifest was `earlier`, with so many worker `jobs`.

    It is refused if the `files` cannot be completed there without loss or a mismatch.
    """
    status, count = FolderStatus(), len(files.dataset)
    thousands = {name.rpartition("/")[0] for index in range(0, count, 1000) for name in files.names(index).values()}
    for path in (folder / name for name in (METADATA, *files.folders, *sorted(thousands))):
        if os.path.lexists(path) and not (path.is_file() if path.name == METADATA else path.is_dir()):
            cause = "a file of the dataset needs its name" if path.exists() else "the link leads nowhere"
            raise InputError(f"{path}: {cause}; restore it or move it away")
    if earlier and (folder / METADATA).exists():
        for line, record in read_records(folder / METADATA):
            index = _index_of(files, record, earlier, f"{folder / METADATA}, line {line.number}")
            status.offsets[index] = line.offset
            _examine_files(status, files, folder, earlier, index, record)
            if index >= count:
                _require_unedited(files, folder, index, line)
    status.unlisted = [index for index in range(count) if index not in status.offsets]
    if earlier and (status.unlisted or status.broken):
        _require_same_rendering(status, files, folder, earlier)

    found = set(files.found_in(folder))
    needed = status.broken | {index: list(files.names(index).values()) for index in status.unlisted if index in found}
    files.render_again(require_no_loss, folder, {index: needed[index] for index in sorted(found & needed.keys())}, jobs)
    if earlier and not earlier["complete"]:
        for index in sorted(index for index in found if index >= count):
            contents = {folder / name: data for name, data in files.render(index)[1].items()}
            status.surplus += [
                path for path, data in contents.items() if not path.is_symlink() and is_rendering(path, data)
            ]
    if status.changed:
        more = f", as have {len(status.changed) - 1:,} more" * (len(status.changed) > 1)
        log.warning(
            "%s has changed since it was rendered%s, so its labels may not fit; delete it to have it rendered again",
            folder / min(status.changed),
            more,
        )
    return status


def _index_of(files: SampleFiles, record: dict[str, Any], earlier: Manifest, where: str) -> int:
    index = files.index_of(record["file_name"])
    if index is None or (earlier["complete"] and index >= earlier["count"]):
        raise InputError(
            f"{where}: {record['file_name']} is not among the images that were rendered here; "
            "move the line to a file of your own and run this again"
        )
    return index


def _examine_files(
    status: FolderStatus, files: SampleFiles, folder: Path, earlier: Manifest, index: int, record: dict[str, Any]
) -> None:
    for key, name in files_in(record).items():
        path, recorded = folder / name, recorded_checksum(earlier.get("checksums", {}), name)
        data = path.read_bytes() if path.is_file() else b""
        status.checksums[name] = recorded
        if (found := checksum(data)) == recorded:
            continue
        if (pixels := decode(key, data)) is None:
            if files.names(index).get(key) != name:
                raise InputError(f"{path}: the file is missing or damaged, and it is not one that can be rendered")
            status.broken.setdefault(index, []).append(name)
            continue
        require_size(path, pixels, record)
        if recorded != UNKNOWN:
            status.changed.add(name)
        elif index >= earlier["count"]:  # an interrupted run wrote it, and did not get to record it
            status.checksums[name] = found


def _require_unedited(files: SampleFiles, folder: Path, index: int, line: MetadataLine) -> None:
    if orjson.loads(line.text) != orjson.loads(orjson.dumps(files.render(index)[0])):
        raise InputError(
            f"{folder / METADATA}, line {line.number}: the line has changed, and a smaller count would drop it; "
            "give the count of the run that was interrupted"
        )


def _require_same_rendering(status: FolderStatus, files: SampleFiles, folder: Path, earlier: Manifest) -> None:
    """Render some samples again. Under the same code, labels that differ are the user's edits, and are accepted."""
    is_same_code, listed = earlier.get("code") == code_digest(), list(status.offsets)
    chosen = stream("compared").permutation(len(listed))[: _COMPARED if is_same_code else _COMPARED_FOR_OTHER_CODE]
    for index in sorted(listed[place] for place in chosen):
        rendered, contents = files.render(index)
        left_out = status.changed.intersection(contents).union(status.broken.get(index, ()))
        differing = [
            name
            for name, data in contents.items()
            if name in status.checksums and name not in left_out and not is_rendering(folder / name, data)
        ]
        if not is_same_code:
            with (folder / METADATA).open("rb") as file:
                file.seek(status.offsets[index])
                record = parse_record(file.readline(), file.name)
            if any(record.get(key) != value for key, value in orjson.loads(orjson.dumps(rendered)).items()):
                differing.append(f"{METADATA}, the line of {record['file_name']}")
        if differing:
            raise InputError(
                f"{folder / differing[0]}: this Facewright renders it differently, so new images would not match the "
                "old; it was made by other code or on another machine, or has been edited. Choose a new folder"
            )
