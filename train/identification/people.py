"""The folders of those who are to be enrolled."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.synth.errors import InputError
from facewright.synth.files import digest, find_files
from facewright.synth.heads.mesh_links import MESH_SUFFIXES
from facewright.synth.images import find_images

if TYPE_CHECKING:
    from facewright.synth.heads.scans import MeshPopulation

KEPT_SUFFIX = ".enrolled"  # of the folder beside a model, which may well lie among the people's
ReadMesh = Callable[[Path], "MeshPopulation"]


@dataclass(frozen=True)
class Person:
    folder: Path
    photos: tuple[Path, ...]
    meshes: "MeshPopulation | None" = field(compare=False)  # in place of photos
    unused: tuple[Path, ...] = ()  # images beside a mesh that are not its textures

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def fingerprint(self) -> str:
        return self.meshes.fingerprint if self.meshes else digest(p for p in self.photos if os.access(p, os.R_OK))

    @property
    def faults(self) -> list[str]:
        cause = "it lies beside a mesh that does not use it (for a texture, see `facewright annotate --texture`)"
        return [f"{image}: {cause}" for image in self.unused]


def folders_of_people(folder: Path) -> list[Path]:
    if loose := [path for path in find_images(folder) + find_files(folder, MESH_SUFFIXES) if path.parent == folder]:
        raise InputError(f"{loose[0]}: it belongs to nobody; put each person's files in a folder with their name")
    folders = (path for path in folder.iterdir() if path.is_dir() and path.suffix != KEPT_SUFFIX)
    return sorted(path for path in folders if not path.name.startswith("."))


def read_people(folders: list[Path], read_mesh: ReadMesh) -> list[Person]:
    people: dict[str, Person] = {}
    for folder in folders:
        meshes, photos = find_files(folder, MESH_SUFFIXES), tuple(find_images(folder))
        if len(meshes) > 1 or not (meshes or photos):
            raise InputError(f"{folder}: a person needs photos or one mesh; it has {len(meshes) or 'neither'}")
        person = _with_mesh(folder, read_mesh(meshes[0]), photos) if meshes else Person(folder, photos, None)
        if (twin := people.setdefault(person.fingerprint, person)) is not person:
            raise InputError(f"{folder}: it holds the same files as {twin.folder}")
    return list(people.values())


def _with_mesh(folder: Path, mesh: "MeshPopulation", images: tuple[Path, ...]) -> Person:
    """The pictures that `fit` and `annotate` write beside a mesh count as its own."""
    own = {path.resolve() for path in mesh.files}
    own |= {mesh.paths[0].with_suffix(suffix).resolve() for suffix in (".fit.jpg", ".points.check.png")}
    return Person(folder, (), mesh, tuple(image for image in images if image.resolve() not in own))
