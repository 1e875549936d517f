"""The user's mesh files, read through trimesh."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from trimesh import Trimesh

from facewright.core.errors import InputError
from facewright.synth.heads.mesh_colors import Painter, Texture
from facewright.synth.heads.mesh_links import check_mesh_file, linked_files, read_text
from facewright.synth.heads.mesh_pieces import check_finite, read_pieces
from facewright.synth.heads.topology import face_outwards, weld
from facewright.synth.render.mesh import Mesh


def load_mesh(path: Path | str, texture: Path | str | Texture | None = None) -> Mesh:
    """Every triangle of a file as one welded mesh, in the file's own coordinates.

    `texture` takes the place of the file's own colours. The order of the triangles depends only on the file's topology.
    """
    given = Texture(Path(texture)) if isinstance(texture, Path | str) else texture
    return load_with_material_names(Path(path), given)[0]


def load_with_material_names(path: Path, texture: Texture | None = None) -> tuple[Mesh, list[str]]:
    """What `load_mesh` gives, and the file's name for each of its materials."""
    linked_files(path, need_colors=texture is None or texture.fallback)
    pieces = read_pieces(path)
    painter = Painter(path, texture)
    coats = [painter.coat(piece) for piece in pieces]
    if texture and not texture.fallback and all(getattr(piece.visual, "uv", None) is None for piece in pieces):
        raise InputError(f"{path}: it has no texture coordinates, so {texture.path.name} cannot be put on it")

    counts = [len(piece.faces) for piece in pieces]
    uvs = [np.full((n, 3, 2), 0.5) if coat.uvs is None else coat.uvs for n, coat in zip(counts, coats, strict=True)]
    colors = [
        np.ones(piece.vertices.shape) if coat.colors is None else coat.colors
        for piece, coat in zip(pieces, coats, strict=True)
    ]
    mesh = Mesh(
        *_joined(pieces),
        uvs=np.nan_to_num(np.concatenate(uvs, dtype=np.float32), copy=False, posinf=0, neginf=0),
        materials=tuple(coat.material for coat in coats),
        material_ids=np.arange(len(pieces), dtype=np.int32).repeat(counts),
    )
    if any(coat.colors is not None for coat in coats):
        mesh = replace(mesh, colors=np.concatenate(colors, dtype=np.float32))
    names = [getattr(getattr(piece.visual, "material", None), "name", None) or "" for piece in pieces]
    return face_outwards(weld(mesh)), names


def load_triangles(path: Path) -> NDArray[np.int32]:
    """Only the triangles of `load_mesh`, for which no texture has to be there."""
    vertices, triangles = _joined(read_pieces(path))
    return face_outwards(weld(Mesh(vertices, triangles, np.zeros((len(triangles), 3, 2), np.float32), ()))).triangles


def _joined(pieces: list[Trimesh]) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces[:-1])])
    triangles = np.concatenate([p.faces + start for p, start in zip(pieces, starts, strict=True)], dtype=np.int32)
    return np.concatenate([piece.vertices for piece in pieces], dtype=np.float32), triangles


def load_vertices(path: Path) -> NDArray[np.float32]:
    """Only the (V, 3) vertices, numbered as in the file. For an OBJ this is several times quicker than `load_mesh`."""
    check_mesh_file(path)
    if path.suffix.lower() != ".obj":
        return np.concatenate([piece.vertices for piece in read_pieces(path, split_seams=False)], dtype=np.float32)
    lines = re.findall(r"\nv (.*)", "\n" + read_text(path))
    if not lines:
        raise InputError(f"{path}: it has no vertices")
    try:
        vertices = np.loadtxt(lines, np.float32, usecols=(0, 1, 2), ndmin=2)
    except ValueError as error:
        raise InputError(f"{path}: a vertex is damaged ({error})") from error
    check_finite(vertices, path)
    return vertices
