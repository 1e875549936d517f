"""What a glTF or GLB file says that trimesh would pass over in silence."""

import json
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from facewright.core.errors import InputError

GLTF_SUFFIXES = (".glb", ".gltf")
_GLB_HEADER = struct.Struct("<4sIII4s")  # magic, version, length of the file; length and type of the first chunk


@dataclass(frozen=True, eq=False)
class Gltf:
    tree: dict[str, Any]
    buffers: list[str]  # the names of those in other files
    textures: list[str]  # the names of the colour images in other files
    textured: bool  # whether any material has a colour image
    triangles: int  # as its accessors declare them, each mesh counted once
    chunks: bytes | None  # what follows the tree in a GLB

    @classmethod
    def read(cls, path: Path) -> Self:
        text, chunks = path.read_bytes(), None
        try:
            if path.suffix.lower() == ".glb":
                end = _GLB_HEADER.size + _GLB_HEADER.unpack_from(text)[3]
                text, chunks = text[_GLB_HEADER.size : end], text[end:]
            tree = json.loads(text)
            shading = [material.get("pbrMetallicRoughness", {}) for material in tree.get("materials", [])]
            maps = [entry["baseColorTexture"] for entry in shading if "baseColorTexture" in entry]
            sources = [tree["textures"][entry["index"]].get("source") for entry in maps]
            images = [tree["images"][source] for source in sources if source is not None]
            buffers = _external(tree.get("buffers", []))
            gltf = cls(tree, buffers, _external(images), bool(maps), _triangles(tree), chunks)
            remapped = any(map(_is_remapped, maps))
            packed = [name for name in tree.get("extensionsRequired", []) if re.search("compress|quantiz|basisu", name)]
            _give_materials(tree)
        except (ValueError, LookupError, AttributeError, TypeError, struct.error) as error:
            raise InputError(f"{path}: not a glTF file, or a damaged one ({error})") from error
        if packed:
            raise InputError(f"{path}: it needs {packed[0]}; export it without compression")
        if remapped:
            raise InputError(f"{path}: a texture has a transform or a second UV set; bake it into the first UV set")
        return gltf

    def to_bytes(self) -> bytes:
        text = json.dumps(self.tree).encode()
        if self.chunks is None:
            return text
        text += b" " * (-len(text) % 4)
        length = _GLB_HEADER.size + len(text) + len(self.chunks)
        return _GLB_HEADER.pack(b"glTF", 2, length, len(text), b"JSON") + text + self.chunks


def _external(items: list[dict[str, Any]]) -> list[str]:
    return [item["uri"] for item in items if not item.get("uri", "data:").startswith("data:")]


def _triangles(tree: dict[str, Any]) -> int:
    primitives = [primitive for mesh in tree.get("meshes", []) for primitive in mesh["primitives"]]
    corners = [primitive.get("indices", primitive["attributes"].get("POSITION")) for primitive in primitives]
    return sum(tree["accessors"][index]["count"] // 3 for index in corners if index is not None)


def _is_remapped(entry: dict[str, Any]) -> bool:
    settings = entry | entry.get("extensions", {}).get("KHR_texture_transform", {})
    defaults = {"texCoord": 0, "offset": [0, 0], "rotation": 0, "scale": [1, 1]}
    return any(settings.get(key, default) != default for key, default in defaults.items())


def _give_materials(tree: dict[str, Any]) -> None:
    """trimesh drops the texture coordinates of a primitive that has no material."""
    tree.setdefault("materials", []).append({})
    for mesh in tree.get("meshes", []):
        for primitive in mesh["primitives"]:
            primitive.setdefault("material", len(tree["materials"]) - 1)
