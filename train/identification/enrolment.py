"""From a folder for each person to an identifier, caching what need not be computed again."""

import hashlib
import logging
import os
import re
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from facewright.core.cache import Cache, UserCache, key_of
from facewright.core.drafts import clear_drafts
from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.core.folders import LOCK, locked, require_vacant
from facewright.core.ledger import Ledger
from facewright.core.parallel import one_thread, ordered_map
from facewright.core.threads import progress
from facewright.models import archive
from facewright.models.identification.gallery import GalleryIdentifier
from facewright.models.identification.identifier import Identifier
from facewright.models.identification.photo_hashes import PhotoHashes
from facewright.models.loading import fingerprint
from facewright.models.pipeline import foreign_parts, landmark_model_of
from facewright.synth.fitting.face_crop import FaceCrop
from facewright.train.identification.examples import Examples, ExampleSampler, PersonExamples
from facewright.train.identification.gallery_training import GalleryTrainer, Strangers
from facewright.train.identification.misfiled import Portraits, check_folders
from facewright.train.identification.people import (
    CACHE_SUFFIX,
    Person,
    ReadMesh,
    folders_of_people,
    is_out_of_reach,
    read_people,
)
from facewright.train.identification.photo_subjects import read_face_crops
from facewright.train.identification.sampling import with_mirror_images
from facewright.train.identification.training import IdentifierTrainer

log = logging.getLogger(__name__)
_ANY_PERSON = f"person-{'[0-9a-f]' * 16}"
_REMOVED = "%s no longer holds %s: their data in %s is deleted, and %s drops them once this enrolment succeeds"
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class PersonRecord:
    """What is cached for one person. Paths start from their folder.

    Attributes:
        photos: The paths of the photos that could be read.
        problems: The path of each photo without one usable face, with the cause.
        usable: The paths of the others.
        portraits: Their faces, if there are any.
        hashes: Their hashes.
        learned: The indices of those that show this person.
        examples: What the identifier learns from, once that has been made.
    """

    photos: tuple[str, ...]
    problems: tuple[str, ...]
    usable: tuple[str, ...]
    portraits: Portraits | None
    hashes: PhotoHashes
    learned: tuple[int, ...] = ()
    examples: PersonExamples | None = None


@dataclass(frozen=True, eq=False)
class Enrolment:
    """Trains an identifier on folders of people.

    With a model of the user's own in the sampler, examples are made in this process, and anew in every run, since
    nothing tells whether that model has changed.

    Attributes:
        sampler: Makes the examples of people and of strangers.
        trainer: Fits a gallery to them.
        read_mesh: Opens the mesh of a person who has one.
        jobs: The number of workers; None is one for each core.
        checks_folders: Whether to look for misfiled photos, and for people who have two folders.
        component_trainer: If given, it fits the papers' identifier in place of the gallery.
    """

    sampler: ExampleSampler
    trainer: GalleryTrainer
    read_mesh: ReadMesh
    jobs: int | None
    checks_folders: bool = True
    component_trainer: IdentifierTrainer | None = None

    def run(self, folder: Path, out: Path) -> tuple[Identifier, list[str]]:
        """Enrol the people in `folder`, and write the model to `out`.

        Returns the identifier, and a message for each photo that was left out and for each folder that is in doubt.
        """
        folders, cache = folders_of_people(folder), Cache(out.with_suffix(CACHE_SUFFIX), archive)
        names = tuple(own.name for own in folders)
        replaced = _identifier_in(out)
        earlier = replaced.names if replaced else ()
        if earlier and not set(earlier) & set(names):
            raise InputError(
                f"{out} holds a gallery with nobody from {folder}: choose another --out, "
                f"or give up that gallery by deleting {out}" + (f" and {cache.folder}" if cache.folder.exists() else "")
            )
        if not names:
            raise InputError(f"{folder}: it holds no folder of a person")
        had_own_embedder = isinstance(replaced, GalleryIdentifier) and not replaced.components
        if had_own_embedder and (self.trainer.scales or self.component_trainer):
            log.warning("%s was enrolled with your own embedder, and now loses it; give --embedder to keep it", out)
        if not (cache.folder / LOCK).exists():
            require_vacant(cache.folder, *(entry.path.name for entry in cache.entries(_ANY_PERSON)))
        with locked(cache.folder), one_thread():
            ledger = Ledger(cache.folder)
            if not ledger.lists(out) and archive.is_intact(out):  # the folder is younger than the model
                ledger.record(out, digest([out]))
            ledger.require_replaceable([out])
            _clear_drafts(out, cache.folder)
            # This comes first, so that a problem with someone else's photos cannot keep a removed person's data.
            wanted = set(map(_cache_name, names))
            for entry in cache.entries(_ANY_PERSON):
                if entry.name not in wanted:
                    cache.discard(entry)
            removed = "; ".join(sorted(set(earlier) - set(names)))
            if removed:
                log.warning(_REMOVED, folder, removed, cache.folder, out)
            try:
                people, hashes, problems = self._people(read_people(folders, self.read_mesh), cache)
                identifier = replace(self._fit(people), photos=hashes)
            except InputError as error:
                if not replaced:
                    raise
                still = f", and still names {removed}" if removed else ""
                raise InputError(f"{error}\n{out} is unchanged{still}") from None
            with ledger.replacing(out) as file:
                identifier.write(file)
        return identifier, problems

    def _fit(self, people: Mapping[str, PersonExamples]) -> Identifier:
        detector = self.sampler.window_sampler.detector
        if not self.component_trainer:
            return self.trainer.fit(detector, self.sampler.embedder, people, self._strangers, self.jobs)
        windows = {name: own.windows(0) for name, own in people.items()}
        strangers = with_mirror_images(self._stranger_examples().windows[0])
        return self.component_trainer.fit(detector, windows, strangers, self.jobs).identifier

    @cached_property
    def _embedding_key(self) -> tuple[object, ...]:
        return fingerprint(self.sampler.embedder) or uuid.uuid4().hex, self.sampler.windows

    @cached_property
    def _strangers_key(self) -> str:
        """Of the detector, only the landmark model takes part in them."""
        sampler = self.sampler.window_sampler
        landmarks = fingerprint(landmark_model_of(sampler.detector)) or ""
        return key_of(sampler.strangers_key(landmarks), self._embedding_key)

    @cached_property
    def _strangers(self) -> Strangers:
        def summarise() -> Strangers:
            return self.trainer.summarise(self._stranger_examples(), self.jobs)

        key = key_of(self._strangers_key, [(scale.features, scale.parts) for scale in self.trainer.scales])
        return self._cached("stranger-statistics", key, Strangers, summarise)

    def _stranger_examples(self) -> Examples:
        compute = partial(self.sampler.of_strangers, 1 if self.sampler.is_foreign else self.jobs)
        return self._cached("strangers", self._strangers_key, Examples, compute)

    def _cached(self, name: str, key: str, kind: type[Result], compute: Callable[[], Result]) -> Result:
        """The strangers show no real person, so the user's cache holds them, unless the user's own model takes part."""
        models = landmark_model_of(self.sampler.window_sampler.detector), self.sampler.embedder
        if any(map(foreign_parts, models)):
            return compute()
        return UserCache(archive).get_or_compute(name, key, kind, compute)

    def _each(self, function: Callable[[Item], Result], items: Sequence[Item], title: str) -> Iterator[Result]:
        jobs = self.jobs if len(items) > 2 and not self.sampler.is_foreign else 1
        return progress(ordered_map(function, items, jobs), title, len(items))

    def _people(
        self, people: Sequence[Person], cache: Cache
    ) -> tuple[dict[str, PersonExamples], PhotoHashes, list[str]]:
        sampler = self.sampler.window_sampler
        common = key_of(sampler.people_key(fingerprint(sampler.detector) or uuid.uuid4().hex), self._embedding_key)
        slots = {person: (_cache_name(person.name), _cache_key(person, common)) for person in people}
        records = {person: own for person, slot in slots.items() if (own := cache.get(*slot, PersonRecord))}
        new = [person for person in people if person not in records]
        if missed := sorted({photo for person in new for photo in _out_of_reach(person, cache, *slots[person])}):
            causes = (f"{photo}: it was enrolled, but is out of reach now; mend it, or delete it" for photo in missed)
            raise InputError("\n".join(causes))
        face_crops: dict[Person, list[FaceCrop]] = {}
        for person, read in zip(new, self._each(partial(_read, self.sampler), new, "photos"), strict=True):
            records[person], face_crops[person] = read
        problems = [f"{person.folder}{os.sep}{problem}" for person in people for problem in records[person].problems]
        problems += [problem for person in people for problem in person.problems]
        problems = [f"{problem}; the photo was left out" for problem in problems]
        if lost := [own.folder for own in people if not (own.meshes or records[own].usable)]:
            causes = (f"{folder}: none of the photos can be used" for folder in lost)
            raise InputError("\n".join([*problems, *causes]))

        portraits = {person.name: faces for person in people if (faces := records[person].portraits)}
        findings, tasks = check_folders(portraits if self.checks_folders else {}, self._strangers.vectors), []
        for person in people:
            record, misfiled = records[person], findings.misfiled.get(person.name, {})
            learned = tuple(index for index in range(len(record.usable)) if index not in misfiled)
            if not record.examples or record.learned != learned:
                tasks.append((person, replace(record, learned=learned, examples=None), face_crops.pop(person, None)))
        for task, record in zip(tasks, self._each(partial(_with_examples, self.sampler), tasks, "people"), strict=True):
            cache.put(*slots[task[0]], record)
            records[task[0]] = record
        examples = {person.name: made for person in people if (made := records[person].examples)}
        hashes = PhotoHashes.join([records[person].hashes.take(records[person].learned) for person in people])
        for first, second in findings.alike:
            log.warning("%s and %s look much alike: if they are one person, merge their folders", first, second)
        usable = {person.name: [person.folder / each for each in records[person].usable] for person in people}
        return examples, hashes, problems + findings.messages({own.name: own.folder for own in people}, usable)


def _out_of_reach(person: Person, cache: Cache, name: str, key: str) -> list[Path]:
    """The photos behind the person's earlier results that have not been removed, but cannot be read for now."""
    photos: list[Path] = []
    for entry in cache.entries(name):
        if entry.key != key:
            known = None  # another release's result may have another form
            with suppress(InputError):
                known = archive.load(PersonRecord, entry.path).photos
            photos += person.photos if known is None else [person.folder / each for each in known]
    return [photo for photo in photos if is_out_of_reach(photo)]


def _clear_drafts(out: Path, cache: Path) -> None:
    """Delete the parts of models and records that killed runs have left, those of release 0.1.0 among them."""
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


def _identifier_in(model: Path) -> Identifier | None:
    try:
        return Identifier.load(model) if model.exists() else None
    except InputError as error:
        raise InputError(f"{error}; it is left alone, so choose another --out") from None


def _read(sampler: ExampleSampler, person: Person) -> tuple[PersonRecord, list[FaceCrop]]:
    paths, face_crops, problems, hashes = read_face_crops(person.photos, sampler.window_sampler.detector)
    portraits = sampler.portraits(face_crops) if face_crops else None
    readable, usable = (
        tuple(own.relative_to(person.folder).as_posix() for own in each) for each in (person.readable, paths)
    )
    causes = tuple(problem.removeprefix(f"{person.folder}{os.sep}") for problem in problems)
    return PersonRecord(readable, causes, usable, portraits, hashes), face_crops


def _with_examples(sampler: ExampleSampler, task: tuple[Person, PersonRecord, list[FaceCrop] | None]) -> PersonRecord:
    """The face crops are None if the record came from the cache."""
    person, record, face_crops = task
    face_crops = _read(sampler, person)[1] if face_crops is None else face_crops
    vectors = record.portraits.vectors[list(record.learned)] if record.portraits else np.empty((0, 0), np.float32)
    return replace(record, examples=sampler.of_person(person, [face_crops[n] for n in record.learned], vectors))
