"""A dataset's first sequences as small animations, for its preview."""

import base64
import io
from collections import defaultdict
from itertools import islice
from typing import Any, NamedTuple

import cv2
from PIL import Image

from facewright.synth.dataset.stored import StoredDataset

MOST_CLIPS, MOST_FRAMES, LARGEST_PX = 3, 60, 320
_MOST_LINES = 1300  # that are read to find them; the third of `sequence=long` starts at line 1,200


class Clip(NamedTuple):
    """The first so many `frames` of a `sequence`, as an animated image at a data `url`."""

    sequence: int
    frames: int
    url: str


def clips(dataset: StoredDataset) -> list[Clip]:
    """Return the start of each of the first few sequences of a `dataset`."""
    sequences: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for record in islice(dataset.records(), _MOST_LINES):
        if "sequence" not in record or (record["sequence"] not in sequences and len(sequences) == MOST_CLIPS):
            break
        sequences[record["sequence"]].append(record)
    return [_clip(dataset, sorted(own, key=lambda each: each["frame"])[:MOST_FRAMES]) for own in sequences.values()]


def _clip(dataset: StoredDataset, records: list[dict[str, Any]]) -> Clip:
    pictures, encoded = [], io.BytesIO()
    for image in map(dataset.image, records):
        scale = min(LARGEST_PX / max(image.shape[:2]), 1)
        size = max(round(scale * image.shape[1]), 1), max(round(scale * image.shape[0]), 1)
        pictures.append(Image.fromarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA)))
    pictures[0].save(encoded, "WEBP", save_all=True, append_images=pictures[1:], duration=1000 / dataset.fps, method=0)
    url = "data:image/webp;base64," + base64.b64encode(encoded.getvalue()).decode()
    return Clip(records[0]["sequence"], len(records), url)
