"""A population of heads that are fitted to people's photos."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from facewright.synth.errors import InputError
from facewright.synth.fitting.likeness import Likeness
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.train.detection.detector import landmark_detector
from facewright.train.identification.people import Person
from facewright.train.identification.sitters import Album, best_views, read_sittings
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


def sittings_of(person: Person) -> Album:
    """The photos that can be used, of which there must be one, and the faults of the others."""
    album = read_sittings(person.photos, _shipped())
    album.faults.extend(person.faults)
    if not (album.sittings or person.meshes):
        raise InputError("\n".join([*album.faults, f"{person.folder}: none of the photos can be used"]))
    return album


@lru_cache(maxsize=256)
def _fitted(person: Person, fingerprint: str) -> Head:
    """The fingerprint tells the cache of photos that have changed."""
    return Likeness.fit(best_views(sittings_of(person).sittings)).head(person.name)
