"""Labelled images to test a model on, whatever they were read from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import BOX_PER_EYE_DISTANCE, POINT_NAMES
from facewright.core.threads import in_threads
from facewright.media.images import read_image
from facewright.models.cascade.refinement.marked import Marked
from facewright.models.face import SMALLEST_FACE_PX, Point
from facewright.synth.dataset.sample import FaceLabels, Sample
from facewright.synth.dataset.stored import StoredDataset
from facewright.train.samples import map_samples

Box = tuple[float, float, float, float]  # x, y, width, height
Result = TypeVar("Result")
SIZE_MARGIN = 0.75  # the search goes down to this share of the smallest labelled face
EXPORT_SHIFT_PX = 0.5  # which `facewright export` subtracts from a COCO file's keypoints


@dataclass(frozen=True)
class CocoImage:
    """How COCO results speak of one image.

    Attributes:
        id: Its id.
        categories: The ids of the categories that hold faces, if they are known.
        keypoints: The names of a face's keypoints.
        shift_px: What takes those keypoints to Facewright's pixels.
    """

    id: str
    categories: tuple[str, ...] = ()
    keypoints: tuple[str, ...] = ()
    shift_px: float = 0


ImageFile = tuple[Path, CocoImage | None]


@dataclass(frozen=True)
class Label:
    """What is known of one face.

    Attributes:
        box: Where it is, or None for the image's strongest face, wherever that is.
        name: Whose it is.
        points: Any of the 14 reference points, by name.
        landmarks: Any of the 68 landmarks, by their iBUG number from 0.
        eyes_px: How far apart the eyes would be from the front, which is the unit of errors.
        conditions: Any of `yaw_deg`, `light_deg`, `skin_tone`, `sex` and `age`.
        face_box: Its tight box, from chin to hairline, if the labels give that too.
    """

    box: Box | None
    name: str | None = None
    points: Mapping[str, Point] = field(default_factory=dict)
    landmarks: Mapping[int, Point] = field(default_factory=dict)
    eyes_px: float = 1.0
    conditions: Mapping[str, float] = field(default_factory=dict)
    face_box: Sequence[float] | None = None


@dataclass(frozen=True, eq=False)
class Case:
    """One image to test on.

    Attributes:
        image: Its RGB or grey pixels.
        labels: Its faces.
        ignored: Regions where a detection is neither right nor wrong.
        min_face: The side in pixels of the smallest box to look for.
    """

    image: NDArray[np.uint8]
    labels: Sequence[Label]
    ignored: Sequence[Box]
    min_face: float


@dataclass(frozen=True, eq=False)
class _Readable(Sequence):
    """A sample that cannot be read gives its error."""

    dataset: StoredDataset

    def __len__(self) -> int:
        return len(self.dataset)

    def __getitem__(self, index: Any) -> Any:
        try:
            return self.dataset[index]
        except InputError as error:
            return error


@dataclass(frozen=True, eq=False)
class RenderCases:
    """The samples of the `datasets`, one after the other. Without a `min_face`, each image's labels decide it."""

    datasets: Sequence[Sequence[Sample]]
    min_face: float | None = None

    def __len__(self) -> int:
        return sum(map(len, self.datasets))

    def map(self, function: Callable[[Case], Result], jobs: int | None) -> Iterator[Result | InputError]:
        """Apply the `function` to each case, in `jobs` processes. A sample that cannot be read gives its error."""
        for dataset in self.datasets:
            samples = _Readable(dataset) if isinstance(dataset, StoredDataset) else dataset
            yield from map_samples(partial(_on_sample, function, self.min_face), samples, jobs, "testing")

    def __iter__(self) -> Iterator[Case | InputError]:
        """The cases one by one in this process, or the errors of those that cannot be read."""
        for dataset in self.datasets:
            samples = _Readable(dataset) if isinstance(dataset, StoredDataset) else dataset
            yield from (_on_sample(lambda case: case, self.min_face, samples[n]) for n in range(len(samples)))

    def picture(self, index: int) -> tuple[NDArray[np.uint8], str]:
        """The image at `index`, and its caption."""
        dataset, own = self._located(index)
        return dataset[own]["image"], self.name(index)

    def name(self, index: int) -> str:
        """What messages call the image at `index`: its file's name, if it has a file."""
        dataset, own = self._located(index)
        return Path(dataset.record(own)["file_name"]).name if isinstance(dataset, StoredDataset) else f"image {index}"

    def _located(self, index: int) -> tuple[Sequence[Sample], int]:
        """The dataset that holds the image at `index`, and its index there."""
        for dataset in self.datasets:
            if index < len(dataset):
                return dataset, index
            index -= len(dataset)
        raise IndexError(index)

    def files(self) -> list[ImageFile]:
        """The file of each stored image, and where `facewright export` would put it in a COCO file."""
        return [
            (dataset.folder / record["file_name"], CocoImage(str(number), (), POINT_NAMES, EXPORT_SHIFT_PX))
            for dataset in self.datasets
            if isinstance(dataset, StoredDataset)
            for number, record in enumerate(dataset.records(), 1)
        ]


@dataclass(frozen=True)
class Photo:
    """A labelled photo that has not been read yet.

    Attributes:
        path: Its file.
        title: Its caption in a report.
        labels: Its faces.
        ignored: Regions where a detection is neither right nor wrong.
        size: The width and height that the labels were made for, if that is known.
        coco: Its place in the COCO file that lists it.
    """

    path: Path
    title: str
    labels: Sequence[Label]
    ignored: Sequence[Box] = ()
    size: tuple[int, int] | None = None
    coco: CocoImage | None = None


@dataclass(frozen=True, eq=False)
class PhotoCases:
    """Labelled `photos`, to be searched for boxes of `min_face` pixels or more."""

    photos: Sequence[Photo]
    min_face: float

    def __len__(self) -> int:
        return len(self.photos)

    def map(self, function: Callable[[Case], Result], jobs: int | None) -> Iterator[Result | InputError]:
        """Apply the `function` to each case, in `jobs` threads. A photo that cannot be read gives its error."""
        return in_threads(partial(self._on_photo, function), self.photos, jobs, "testing")

    def __iter__(self) -> Iterator[Case | InputError]:
        """See `RenderCases.__iter__`."""
        return (self._on_photo(lambda case: case, photo) for photo in self.photos)

    def picture(self, index: int) -> tuple[NDArray[np.uint8], str]:
        """The photo at `index`, and its caption."""
        return read_image(self.photos[index].path), self.photos[index].title

    def name(self, index: int) -> str:
        """What messages call the photo at `index`."""
        return str(self.photos[index].path)

    @property
    def has_names(self) -> bool:
        """Whether the labels say whose any face is."""
        return any(label.name for photo in self.photos for label in photo.labels)

    def files(self) -> list[ImageFile]:
        """The file of each photo, and its place in a COCO file."""
        return [(photo.path, photo.coco) for photo in self.photos]

    def _on_photo(self, function: Callable[[Case], Result], photo: Photo) -> Result | InputError:
        try:
            image = read_image(photo.path)
        except InputError as error:
            return error
        if photo.size and photo.size != image.shape[1::-1]:
            sizes = "{}×{} when upright, but was labelled at {}×{}".format(*image.shape[1::-1], *photo.size)
            return InputError(f"{photo.path}: it is {sizes}")
        return function(Case(image, photo.labels, photo.ignored, self.min_face))


Cases = RenderCases | PhotoCases


def _on_sample(
    function: Callable[[Case], Result], min_face: float | None, sample: Sample | InputError
) -> Result | InputError:
    """A face that shows none of its points is ignored, as `facewright export` leaves it out."""
    if isinstance(sample, InputError):
        return sample
    light = {"light_deg": sample["lights"][0]["azimuth_deg"]} if sample.get("lights") else {}
    labels = [_label(face, light) for face in sample["faces"] if any(face["visible"].values())]
    hidden = [_box(face) for face in sample["faces"] if not any(face["visible"].values())]
    smallest = min((face["box"][2] for face in sample["faces"]), default=min(sample["image"].shape[:2]) / 2)
    min_face = min_face or max(SIZE_MARGIN * smallest, SMALLEST_FACE_PX)
    return function(Case(sample["image"], labels, hidden, min_face))


def _label(face: FaceLabels, light: Mapping[str, float]) -> Label:
    return Label(
        _box(face),
        face["head"],
        {name: (x, y) for name, (x, y) in face["points"].items()},
        {number: (x, y) for number, (x, y) in enumerate(Marked.of([face]).landmarks[0].tolist())},
        face["box"][2] / BOX_PER_EYE_DISTANCE,
        {"yaw_deg": face["yaw_deg"], **light, **face.get("traits", {})},
        face.get("face_box"),
    )


def _box(face: FaceLabels) -> Box:
    x, y, width, height = face["box"]
    return x, y, width, height
