"""Stored datasets in other tools' formats."""

from collections.abc import Callable, Mapping
from pathlib import Path

from facewright.core.errors import InputError
from facewright.synth.dataset.export.coco import write_coco
from facewright.synth.dataset.export.dlib_xml import write_dlib
from facewright.synth.dataset.export.folder import new_folder
from facewright.synth.dataset.export.keypoints import SCHEMES, KeypointScheme, named_points
from facewright.synth.dataset.export.shards import write_shards
from facewright.synth.dataset.export.yolo import write_yolo
from facewright.synth.dataset.stored import StoredDataset, open_splits

FORMATS: dict[str, Callable[[Mapping[str, StoredDataset], KeypointScheme, Path], None]] = {
    "coco": write_coco,
    "yolo": write_yolo,
    "dlib": write_dlib,
    "webdataset": write_shards,
}


def export(dataset: Path | str, format: str, out: Path | str, points: str = "named") -> None:
    """Write a dataset's splits into the new or empty folder `out`. `points` is `named` or a key of `SCHEMES`."""
    for name, value, known in (("format", format, FORMATS), ("points", points, ("named", *SCHEMES))):
        if value not in known:
            raise InputError(f"{name} {value!r}: choose one of {', '.join(map(repr, known))}")
    splits = open_splits(Path(dataset))
    if Path(out).resolve().is_relative_to(Path(dataset).resolve()):
        raise InputError(f"{out}: lies inside the dataset; choose a folder outside it")
    with new_folder(Path(out)) as folder:
        scheme = SCHEMES.get(points) or named_points(record for split in splits.values() for record in split.records())
        FORMATS[format](splits, scheme, folder)
