"""Small square images of one face each, from renders or from photos."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.streams import stream
from facewright.core.threads import in_threads
from facewright.media.augment.occlusion import cover
from facewright.media.images import grey, read_grey
from facewright.models.cascade.frames import Columns, Frames, Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.components.windows import Windows
from facewright.models.face import SMALLEST_FACE_PX
from facewright.models.loading import load_detector
from facewright.synth.dataset.sample import Sample
from facewright.train.evaluation.sources import canonical
from facewright.train.papers.scales import Scales
from facewright.train.samples import map_samples

log = logging.getLogger(__name__)
_PATCH = 0.1, 0.3  # a patch's least and greatest side, as a share of the image's


@dataclass(frozen=True, eq=False)
class Crops(Columns):
    """N square images of one face each.

    Attributes:
        images: (N, S, S) grey pixels.
        points: (N, 14, 2) reference points in them.
        names: Whom each shows.
        yaws_deg: How far each face is turned.
    """

    images: NDArray[np.uint8]
    points: NDArray[np.float32]
    names: NDArray[np.str_]
    yaws_deg: NDArray[np.float64]

    def windows(self, scales: Scales) -> Windows:
        """Each face in the middle of a window, at the size that detectors with these `scales` learn."""
        count, crop = len(self), scales.crop
        frames = square_frames(np.full((count, 2), crop.side_px / 2), np.full(count, crop.box_px))
        images = scales.window.cut([Pyramid(image) for image in self.images], frames)
        return Windows(images, scales.window.locate(frames, self.points))

    def occluded(self, seed: int) -> Self:
        """The crops, each with a rectangle of one grey whose size, place and grey are drawn from the `seed`."""
        rng, images, side = stream("patches", seed), np.empty_like(self.images), self.images.shape[1]
        for index, image in enumerate(self.images):
            size = np.rint(rng.uniform(*_PATCH, 2) * side).astype(int)
            images[index] = cover(image, rng.integers(side - size + 1), size, int(rng.integers(256)))
        return replace(self, images=images)


def square_frames(centres: NDArray, sizes: NDArray, roll_deg: float = 0.0) -> Frames:
    """Frames with these `centres` and `sizes` that follow the image's axes, turned only by `roll_deg`."""
    return Frames(centres, sizes, np.full(len(sizes), -np.radians(roll_deg)), np.zeros(len(sizes), bool))


def crop_renders(datasets: Sequence[Sequence[Sample]], crop: Window, jobs: int | None) -> Crops:
    """Cut a `crop` at the first labelled face of each render of the `datasets`, with `jobs` workers."""
    parts = [part for each in datasets for part in map_samples(partial(_of_sample, crop), each, jobs, "faces")]
    if not len(crops := Crops.join(parts)):
        raise InputError("a scene of the study shows no face")
    return crops


def crop_photos(folder: Path, photos: Sequence[Path], crop: Window, roll_deg: float, jobs: int | None) -> Crops:
    """Cut a `crop`, turned by `roll_deg`, at the largest face that the shipped detector finds in each of the `photos`.

    A face is named after its photo's place in the `folder`. `jobs` is the number of threads.
    """
    detector = load_detector()

    def cut(path: Path) -> Crops:
        image = Pyramid(read_grey(path))
        min_face = max(0.1 * min(image.image.shape), SMALLEST_FACE_PX)
        shapes = Shapes.of_faces(detector.detect(image.image, min_face=min_face))
        if not len(shapes):
            log.warning("%s: no face was found; the photo was left out", path)
        return _cut(image, shapes[np.argsort(-shapes.sizes)[:1]], path.relative_to(folder).parts[0], crop, roll_deg)

    if not len(crops := Crops.join(list(in_threads(cut, photos, jobs, "photos")))):
        raise InputError(f"{folder}: no face was found in any photo")
    return crops


def _of_sample(crop: Window, sample: Sample) -> Crops:
    faces = sample["faces"][:1]
    return _cut(Pyramid(grey(sample["image"])), Shapes.of(faces), faces[0]["head"] if faces else "", crop, 0.0)


def _cut(image: Pyramid, shapes: Shapes, name: str, crop: Window, roll_deg: float) -> Crops:
    frames = square_frames(shapes.centres, shapes.sizes, roll_deg)
    points = crop.locate(frames, shapes.points)
    return Crops(crop.cut(image, frames), points, np.full(len(shapes), canonical(name)), shapes.poses[:, 0])
