"""Fixing positions to a surface."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import ArrayLike, NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.head import Head
from facewright.synth.heads.points import Anchors

_SAMPLES = 4096  # triangles that say how far up and down a position's search must go


def anchor(vertices: NDArray[np.floating], triangles: NDArray[np.int32], positions: ArrayLike) -> Anchors:
    """Return the nearest spot to each of (N, 3) `positions` on the surface of these `vertices` and `triangles`."""
    corners = vertices[triangles.T]  # (3, T, 3)
    centres = corners.mean(axis=0)
    radii = np.sqrt(np.square(corners - centres).sum(axis=2).max(axis=0))
    bottoms, tops, samples = centres[:, 1] - radii, centres[:, 1] + radii, centres[:: len(centres) // _SAMPLES + 1]
    found, weights = [], []
    for position in np.asarray(positions, np.float64).reshape(-1, 3):
        height, reach = centres.dtype.type(position[1]), _distances(samples, position).min()
        slab = np.flatnonzero((bottoms <= height + 1.01 * reach) & (tops >= height - 1.01 * reach))
        distances = _distances(centres[slab], position)
        near = slab[distances - radii[slab] <= distances.min()]  # no other triangle can beat the nearest centre
        around = vertices[triangles[near]] - position
        candidates = _nearest_to_origin(around)
        best = np.square(np.einsum("tc,tcx->tx", candidates, around)).sum(axis=1).argmin()
        found.append(near[best])
        weights.append(candidates[best])
    return Anchors(triangles[found].astype(np.int32), np.reshape(weights, (-1, 3)))


def with_points(head: Head, points: Mapping[str, ArrayLike]) -> Head:
    """Return the `head` with more named `points`, each [x, y, z] on the mean head. A name that it has already stays."""
    names = tuple(name for name in points if name not in head.point_names)
    if not names:
        return head
    if head.mesh.canonical is None:
        raise InputError(f"{head.name} has no correspondence to the mean head, so heads.points cannot be put on it")

    positions = np.array([points[name] for name in names], np.float64)
    added = _anchor_once(head.mesh.canonical, head.mesh.triangles, positions)
    return replace(head, points=Anchors.join([head.points, added]), point_names=head.point_names + names)


@cached(LRUCache(1), lambda *arrays: tuple(zlib.crc32(array.data) for array in arrays), Lock())
def _anchor_once(
    vertices: NDArray[np.float32], triangles: NDArray[np.int32], positions: NDArray[np.float64]
) -> Anchors:
    return anchor(vertices, triangles, positions)


def _distances(centres: NDArray[np.floating], position: NDArray[np.float64]) -> NDArray[np.floating]:
    offsets = centres - position.astype(centres.dtype)
    return np.sqrt(np.einsum("tx,tx->t", offsets, offsets))


def _nearest_to_origin(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    """The (T, 3) barycentric weights of the spot nearest the origin on each of (T, 3, 3) triangles.

    trimesh has the like, but its tolerances are absolute, and importing it would slow every command's start.
    """
    tiny = np.finfo(np.float64).tiny
    following = np.roll(corners, -1, axis=1)
    edges = following - corners
    along = np.clip(-np.vecdot(corners, edges) / (np.vecdot(edges, edges) + tiny), 0, 1)
    edge = np.square(corners + along[..., None] * edges).sum(axis=2).argmin(axis=1)
    rows = np.arange(len(corners))
    weights = np.zeros((len(corners), 3))
    weights[rows, edge], weights[rows, (edge + 1) % 3] = 1 - along[rows, edge], along[rows, edge]

    normals = np.cross(edges[:, 0], edges[:, 1])
    areas = np.roll(np.vecdot(np.cross(corners, following), normals[:, None]), -1, axis=1)
    inside = (areas > 0).all(axis=1)
    weights[inside] = areas[inside] / areas[inside].sum(axis=1, keepdims=True)
    return weights
