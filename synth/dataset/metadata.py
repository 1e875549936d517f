"""Read `metadata.jsonl`, however an editor has saved it."""

import codecs
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import orjson

from facewright.core.errors import InputError

_FACE_KEYS = {"head", "yaw_deg", "pitch_deg", "roll_deg", "box", "translation", "points", "visible", "visibility"}


class MetadataLine(NamedTuple):
    """A line of `metadata.jsonl`: its `number`, its `offset` in bytes, and its `text`."""

    number: int  # from 1, as editors count
    offset: int
    text: bytes


def read_lines(path: Path) -> Iterator[MetadataLine]:
    """The lines of the file at `path` that are not blank."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file; run the dataset's render command again")
    with path.open("rb", buffering=1 << 20) as file:
        offset = file.seek(len(codecs.BOM_UTF8) if file.read(3) == codecs.BOM_UTF8 else 0)
        for number, text in enumerate(file, 1):
            if not text.isspace():
                yield MetadataLine(number, offset, text)
            offset += len(text)


def read_records(path: Path) -> Iterator[tuple[MetadataLine, dict[str, Any]]]:
    """Each line of the file at `path` with its record. No image may be listed twice."""
    first: dict[str, int] = {}
    for line in read_lines(path):
        record = parse_record(line.text, f"{path}, line {line.number}")
        if (number := first.setdefault(record["file_name"], line.number)) != line.number:
            raise InputError(f"{path}: lines {number} and {line.number} both list {record['file_name']}; remove one")
        yield line, record


def parse_record(text: bytes, where: str) -> dict[str, Any]:
    """The record in a line's `text`. An error's message starts with `where`."""
    try:
        record = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{where}: the line is damaged: {error.msg}") from None
    if not isinstance(record, dict) or not record.keys() >= {"file_name", "faces", "camera"}:
        raise InputError(f"{where}: expected an object with file_name, camera and faces")
    if not isinstance(record["camera"], dict) or not record["camera"].keys() >= {"matrix", "width", "height"}:
        raise InputError(f"{where}: expected a camera with matrix, width and height")
    if not isinstance(record["faces"], list) or not all(isinstance(face, dict) for face in record["faces"]):
        raise InputError(f"{where}: expected faces to be a list of objects")
    if missing := {key for face in record["faces"] for key in _FACE_KEYS if key not in face}:
        raise InputError(f"{where}: a face has no {min(missing)}")
    for face in record["faces"]:
        points, states = face["points"], face["visibility"]
        if not (isinstance(points, dict) and isinstance(states, dict) and points.keys() <= states.keys()):
            raise InputError(f"{where}: expected a face's points by name, each with a visibility")
    for name in files_in(record).values():
        if not isinstance(name, str):
            raise InputError(f"{where}: {name} is no file's name")
        if name.startswith("/") or (".." in name and ".." in PurePosixPath(name).parts):
            raise InputError(f"{where}: {name} lies outside the dataset")
    return record


def map_files(record: Mapping[str, Any]) -> dict[str, str]:
    """The files of a `record`'s per-pixel labels, by the label's name."""
    return {key.removesuffix("_file_name"): value for key, value in record.items() if key.endswith("_file_name")}


def files_in(record: Mapping[str, Any]) -> dict[str, str]:
    """All of a `record`'s files, by the sample's key."""
    return {"image": record["file_name"]} | map_files(record)


def labels_in(record: Mapping[str, Any]) -> dict[str, Any]:
    """A `record` without its files."""
    return {key: value for key, value in record.items() if not key.endswith("file_name")}
