"""The reader of each mesh format, by the file's suffix, and the checks that all formats share."""

from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.readers import gltf, limits, obj, ply, stl
from facewright.synth.heads.readers.piece import Piece


class MeshReader(Protocol):
    """What the module of each format provides. The functions below that have the same names describe it."""

    def read_pieces(self, path: Path, *, colors: bool = True, alpha: bool = False) -> list[Piece]: ...
    def read_vertices(self, path: Path) -> NDArray[np.float64]: ...
    def linked_files(self, path: Path, *, colors: bool = True, alpha: bool = False) -> list[Path]: ...


READERS: dict[str, MeshReader] = {".obj": obj, ".ply": ply, ".glb": gltf, ".gltf": gltf, ".vrm": gltf, ".stl": stl}
MESH_SUFFIXES = tuple(READERS)
FBX_SUFFIX = ".fbx"
FBX_ADVICE = "FBX is not read; export it as GLB, which Blender does under File > Export > glTF 2.0"


def check_mesh_file(path: Path) -> None:
    """Refuse the file at `path` for whatever shows without reading it."""
    if not path.is_file():
        raise InputError(f"{path}: {'a folder; name the mesh in it' if path.is_dir() else 'no such file or folder'}")
    if path.suffix.lower() == FBX_SUFFIX:
        raise InputError(f"{path}: {FBX_ADVICE}")
    if path.suffix.lower() not in READERS:
        raise InputError(f"{path}: not a mesh; the formats are {', '.join(MESH_SUFFIXES)}")
    size = path.stat().st_size
    if not size:
        raise InputError(f"{path}: the file is empty")
    if size > limits.MAX_BYTES:
        raise InputError(f"{path}: {size / 1e6:.0f} MB is over the limit of {limits.MAX_BYTES / 1e6:.0f} MB for a mesh")


def is_gltf(path: Path) -> bool:
    """Whether `path` has the suffix of a glTF file."""
    return READERS.get(path.suffix.lower()) is gltf


def read_pieces(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Piece]:
    """The triangles of the file at `path`, by material. Without `colors`, no image is read or has to be there.

    With `alpha`, materials have the opacity that an OBJ or a glTF file gives them. Otherwise all are opaque.
    """
    reader = _reader(path)
    pieces = reader.read_pieces(path, colors=colors, alpha=alpha)
    if not pieces:
        cause = "it has points but no faces" if len(reader.read_vertices(path)) else "it has no triangles"
        raise InputError(f"{path}: {cause}")
    for piece in pieces:
        _check_finite(piece.vertices, path)
    return pieces


def read_vertices(path: Path) -> NDArray[np.float64]:
    """Only the (V, 3) vertices of the file at `path`, numbered as in it."""
    vertices = _reader(path).read_vertices(path)
    if not len(vertices):
        raise InputError(f"{path}: it has no vertices")
    _check_finite(vertices, path)
    return vertices


def linked_files(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Path]:
    """The material libraries, buffers and colour images that the file at `path` uses.

    A missing one is an error. Without `colors`, only a missing buffer is. With `alpha`, images of opacity count too.
    """
    return _reader(path).linked_files(path, colors=colors, alpha=alpha)


def _reader(path: Path) -> MeshReader:
    check_mesh_file(path)
    return READERS[path.suffix.lower()]


def _check_finite(vertices: NDArray[np.float64], path: Path) -> None:
    if not (np.abs(vertices) < np.finfo(np.float32).max).all():
        raise InputError(f"{path}: some vertices are NaN or infinite")
