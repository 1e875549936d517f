"""From a folder for each person to an identifier, keeping what need not be worked out again."""

import hashlib
import logging
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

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
from facewright.train.identification.people import (
    KEPT_SUFFIX,
    Person,
    ReadMesh,
    folders_of_people,
    is_out_of_reach,
    read_people,
)
from facewright.train.identification.photo_subjects import read_face_crops
from facewright.train.identification.sampling import WindowSampler
from facewright.train.identification.strangers import cached_strangers
from facewright.train.identification.training import IdentifierTrainer
from facewright.train.kept import discard, keep, kept_files, stored, superseded
from facewright.train.stages import key_of

log = logging.getLogger(__name__)
_ANY_LABEL = f"person-{'[0-9a-f]' * 16}"


@dataclass(frozen=True, eq=False)
class PersonWindows:
    windows: Windows | None  # None if no photo could be used
    faults: tuple[str, ...] = ()  # the photos that were left out, by their paths in the folder, each with the cause
    hashes: PhotoHashes | None = None
    photos: tuple[str, ...] | None = None  # those that could be read, by their paths in the folder


@dataclass(frozen=True, eq=False)
class Enrolment:
    sampler: WindowSampler
    key: str  # a digest of the studio's detector
    trainer: IdentifierTrainer
    read_mesh: ReadMesh
    jobs: int | None

    def run(self, folder: Path, out: Path) -> tuple[Identifier, list[str]]:
        """Write the model, and return it with the faults of any photos that were left out."""
        folders, kept = folders_of_people(folder), out.with_suffix(KEPT_SUFFIX)
        names = tuple(own.name for own in folders)
        earlier = _names_in(out)
        if earlier and not set(earlier) & set(names):
            raise InputError(
                f"{out} holds a gallery with nobody from {folder}: choose another --out, "
                f"or give up that gallery by deleting {out}" + (f" and {kept}" if kept.exists() else "")
            )
        if not names:
            raise InputError(f"{folder}: it holds no folder of a person")
        if not (kept / LOCK).exists():
            require_vacant(kept, *(path.name for path in kept_files(kept, _ANY_LABEL)))
        with locked(kept), one_thread():
            ledger = Ledger(kept)
            if not ledger.lists(out) and archive.is_intact(out):  # the folder is younger than the model
                ledger.record(out, digest([out]))
            ledger.require_replaceable([out])
            _clear_drafts(out, kept)
            # First of all, so that a fault in someone else's photos cannot keep a removed person's windows.
            labels = set(map(_label, names))
            for path in kept_files(kept, _ANY_LABEL):
                if path.name.partition(".")[0] not in labels:
                    discard(path)
            for name in sorted(set(earlier) - set(names)):
                log.warning("%s is no longer in %s: their data is deleted, and a new model drops them", name, folder)
            people, hashes, faults = self._studied(read_people(folders, self.read_mesh), kept, out)
            strangers = cached_strangers(self.sampler, self.key, self.jobs)
            fitted = self.trainer.fit(self.sampler.detector, people, strangers, self.jobs)
            identifier = replace(fitted.identifier, photos=hashes)
            with ledger.replacing(out) as file:
                archive.write(identifier, file)
        return identifier, faults

    def _studied(
        self, people: Sequence[Person], kept: Path, out: Path
    ) -> tuple[dict[str, Windows], PhotoHashes, list[str]]:
        key = self.sampler.people_key(self.key)
        paths = {own: kept / _file_name(own, key) for own in people}
        studied = {person: own for person, path in paths.items() if (own := stored(PersonWindows, path))}
        new = [person for person in people if person not in studied]
        earlier = {person: superseded(paths[person]) for person in new}
        if missed := sorted({photo for person in new for old in earlier[person] for photo in _missed(person, old)}):
            causes = (f"{photo}: it was enrolled, but is out of reach now; mend it, or delete it" for photo in missed)
            raise InputError("\n".join([*causes, f"{out} is unchanged"]))
        results = ordered_map(partial(_study, self.sampler), new, self.jobs if len(new) > 2 else 1)
        for person, result in zip(new, progress(results, "people", len(new)), strict=True):
            if result.windows:
                for old in earlier[person]:
                    discard(old)
                keep(result, paths[person])
            studied[person] = result
        faults = [f"{person.folder}{os.sep}{fault}" for person in people for fault in studied[person].faults]
        faults += [fault for person in people for fault in person.faults]
        if lost := [f"{own.folder}: none of the photos can be used" for own in people if not studied[own].windows]:
            raise InputError("\n".join([*faults, *lost, f"{out} is unchanged"]))
        hashes = PhotoHashes.join([each for own in people if (each := studied[own].hashes)])
        return {own.name: windows for own in people if (windows := studied[own].windows)}, hashes, faults


def _missed(person: Person, earlier: Path) -> list[Path]:
    """The photos behind an `earlier` result that have not been removed, but cannot be read for now."""
    studied = stored(PersonWindows, earlier)
    if studied is None:
        return []
    photos = person.photos if studied.photos is None else [person.folder / name for name in studied.photos]
    return [photo for photo in photos if is_out_of_reach(photo)]


def _clear_drafts(out: Path, kept: Path) -> None:
    """Delete the parts of models and windows that killed runs have left, those of release 0.1.0 among them."""
    clear_drafts(out.parent)
    of_model = (
        path for path in out.parent.glob(".*.part") if re.fullmatch(rf"\.{re.escape(out.name)}\.\d+\.part", path.name)
    )
    for path in (*of_model, *kept.glob(f".{_ANY_LABEL}.*.part")):
        if archive.is_begun(path):
            path.unlink()


def _label(name: str) -> str:
    return f"person-{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}"


def _file_name(person: Person, key: str) -> str:
    """The photos' names count too, since the faults that are kept give them."""
    photos = [photo.relative_to(person.folder).as_posix() for photo in person.photos]
    return f"{_label(person.name)}.{key_of(key, person.fingerprint, photos)}.npz"


def _names_in(model: Path) -> tuple[str, ...]:
    try:
        return Identifier.load(model).names if model.exists() else ()
    except InputError as error:
        raise InputError(f"{error}; it is left alone, so choose another --out") from None


def _study(sampler: WindowSampler, person: Person) -> PersonWindows:
    face_crops, faults, hashes = read_face_crops(person.photos, sampler.detector)
    return PersonWindows(
        sampler.of_person(person, face_crops) if face_crops or person.meshes else None,
        tuple(fault.removeprefix(f"{person.folder}{os.sep}") for fault in faults),
        hashes,
        tuple(photo.relative_to(person.folder).as_posix() for photo in person.readable),
    )
