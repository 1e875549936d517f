"""From a folder for each person to an identifier, caching what need not be computed again."""

import hashlib
import logging
import os
import re
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from facewright.core.cache import Cache, UserCache, key_of
from facewright.core.drafts import clear_drafts
from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.core.folders import LOCK, locked, require_vacant
from facewright.core.ledger import Ledger
from facewright.core.parallel import one_thread, ordered_map
from facewright.core.threads import progress
from facewright.models import archive
from facewright.models.components.windows import Windows
from facewright.models.identification.identifier import Identifier
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.models.loading import fingerprint
from facewright.models.pipeline import foreign_parts, landmark_model_of
from facewright.train.identification.people import (
    CACHE_SUFFIX,
    Person,
    ReadMesh,
    folders_of_people,
    is_out_of_reach,
    read_people,
)
from facewright.train.identification.photo_subjects import read_face_crops
from facewright.train.identification.sampling import WindowSampler
from facewright.train.identification.training import IdentifierTrainer

log = logging.getLogger(__name__)
_ANY_PERSON = f"person-{'[0-9a-f]' * 16}"


@dataclass(frozen=True, eq=False)
class PersonWindows:
    """What is cached for one person. Paths start from their folder.

    Attributes:
        windows: What the identifier learns from, or None if no photo could be used.
        problems: The path of each photo that was left out, with the cause.
        hashes: The hashes of the photos that were used.
        photos: The paths of the photos that could be read.
    """

    windows: Windows | None
    problems: tuple[str, ...] = ()
    hashes: PhotoHashes | None = None
    photos: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Enrolment:
    """Trains an identifier on folders of people.

    With a model of the user's own in the sampler, windows are made in this process, and the people's are made anew
    in every run, since nothing tells whether that model has changed.

    Attributes:
        sampler: Makes the windows of people and of strangers.
        trainer: Fits the identifier to them.
        read_mesh: Opens the mesh of a person who has one.
        jobs: The number of workers; None is one for each core.
    """

    sampler: WindowSampler
    trainer: IdentifierTrainer
    read_mesh: ReadMesh
    jobs: int | None

    def run(self, folder: Path, out: Path) -> tuple[Identifier, list[str]]:
        """Enrol the people in `folder`, and write the model to `out`.

        Returns the identifier, and a message for each photo that was left out.
        """
        folders, cache = folders_of_people(folder), Cache(out.with_suffix(CACHE_SUFFIX), archive)
        names = tuple(own.name for own in folders)
        earlier = _names_in(out)
        if earlier and not set(earlier) & set(names):
            raise InputError(
                f"{out} holds a gallery with nobody from {folder}: choose another --out, "
                f"or give up that gallery by deleting {out}" + (f" and {cache.folder}" if cache.folder.exists() else "")
            )
        if not names:
            raise InputError(f"{folder}: it holds no folder of a person")
        if not (cache.folder / LOCK).exists():
            require_vacant(cache.folder, *(entry.path.name for entry in cache.entries(_ANY_PERSON)))
        with locked(cache.folder), one_thread():
            ledger = Ledger(cache.folder)
            if not ledger.lists(out) and archive.is_intact(out):  # the folder is younger than the model
                ledger.record(out, digest([out]))
            ledger.require_replaceable([out])
            _clear_drafts(out, cache.folder)
            # This comes first, so that a problem with someone else's photos cannot keep a removed person's windows.
            wanted = set(map(_cache_name, names))
            for entry in cache.entries(_ANY_PERSON):
                if entry.name not in wanted:
                    cache.discard(entry)
            for name in sorted(set(earlier) - set(names)):
                log.warning("%s is no longer in %s: their data is deleted, and a new model drops them", name, folder)
            people, hashes, problems = self._people(read_people(folders, self.read_mesh), cache, out)
            fitted = self.trainer.fit(self.sampler.detector, people, self._strangers(), self.jobs)
            identifier = replace(fitted.identifier, photos=hashes)
            with ledger.replacing(out) as file:
                identifier.write(file)
        return identifier, problems

    @property
    def _sampling_jobs(self) -> int | None:
        return 1 if foreign_parts(self.sampler.detector) else self.jobs

    def _strangers(self) -> Windows:
        """They show no real person, so the user's cache holds them. Only the landmark model takes part in them."""
        compute = partial(self.sampler.of_strangers, self._sampling_jobs)
        if (key := fingerprint(landmark_model_of(self.sampler.detector))) is None:
            return compute()
        return UserCache(archive).get_or_compute("strangers", self.sampler.strangers_key(key), Windows, compute)

    def _people(
        self, people: Sequence[Person], cache: Cache, out: Path
    ) -> tuple[dict[str, Windows], PhotoHashes, list[str]]:
        common = self.sampler.people_key(fingerprint(self.sampler.detector) or uuid.uuid4().hex)
        slots = {person: (_cache_name(person.name), _cache_key(person, common)) for person in people}
        done = {person: own for person, slot in slots.items() if (own := cache.get(*slot, PersonWindows))}
        new = [person for person in people if person not in done]
        if missed := sorted({photo for person in new for photo in _out_of_reach(person, cache, *slots[person])}):
            causes = (f"{photo}: it was enrolled, but is out of reach now; mend it, or delete it" for photo in missed)
            raise InputError("\n".join([*causes, f"{out} is unchanged"]))
        results = ordered_map(partial(_windows_of, self.sampler), new, self._sampling_jobs if len(new) > 2 else 1)
        for person, result in zip(new, progress(results, "people", len(new)), strict=True):
            if result.windows:
                cache.put(*slots[person], result)
            done[person] = result
        problems = [f"{person.folder}{os.sep}{problem}" for person in people for problem in done[person].problems]
        problems += [problem for person in people for problem in person.problems]
        if lost := [f"{own.folder}: none of the photos can be used" for own in people if not done[own].windows]:
            raise InputError("\n".join([*problems, *lost, f"{out} is unchanged"]))
        hashes = PhotoHashes.join([each for own in people if (each := done[own].hashes)])
        return {own.name: windows for own in people if (windows := done[own].windows)}, hashes, problems


def _out_of_reach(person: Person, cache: Cache, name: str, key: str) -> list[Path]:
    """The photos behind the person's earlier results that have not been removed, but cannot be read for now."""
    photos: list[Path] = []
    for entry in cache.entries(name):
        if entry.key != key:
            known = None  # another release's result may not say which photos it had
            with suppress(InputError):
                known = archive.load(PersonWindows, entry.path).photos
            photos += person.photos if known is None else [person.folder / each for each in known]
    return [photo for photo in photos if is_out_of_reach(photo)]


def _clear_drafts(out: Path, cache: Path) -> None:
    """Delete the parts of models and windows that killed runs have left, those of release 0.1.0 among them."""
    clear_drafts(out.parent)
    of_model = (
        path for path in out.parent.glob(".*.part") if re.fullmatch(rf"\.{re.escape(out.name)}\.\d+\.part", path.name)
    )
    for path in (*of_model, *cache.glob(f".{_ANY_PERSON}.*.part")):
        if archive.is_begun(path):
            path.unlink()


def _cache_name(name: str) -> str:
    return f"person-{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}"


def _cache_key(person: Person, key: str) -> str:
    """The photos' names count too, since the cached messages give them."""
    photos = [photo.relative_to(person.folder).as_posix() for photo in person.photos]
    return key_of(key, person.fingerprint, photos)


def _names_in(model: Path) -> tuple[str, ...]:
    try:
        return Identifier.load(model).names if model.exists() else ()
    except InputError as error:
        raise InputError(f"{error}; it is left alone, so choose another --out") from None


def _windows_of(sampler: WindowSampler, person: Person) -> PersonWindows:
    face_crops, problems, hashes = read_face_crops(person.photos, sampler.detector)
    return PersonWindows(
        sampler.of_person(person, face_crops) if face_crops or person.meshes else None,
        tuple(problem.removeprefix(f"{person.folder}{os.sep}") for problem in problems),
        hashes,
        tuple(photo.relative_to(person.folder).as_posix() for photo in person.readable),
    )
