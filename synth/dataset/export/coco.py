"""COCO keypoints: `annotations/<split>.json`.

COCO's boxes start at the image's corner, as ours do, but its keypoints are pixel indices: (0, 0) is the first
pixel's centre.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from facewright.synth.dataset.export.folder import link_images
from facewright.synth.dataset.export.keypoints import FLAGS, KeypointScheme
from facewright.synth.dataset.stored import StoredDataset

# The labels that are copied where a dataset has them, beside those from hooks.
_IMAGE_LABELS = "sequence", "frame", "time_s"
_FACE_LABELS = "head", "yaw_deg", "pitch_deg", "roll_deg", "hidden", "glance", "drowsiness"


def write_coco(splits: Mapping[str, StoredDataset], scheme: KeypointScheme, folder: Path) -> None:
    """Write the `splits` into `folder` as COCO keypoints, with the keypoints and the box of a `scheme`."""
    skeleton = [(one + 1, other + 1) for one, other in scheme.links]
    category = {"id": 1, "name": "face", "supercategory": "face", "keypoints": scheme.names, "skeleton": skeleton}
    (folder / "annotations").mkdir()
    for split, dataset in splits.items():
        kept = *_IMAGE_LABELS, *dataset.hook_labels("labels")
        images = (
            {"id": image_id, "file_name": str(name)}
            | {side: record["camera"][side] for side in ("width", "height")}
            | {key: record[key] for key in kept if key in record}
            for image_id, (name, record) in enumerate(link_images(split, dataset, folder), 1)
        )
        with (folder / "annotations" / f"{split}.json").open("wb") as file:
            file.write(b'{"info":{"description":"Rendered by Facewright"},"licenses":[]')
            _write_list(file, b"categories", [category])
            _write_list(file, b"images", images)
            _write_list(file, b"annotations", _annotations(dataset, scheme))
            file.write(b"}\n")


def _annotations(dataset: StoredDataset, scheme: KeypointScheme) -> Iterator[dict[str, Any]]:
    ids = count(1)  # pycocotools takes an id of 0 for "no match"
    kept = *_FACE_LABELS, *dataset.hook_labels("face_labels")
    for image_id, record in enumerate(dataset.records(), 1):
        for face in scheme.faces(record):
            labels: Mapping[str, Any] = face.labels
            left, top, right, bottom = face.box_in_image
            keypoints = [
                (round(x - 0.5, 3), round(y - 0.5, 3), FLAGS[state]) if FLAGS[state] else (0, 0, 0)
                for x, y, state in face.keypoints
            ]
            yield {
                "id": next(ids),
                "image_id": image_id,
                "category_id": 1,
                "iscrowd": 0,
                "bbox": [round(value, 3) for value in (left, top, right - left, bottom - top)],
                "area": round((right - left) * (bottom - top), 3),
                "keypoints": [value for keypoint in keypoints for value in keypoint],
                "num_keypoints": sum(flag > 0 for _, _, flag in keypoints),
                **{key: labels[key] for key in kept if key in labels},
            }


def _write_list(file: BinaryIO, key: bytes, items: Iterable[dict[str, Any]]) -> None:
    file.write(b',\n"%s":[' % key)
    for index, item in enumerate(items):
        file.write((b",\n" if index else b"\n") + orjson.dumps(item))
    file.write(b"]")
