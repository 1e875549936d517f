"""Stanford PLY files."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.readers.assembly import check_indices, from_the_top, linear_colors, split, unit_colors
from facewright.synth.heads.readers.limits import check_triangle_count
from facewright.synth.heads.readers.links import check_textures, locate, missing_color_file
from facewright.synth.heads.readers.piece import Piece
from facewright.synth.heads.readers.ply_elements import PlyElement, PlyHeader, read_elements, read_header
from facewright.synth.heads.readers.polygons import positions_in_runs, triangle_counts, triangulate
from facewright.synth.heads.readers.textures import read_texture
from facewright.synth.render.mesh import Material

_COLOR_NAMES = [
    ("red", "green", "blue"),
    ("diffuse_red", "diffuse_green", "diffuse_blue"),
    ("r", "g", "b"),
    ("diffuse_r", "diffuse_g", "diffuse_b"),
    ("color_r", "color_g", "color_b"),
    ("ambient_red", "ambient_green", "ambient_blue"),
]
_UV_NAMES = [("s", "t"), ("u", "v"), ("texture_u", "texture_v"), ("texture_s", "texture_t")]
_INDEX_NAMES = ("vertex_indices", "vertex_index")
_ABSENT = PlyElement(0)


def read_pieces(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Piece]:
    """The triangles of the file at `path`, by texture. Without `colors`, no image is read or has to be there.

    They are opaque, whatever `alpha` says.
    """
    header = read_header(path)
    check_triangle_count(header.elements.get("face", _ABSENT).count, path)
    textures = _textures(path, header, colors)
    elements = read_elements(path, header)
    vertex, face = elements.get("vertex", _ABSENT), elements.get("face", _ABSENT)
    vertices = _positions(vertex, path)
    indices, sizes = _polygons(face, path) if face.count else _strips(elements.get("tristrips", _ABSENT), path)
    counts = triangle_counts(sizes)
    check_triangle_count(int(counts.sum()), path)
    check_indices(indices, len(vertices), "vertex", path)
    corners = triangulate(vertices, indices, sizes)

    uvs, vertex_colors, face_colors = _corner_uvs(elements, indices, sizes), _colors(vertex), _colors(face)
    if vertex_colors is not None and face_colors is not None and np.ptp(face_colors, axis=0).any():
        vertex_colors = vertex_colors if np.ptp(vertex_colors, axis=0).any() else None  # one colour is a filler
    whole = Piece(
        vertices,
        indices[corners].astype(np.int32),
        uvs=None if uvs is None else from_the_top(uvs)[corners],
        colors=None if vertex_colors is None else linear_colors(vertex_colors),
        face_colors=None if face_colors is None else np.rint(face_colors * 255).astype(np.uint8).repeat(counts, 0),
    )
    numbers = face.values["texnumber"] if face.count and "texnumber" in face.values else np.zeros(len(sizes))
    pieces = []
    for number, piece in split(whole, numbers.astype(np.int32).repeat(counts)):
        if colors and textures and piece.uvs is not None and number >= 0:
            if number >= len(textures):
                raise InputError(f"{path}: a face has texnumber {number}, but only {len(textures)} textures are named")
            material = Material(read_texture(textures[number]))
            pieces.append(replace(piece, material=material, has_image=True, colors=None, face_colors=None))
        else:
            pieces.append(piece)
    return pieces


def read_vertices(path: Path) -> NDArray[np.float64]:
    """Only the (V, 3) vertices of the file at `path`, numbered as in it."""
    return _positions(read_elements(path, read_header(path)).get("vertex", _ABSENT), path)


def linked_files(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Path]:
    """The textures that the file at `path` uses. With `colors`, a missing one is an error; `alpha` adds none."""
    textures = _textures(path, read_header(path), colors)
    check_textures(textures if colors else [])
    return textures


def _textures(path: Path, header: PlyHeader, required: bool) -> list[Path]:
    vertex, face = (header.elements.get(name, _ABSENT).properties for name in ("vertex", "face"))
    if "texcoord" not in face and not any(u in vertex for u, _ in _UV_NAMES):
        return []
    found = []
    for comment in header.comments:
        if named := re.fullmatch(r"(?i)texturefile:?\s+(.+)", comment):
            name = named[1].replace("<this>", path.stem)  # MeshLab's word for the mesh's own name
            if texture := locate(path, name):
                found.append(texture)
            elif required:
                raise missing_color_file(path, "texture", name)
    return found


def _columns(element: PlyElement, choices: list) -> NDArray | None:
    """The first of these choices of properties that the element has all of, side by side."""
    for names in choices:
        if element.count and all(name in element.values and name not in element.lengths for name in names):
            return np.column_stack([element.values[name] for name in names])
    return None


def _positions(vertex: PlyElement, path: Path) -> NDArray[np.float64]:
    positions = _columns(vertex, [("x", "y", "z")])
    if positions is None:
        raise InputError(f"{path}: it has no vertices with x, y and z")
    return positions.astype(np.float64)


def _polygons(element: PlyElement, path: Path) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The vertex numbers of all corners end to end, and how many each polygon has."""
    for name in _INDEX_NAMES:
        if name in element.lengths:
            return element.values[name].astype(np.int64), element.lengths[name]
    if element.count:
        raise InputError(f"{path}: its faces have no list called {' or '.join(_INDEX_NAMES)}")
    return np.empty(0, np.int64), np.empty(0, np.int64)


def _strips(element: PlyElement, path: Path) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """What `_polygons` gives, from triangle strips that -1 separates."""
    indices, lengths = _polygons(element, path)
    indices = np.insert(indices, np.cumsum(lengths), -1)
    places = positions_in_runs(np.diff(np.flatnonzero(indices < 0), prepend=-1))
    lasts = np.flatnonzero((places >= 2) & (indices >= 0))
    odd = places[lasts] % 2  # every second triangle of a strip runs the other way
    return indices[np.column_stack([lasts - 2 + odd, lasts - 1 - odd, lasts])].ravel(), np.full(len(lasts), 3)


def _corner_uvs(
    elements: dict[str, PlyElement], indices: NDArray[np.int64], sizes: NDArray[np.int64]
) -> NDArray | None:
    """(C, 2), with NaN for the corners of faces that have none."""
    face = elements.get("face", _ABSENT)
    if face.count and "texcoord" in face.lengths:
        whole = face.lengths["texcoord"] == 2 * sizes
        uvs = np.full((len(indices), 2), np.nan, np.float32)
        uvs[whole.repeat(sizes)] = face.values["texcoord"][whole.repeat(face.lengths["texcoord"])].reshape(-1, 2)
        return uvs
    at_vertices = _columns(elements["vertex"], _UV_NAMES)
    return None if at_vertices is None else at_vertices[indices]


def _colors(element: PlyElement) -> NDArray[np.float64] | None:
    """(N, 3) sRGB from 0 to 1."""
    for names in _COLOR_NAMES:
        if (values := _columns(element, [names])) is not None:
            dtype = element.properties[names[0]].dtype
            if dtype.kind == "i" and dtype.itemsize <= 2:  # declared signed, but meant unsigned
                values = values.astype(np.int64) % 256**dtype.itemsize
            return np.nan_to_num(unit_colors(values, whole_numbers=dtype.kind != "f"))
    return None
