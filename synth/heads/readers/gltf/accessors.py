"""glTF's accessors and primitives as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.readers.gltf.document import GltfDocument, Json, extension
from facewright.synth.heads.readers.limits import check_triangle_count

_COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5124: "<i4", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6  # the lower modes are points and lines


def read_accessor(document: GltfDocument, index: int) -> NDArray[Any]:
    """The (count, width) values of accessor `index` of `document`, with normalised integers as fractions."""
    accessor = document.item("accessors", index)
    shape, component = (accessor["count"], _WIDTHS[accessor["type"]]), accessor["componentType"]
    document.check_count(shape[0])
    if "bufferView" in accessor:
        values = _stored(document, accessor, shape, component)
    else:
        values = np.zeros(shape, _COMPONENT_TYPES[component])
    if sparse := accessor.get("sparse"):
        rows = _stored(document, sparse["indices"], (sparse["count"], 1), sparse["indices"]["componentType"])
        values = values.copy()
        values[rows[:, 0]] = _stored(document, sparse["values"], (sparse["count"], shape[1]), component)
    return _normalized(values, accessor)


def _stored(document: GltfDocument, place: Json, shape: tuple[int, int], component: int) -> NDArray[Any]:
    dtype = np.dtype(_COMPONENT_TYPES[component])
    stride = document.item("bufferViews", place["bufferView"]).get("byteStride") or shape[1] * dtype.itemsize
    data = np.frombuffer(document.view(place["bufferView"]), np.uint8)
    start = place.get("byteOffset", 0)
    if min(start, stride) < 0 or start + (shape[0] - 1) * stride + shape[1] * dtype.itemsize > len(data):
        raise ValueError("an accessor runs past the end of its buffer view")
    return np.ndarray(shape, dtype, data, start, (stride, dtype.itemsize))


def _normalized(values: NDArray[Any], accessor: Json) -> NDArray[Any]:
    if not accessor.get("normalized") or values.dtype.kind == "f":
        return values
    fractions = values / np.iinfo(values.dtype).max
    return fractions if values.dtype.kind == "u" else np.maximum(fractions, -1)


@dataclass(frozen=True, eq=False)
class Primitive:
    """One `entry` of the "primitives" of a mesh in `document`, whether its data is plain or compressed with Draco."""

    document: GltfDocument
    entry: Json

    @property
    def vertex_count(self) -> int:
        """The number of vertices that the file declares."""
        index = self.entry["attributes"].get("POSITION")
        return 0 if index is None else self.document.item("accessors", index)["count"]

    @property
    def triangle_count(self) -> int:
        """The number of triangles that the file declares, which is known without reading them."""
        mode, indices = self.entry.get("mode", _TRIANGLES), self.entry.get("indices")
        if mode < _TRIANGLES or not self.vertex_count:
            return 0
        corners = self.vertex_count if indices is None else self.document.item("accessors", indices)["count"]
        return max(0, corners // 3 if mode == _TRIANGLES else corners - 2)

    def attribute(self, name: str) -> NDArray[Any] | None:
        """The (V, width) values of the attribute `name`, or None if the primitive lacks it."""
        index = self.entry["attributes"].get(name)
        if index is None:
            return None
        if name in self._draco_settings.get("attributes", {}):
            decoded = self._draco.get_attribute_by_unique_id(self._draco_settings["attributes"][name])
            accessor, values = self.document.item("accessors", index), decoded["data"]
            if values.dtype.kind != "f":  # DracoPy widens integers, which would change what normalising divides by
                values = values.astype(_COMPONENT_TYPES[accessor["componentType"]])
            values = _normalized(values, accessor)
        else:
            values = read_accessor(self.document, index)
        if name != "POSITION" and len(values) != len(self.positions):
            raise ValueError(f"{name} and POSITION have different lengths")
        return values

    @cached_property
    def positions(self) -> NDArray[np.float64]:
        """The (V, 3) vertices as stored."""
        positions = np.asarray(self.attribute("POSITION"), np.float64)
        if positions.shape[1:] != (3,):
            raise ValueError("a position is not three numbers")
        return positions

    @cached_property
    def triangles(self) -> NDArray[np.int32]:
        """The (T, 3) indices into `positions`."""
        mode = self.entry.get("mode", _TRIANGLES)
        if self._draco_settings:
            corners, mode = np.ravel(self._draco.faces), _TRIANGLES
        elif "indices" in self.entry:
            corners = read_accessor(self.document, self.entry["indices"])[:, 0]
        else:
            corners = np.arange(len(self.positions))
        if corners.min() < 0 or corners.max() >= len(self.positions):
            raise InputError(f"{self.document.path}: a face uses a vertex that does not exist")
        corners = corners.astype(np.int32)
        if mode == _TRIANGLES:
            return corners[: len(corners) // 3 * 3].reshape(-1, 3)
        if mode == _STRIP:
            triangles = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
            triangles[1::2] = triangles[1::2][:, [0, 2, 1]]
        elif mode == _FAN:
            triangles = np.column_stack([corners[1:-1], corners[2:], corners[:1].repeat(len(corners) - 2)])
        else:
            raise ValueError(f"there is no primitive mode {mode}")
        # Strips are joined by triangles that repeat a vertex.
        return triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]

    @property
    def _draco_settings(self) -> Json:
        return extension(self.entry, "KHR_draco_mesh_compression")

    @cached_property
    def _draco(self) -> Any:
        import DracoPy

        try:
            mesh = DracoPy.decode(bytes(self.document.view(self._draco_settings["bufferView"])))
        except (DracoPy.FileTypeException, DracoPy.EncodingFailedException) as error:
            raise ValueError(f"its Draco data cannot be decoded: {error}") from error
        check_triangle_count(len(mesh.faces), self.document.path)
        return mesh
