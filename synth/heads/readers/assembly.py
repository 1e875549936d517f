"""Pieces from the triangles of a file whose materials all share one list of vertices, as in OBJ and PLY."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.media.color import decode
from facewright.synth.heads.readers.piece import Piece


def check_indices(indices: NDArray[np.integer], count: int, kind: str, path: Path) -> None:
    """Refuse the file at `path` unless its faces' `indices` are all among the `count` that it has of this `kind`."""
    if len(indices) and not 0 <= indices.min() <= indices.max() < count:
        raise InputError(f"{path}: it is damaged: a face uses a {kind} that does not exist")


def unit_colors(values: NDArray, *, whole_numbers: bool = False) -> NDArray[np.float64]:
    """Colour `values` from 0 to 1, whether they ran to 1, 255 or 65535. `whole_numbers` rules out the first."""
    highest = np.nanmax(values, initial=0)
    return (values / (65535 if highest > 256 else 255 if highest > 2 or whole_numbers else 1)).clip(0, 1)


def linear_colors(srgb: NDArray[np.float64]) -> NDArray[np.float32]:
    """Vertex colours as a piece holds them, from `srgb` values between 0 and 1."""
    return decode(np.nan_to_num(srgb))


def from_the_top(uvs: NDArray[np.floating]) -> NDArray[np.float32]:
    """Texture coordinates whose v runs down the image, from `uvs` whose v runs up it."""
    return (uvs * (1, -1) + (0, 1)).astype(np.float32)


def split(whole: Piece, groups: NDArray[np.integer]) -> Iterator[tuple[int, Piece]]:
    """Each number in `groups`, which has one for each triangle of `whole`, with the piece that has that number.

    Texture coordinates that are NaN are missing. Triangles that touch others of their group that have some take
    theirs, as befits a hole that was filled; the rest make a second piece that has none.
    """
    order = np.argsort(groups, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []:
        group, piece = int(groups[rows[0]]), _subset(whole, rows)
        if piece.uvs is None or not np.isnan(piece.uvs).any():
            yield group, piece
            continue
        uvs = _filled(piece.uvs, piece.triangles)
        unmapped = np.isnan(uvs).any(axis=(1, 2))
        if not unmapped.all():
            yield group, _subset(replace(piece, uvs=uvs), np.flatnonzero(~unmapped))
        if unmapped.any():
            yield group, _subset(replace(piece, uvs=None), np.flatnonzero(unmapped))


def _subset(piece: Piece, rows: NDArray[np.int64]) -> Piece:
    """The triangles in these rows, with only the vertices that they use."""
    triangles = piece.triangles[rows]
    lowest = triangles.min()
    used = np.zeros(triangles.max() + 1 - lowest, bool)
    used[triangles - lowest] = True
    numbers = lowest + np.flatnonzero(used)
    return replace(
        piece,
        vertices=piece.vertices[numbers],
        triangles=(np.cumsum(used, dtype=np.int32) - 1)[triangles - lowest],
        uvs=None if piece.uvs is None else piece.uvs[rows],
        colors=None if piece.colors is None else piece.colors[numbers],
        face_colors=None if piece.face_colors is None else piece.face_colors[rows],
    )


def _filled(uvs: NDArray[np.floating], triangles: NDArray[np.int32]) -> NDArray[np.floating]:
    """Missing coordinates taken from other corners at the same vertices."""
    missing = np.isnan(uvs).any(axis=(1, 2))
    if missing.all():
        return uvs
    at_vertex = np.full((triangles.max() + 1, 2), np.nan, np.float32)
    at_vertex[triangles[~missing]] = uvs[~missing]
    borrowed = at_vertex[triangles[missing]]
    # A triangle that lacks a corner, or would stretch across a seam, gets the one colour of a corner that it has.
    usable = np.ptp(borrowed, axis=1).max(axis=1) <= np.percentile(np.ptp(uvs[~missing], axis=1), 99.5)
    known = borrowed[np.arange(len(borrowed)), np.isnan(borrowed).any(axis=2).argmin(axis=1)]
    filled = uvs.copy()
    filled[missing] = np.where(usable[:, None, None], borrowed, known[:, None])
    return filled
