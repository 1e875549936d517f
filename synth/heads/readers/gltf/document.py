"""A glTF file's JSON tree, and the bytes that its buffers, views and images stand for."""

import base64
import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote_to_bytes

from facewright.core.errors import InputError
from facewright.synth.heads.readers import limits
from facewright.synth.heads.readers.links import locate, missing_color_file

Json = dict[str, Any]

_GLB_HEADER = struct.Struct("<4sII")  # magic, version, length of the file
_CHUNK_HEADER = struct.Struct("<I4s")  # length, type
_MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_READ = (
    *_MESHOPT,
    "EXT_mesh_gpu_instancing",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
)
# The starts of the names of extensions about lights, highlights, motion and metadata, which a head does not keep.
_IRRELEVANT = ("KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_animation_", "KHR_xmp", "VRM")
KTX2 = "KHR_texture_basisu"  # refused only where a colour image comes in no other form


def extension(owner: Json, name: str) -> Json:
    """The settings of the extension `name` on the object `owner`, which are empty if it has none."""
    return owner.get("extensions", {}).get(name, {})


def is_external(item: Json) -> bool:
    """Whether `item`, a buffer or an image, is in another file."""
    return not item.get("uri", "data:").startswith("data:")


@dataclass(frozen=True, eq=False)
class GltfDocument:
    """The glTF file at `path`: its JSON `tree`, and its `binary_chunk` if it is a GLB.

    The methods raise ValueError or LookupError where the file is damaged.
    """

    path: Path
    tree: Json
    binary_chunk: memoryview | None
    _buffers: dict[int, memoryview] = field(default_factory=dict)
    _decompressed_views: dict[int, memoryview] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Parse the file at `path`, and refuse it if it needs a version or an extension that is not read."""
        data = path.read_bytes()
        chunks = _glb_chunks(memoryview(data), path) if data.startswith(b"glTF") else {b"JSON": memoryview(data)}
        tree = json.loads(bytes(chunks[b"JSON"]).rstrip(b"\0"))
        _check_version(tree.get("asset", {}).get("version", "2.0"), path)
        for name in tree.get("extensionsRequired", []):
            if name not in (*_READ, KTX2) and not name.startswith(_IRRELEVANT):
                raise InputError(f"{path}: it needs the extension {name}, which is not read; export it without that")
        return cls(path, tree, chunks.get(b"BIN\0"))

    def item(self, kind: str, index: int) -> Json:
        """Entry `index` of the top-level list `kind`, such as "accessors"."""
        items = self.tree.get(kind, [])
        if not 0 <= index < len(items):
            raise ValueError(f"{kind} has no entry {index}")
        return items[index]

    def external_buffers(self) -> list[Path]:
        """The files that hold buffers, less the uncompressed copies that come with meshopt data."""
        buffers = [buffer for buffer in self.tree.get("buffers", []) if is_external(buffer)]
        needed = [item for item in buffers if not any(extension(item, name).get("fallback") for name in _MESHOPT)]
        return [self.linked_file(buffer, "buffer") for buffer in needed]

    def linked_file(self, item: Json, role: str) -> Path:
        """The local file that `item` names. `role` is "buffer" or "texture"."""
        path = locate(self.path, item["uri"])
        if path is None and role == "texture":
            raise missing_color_file(self.path, role, item["uri"])
        if path is None:
            raise InputError(f"{self.path}: its {role} {item['uri']} is missing")
        return path

    def embedded_bytes(self, item: Json) -> memoryview:
        """The contents of `item`, a buffer or an image that is inside this file."""
        if "uri" in item:
            header, _, payload = item["uri"].partition(",")
            data = unquote_to_bytes(payload)
            return memoryview(base64.b64decode(data) if header.endswith(";base64") else data)
        if "bufferView" in item:
            return self.view(item["bufferView"])
        if self.binary_chunk is None:
            raise ValueError("a buffer has no data")
        return self.binary_chunk

    def view(self, index: int) -> memoryview:
        """The bytes of buffer view `index`, decompressed."""
        view = self.item("bufferViews", index)
        packed = extension(view, _MESHOPT[0]) or extension(view, _MESHOPT[1])
        if not packed:
            return self._slice(view)
        if index not in self._decompressed_views:
            import meshopt

            count, stride = packed["count"], packed["byteStride"]
            self.check_count(count)
            if not (0 < stride <= 256 and stride % 4 == 0 if packed["mode"] == "ATTRIBUTES" else stride in (2, 4)):
                raise ValueError(f"a meshopt buffer has a stride of {stride}")
            data = bytes(self._slice(packed))
            rows = meshopt.decode_gltf_buffer(data, count, stride, packed["mode"], packed.get("filter", "NONE"))
            self._decompressed_views[index] = memoryview(rows.tobytes())
        return self._decompressed_views[index]

    def check_count(self, count: int) -> None:
        """Refuse an array of `count` elements that is longer than the largest mesh could use."""
        if count > 3 * limits.MAX_TRIANGLES:
            raise InputError(f"{self.path}: {count:,} vertices are over the limit of {3 * limits.MAX_TRIANGLES:,}")

    def _slice(self, view: Json) -> memoryview:
        index, start, length = view["buffer"], view.get("byteOffset", 0), view["byteLength"]
        if index not in self._buffers:
            buffer = self.item("buffers", index)
            if is_external(buffer):
                self._buffers[index] = memoryview(self.linked_file(buffer, "buffer").read_bytes())
            else:
                self._buffers[index] = self.embedded_bytes(buffer)
        if not 0 <= start <= start + length <= len(self._buffers[index]):
            raise ValueError(f"buffer {index} is cut short")
        return self._buffers[index][start : start + length]


def _check_version(version: str | int, path: Path) -> None:
    if str(version).partition(".")[0] != "2":
        raise InputError(f"{path}: it is glTF version {version}; export it as glTF 2")


def _glb_chunks(data: memoryview, path: Path) -> dict[bytes, memoryview]:
    _, version, length = _GLB_HEADER.unpack_from(data)
    _check_version(version, path)
    chunks: dict[bytes, memoryview] = {}
    start = _GLB_HEADER.size
    while start + _CHUNK_HEADER.size <= min(length, len(data)):
        size, kind = _CHUNK_HEADER.unpack_from(data, start)
        start += _CHUNK_HEADER.size + size
        if start > len(data):
            raise ValueError(f"it is cut short, after {len(data):,} of {length:,} bytes")
        chunks.setdefault(kind, data[start - size : start])
    return chunks
