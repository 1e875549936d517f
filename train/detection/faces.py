"""The detector's positives: a small grey tile around each rendered face."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.synth.dataset.sample import Sample
from facewright.synth.errors import InputError
from facewright.train.detection.frames import Frames, Shapes
from facewright.train.detection.pyramid import Pyramid, Window
from facewright.train.samples import grey, map_samples

TILE = Window(side_px=112, box_px=56)
_MIN_FACE_PX = 10


@dataclass(frozen=True, eq=False)
class Tiles:
    images: NDArray[np.uint8]  # (N, 112, 112)
    shapes: Shapes  # in the tiles' pixels
    alone: NDArray[np.bool_]  # (N,) whether the render held no other face


def collect_tiles(dataset: Sequence[Sample], jobs: int | None) -> Tiles:
    """Every face of a dataset that is large enough and mostly in the image."""
    parts = [part for part in map_samples(_tiles_of, dataset, jobs, "faces") if len(part.images)]
    if not parts:
        raise InputError(f"none of the {len(dataset)} training images shows a face of {_MIN_FACE_PX} pixels or more")
    images, alone = np.concatenate([p.images for p in parts]), np.concatenate([p.alone for p in parts])
    return Tiles(images, Shapes.join([p.shapes for p in parts]), alone)


def usable_faces(sample: Sample) -> Shapes:
    """The sample's faces, less those that are tiny, turned away, or mostly covered or outside."""
    shown = [face for face in sample["faces"] if sum(face["visible"].values()) >= 3]
    shapes = Shapes.of(shown)
    return shapes[shapes.sizes >= _MIN_FACE_PX]


def _tiles_of(sample: Sample) -> Tiles:
    shapes = usable_faces(sample)
    count = len(shapes)
    frames = Frames(shapes.centres, shapes.sizes, np.zeros(count), np.zeros(count, bool))
    inside = Shapes(TILE.locate(frames, shapes.points).astype(float), np.full(count, float(TILE.box_px)), shapes.poses)
    return Tiles(TILE.cut(Pyramid(grey(sample["image"])), frames), inside, np.full(count, len(sample["faces"]) == 1))
