"""Parsing mesh files with trimesh, and stepping around what it misreads."""

import copy
import io
import re
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray
from trimesh.exchange.obj import load_obj
from trimesh.resolvers import FilePathResolver

from facewright.core.errors import InputError
from facewright.synth.heads.gltf import GLTF_SUFFIXES, Gltf
from facewright.synth.heads.mesh_links import locate, read_text

MAX_TRIANGLES = 5_000_000


def read_pieces(path: Path, *, split_seams: bool = True) -> list[trimesh.Trimesh]:
    """The file's triangle meshes, each with one material, moved to where their nodes put them.

    Without `split_seams`, a PLY's vertices keep their numbers, at the cost of its texture coordinates.
    """
    try:
        scene = _scene(path, split_seams)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # its parsers fail in many ways on a damaged file
        raise InputError(f"{path}: not {path.suffix[1:].upper()}, or damaged ({error!r})") from error

    placed = [(matrix, scene.geometry[name]) for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry)]
    meshes = [(matrix, shape) for matrix, shape in placed if isinstance(shape, trimesh.Trimesh) and len(shape.faces)]
    if not meshes:
        points = any(len(shape.vertices) for _, shape in placed)
        raise InputError(f"{path}: {'it has points but no faces' if points else 'it has no triangles'}")
    _check_count(sum(len(shape.faces) for _, shape in meshes), path)
    return [_placed(shape, matrix, path) for matrix, shape in meshes]


def check_finite(vertices: NDArray[np.floating], path: Path) -> None:
    if not (np.abs(vertices) < np.finfo(np.float32).max).all():
        raise InputError(f"{path}: some vertices are NaN or infinite")


def _check_count(triangles: int, path: Path) -> None:
    if triangles > MAX_TRIANGLES:
        raise InputError(f"{path}: {triangles:,} triangles are over the limit of {MAX_TRIANGLES:,}")


def _declared_faces(path: Path) -> int:
    """What a PLY's header or a binary STL's says, which is known without the gigabytes that parsing would take."""
    with path.open("rb") as file:
        header = file.read(65536)
    if path.suffix.lower() == ".stl":
        count = int.from_bytes(header[80:84], "little")
        return count if path.stat().st_size == 84 + 50 * count else 0
    return sum(map(int, re.findall(rb"(?m)^element face (\d+)", header.partition(b"end_header")[0])))


class _Resolver(FilePathResolver):
    def get(self, name: str) -> str | bytes:
        path = locate(Path(self.file_path), name)
        if path is None:
            raise FileNotFoundError(name)
        return read_text(path) if path.suffix.lower() == ".mtl" else path.read_bytes()


def _scene(path: Path, split_seams: bool) -> trimesh.Scene:
    kind = path.suffix.lower()
    if kind == ".obj":
        return _obj_scene(path)
    gltf = Gltf.read(path) if kind in GLTF_SUFFIXES else None
    _check_count(gltf.triangles if gltf else _declared_faces(path), path)
    source = io.BytesIO(gltf.to_bytes() if gltf else path.read_bytes())
    scene = trimesh.load_scene(source, kind[1:], _Resolver(str(path)), process=False, fix_texture=split_seams)
    if gltf and gltf.textured and not gltf.textures:
        materials = [getattr(getattr(shape, "visual", None), "material", None) for shape in scene.geometry.values()]
        if not any(getattr(material, "baseColorTexture", None) for material in materials):
            raise InputError(f"{path}: its texture cannot be decoded")
    return scene


def _obj_scene(path: Path) -> trimesh.Scene:
    text = re.sub(r"\n#.*", "", "\n" + read_text(path))  # trimesh would obey a `mtllib` or `usemtl` in a comment
    _check_count(text.count("\nf "), path)
    if 0 <= text.find("\nf -") < text.rfind("\nv "):  # it would count back from the file's last vertex
        raise InputError(f"{path}: several objects with negative indices cannot be read; export with absolute indices")
    parsed = load_obj(io.StringIO(text), _Resolver(str(path)), process=False)
    colored = [piece for piece in parsed.get("geometry", {}).values() if "vertex_colors" in piece]
    if any(piece["vertex_colors"].max() > 2 for piece in colored):  # from 0 to 255, which it would clip to white
        for piece in colored:
            piece["vertex_colors"] /= 255
    return trimesh.load_scene(parsed)


def _placed(shape: trimesh.Trimesh, matrix: NDArray[np.float64], path: Path) -> trimesh.Trimesh:
    declared = shape.metadata.get("_ply_raw", {}).get("face", {}).get("length", 0)
    if len(shape.faces) < declared:
        raise InputError(f"{path}: it is cut short, after {len(shape.faces):,} of {declared:,} faces")
    if shape.vertices.shape[1:] != (3,) or shape.faces.shape[1:] != (3,):
        raise InputError(f"{path}: a vertex or a face has fewer than three numbers")
    if shape.faces.min() < 0 or shape.faces.max() >= len(shape.vertices):
        raise InputError(f"{path}: a face uses a vertex that does not exist")
    if not np.array_equal(matrix, np.eye(4)):
        moved = trimesh.transform_points(shape.vertices, matrix)
        faces = shape.faces[:, ::-1] if np.linalg.det(matrix) < 0 else shape.faces
        shape = trimesh.Trimesh(moved, faces, visual=copy.copy(shape.visual), process=False)
    check_finite(shape.vertices, path)
    return shape
