"""dlib's image dataset XML: `<split>.xml`.

dlib takes whole pixel indices, so a point is written as the pixel that holds it. Boxes are not clipped, because
its detectors want one aspect ratio.
"""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.sax.saxutils import escape

from facewright.synth.dataset.export.folder import link_images
from facewright.synth.dataset.export.keypoints import LACKING, KeypointFace, KeypointScheme
from facewright.synth.dataset.stored import StoredDataset

_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


def write_dlib(splits: Mapping[str, StoredDataset], scheme: KeypointScheme, folder: Path) -> None:
    """Write the `splits` into `folder` as dlib's XML, with the keypoints and the box of a `scheme`."""
    # dlib orders parts by name, so names start with their number.
    digits = max(len(str(len(scheme.names))), 2)
    parts = [name if scheme.sources else f"{index:0{digits}d}_{_text(name)}" for index, name in enumerate(scheme.names)]
    for split, dataset in splits.items():
        with (folder / f"{split}.xml").open("w", encoding="utf-8") as file:
            file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<dataset>\n<name>{split}</name>\n<images>\n')
            for name, record in link_images(split, dataset, folder):
                camera = record["camera"]
                file.write(f'<image file="{name}" width="{camera["width"]}" height="{camera["height"]}">\n')
                for face in scheme.faces(record):
                    file.writelines(_box(face, parts))
                file.write("</image>\n")
            file.write("</images>\n</dataset>\n")


def _box(face: KeypointFace, parts: list[str]) -> Iterator[str]:
    left, top, right, bottom = face.box
    width, height = max(round(right - left), 1), max(round(bottom - top), 1)
    states = {state for _, _, state in face.keypoints}
    attributes = {
        "truncated": face.is_truncated,
        "occluded": "occluded" in states,
    }
    flags = "".join(f' {name}="1"' for name, on in attributes.items() if on)
    yield f' <box top="{round(top)}" left="{round(left)}" width="{width}" height="{height}"{flags}>\n'
    yield f"  <label>{_text(face.labels['head'])}</label>\n"
    for part, (x, y, state) in zip(parts, face.keypoints, strict=True):
        if state != LACKING:
            yield f'  <part name="{part}" x="{math.floor(x)}" y="{math.floor(y)}"/>\n'
    yield " </box>\n"


def _text(name: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", name), {'"': "&quot;"})
