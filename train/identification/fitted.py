"""A population of heads that are fitted to people's photos."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from facewright.core.errors import InputError
from facewright.models.cascade.detector import landmark_detector
from facewright.synth.fitting.head_fit import HeadFit
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.train.identification.people import Person
from facewright.train.identification.photo_subjects import Album, best_views, read_face_crops
from facewright.train.stages import key_of

_shipped = cache(lambda: landmark_detector(None))


@dataclass(frozen=True, eq=False)
class FittedPopulation:
    """Each process fits a head when it first needs it, at the shipped detector's landmarks."""

    people: tuple[Person, ...]

    @property
    def size(self) -> int:
        return len(self.people)

    @cached_property
    def fingerprint(self) -> str:
        return key_of([(person.name, person.fingerprint) for person in self.people])

    def head(self, index: int, look: Look) -> Head:
        person = self.people[index]
        if person.meshes:
            return replace(person.meshes.head(0, look), name=person.name)
        return _fitted(person, person.fingerprint)


def face_crops_of(person: Person) -> Album:
    """The photos that can be used, of which there must be one, and the faults of the others."""
    album = read_face_crops(person.photos, _shipped())
    album.faults.extend(person.faults)
    if not (album.face_crops or person.meshes):
        raise InputError("\n".join([*album.faults, f"{person.folder}: none of the photos can be used"]))
    return album


@lru_cache(maxsize=256)
def _fitted(person: Person, fingerprint: str) -> Head:
    """The fingerprint tells the cache of photos that have changed."""
    return HeadFit.fit(best_views(face_crops_of(person).face_crops)).head(person.name)
