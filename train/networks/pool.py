"""Training images in one file, so that they are rendered once and shared by all workers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Self

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.media.augment.geometric import resize
from facewright.models.cascade.frames import Columns
from facewright.models.networks.landmarks import LANDMARKS, OUTLINE, REFERENCE
from facewright.synth.dataset.sample import FaceLabels, Sample
from facewright.train.samples import map_samples

FACE_BOX = slice(OUTLINE.stop, OUTLINE.stop + 2)  # the rows of `PoolFaces.points` that hold the corners of `face_box`
_HELD_OUT_EVERY = 50  # images
_SMALLEST_PX, _MOST_HIDDEN = 24, 0.7  # of a face that can be made out


@dataclass(frozen=True, eq=False)
class PoolFaces(Columns):
    """The labels of the faces in a pool, in the pixels of the pool's images. What is unknown is NaN."""

    points: NDArray[np.float32]  # (F, 101, 2)
    sizes: NDArray[np.float32]  # (F,) the side of the square box
    poses: NDArray[np.float32]  # (F, 3) yaw, pitch and roll in degrees
    hidden: NDArray[np.float32]  # (F,) the share of the face that cannot be seen
    names: NDArray[np.str_]  # (F,)

    @classmethod
    def of(cls, faces: Sequence[FaceLabels]) -> Self:
        """From the `faces` of a sample."""
        points = np.full((len(faces), FACE_BOX.stop, 2), np.nan, np.float32)
        for face, own in zip(faces, points, strict=True):
            own[REFERENCE] = [face["points"][name] for name in POINT_NAMES]
            own[LANDMARKS], own[OUTLINE] = face.get("landmarks", np.nan), face.get("outline", np.nan)
            if box := face.get("face_box"):
                own[FACE_BOX] = np.cumsum([box[:2], box[2:]], axis=0)
        hidden = [face.get("hidden", not any(face["visible"].values())) for face in faces]
        poses = [[face["yaw_deg"], face["pitch_deg"], face["roll_deg"]] for face in faces]
        return cls(
            points,
            np.array([face["box"][2] for face in faces], np.float32),
            np.array(poses, np.float32).reshape(-1, 3),
            np.array(hidden, np.float32),
            np.array([face["head"] for face in faces], str),
        )

    @property
    def centres(self) -> NDArray[np.float32]:
        """(F, 2) the centres of the square boxes."""
        return self.points[:, REFERENCE].mean(axis=1)


@dataclass(frozen=True)
class WholeImages:
    """Keeps each image whole, shrunk to at most `longest_px` on its longer side."""

    longest_px: int

    def __call__(self, image: NDArray[np.uint8], faces: PoolFaces) -> list[tuple[NDArray[np.uint8], PoolFaces]]:
        return [_shrunk(image, faces, self.longest_px / max(image.shape))]


@dataclass(frozen=True)
class FaceTiles:
    """Keeps a tile of `boxes` box sides around each face that can be made out, shrunk to a box of `box_px` at most."""

    box_px: float
    boxes: float

    def __call__(self, image: NDArray[np.uint8], faces: PoolFaces) -> list[tuple[NDArray[np.uint8], PoolFaces]]:
        tiles = []
        for index in np.flatnonzero((faces.sizes >= _SMALLEST_PX) & (faces.hidden <= _MOST_HIDDEN)):
            face = faces[index : index + 1]
            corners = face.centres + self.boxes * face.sizes * [[-0.5], [0.5]]
            start, end = np.clip(corners, 0, image.shape[1::-1]).astype(int)
            if (end - start).min() > 1:
                tile, moved = image[start[1] : end[1], start[0] : end[0]], (face.points - start).astype(np.float32)
                tiles.append(_shrunk(tile, replace(face, points=moved), self.box_px / face.sizes[0]))
        return tiles


def _shrunk(image: NDArray[np.uint8], faces: PoolFaces, scale: float) -> tuple[NDArray[np.uint8], PoolFaces]:
    if scale > 0.8:  # so little would save no space worth the blur
        return image, faces
    small, points = resize(image, faces.points, *(max(round(side * scale), 1) for side in image.shape[1::-1]))
    return small, replace(faces, points=points.astype(np.float32), sizes=faces.sizes * np.float32(scale))


@dataclass(frozen=True, eq=False)
class PoolIndex:
    """Where each image of a pool lies in its file, and what it shows."""

    shapes: NDArray[np.int64]  # (N, 2) height and width
    face_counts: NDArray[np.int64]  # (N,)
    faces: PoolFaces  # in the order of the images

    def save(self, file: IO[bytes]) -> None:
        """Write the index to a `file`."""
        np.savez(file, self.shapes, self.face_counts, *vars(self.faces).values())

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote at `path`."""
        with np.load(path) as arrays:
            shapes, face_counts, *columns = arrays.values()
        return cls(shapes, face_counts, PoolFaces(*columns))


def write_pool(dataset: Sequence[Sample], cut: WholeImages | FaceTiles, file: IO[bytes], jobs: int | None) -> PoolIndex:
    """Write the pixels that `cut` keeps of each sample of the `dataset` to a `file`, on `jobs` processes."""
    shapes, faces = [], []
    for pieces in map_samples(partial(_pieces, cut), dataset, jobs, "images"):
        for image, own in pieces:
            file.write(image.tobytes())
            shapes.append(image.shape[:2])
            faces.append(own)
    if not sum(map(len, faces)):
        raise InputError("the training images show no face that is large and clear enough to learn from")
    return PoolIndex(np.array(shapes), np.array(list(map(len, faces))), PoolFaces.join(faces))


def _pieces(cut: WholeImages | FaceTiles, sample: Sample) -> list[tuple[NDArray[np.uint8], PoolFaces]]:
    image: NDArray = cv2.cvtColor(
        sample["image"], cv2.COLOR_RGB2RGBA if sample["image"].ndim == 3 else cv2.COLOR_GRAY2RGBA
    )
    if "instances" in sample:
        image[..., 3] = cv2.GaussianBlur(cv2.compare(sample["instances"], 0, cv2.CMP_GT), (3, 3), 0.5)  # type: ignore[call-overload]
    return cut(image, PoolFaces.of(sample["faces"]))


@dataclass(frozen=True, eq=False)
class Pool:
    """RGBA images with their faces. Alpha marks the people if the samples had `instances`, and is otherwise opaque.

    Attributes:
        pixels: The file with the bytes of all images. It is read and not mapped into memory, because joblib takes
            the mapped pages for a leak and keeps replacing its workers.
        index: Where each image lies in it.
        held_out: Whether `draw` gives the few images that are not learned from, or else the others.
    """

    pixels: Path
    index: PoolIndex
    held_out: bool = False

    def draw(self, rng: Generator) -> tuple[NDArray[np.uint8], PoolFaces]:
        """An image that `rng` chooses, and its faces."""
        numbers, starts, first_faces = self._layout
        number = numbers[rng.integers(len(numbers))]
        image = np.empty((*self.index.shapes[number], 4), np.uint8)
        with self.pixels.open("rb") as file:
            file.seek(starts[number])
            file.readinto(image.data)
        return image, self.index.faces[first_faces[number] : first_faces[number + 1]]

    @cached_property
    def people(self) -> dict[str, int]:
        """A number from 0 for each person's name."""
        return {name: number for number, name in enumerate(np.unique(self.index.faces.names).tolist())}

    @cached_property
    def _layout(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        numbers = np.arange(len(self.index.shapes))
        if len(numbers) >= _HELD_OUT_EVERY:
            numbers = numbers[((numbers + 1) % _HELD_OUT_EVERY == 0) == self.held_out]
        return numbers, np.cumsum([0, *(4 * self.index.shapes.prod(axis=1))]), np.cumsum([0, *self.index.face_counts])
