"""The vertices and faces in the text of an OBJ file, parsed in bulk."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.readers.assembly import unit_colors
from facewright.synth.heads.readers.limits import check_triangle_count
from facewright.synth.heads.readers.polygons import triangle_counts
from facewright.synth.heads.readers.text import parse_numbers, word_starts

USEMTL = re.compile(r"\n *usemtl(?!\S)(.*)")


@dataclass(frozen=True, eq=False)
class ObjFaces:
    """Polygons, with their corners end to end and every index counted from 0."""

    sizes: NDArray[np.int64]  # (F,)
    vertex_indices: NDArray[np.int64]  # (C,)
    uv_indices: NDArray[np.int64]  # (C,); negative where a corner has none
    material_indices: NDArray[np.int64]  # (F,) into `material_names`
    material_names: list[str]  # in the order of their first use; "" for faces that have no `usemtl`


def read_vertices(text: str, path: Path) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    """The (V, 3) positions in the `text` of the file at `path`, and any sRGB colours, NaN for a vertex with none."""
    rows = _table(text, "v", 3, 6, path)
    colors = rows[:, 3:]
    if np.isnan(colors[:, 2]).all():  # ZBrush keeps them in comments, as a mask and a colour in hexadecimal
        painted = "".join(re.findall(r"\n#MRGB ((?:[\da-fA-F]{8})+)", text))
        if not painted or len(painted) != 8 * len(rows):
            return rows[:, :3], None
        return rows[:, :3], np.frombuffer(bytes.fromhex(painted), np.uint8).reshape(-1, 4)[:, 1:] / 255
    colors[np.isnan(colors[:, 2])] = np.nan  # a fourth number alone is a weight
    return rows[:, :3], unit_colors(colors)


def read_uvs(text: str, path: Path) -> NDArray[np.float64]:
    """The (N, 2) texture coordinates in the `text` of the file at `path`."""
    return np.nan_to_num(_table(text, "vt", 1, 2, path), posinf=0, neginf=0)


def read_faces(text: str, path: Path) -> ObjFaces:
    """The faces in the `text` of the file at `path`. Their indices are not checked against the vertices."""
    parts = USEMTL.split(text)
    runs = [(name.strip(), _arguments(part, "f")) for name, part in zip(["", *parts[1::2]], parts[::2], strict=True)]
    runs = [(name, lines) for name, lines in runs if lines]
    names = {name: index for index, name in enumerate(dict.fromkeys(name for name, _ in runs))}
    materials = np.array([names[name] for name, _ in runs], np.int64).repeat([len(lines) for _, lines in runs])
    check_triangle_count(len(materials), path)

    slashed = _joined([line for _, lines in runs for line in lines]).replace(b"//", b"/0/")
    del parts, runs
    spaced = slashed.replace(b"/", b" ")
    starts, line_ends = word_starts(spaced)
    follows_slash = np.append(np.frombuffer(slashed, np.uint8)[starts - 1] == ord("/"), False)
    corners = np.flatnonzero(~follows_slash[:-1])
    sizes = np.diff(np.searchsorted(corners, line_ends), prepend=0)
    check_triangle_count(int(triangle_counts(sizes).sum()), path)
    if len(sizes) and sizes[-1] < 3 and not text.endswith("\n"):
        raise InputError(f"{path}: it is cut short, within a face")

    numbers = np.append(parse_numbers(spaced, np.int64, path), 0)
    vertex_numbers, uv_numbers = numbers[corners], numbers[corners + 1] * follows_slash[corners + 1]
    if (vertex_numbers < 0).any() or (uv_numbers < 0).any():  # these count back from the face's place in the file
        keywords = np.array(re.findall(r"\n *(vt|v|f) ", text))
        for keyword, relative in (("v", vertex_numbers), ("vt", uv_numbers)):
            before = np.cumsum(keywords == keyword)[keywords == "f"].repeat(sizes)
            backwards = relative < 0
            relative[backwards] += before[backwards] + 1
    return ObjFaces(sizes, vertex_numbers - 1, uv_numbers - 1, materials, list(names))


def _arguments(text: str, keyword: str) -> list[str]:
    """What follows the keyword in each statement that has it, up to any comment."""
    return re.findall(rf"\n *{keyword} ([^\n#]*)", text)


def _joined(lines: list[str]) -> bytes:
    return (" " + "\n".join([*lines, ""])).encode(errors="replace")


def _table(text: str, keyword: str, fewest: int, columns: int, path: Path) -> NDArray[np.float64]:
    """The first numbers of each statement that has the keyword, with NaN for those that it lacks."""
    joined = _joined(_arguments(text, keyword))
    numbers, line_ends = parse_numbers(joined, np.float64, path), word_starts(joined)[1]
    counts = np.diff(line_ends, prepend=0)
    if (counts < fewest).any():
        raise InputError(f"{path}: it is damaged: `{keyword}` number {counts.argmin() + 1:,} has too few numbers")
    table = np.full((len(counts), columns), np.nan)
    for column in range(min(columns, counts.max(initial=0))):
        table[counts > column, column] = numbers[(line_ends - counts)[counts > column] + column]
    return table
