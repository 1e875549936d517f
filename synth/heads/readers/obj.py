"""Wavefront OBJ files."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.readers import obj_geometry
from facewright.synth.heads.readers.assembly import check_indices, from_the_top, linear_colors, split
from facewright.synth.heads.readers.links import check_textures, missing_color_file
from facewright.synth.heads.readers.mtl import MtlMaterial, find_materials
from facewright.synth.heads.readers.piece import Piece
from facewright.synth.heads.readers.polygons import triangle_counts, triangulate
from facewright.synth.heads.readers.text import read_statements
from facewright.synth.heads.readers.textures import flat, read_opacity, read_texture, with_opacity
from facewright.synth.render.mesh import Material


def read_pieces(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Piece]:
    """The triangles of the file at `path`, by material. Without `colors`, no image is read or has to be there.

    With `alpha`, a material has the opacity of its `d`, and of its `map_d` or its texture's alpha channel.
    """
    text = read_statements(path)
    faces = obj_geometry.read_faces(text, path)
    materials, _ = _materials(text, path, faces.material_names, colors)
    vertices, srgb = obj_geometry.read_vertices(text, path)
    uvs = obj_geometry.read_uvs(text, path)
    del text

    check_indices(faces.vertex_indices, len(vertices), "vertex", path)
    corners = triangulate(vertices, faces.vertex_indices, faces.sizes)
    whole = Piece(vertices, faces.vertex_indices[corners].astype(np.int32))
    if len(uvs):  # some programs write their indices even when they leave the coordinates out
        check_indices(faces.uv_indices[faces.uv_indices != -1], len(uvs), "texture coordinate", path)
        whole = replace(whole, uvs=np.vstack([uvs, [np.nan, np.nan]], dtype=np.float32)[faces.uv_indices[corners]])
    if srgb is not None:
        whole = replace(whole, colors=np.where(np.isnan(srgb), np.float32(np.nan), linear_colors(srgb)))

    image, pieces = cache(_image) if colors else None, []
    for index, piece in split(whole, faces.material_indices.repeat(triangle_counts(faces.sizes))):
        name = faces.material_names[index]
        material = materials.get(name, MtlMaterial())
        if alpha and colors and material.opacity_map and material.opacity_map.path is None:
            raise missing_color_file(path, "texture", material.opacity_map.name)
        pieces.append(_with_material(replace(piece, material_name=name), material, image, alpha))
    return pieces


def read_vertices(path: Path) -> NDArray[np.float64]:
    """Only the (V, 3) vertices of the file at `path`, numbered as in it."""
    return obj_geometry.read_vertices(read_statements(path), path)[0]


def linked_files(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Path]:
    """The libraries and textures that the file at `path` uses. With `colors`, a missing one is an error.

    With `alpha`, images of opacity count too.
    """
    text = read_statements(path)
    parts = obj_geometry.USEMTL.split(text)
    runs = zip(["", *parts[1::2]], parts[::2], strict=True)
    names = dict.fromkeys(name.strip() for name, part in runs if re.search(r"\n *f ", part))
    materials, libraries = _materials(text, path, names, colors)
    textures = [each.texture.path for each in materials.values() if each.texture and each.texture.path]
    textures += [m.opacity_map.path for m in materials.values() if alpha and m.opacity_map and m.opacity_map.path]
    check_textures(textures if colors else [])
    return list(dict.fromkeys([*libraries, *textures]))


def _materials(
    text: str, path: Path, names: Collection[str], colors: bool
) -> tuple[dict[str, MtlMaterial], list[Path]]:
    mapped = re.search(r"\n *vt ", text)
    painted = not mapped and re.search(r"\n *v( +[^\s#]+){6}", text[:65536])
    statements = [line.strip() for line in re.findall(r"\n *mtllib +(\S.*)", text)]
    materials, libraries = find_materials(path, statements, names, required=colors and not painted)
    for material in materials.values():
        if colors and mapped and material.texture and material.texture.path is None:
            raise missing_color_file(path, "texture", material.texture.name)
    return materials, libraries


def _with_material(piece: Piece, material: MtlMaterial, image: Callable[..., Material] | None, alpha: bool) -> Piece:
    """The piece with the first that it has of a texture, vertex colours and a plain colour."""
    texture, opacity = material.texture, material.opacity if alpha else 1.0
    holes = material.opacity_map.path if alpha and material.opacity_map else None
    if piece.uvs is not None:
        uvs = from_the_top(piece.uvs * texture.scale + texture.offset if texture else piece.uvs)
        piece = replace(piece, uvs=uvs)
        if texture and image:  # beside a texture, vertex colours are leftovers
            shown = image(texture.path, texture.levels, (holes, opacity) if alpha else None)
            shown, uvs = _clamped(shown, uvs) if texture.clamped else (shown, uvs)
            return replace(piece, material=shown, has_image=True, uvs=uvs, colors=None)
        if holes and image:
            shown = with_opacity(flat(material.color or 255), read_opacity(holes, or_grey=True), opacity)
            return replace(piece, material=shown, has_image=True, colors=None)
    if piece.colors is not None and not np.isnan(piece.colors).all():
        return replace(piece, colors=np.where(np.isnan(piece.colors), np.nanmean(piece.colors, axis=0), piece.colors))
    plain = None if material.color is None else with_opacity(flat(material.color), None, opacity)
    return replace(piece, material=plain, colors=None)


def _image(path: Path, levels: tuple[float, ...], clear: tuple[Path | None, float] | None) -> Material:
    """`clear` is any image of opacity, which takes the place of the alpha channel, and a factor on it."""
    pixels, (base, gain) = read_texture(path), levels
    if (base, gain) != (0, 1):
        pixels = np.rint(255 * base + gain * np.arange(256)).clip(0, 255).astype(np.uint8)[pixels]
    if clear is None:
        return Material(pixels)
    holes, factor = clear
    return with_opacity(Material(pixels), read_opacity(holes or path, or_grey=holes is not None), factor)


def _clamped(material: Material, uvs: NDArray[np.float32]) -> tuple[Material, NDArray[np.float32]]:
    """The renderers repeat every texture, so this one's edges are drawn out, by at most its own size."""
    uvs, size = uvs.clip(-1, 2), np.array(material.texture.shape[1::-1])
    left, top = before = np.ceil(np.maximum(0.5 - uvs.min(axis=(0, 1)) * size, 0)).astype(int)
    right, bottom = after = np.ceil(np.maximum((uvs.max(axis=(0, 1)) - 1) * size + 0.5, 0)).astype(int)
    if not (before + after).any():
        return material, uvs
    pixels = np.pad(material.texture, ((top, bottom), (left, right), (0, 0)), "edge")
    if isinstance(opacity := material.opacity, np.ndarray):
        opacity = np.pad(
            np.asarray(cv2.resize(opacity, size.tolist()), np.uint8), ((top, bottom), (left, right)), "edge"
        )
    return Material(pixels, opacity=opacity), ((uvs * size + before) / (size + before + after)).astype(np.float32)
