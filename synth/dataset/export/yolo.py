"""Ultralytics' YOLO pose: `data.yaml`, and a text file under `labels/` for each image.

Positions are shares of the image's width and height, from its corner. Ultralytics drops any image with a number
outside 0 to 1.
"""

from collections.abc import Mapping
from pathlib import Path

import yaml

from facewright.synth.dataset.export.folder import link_images
from facewright.synth.dataset.export.keypoints import FLAGS, KeypointFace, KeypointScheme
from facewright.synth.dataset.stored import StoredDataset


def write_yolo(splits: Mapping[str, StoredDataset], scheme: KeypointScheme, folder: Path) -> None:
    """Write the `splits` into `folder` as YOLO pose, with the keypoints and the box of a `scheme`."""
    for split, dataset in splits.items():
        for name, record in link_images(split, dataset, folder):
            width, height = record["camera"]["width"], record["camera"]["height"]
            path = folder / "labels" / name.relative_to("images").with_suffix(".txt")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(_line(face, width, height) for face in scheme.faces(record)))

    # With no `path`, the folders are relative to this file, so the export can be moved.
    settings: dict[str, object] = {split.replace("validation", "val"): f"images/{split}" for split in splits}
    note = ""
    if "val" not in settings:
        note = "# The dataset has no validation split. Ultralytics needs one, so `val` repeats the training images.\n"
        settings["val"] = f"images/{next(iter(splits))}"
    settings |= {"names": {0: "face"}, "kpt_shape": [len(scheme.names), 3], "flip_idx": list(scheme.mirrored)}
    (folder / "data.yaml").write_text(note + yaml.safe_dump(settings, sort_keys=False, default_flow_style=None))


def _line(face: KeypointFace, width: int, height: int) -> str:
    def pair(x: float, y: float) -> str:
        return f"{min(max(x / width, 0), 1):.6f} {min(max(y / height, 0), 1):.6f}"

    left, top, right, bottom = face.box_in_image
    keypoints = (f"{pair(x, y)} {FLAGS[state]}" if FLAGS[state] else "0 0 0" for x, y, state in face.keypoints)
    return (
        f"0 {pair((left + right) / 2, (top + bottom) / 2)} {pair(right - left, bottom - top)} {' '.join(keypoints)}\n"
    )
