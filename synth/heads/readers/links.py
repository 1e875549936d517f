"""Finding the files that a mesh file names."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from facewright.core.errors import InputError
from facewright.media.images import open_image


def locate(mesh_path: Path, name: str) -> Path | None:
    """The file that the one at `mesh_path` means by `name`, which may have been written on another computer."""
    name = name.strip().strip('"').replace("\\", "/")
    for spelling in (name, unquote(name)):
        parts = PurePosixPath(spelling).parts
        for start in range(len(parts)):  # the whole path, then ever shorter ends of it
            path = mesh_path.parent.joinpath(*parts[start:])
            if path.is_file():
                return path
            for other in sorted(path.parent.glob("*")):
                if other.name.casefold() == path.name.casefold() and other.is_file():
                    return other
    return None


def check_textures(paths: Iterable[Path]) -> None:
    """Refuse any of the files at `paths` whose header is not an image's."""
    for path in paths:
        open_image(path).close()


def missing_color_file(mesh_path: Path, kind: str, name: str) -> InputError:
    """The error for a `kind` of file, such as "texture", that the mesh at `mesh_path` calls `name` and lacks."""
    return InputError(f'{mesh_path}: its {kind} {name} is missing; restore it, or give a "texture" in the sidecar')
