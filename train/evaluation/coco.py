"""Reading faces from a COCO file."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from facewright.core.errors import InputError
from facewright.core.face_points import BOX_PER_EYE_DISTANCE, MIRRORED_LANDMARKS, POINT_NAMES
from facewright.models.face import Point
from facewright.train.evaluation.cases import EXPORT_SHIFT_PX, Box, CocoImage, Label, Photo

MAX_BYTES = 1 << 30
_JAW = 17  # landmarks, which follow the outline in some sets and the skin in others
Entry = Mapping[str, Any]


def read_coco(path: Path, images: Path | None = None, category: str | None = None) -> list[Photo]:
    """Every image that the COCO file at `path` lists, with or without faces.

    `images` is the folder that their names start from, and `category` the name of the category that holds the faces.
    """
    coco = _parse(path)
    with _reading(path, "the list of categories"):
        keypoints = _keypoint_names(coco.get("categories") or [], category)
        kinds = {coco_id(each["id"]) for each in coco.get("categories") or []}
    listed: dict[str, tuple[str, tuple[int, int] | None, list[Label], list[Box]]] = {}
    for index, entry in enumerate(coco["images"]):
        with _reading(path, f"images[{index}]"):
            known = entry.get("width") and entry.get("height")
            size = (round(_number(entry["width"])), round(_number(entry["height"]))) if known else None
            if coco_id(entry["id"]) in listed:
                raise ValueError(f"another image has the id {entry['id']}")
            listed[coco_id(entry["id"])] = entry["file_name"].replace("\\", "/"), size, [], []
    for index, entry in enumerate(coco["annotations"]):
        with _reading(path, f"annotations[{index}]"):
            if coco_id(entry["image_id"]) not in listed:
                raise ValueError(f"no image has the id {entry['image_id']}")
            kind = coco_id(entry["category_id"]) if "category_id" in entry and keypoints else next(iter(keypoints), "")
            if kinds and kind not in kinds:
                raise ValueError(f"no category has the id {kind}")
            if keypoints and kind not in keypoints:
                continue
            *_, labels, ignored = listed[coco_id(entry["image_id"])]
            label = _label(entry, keypoints.get(kind, ()))
            if label.box and max(label.box[2:]) > 0:
                if any(_number(entry.get(flag) or 0) for flag in ("iscrowd", "ignore")):
                    ignored.append(label.box)
                else:
                    labels.append(label)
    root = images or _root(path, [name for name, *_ in listed.values()])
    names = tuple(str(name).strip().lower() for name in next(iter(keypoints.values()), ()))
    is_export = any(entry.get("yaw_deg") is not None for entry in coco["annotations"])
    shift = EXPORT_SHIFT_PX if is_export else 0
    return [
        Photo(root / name, name, labels, ignored, size, CocoImage(number, tuple(keypoints), names, shift))
        for number, (name, size, labels, ignored) in listed.items()
    ]


def _parse(path: Path) -> Entry:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: the file is over the limit of {MAX_BYTES >> 30} GiB")
    try:
        coco = json.loads(path.read_bytes())
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: not a COCO file, since it is not JSON ({error})") from None
    if not isinstance(coco, dict) or not all(isinstance(coco.get(key), list) for key in ("images", "annotations")):
        raise InputError(f"{path}: not a COCO file, since it has no lists of images and annotations")
    if not coco["images"]:
        raise InputError(f"{path}: it lists no images")
    return coco


@contextmanager
def _reading(path: Path, where: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path}: {where} has no {error.args[0]}") from None
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{path}: {where}: {error}") from None


def _keypoint_names(categories: Sequence[Entry], wanted: str | None) -> dict[str, Sequence[str]]:
    """By the id of each category that holds faces."""
    chosen = [each for each in categories if str(each.get("name")).strip().casefold() == (wanted or "face").casefold()]
    if not chosen and (wanted or len(categories) > 1):
        names = ", ".join(str(each.get("name")) for each in categories[:20])
        raise ValueError(f"none is called {wanted or 'face'}; say which holds the faces, with category= one of {names}")
    return {coco_id(each["id"]): each.get("keypoints") or () for each in chosen or categories}


def _label(entry: Entry, names: Sequence[str]) -> Label:
    """A pose marks a face from `facewright export`, which counts keypoints from the first pixel's centre."""
    yaw = {} if entry.get("yaw_deg") is None else {"yaw_deg": _number(entry["yaw_deg"])}
    shift = EXPORT_SHIFT_PX if yaw else 0
    flat = [_number(value) for value in entry.get("keypoints") or ()]
    if names and flat and len(flat) != 3 * len(names):
        raise ValueError(f"it has {len(flat)} numbers for the {len(names)} keypoints of its category")
    keypoints = {n // 3: (flat[n] + shift, flat[n + 1] + shift) for n in range(0, len(flat) - 2, 3) if flat[n + 2] > 0}
    named = {names[n].strip().lower(): point for n, point in keypoints.items() if names}
    eyes_px = math.dist(named["right_eye"], named["left_eye"]) if {"right_eye", "left_eye"} <= named.keys() else 0
    box = _box(entry["bbox"]) if entry.get("bbox") or not eyes_px else _around(list(named.values()), eyes_px)
    name = entry.get("head") or entry.get("name")
    return Label(
        box,
        None if name is None else str(name),
        {name: point for name, point in named.items() if name in POINT_NAMES},
        {n: point for n, point in keypoints.items() if n >= _JAW and len(flat) == 3 * len(MIRRORED_LANDMARKS)},
        eyes_px if eyes_px and not yaw else max(box[2:]) / BOX_PER_EYE_DISTANCE,
        yaw,
    )


def _box(values: Sequence[Any]) -> Box:
    if not isinstance(values, list) or len(values) != 4 or min(map(_number, values[2:])) < 0:
        raise ValueError(f"its bbox is {values}, not [x, y, width, height]")
    x, y, width, height = map(_number, values)
    return x, y, width, height


def _around(points: Sequence[Point], eyes_px: float) -> Box:
    side = BOX_PER_EYE_DISTANCE * eyes_px
    return fmean(x for x, _ in points) - side / 2, fmean(y for _, y in points) - side / 2, side, side


def _number(value: Any) -> float:
    with suppress(TypeError, ValueError):
        number = float({"true": 1, "false": 0}.get(value.lower(), value) if isinstance(value, str) else value)
        if math.isfinite(number):
            return number
    raise ValueError(f"{json.dumps(value)} is not a number")


def coco_id(value: object) -> str:
    """An id in one form, since tools write the same `value` as 7, 7.0 or "7"."""
    return str(value).strip().removesuffix(".0")


def _root(path: Path, names: Sequence[str]) -> Path:
    """The first of the usual places that holds any of the first images."""
    splits = path.stem, path.stem.rpartition("_")[2]
    inside = ["", "images", "data", *splits, *(f"images/{split}" for split in splits)]
    for root in (top / folder for top in (path.parent, path.absolute().parent.parent) for folder in inside):
        if any((root / name).is_file() for name in names[:50]):
            return root
    raise InputError(f"{path}: {names[0]} is not beside it or one folder up; give its folder as images.path=DIR")
