"""Aligned crops for face recognition, laid out as LFW is: `<split>/Name/Name_0001.png` and `<split>/pairs.txt`."""

import logging
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from facewright.core.face_points import POINT_NAMES
from facewright.media.augment.alignment import ALIGNED_PX, alignment
from facewright.media.augment.geometric import warp
from facewright.synth.dataset.encoding import Encoding
from facewright.synth.dataset.export.folder import records
from facewright.synth.dataset.export.keypoints import KeypointScheme
from facewright.synth.dataset.export.pairs import pairs_text
from facewright.synth.dataset.stored import StoredDataset

log = logging.getLogger(__name__)

_MOST_HIDDEN = 0.6  # a face of which more is hidden gets no crop
_LONGEST_NAME = 50


def write_aligned(splits: Mapping[str, StoredDataset], scheme: KeypointScheme, folder: Path) -> None:
    """Write each face of the `splits` into `folder` as ArcFace crops it. The `scheme` plays no part."""
    names = _FolderNames()
    for split, dataset in splits.items():
        counts: Counter[str] = Counter()
        (folder / split).mkdir()
        for record in records(split, dataset):
            image = dataset.image(record)
            for face in filter(_is_recognisable, record["faces"]):
                name, points = names.of(str(face["head"])), np.array([face["points"][key] for key in POINT_NAMES])
                counts[name] += 1
                (folder / split / name).mkdir(exist_ok=True)
                crop = warp(image, points, alignment(points), ALIGNED_PX)[0]
                (folder / split / name / f"{name}_{counts[name]:04d}.png").write_bytes(Encoding().encode("image", crop))
        if text := pairs_text(counts):
            (folder / split / "pairs.txt").write_text(text, "utf-8")
        else:
            log.warning("%s: no pairs.txt is written, for that takes two people with two images each", split)


def _is_recognisable(face: Mapping[str, Any]) -> bool:
    return any(face["visible"].values()) and face.get("hidden", 0) <= _MOST_HIDDEN


class _FolderNames:
    """Gives each head a name that is one word, and that no other has even on a disk that ignores case."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()

    def of(self, head: str) -> str:
        if head not in self._names:
            name = stem = re.sub(r"[^\w-]+", "_", head)[:_LONGEST_NAME] or "_"
            number = 1
            while name.casefold() in self._taken:
                number += 1
                name = f"{stem}-{number}"
            self._names[head] = name
            self._taken.add(name.casefold())
        return self._names[head]
