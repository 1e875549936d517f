"""The files that a mesh file names. trimesh passes over a missing one in silence, so they are looked up here."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from facewright.core.errors import InputError
from facewright.media.images import open_image
from facewright.synth.heads.gltf import GLTF_SUFFIXES, Gltf

MAX_BYTES = 500_000_000
MESH_SUFFIXES = (".obj", ".ply", *GLTF_SUFFIXES, ".stl")
_MAP_OPTIONS = re.compile(r"^(-\w+(\s+(-?[\d.]+|on|off))+\s+)+")  # as in `map_Kd -s 1 1 1 skin.jpg`


def check_mesh_file(path: Path) -> None:
    """Refuse what can be refused without reading the file."""
    if not path.is_file():
        raise InputError(f"{path}: {'a folder; name the mesh in it' if path.is_dir() else 'no such file or folder'}")
    if path.suffix.lower() not in MESH_SUFFIXES:
        raise InputError(f"{path}: not a mesh; the formats are {', '.join(MESH_SUFFIXES)}")
    size = path.stat().st_size
    if not size:
        raise InputError(f"{path}: the file is empty")
    if size > MAX_BYTES:
        raise InputError(f"{path}: {size / 1e6:.0f} MB is over the limit of {MAX_BYTES / 1e6:.0f} MB for a mesh")


def read_text(path: Path) -> str:
    """An OBJ or MTL file's text. Bytes that are not UTF-8 survive, as they may be part of a file's name."""
    return path.read_text("utf-8-sig", "surrogateescape").replace("\t", " ")


def locate(mesh: Path, name: str) -> Path | None:
    """The file that `mesh` means by `name`, which may have been written on another computer."""
    name = _MAP_OPTIONS.sub("", name.strip()).strip('"').replace("\\", "/")
    for spelling in (name, unquote(name)):
        parts = PurePosixPath(spelling).parts
        for start in range(len(parts)):  # the whole path, then ever shorter ends of it
            path = mesh.parent.joinpath(*parts[start:])
            if path.is_file():
                return path
            for other in sorted(path.parent.glob("*")):
                if other.name.casefold() == path.name.casefold() and other.is_file():
                    return other
    return None


def linked_files(mesh: Path, *, need_colors: bool = True) -> list[Path]:
    """The material libraries, buffers and colour textures that a mesh uses. A missing one is an error.

    Without `need_colors`, only a missing buffer is.
    """
    check_mesh_file(mesh)
    suffix = mesh.suffix.lower()
    buffers: list[str] = []
    libraries: list[str] = []
    textures: list[str] = []
    if suffix == ".obj":
        libraries, textures = _obj_links(mesh)
    elif suffix == ".ply":
        textures = _ply_links(mesh)
    elif suffix in GLTF_SUFFIXES:
        gltf = Gltf.read(mesh)
        buffers, textures = gltf.buffers, gltf.textures

    found = {name: locate(mesh, name) for name in (*buffers, *libraries, *textures)}
    for name, path in found.items():
        if path is None and name in buffers:
            raise InputError(f"{mesh}: its buffer {name} is missing")
        if path is None and need_colors:
            kind = "material library" if name in libraries else "texture"
            raise InputError(f'{mesh}: its {kind} {name} is missing; restore it, or give a "texture" in the sidecar')
        if path is not None and name in textures:
            open_image(path).close()
    return [path for path in found.values() if path is not None]


def _obj_links(mesh: Path) -> tuple[list[str], list[str]]:
    text = "\n" + read_text(mesh)
    used = {" ".join(name.split()) for name in re.findall(r"\nusemtl (.*)", text)}
    named = re.search(r"\n *mtllib (.*)", text)
    colored_vertices = "\nvt " not in text and re.search(r"\nv( +\S+){6}", text[:65536])
    if not named or not used or colored_vertices:
        return [], []
    library = locate(mesh, named[1])
    textures = []
    for block in re.split(r"(?im)^ *newmtl ", read_text(library) if library else "")[1:]:
        if " ".join(block.partition("\n")[0].split()) in used:
            textures += re.findall(r"(?im)^ *map_kd +(\S.*?) *$", block)
    return [named[1].strip()], textures


def _ply_links(mesh: Path) -> list[str]:
    with mesh.open("rb") as file:
        header = file.read(65536).partition(b"end_header")[0].decode(errors="surrogateescape")
    textures = re.findall(r"(?im)^comment\s+texturefile\s+(\S.*?)\s*$", header)
    if len(textures) > 1:
        raise InputError(f"{mesh}: a PLY file may have only one texture; export it as OBJ or GLB")
    return textures
