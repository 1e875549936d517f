"""The folders of those who are to be enrolled."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from facewright.synth.errors import InputError
from facewright.synth.files import digest, find_files
from facewright.synth.heads.mesh_links import MESH_SUFFIXES
from facewright.synth.heads.population import Population
from facewright.synth.images import find_images


@dataclass(frozen=True)
class Person:
    folder: Path
    photos: tuple[Path, ...]
    meshes: Population | None = field(compare=False)  # in place of photos

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def fingerprint(self) -> str:
        return self.meshes.fingerprint if self.meshes else digest(photo for photo in self.photos if photo.exists())


def folders_of_people(folder: Path) -> list[Path]:
    if loose := [path for path in find_images(folder) + find_files(folder, MESH_SUFFIXES) if path.parent == folder]:
        raise InputError(f"{loose[0]}: it belongs to nobody; put each person's files in a folder with their name")
    return sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))


def read_people(folders: list[Path], read_meshes: Callable[[Path], Population]) -> list[Person]:
    """The images in a folder that holds a mesh are taken for its textures."""
    people: dict[str, Person] = {}
    for folder in folders:
        meshes, photos = find_files(folder, MESH_SUFFIXES), tuple(find_images(folder))
        if len(meshes) > 1 or not (meshes or photos):
            raise InputError(f"{folder}: a person needs photos or one mesh; it has {len(meshes) or 'neither'}")
        person = Person(folder, (), read_meshes(meshes[0])) if meshes else Person(folder, photos, None)
        if (twin := people.setdefault(person.fingerprint, person)) is not person:
            raise InputError(f"{folder}: it holds the same files as {twin.folder}")
    return list(people.values())
