"""Reading a file of predictions: lines as `detect --json` prints them, or COCO results."""

import json
import re
import reprlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from facewright.core.errors import InputError
from facewright.core.face_points import MIRRORED_LANDMARKS
from facewright.models.face import Face
from facewright.train.evaluation.cases import CocoImage, ImageFile
from facewright.train.evaluation.coco import MAX_BYTES, coco_id
from facewright.train.evaluation.image_names import ImageNames
from facewright.train.evaluation.predicted_face import numbers, predicted_face

_BETWEEN = re.compile(r"[\s,\ufeff]*")  # joined files keep their byte order marks
_FORMS = 'expected {"image": ..., "faces": [...]} as `detect --json` prints it, or a list of COCO results'


@dataclass(frozen=True, eq=False)
class PredictionFile:
    """What a file says of the test images.

    Attributes:
        faces: Those of each image that the file names.
        unpredicted: The other test images.
        untested: How many of the names are of files in the data that the test does not use.
        is_coco: Whether it holds COCO results, which have no way to name an image with no face.
    """

    faces: Mapping[Path, Sequence[Face]]
    unpredicted: Sequence[Path]
    untested: int
    is_coco: bool


def read_predictions(path: Path, files: Sequence[ImageFile], data: Path) -> PredictionFile:
    """Read the file at `path`, which is about the image `files` of the test `data`."""
    images = dict(files)
    entries, names = list(_entries(path)), ImageNames(list(images), data, path.parent)
    by_id = {coco.id: image for image, coco in files if coco}
    is_coco = not entries or "faces" not in entries[0][1]
    categories = {coco_id(entry["category_id"]) for _, entry in entries if "category_id" in entry}
    faces: dict[Path, list[Face]] = defaultdict(list)
    places: dict[Path, str] = {}
    untested, dimensions = set(), set()
    for place, entry in entries:
        try:
            name = _name_in(entry, is_coco)
            if (image := _numbered(name, by_id, names) if is_coco else names.find(name)) is None:
                untested.add(name)
                continue
            if not is_coco and places.setdefault(image, place) != place:
                raise ValueError(f"{places[image]} is of {image} too; remove one")
            written = _from_coco(entry, images[image], len(categories) > 1) if is_coco else entry["faces"]
            faces[image] += (own := [predicted_face(face) for face in written])
            dimensions |= {len(face.embedding) for face in own if face.embedding}
            if len(dimensions) > 1:
                raise ValueError(f"there are embeddings of {min(dimensions)} numbers and of {max(dimensions)}")
        except ValueError as error:
            raise InputError(f"{path}, {place}: {error}") from None
    if untested and not faces:
        raise InputError(f"{path}: it names none of the test images, which are such as {next(iter(images))}")
    return PredictionFile(dict(faces), [image for image in images if image not in faces], len(untested), is_coco)


def _entries(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """The objects, which follow each other or stand in one list, each with its place for messages."""
    if not path.is_file():
        raise InputError(f"{path}: " + ("expected a file of predictions" if path.exists() else "no such file"))
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: the file is over the limit of {MAX_BYTES >> 30} GiB")
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save it as such") from None

    def skipped(start: int) -> int:
        return match.end() if (match := _BETWEEN.match(text, start)) else start

    if (at := skipped(0)) == len(text):
        raise InputError(f"{path}: the file is empty")
    is_list, decoder = text[at] == "[", json.JSONDecoder()
    at, line, counted, number = skipped(at + is_list), 1, 0, 0
    while at < len(text) and not (is_list and text[at] == "]"):
        line, counted, number = line + text.count("\n", counted, at), at, number + 1
        place = f"line {line}, entry {number}" if is_list else f"line {line}"
        try:
            entry, at = decoder.raw_decode(text, at)
        except (RecursionError, ValueError) as error:
            cause = getattr(error, "msg", error)
            raise InputError(f"{path}, {place}: it is cut short, or is not JSON ({cause})") from None
        if not isinstance(entry, dict):
            raise InputError(f"{path}, {place}: {_FORMS}")
        yield place, entry
        at = skipped(at)
    if is_list and text[at:].strip() != "]":
        cause = "more follows the end of the list" if at < len(text) else "the list is cut short"
        line += text.count("\n", counted, at)
        raise InputError(f"{path}, line {line}: {cause}")


def _name_in(entry: Mapping[str, Any], is_coco: bool) -> str:
    name = entry.get("image_id") if is_coco else None
    name = entry.get("image", entry.get("file_name")) if name is None else name
    if name is None or not ("bbox" in entry if is_coco else isinstance(entry.get("faces"), list)):
        raise ValueError(_FORMS)
    if not isinstance(name, str | int | float):
        raise ValueError(f"the image's name is {reprlib.repr(name)}")
    return str(name)


def _numbered(name: str, by_id: Mapping[str, Path], names: ImageNames) -> Path | None:
    """Some tools write a file's name in place of its id."""
    try:
        return by_id.get(coco_id(name)) or names.find(name)
    except ValueError:
        if not coco_id(name).isdecimal():
            raise
        known = f"their ids are such as {next(iter(by_id))}" if by_id else "they have no ids, so give their names"
        raise ValueError(f"no test image has the id {name}; {known}") from None


def _from_coco(entry: Mapping[str, Any], image: CocoImage | None, is_mixed: bool) -> list[dict[str, Any]]:
    """The face in one result, or none if the file `is_mixed` and the result is of another category."""
    image = image or CocoImage("")
    if is_mixed and not image.categories:
        raise ValueError(
            "the results have several categories, and the labels do not say which is faces; keep only that"
        )
    if is_mixed and coco_id(entry.get("category_id")) not in image.categories:
        return []
    face = {**entry, "box": entry["bbox"]}
    if entry.get("keypoints"):
        flat = numbers("keypoints", entry["keypoints"], (-1,), "x, y and a confidence for each point")
        points = flat[: len(flat) // 3 * 3].reshape(-1, 3)[:, :2] + image.shift_px
        if len(flat) == 3 * len(MIRRORED_LANDMARKS):
            face["landmarks"] = points
        elif len(flat) == 3 * len(image.keypoints):
            face["points"] = dict(zip(image.keypoints, points, strict=True))
        elif image.keypoints:
            raise ValueError(f"it has {len(flat)} numbers for the labels' {len(image.keypoints)} keypoints")
    return [face]
