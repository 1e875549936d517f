"""Removing the transparent parts of a surface, since a head is drawn as opaque."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.readers.piece import Piece

# Given (N,) triangle indices and (N, 3) barycentric weights, whether the surface is opaque at each of those points.
Opacity = Callable[[NDArray[np.int64], NDArray[np.float64]], NDArray[np.bool_]]

_SAMPLES = np.array([(i, j, 5 - i - j) for i in range(6) for j in range(6 - i)]) / 6 + 1 / 18  # inside a triangle
_QUARTERS = (
    np.array([[2, 0, 0], [0, 2, 0], [0, 0, 2], [1, 1, 0], [0, 1, 1], [1, 0, 1]])[
        [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]]
    ]
    / 2
)
_MAX_SPLITS = 6
_MAX_PARTS = 20_000  # of one piece in one round of splitting


def cut_out(piece: Piece, is_opaque: Opacity) -> Piece:
    """`piece` where `is_opaque` holds. Triangles that the edge crosses are split, with new vertices after the old."""
    sources = np.arange(len(piece.triangles))
    corners = np.broadcast_to(np.eye(3), (len(sources), 3, 3))  # each part's corners as weights on its source's
    opaque_parts = []
    for splits in range(_MAX_SPLITS + 1):
        coverage = sum(is_opaque(sources, sample @ corners).astype(np.uint8) for sample in _SAMPLES) / len(_SAMPLES)
        crossed = (coverage > 0) & (coverage < 1)
        last = splits == _MAX_SPLITS or not 0 < 4 * np.sum(crossed) <= _MAX_PARTS
        opaque = coverage >= (0.5 if last else 1)
        opaque_parts.append((sources[opaque], corners[opaque]))
        if last:
            break
        sources, corners = sources[crossed].repeat(4), (_QUARTERS @ corners[crossed, None]).reshape(-1, 3, 3)

    whole = opaque_parts[0][0]
    sources, corners = (np.concatenate(arrays)[len(whole) :] for arrays in zip(*opaque_parts, strict=True))

    def extended(values: NDArray[np.floating]) -> NDArray:
        added = (corners @ values[piece.triangles[sources]]).reshape(-1, 3)
        return np.concatenate([values, added], dtype=values.dtype)

    parts = len(piece.vertices) + np.arange(3 * len(sources)).reshape(-1, 3)
    return replace(
        piece,
        vertices=extended(piece.vertices),
        triangles=np.concatenate([piece.triangles[whole], parts], dtype=np.int32),
        uvs=None if piece.uvs is None else np.concatenate([piece.uvs[whole], corners @ piece.uvs[sources]]),
        colors=None if piece.colors is None else extended(piece.colors),
    )
