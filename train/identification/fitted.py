"""A population of heads that are fitted to people's photos."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from facewright.core.cache import key_of
from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.models.loading import load_detector
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import Sample
from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.fitting.head_fit import HeadFit
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.scene.pose import Pose
from facewright.train.identification.people import Person
from facewright.train.identification.photo_subjects import PersonPhotos, best_views, read_face_crops


@dataclass(frozen=True)
class RenderedPerson:
    """Someone whose labelled renders stand in for photos.

    Attributes:
        renders: A dataset that shows them.
        indices: The samples of it that do.
        fingerprint: A digest of those samples.
    """

    renders: RenderedDataset = field(compare=False)
    indices: range
    fingerprint: str

    @classmethod
    def all_in(cls, renders: RenderedDataset) -> tuple["RenderedPerson", ...]:
        """The people of a grid of `renders`, which shows one person after the other."""
        each = len(renders) // (renders.cast.count or 1)
        starts = range(0, len(renders), each)
        return tuple(cls(renders, range(start, start + each), key_of(renders.fingerprint, start)) for start in starts)


@dataclass(frozen=True, eq=False)
class FittedPopulation:
    """A `Population` in which each process fits a head when it first needs it, at the shipped detector's landmarks.

    Attributes:
        people: Whom the heads show. A person who has a mesh keeps it.
        photos: How many of the front view, the half profile and the profile a head is fitted to.
    """

    people: tuple[Person | RenderedPerson, ...]
    photos: int = 3

    @property
    def size(self) -> int:
        """The number of people."""
        return len(self.people)

    @property
    def real_people(self) -> tuple[Person, ...]:
        """Those who come from folders of photos or meshes."""
        return tuple(person for person in self.people if isinstance(person, Person))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that the heads depend on."""
        names = [person.name for person in self.real_people]
        return key_of(names, [person.fingerprint for person in self.people], self.photos)

    def head(self, index: int, look: Look) -> Head:
        """The head of the person at `index`. Only a mesh takes any notice of the `look`."""
        person = self.people[index]
        if isinstance(person, Person) and person.meshes:
            return replace(person.meshes.head(0, look), name=person.name)
        return _fitted_head(person, person.fingerprint, self.photos)

    def cast_in(self, dataset: RenderedDataset) -> RenderedDataset:
        """The scene of the `dataset`, with these heads in place of its own."""
        cast = replace(dataset.cast, population=self, count=self.size)
        return replace(dataset, cast=cast, sweep=replace(dataset.sweep, people=self.size))


def read_photos(person: Person) -> PersonPhotos:
    """Find the faces in a `person`'s photos with the shipped detector. Someone with no usable photo is refused."""
    photos = read_face_crops(person.photos, load_detector())
    photos.problems.extend(person.problems)
    if not (photos.face_crops or person.meshes):
        raise InputError("\n".join([*photos.problems, f"{person.folder}: none of the photos can be used"]))
    return photos


@lru_cache(maxsize=256)
def _fitted_head(person: Person | RenderedPerson, fingerprint: str, photos: int) -> Head:
    """The fingerprint tells the cache of photos that have changed."""
    if isinstance(person, Person):
        name, face_crops = person.name, read_photos(person).face_crops
    else:
        samples = [person.renders[index] for index in person.indices]
        name, face_crops = samples[0]["faces"][0]["head"], [_labelled_crop(sample) for sample in samples]
    return HeadFit.fit(best_views(face_crops)[:photos]).head(name)


def _labelled_crop(sample: Sample) -> FaceCrop:
    face = sample["faces"][0]
    keypoints = np.array([*(face["points"][name] for name in POINT_NAMES), *face["outline"], *face["landmarks"][17:]])
    pose = Pose(face["yaw_deg"], face["pitch_deg"], face["roll_deg"])
    return FaceCrop.cut(sample["image"], keypoints, face["box"][2], pose)
