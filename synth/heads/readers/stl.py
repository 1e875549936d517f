"""STL files, as text or in binary."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.readers.limits import check_triangle_count
from facewright.synth.heads.readers.piece import Piece
from facewright.synth.heads.readers.text import parse_numbers

_HEADER_BYTES = 84  # a title of 80 bytes, then the number of triangles
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])


def read_pieces(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Piece]:
    """All the triangles of the file at `path` as one piece. The format has no `colors` and no `alpha`."""
    vertices = read_vertices(path)
    return [Piece(vertices, np.arange(len(vertices), dtype=np.int32).reshape(-1, 3))] if len(vertices) else []


def read_vertices(path: Path) -> NDArray[np.float64]:
    """The (3 T, 3) corners of the triangles in the file at `path`."""
    data = path.read_bytes()
    declared = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    if b"\0" not in data[:_HEADER_BYTES]:  # the title of a binary file may start with `solid` too
        return _text_corners(data.lower(), path)
    stored = (len(data) - _HEADER_BYTES) // _FACET.itemsize
    if stored < declared or stored < 0:
        raise InputError(f"{path}: not STL, or cut short, after {max(stored, 0):,} of {declared:,} triangles")
    check_triangle_count(declared, path)
    return np.frombuffer(data, _FACET, declared, _HEADER_BYTES)["corners"].astype(np.float64).reshape(-1, 3)


def linked_files(path: Path, *, colors: bool = True, alpha: bool = False) -> list[Path]:
    """Nothing, whatever the `path`, `colors` and `alpha`, since the format names no other file."""
    return []


def _text_corners(text: bytes, path: Path) -> NDArray[np.float64]:
    count = text.count(b"endloop")
    check_triangle_count(count, path)
    numbers = parse_numbers(b" ".join(re.findall(rb"\svertex(\s+[-+.\dni]\S*\s+\S+\s+\S+)", text)), np.float64, path)
    if count and text.rfind(b"endsolid") < text.rfind(b"endloop"):
        raise InputError(f"{path}: it is cut short, after {count:,} triangles")
    if len(numbers) != 9 * count:
        raise InputError(f"{path}: it is damaged: a facet does not have three vertices")
    return numbers.reshape(-1, 3)
