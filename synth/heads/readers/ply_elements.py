"""The container of PLY files: a header, then tables of numbers and of lists, as text or in binary."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.jit import kernel
from facewright.synth.heads.readers.polygons import positions_in_runs
from facewright.synth.heads.readers.text import parse_numbers

_ByteOrder = Literal["=", "<", ">"]

_MAX_HEADER_BYTES = 1 << 20
_BYTE_ORDERS: dict[str, _ByteOrder] = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_C_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}


@dataclass(frozen=True)
class PlyProperty:
    """A column of an element: numbers of one `dtype`, or lists of them if there is a `length_dtype`."""

    dtype: np.dtype
    length_dtype: np.dtype | None = None  # None unless each row has a list


@dataclass(frozen=True, eq=False)
class PlyElement:
    """A table of `count` rows and of `properties`, whose `values` and `lengths` are filled in by `read_elements`."""

    count: int
    properties: dict[str, PlyProperty] = field(default_factory=dict)
    values: dict[str, NDArray] = field(default_factory=dict)  # for lists, all the rows' end to end
    lengths: dict[str, NDArray[np.int64]] = field(default_factory=dict)  # of each row's list


@dataclass(frozen=True, eq=False)
class PlyHeader:
    """A header of `size` bytes: the body's `encoding`, the `comments`, and the `elements` by lower-case name."""

    encoding: str
    comments: list[str]
    elements: dict[str, PlyElement]
    size: int  # in bytes


def read_header(path: Path) -> PlyHeader:
    """The header of the PLY file at `path`."""
    with path.open("rb") as file:
        start = file.read(_MAX_HEADER_BYTES)
    end = re.search(rb"[\r\n][ \t]*end_header[ \t]*(\r\n|\r|\n|$)", start)
    lines = start[: end.start() if end else 0].decode("utf-8-sig", "surrogateescape").strip().splitlines()
    if not end or not lines or lines[0].strip().lower() != "ply":
        raise InputError(f"{path}: not PLY, or its header is damaged")
    encoding, comments, elements = "", [], {}
    properties: dict[str, PlyProperty] = {}
    for line in lines[1:]:
        try:
            match line.lower().split():
                case ["format", encoding, *_]:
                    order = _BYTE_ORDERS[encoding]
                case ["comment" | "obj_info", _, *_]:
                    comments.append(line.split(maxsplit=1)[1].strip())
                case ["element", name, count] if encoding and count.isdecimal():
                    elements[name] = PlyElement(int(count), properties := {})
                case ["property", "list", length, item, name] if elements and name not in properties:
                    properties[name] = PlyProperty(_dtype(item, order), _dtype(length, order))
                case ["property", item, name] if elements and name not in properties:
                    properties[name] = PlyProperty(_dtype(item, order))
                case ["element" | "property", *_]:
                    raise KeyError(line)
        except (KeyError, TypeError) as error:
            raise InputError(f"{path}: its header is damaged, at `{line.strip()[:80]}`") from error
    return PlyHeader(encoding, comments, elements, end.end())


def read_elements(path: Path, header: PlyHeader) -> dict[str, PlyElement]:
    """The elements of the `header` with their values, from the file at `path`. Text gives doubles for every type."""
    body, is_text = memoryview(path.read_bytes())[header.size :], header.encoding == "ascii"
    data = parse_numbers(bytes(body).rstrip(b"\0\x1a"), np.float64, path) if is_text else np.frombuffer(body, np.uint8)

    def width(dtype: np.dtype | None) -> int:
        return 0 if dtype is None else 1 if is_text else dtype.itemsize

    def at(offsets: NDArray[np.int64], dtype: np.dtype) -> NDArray:
        if is_text:
            return data[offsets]
        return np.ndarray(max(len(data) - dtype.itemsize + 1, 0), dtype, data, strides=(1,))[offsets]

    position = 0
    for name, element in header.elements.items():
        if not element.properties:
            continue
        widths = np.array([(width(each.length_dtype), width(each.dtype)) for each in element.properties.values()])
        rows = _row_starts(data, position, min(element.count, len(data)), widths, "big" in header.encoding)
        if len(rows) <= element.count:
            raise InputError(f"{path}: it is cut short, after {len(rows) - 1:,} of {element.count:,} of `{name}`")
        offsets, position = rows[:-1], int(rows[-1])
        for key, each in element.properties.items():
            if each.length_dtype is None:
                element.values[key] = at(offsets, each.dtype)
                offsets = offsets + width(each.dtype)
            else:
                lengths = element.lengths[key] = at(offsets, each.length_dtype).astype(np.int64)
                if (lengths < 0).any():
                    raise InputError(f"{path}: it is damaged: a list of `{key}` has a negative length")
                offsets = offsets + width(each.length_dtype)
                items = offsets.repeat(lengths) + positions_in_runs(lengths) * width(each.dtype)
                element.values[key] = at(items, each.dtype)
                offsets = offsets + lengths * width(each.dtype)
    if is_text and position < len(data):
        raise InputError(f"{path}: it is damaged: it has {len(data) - position:,} more numbers than its header says")
    return header.elements


def _dtype(name: str, byte_order: _ByteOrder) -> np.dtype:
    dtype = np.dtype(_C_TYPES.get(name, name))  # NumPy knows `double`, `uint8`, `float32` and so on
    if dtype.kind not in "iuf":
        raise TypeError(name)
    return dtype.newbyteorder(byte_order)


@kernel
def _row_starts(data: NDArray, position: int, count: int, widths: NDArray[np.int64], big_endian: bool) -> NDArray:
    """Where each of `count` rows starts and the last ends, as far as the rows are whole.

    `widths` has, for each property, how much of `data` a list's length takes (0 for no list), and how much an item.
    """
    starts = np.empty(count + 1, np.int64)
    starts[0] = position
    for row in range(count):
        for column in range(len(widths)):
            length_width, length = widths[column, 0], 1
            if length_width:
                if position + length_width > len(data):
                    return starts[: row + 1]
                length = 0
                for digit in range(length_width):
                    length = 256 * length + int(data[position + (digit if big_endian else length_width - 1 - digit)])
            position += length_width + length * widths[column, 1]
            if not 0 <= length <= len(data) or position > len(data):
                return starts[: row + 1]
        starts[row + 1] = position
    return starts
