"""glTF 2 files: .gltf, .glb, and .vrm, which is a GLB."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.readers.gltf.accessors import Primitive
from facewright.synth.heads.readers.gltf.document import GltfDocument, is_external
from facewright.synth.heads.readers.gltf.material_builder import MaterialBuilder
from facewright.synth.heads.readers.gltf.materials import GltfMaterial
from facewright.synth.heads.readers.gltf.nodes import GltfScene
from facewright.synth.heads.readers.limits import check_triangle_count
from facewright.synth.heads.readers.links import check_textures
from facewright.synth.heads.readers.piece import Piece


def read_pieces(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Piece]:
    """The visible triangles of the default scene of the file at `path`, with a piece for each primitive.

    Without `colors`, no image is needed or decoded, and a surface that is only partly transparent stays whole.
    With `alpha` too it stays whole, and its material has the opacity.
    """
    with _refusing_damage(path):
        scene = GltfScene(GltfDocument.read(path))
        scene.document.external_buffers()
        surfaces = _surfaces(scene, alpha)
        check_triangle_count(sum(scene.instance_count(node) * p.triangle_count for node, p, _ in surfaces), path)
        builder = MaterialBuilder(scene.document, colors, alpha)
        pieces = []
        for node, primitive, material in surfaces:
            for vertices, mirrored in scene.place(node, primitive):
                bare = Piece(vertices, primitive.triangles[:, ::-1] if mirrored else primitive.triangles)
                piece = builder.apply(bare, material, partial(scene.morphed, node, primitive))
                if len(piece.triangles):
                    pieces.append(_without_spare_vertices(piece))
        if not pieces and any(primitive.triangle_count for _, primitive in scene.primitives):
            raise InputError(f"{path}: all of its surfaces are transparent")
        return pieces


def read_vertices(path: Path) -> NDArray[np.float64]:
    """Only the (V, 3) vertices of the default scene of the file at `path`, primitive by primitive."""
    with _refusing_damage(path):
        scene = GltfScene(GltfDocument.read(path))
        filled = [(node, primitive) for node, primitive in scene.primitives if primitive.vertex_count]
        scene.document.check_count(sum(scene.instance_count(node) * p.vertex_count for node, p in filled))
        placed = [vertices for node, primitive in filled for vertices, _ in scene.place(node, primitive)]
        return np.concatenate([np.empty((0, 3)), *placed])


def linked_files(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Path]:
    """The other files that hold the buffers and, with `colors`, the colour images of the file at `path`.

    A missing one is an error. With `alpha`, those of surfaces that are nearly clear count too.
    """
    with _refusing_damage(path):
        document = GltfDocument.read(path)
        buffers, textures = document.external_buffers(), []
        for _, _, material in _surfaces(GltfScene(document), alpha) if colors else []:
            maps = (material.color_map, material.added_map, material.alpha_map)
            images = [texture_map.image_entry(document) for texture_map in maps if texture_map]
            textures += [document.linked_file(image, "texture") for image in images if is_external(image)]
    check_textures(dict.fromkeys(textures))
    return list(dict.fromkeys([*buffers, *textures]))


def _surfaces(scene: GltfScene, alpha: bool) -> list[tuple[int, Primitive, GltfMaterial]]:
    """The node, primitive and material of all that has triangles and is not wholly transparent."""
    found = [(node, p, GltfMaterial.read(scene.document, p.entry.get("material"))) for node, p in scene.primitives]
    seen = [
        (node, p, material)
        for node, p, material in found
        if (alpha and material.is_blended) or not material.is_invisible
    ]
    return [(node, p, material) for node, p, material in seen if p.triangle_count]


def _without_spare_vertices(piece: Piece) -> Piece:
    """Many small primitives may index one long array, and a copy of it for each would exhaust the memory."""
    if len(piece.vertices) <= max(30 * len(piece.triangles), 100_000):
        return piece
    used, numbers = np.unique(piece.triangles, return_inverse=True)
    colors = None if piece.colors is None else piece.colors[used]
    triangles = numbers.reshape(-1, 3).astype(np.int32)
    return replace(piece, vertices=piece.vertices[used], triangles=triangles, colors=colors)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, AttributeError, TypeError, ArithmeticError, RuntimeError, struct.error) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not a glTF file, or a damaged one ({cause})") from error
