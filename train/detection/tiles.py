"""The detector's positives: a small grey tile around each rendered face."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.media.images import grey
from facewright.models.cascade.frames import Frames
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.cascade.refinement.marked import Marked
from facewright.synth.dataset.sample import Sample
from facewright.train.samples import map_samples

TILE = Window(side_px=112, box_px=56)
_MIN_FACE_PX = 10


@dataclass(frozen=True, eq=False)
class Tiles:
    """Upright grey `images` of faces at one scale, and the faces' true `shapes`."""

    images: NDArray[np.uint8]  # (N, 112, 112)
    shapes: Marked  # in the tiles' pixels
    alone: NDArray[np.bool_]  # (N,) whether the render held no other face


def collect_tiles(dataset: Sequence[Sample], jobs: int | None) -> Tiles:
    """Cut out, in `jobs` workers, every face of a `dataset` that is large enough and shows three of its points."""
    parts = [part for part in map_samples(_tiles_of, dataset, jobs, "faces") if len(part.images)]
    if not parts:
        raise InputError(f"none of the {len(dataset)} training images shows a face of {_MIN_FACE_PX} pixels or more")
    images, alone = np.concatenate([p.images for p in parts]), np.concatenate([p.alone for p in parts])
    landmarks = min(part.shapes.landmarks.shape[1] for part in parts)  # none, unless every head has them
    shapes = [replace(part.shapes, landmarks=part.shapes.landmarks[:, :landmarks]) for part in parts]
    return Tiles(images, Marked.join(shapes), alone)


def _tiles_of(sample: Sample) -> Tiles:
    shown = [face for face in sample["faces"] if sum(face["visible"].values()) >= 3 and face["box"][2] >= _MIN_FACE_PX]
    shapes, count = Marked.of(shown), len(shown)
    frames = Frames(shapes.centres, shapes.sizes, np.zeros(count), np.zeros(count, bool))
    scales = np.repeat(TILE.box_px / shapes.sizes[:, None], 2, axis=1)
    inside = shapes.moved(scales, TILE.side_px / 2 - shapes.centres * scales)
    return Tiles(TILE.cut(Pyramid(grey(sample["image"])), frames), inside, np.full(count, len(sample["faces"]) == 1))
