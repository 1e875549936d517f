"""The folders of those who are to be enrolled."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.media.images import IMAGE_SUFFIXES, find_images
from facewright.media.search import find_files, holds_drawn_copies
from facewright.synth.heads.readers.formats import MESH_SUFFIXES

if TYPE_CHECKING:
    from facewright.synth.heads.scans import MeshPopulation

CACHE_SUFFIX = ".enrolled"  # of the folder beside a model, which may well lie among the people's
ReadMesh = Callable[[Path], "MeshPopulation"]


@dataclass(frozen=True)
class Person:
    """Someone to enrol.

    Attributes:
        folder: Their folder, whose name is theirs.
        photos: The photos in it.
        meshes: Their one mesh, if they have that in place of photos.
        problems: A message for each image that is left out, with the cause.
    """

    folder: Path
    photos: tuple[Path, ...]
    meshes: "MeshPopulation | None" = field(compare=False)
    problems: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The name of their folder."""
        return self.folder.name

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the contents of their mesh, or of their readable photos."""
        return self.meshes.fingerprint if self.meshes else digest(self.readable)

    @property
    def readable(self) -> list[Path]:
        """The photos that can be opened now."""
        return [photo for photo in self.photos if os.access(photo, os.R_OK)]


def is_out_of_reach(path: Path) -> bool:
    """Whether the file at `path` may still exist though it cannot be read, as on a drive that is not mounted."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return any(each.is_symlink() and not each.exists() for each in (path, *path.parents))
    except OSError:
        return True
    return not os.access(path, os.R_OK)


def folders_of_people(folder: Path) -> list[Path]:
    """The sub-folders of `folder`, one for each person.

    A link that leads nowhere is refused, since it may be someone's.
    """
    files = find_files(folder, {*IMAGE_SUFFIXES, *MESH_SUFFIXES})
    for path in sorted(folder.glob("[!.]*")):
        if path.is_symlink() and not os.path.exists(path):  # noqa: PTH110 (it raises no error)
            raise InputError(f"{path}: it links to {path.readlink()}, which is out of reach; mend or delete the link")
    if loose := [path for path in files if path.parent == folder]:
        raise InputError(f"{loose[0]}: it belongs to nobody; put each person's files in a folder with their name")
    used = {folder / path.relative_to(folder).parts[0] for path in files}
    folders = (path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))
    return sorted(
        path for path in folders if path in used or not (path.suffix == CACHE_SUFFIX or holds_drawn_copies(path))
    )


def read_people(folders: list[Path], read_mesh: ReadMesh) -> list[Person]:
    """A person for each of the `folders`. `read_mesh` opens a mesh file.

    A photo that is in two people's folders is left out of both.
    """
    people: dict[str, Person] = {}
    for folder in folders:
        meshes, photos = find_files(folder, MESH_SUFFIXES), tuple(find_images(folder))
        if len(meshes) > 1 or not (meshes or photos):
            raise InputError(f"{folder}: a person needs photos or one mesh; it has {len(meshes) or 'neither'}")
        person = _with_mesh(folder, read_mesh(meshes[0]), photos) if meshes else Person(folder, photos, None)
        if (other := people.setdefault(person.fingerprint, person)) is not person:
            raise InputError(f"{folder}: it holds the same files as {other.folder}")
    digests = {photo: digest([photo]) for person in people.values() for photo in person.readable}
    owners = Counter(each for person in people.values() for each in {digests[photo] for photo in person.readable})
    shared = {photo for photo, each in digests.items() if owners[each] > 1}
    return [_without_photos(person, shared) for person in people.values()]


def _without_photos(person: Person, shared: set[Path]) -> Person:
    problems = [f"{photo}: someone else's folder holds the same file" for photo in person.photos if photo in shared]
    photos = tuple(photo for photo in person.photos if photo not in shared)
    return replace(person, photos=photos, problems=tuple(problems)) if problems else person


def _with_mesh(folder: Path, mesh: "MeshPopulation", images: tuple[Path, ...]) -> Person:
    """The pictures that `fit` and `annotate` write beside a mesh count as its own."""
    own = {path.resolve() for path in mesh.files}
    own |= {mesh.paths[0].with_suffix(suffix).resolve() for suffix in (".fit.jpg", ".points.check.png")}
    cause = "a person has photos or a mesh, not both (if it is a texture, see `facewright annotate --texture`)"
    return Person(folder, (), mesh, tuple(f"{image}: {cause}" for image in images if image.resolve() not in own))
