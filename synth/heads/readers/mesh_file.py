"""A mesh file of any format as one mesh that the renderers take."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.readers.formats import read_pieces, read_vertices
from facewright.synth.heads.readers.piece import Piece
from facewright.synth.heads.readers.textures import UNCOLORED, WHITE, TextureFile, palette
from facewright.synth.heads.topology import weld
from facewright.synth.heads.winding import face_outwards
from facewright.synth.render.mesh import Mesh

_FAR_RADII = 64  # up to this many of its own radii from the origin, single precision holds a head to a micron


@dataclass(frozen=True, eq=False)
class MeshFile:
    """What a mesh file holds.

    Attributes:
        mesh: Every triangle, welded and wound outwards, in the file's axes and units and relative to `origin`.
        origin: A (3,) position in the file's coordinates. It is zero unless the mesh lies so far from there, as a
            survey's does, that single precision would lose its shape.
        material_names: The file's name for each of the mesh's materials, or "" where it has none.
    """

    mesh: Mesh
    origin: NDArray[np.float64]
    material_names: list[str]


def load_mesh(path: Path, texture: TextureFile | None = None, *, alpha: bool = False) -> MeshFile:
    """Read the file at `path`. A `texture` takes the place of its own colours where it has texture coordinates.

    With `alpha`, transparency becomes the materials' opacity. Otherwise every surface that is kept is opaque.
    """
    replaces_all = texture is not None and not texture.fallback
    pieces = read_pieces(path, colors=not replaces_all, alpha=alpha)
    if texture is not None:
        covered = [piece.uvs is not None and (replaces_all or not piece.has_image) for piece in pieces]
        if any(covered):
            material = texture.material(alpha)
            pieces = [
                replace(piece, material=material, has_image=True, colors=None) if is_covered else piece
                for piece, is_covered in zip(pieces, covered, strict=True)
            ]
        elif replaces_all:
            raise InputError(f"{path}: it has no texture coordinates, so {texture.path.name} cannot be put on it")
    return _joined(pieces)


def load_triangles(path: Path) -> NDArray[np.int32]:
    """Only the triangles that `load_mesh` gives for `path`. No texture has to be there."""
    return _joined(read_pieces(path, colors=False)).mesh.triangles


def load_vertices(path: Path, origin: ArrayLike = 0) -> NDArray[np.float32]:
    """Only the (V, 3) vertices of the file at `path`, numbered as in it and relative to `origin`."""
    return (read_vertices(path) - np.asarray(origin)).astype(np.float32)


def _joined(pieces: list[Piece]) -> MeshFile:
    pieces = [_with_material_and_uvs(piece) for piece in pieces]
    vertices = np.concatenate([piece.vertices for piece in pieces])
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces[:-1])])
    triangles = np.empty((sum(len(piece.triangles) for piece in pieces), 3), np.int32)
    np.concatenate([piece.triangles + int(start) for piece, start in zip(pieces, starts, strict=True)], out=triangles)
    origin = _local_origin(vertices[triangles[:: len(triangles) // 1000 + 1].ravel()])
    uvs = np.empty((len(triangles), 3, 2), np.float32)
    np.concatenate([np.asarray(piece.uvs) for piece in pieces], out=uvs)
    mesh = Mesh(
        (vertices - origin).astype(np.float32, order="C"),
        triangles,
        uvs if np.isfinite(uvs).all() else np.nan_to_num(uvs, posinf=0, neginf=0),
        tuple(piece.material or UNCOLORED for piece in pieces),
        np.arange(len(pieces), dtype=np.int32).repeat([len(piece.triangles) for piece in pieces]),
    )
    if any(piece.colors is not None for piece in pieces):
        colors = [np.ones(piece.vertices.shape) if piece.colors is None else piece.colors for piece in pieces]
        mesh = replace(mesh, colors=np.ascontiguousarray(np.concatenate(colors, dtype=np.float32)))
    return MeshFile(face_outwards(weld(mesh)), origin, [piece.material_name for piece in pieces])


def _with_material_and_uvs(piece: Piece) -> Piece:
    """The piece with texture coordinates, and with a material for any vertex colours or face colours."""
    if piece.material is None and piece.colors is not None:
        piece = replace(piece, material=WHITE)
    elif piece.material is None and piece.face_colors is not None:
        material, uvs = palette(piece.face_colors)
        return replace(piece, material=material, uvs=uvs)
    if not piece.has_image or piece.uvs is None:  # plain colours share one layout, so that they can be blended
        return replace(piece, uvs=np.broadcast_to(np.float32(0.5), (len(piece.triangles), 3, 2)))
    return piece


def _local_origin(sample: NDArray[np.float64]) -> NDArray[np.float64]:
    """The middle of (N, 3) vertices if they are far from the origin, or else zero. Medians ignore stray specks."""
    middle = np.median(sample, axis=0)
    radius = np.median(np.linalg.norm(sample - middle, axis=1))
    return middle if np.linalg.norm(middle) > _FAR_RADII * radius else np.zeros(3)
