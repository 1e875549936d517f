"""Stored datasets in other tools' formats."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from facewright.core.errors import InputError
from facewright.synth.dataset.export.aligned import write_aligned
from facewright.synth.dataset.export.coco import write_coco
from facewright.synth.dataset.export.dlib_xml import write_dlib
from facewright.synth.dataset.export.folder import new_folder
from facewright.synth.dataset.export.keypoints import SCHEMES, KeypointScheme, named_points
from facewright.synth.dataset.export.shards import write_shards
from facewright.synth.dataset.export.video import write_videos
from facewright.synth.dataset.export.yolo import write_yolo
from facewright.synth.dataset.stored import StoredDataset, open_splits

log = logging.getLogger(__name__)
FORMATS: dict[str, Callable[[Mapping[str, StoredDataset], KeypointScheme, Path], None]] = {
    "coco": write_coco,
    "yolo": write_yolo,
    "dlib": write_dlib,
    "webdataset": write_shards,
    "aligned": write_aligned,
    "video": write_videos,
}
BOXES = ("box", "face_box")


def export(dataset: Path | str, format: str, out: Path | str, points: str = "named", box: str = "box") -> int:
    """Write a dataset in another tool's format, and return the dataset's number of images.

    Args:
        dataset: A folder that `facewright render` wrote. All its splits are exported.
        format: `coco`, `yolo`, `dlib`, `webdataset`, `aligned` for recognition's crops and pairs, or `video`.
        out: A new or empty folder.
        points: The keypoints: `named` (the 14 and any that were added), `14`, `68` or `68-outline`.
        box: The label that gives each face's box: the square `box`, or the tight `face_box`.
    """
    choices = ("format", format, FORMATS), ("points", points, ("named", *SCHEMES)), ("box", box, BOXES)
    for name, value, known in choices:
        if value not in known:
            raise InputError(f"{name} {value!r}: choose one of {', '.join(map(repr, known))}")
    if format in ("webdataset", "aligned", "video") and (points, box) != ("named", "box"):
        log.warning("the choice of points and box has no effect on the format %s", format)
    splits = open_splits(Path(dataset))
    if Path(out).resolve().is_relative_to(Path(dataset).resolve()):
        raise InputError(f"{out}: lies inside the dataset; choose a folder outside it")
    with new_folder(Path(out)) as folder:
        scheme = SCHEMES.get(points) or named_points(record for split in splits.values() for record in split.records())
        FORMATS[format](splits, replace(scheme, is_tight=box == "face_box"), folder)
    return sum(split.manifest["count"] for split in splits.values())
