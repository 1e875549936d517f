"""From a folder for each person to an identifier, keeping what need not be worked out again."""

import hashlib
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from facewright.synth.errors import InputError
from facewright.synth.folders import locked, require_vacant
from facewright.synth.parallel import ordered_map
from facewright.train import archive
from facewright.train.components.windows import Windows
from facewright.train.identification.identifier import Identifier
from facewright.train.identification.people import KEPT_SUFFIX, Person, ReadMesh, folders_of_people, read_people
from facewright.train.identification.sitters import read_sittings
from facewright.train.identification.strangers import cached_strangers
from facewright.train.identification.studio import Studio
from facewright.train.identification.training import IdentifierTrainer
from facewright.train.stages import key_of, stored
from facewright.train.work import progress

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Studied:
    windows: Windows | None  # None if no photo could be used
    faults: tuple[str, ...] = ()  # the photos that were left out, by their paths in the folder, each with the cause


@dataclass(frozen=True, eq=False)
class Enrolment:
    studio: Studio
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
        require_vacant(kept, *(path.name for path in kept.glob("*person-*")))
        with locked(kept):
            # First of all, so that a fault in someone else's photos cannot keep a removed person's windows.
            for path in kept.glob("*person-*"):
                if path.name.partition(".")[0] not in map(_label, names):
                    path.unlink()
            for name in sorted(set(earlier) - set(names)):
                log.warning("%s is no longer in %s: their data is deleted, and a new model drops them", name, folder)
            people, faults = self._studied(read_people(folders, self.read_mesh), kept, out)
            strangers = cached_strangers(self.studio, self.key, self.jobs)
            identifier = self.trainer.fit(self.studio.detector, people, strangers, self.jobs).identifier
            identifier.save(out)
        return identifier, faults

    def _studied(self, people: Sequence[Person], kept: Path, out: Path) -> tuple[dict[str, Windows], list[str]]:
        key = self.studio.people_key(self.key)
        paths = {own: kept / _file_name(own, key) for own in people}
        for stale in set(kept.glob("person-*")) - set(paths.values()):
            stale.unlink()
        studied = {person: own for person, path in paths.items() if (own := stored(Studied, path))}
        new = [person for person in people if person not in studied]
        results = ordered_map(partial(_study, self.studio), new, self.jobs if len(new) > 2 else 1)
        for person, result in zip(new, progress(results, "people", len(new)), strict=True):
            archive.save(result, paths[person], compress=False)
            studied[person] = result
        faults = [f"{person.folder}{os.sep}{fault}" for person in people for fault in studied[person].faults]
        faults += [fault for person in people for fault in person.faults]
        if lost := [f"{own.folder}: none of the photos can be used" for own in people if not studied[own].windows]:
            raise InputError("\n".join([*faults, *lost, f"{out} is unchanged"]))
        return {own.name: windows for own in people if (windows := studied[own].windows)}, faults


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


def _study(studio: Studio, person: Person) -> Studied:
    sittings, faults = read_sittings(person.photos, studio.detector)
    faults = [fault.removeprefix(f"{person.folder}{os.sep}") for fault in faults]
    return Studied(studio.of_person(person, sittings) if sittings or person.meshes else None, tuple(faults))
