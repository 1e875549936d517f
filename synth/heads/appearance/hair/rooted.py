"""Strands that are rooted on the face, and so follow its expressions."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.core.jit import kernel
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.points import Anchors
from facewright.synth.render.raster import F32, Triangles, rasterise
from facewright.synth.render.strands.curves import Strands

_LEFT_M, _TOP_M, _TEXEL_M, _FRONT_SHAPE = -0.072, 0.04, 0.00025, (224, 576)  # a front view of the brows and the eyes


@dataclass(frozen=True, eq=False)
class Rooted:
    """`strands` whose points are offsets from their roots, which are `anchors` on the skin."""

    anchors: Anchors
    strands: Strands

    def on(self, vertices: NDArray[np.float32]) -> Strands:
        """Return the strands on a head that has these `vertices`."""
        points = _rooted(self.strands.points, self.anchors.corners, self.anchors.weights, vertices)
        return replace(self.strands, points=points)


def anchors_from_front(anatomy: Anatomy, x: NDArray[np.floating], y: NDArray[np.floating]) -> Anchors:
    """Return the skin of an `anatomy` that is seen from the front at `x` and `y`, near the mean head's eyes.

    A place in the opening of an eye gives the rim of the nearer lid.
    """
    triangles, ids = _front_view(anatomy)
    rows, columns = ((_TOP_M - y) / _TEXEL_M).astype(np.intp), ((x - _LEFT_M) / _TEXEL_M).astype(np.intp)
    corners = triangles[ids[rows.clip(0, _FRONT_SHAPE[0] - 1), columns.clip(0, _FRONT_SHAPE[1] - 1)]]
    (x0, x1, x2), (y0, y1, y2) = anatomy.canonical[corners.T, 0] - x, anatomy.canonical[corners.T, 1] - y
    weights = np.stack([x1 * y2 - x2 * y1, x2 * y0 - x0 * y2, x0 * y1 - x1 * y0], -1, dtype=np.float64).clip(1e-14)
    return Anchors(corners, weights / weights.sum(1, keepdims=True))


def hairs(
    directions: tuple[NDArray[np.floating], NDArray[np.floating]],
    normals: NDArray[np.floating],
    colors: NDArray[np.floating],
    width: float,
    opacity: NDArray[np.floating],
    points: int,
) -> Strands:
    """Return unlabelled hairs that start at the origin, bend like parabolas and taper.

    Args:
        directions: The (3, N) offsets to their tips if they were straight, and what bending adds to those.
        normals: The (3, N) normals of the skin.
        colors: Their (3, N) albedos.
        width: Their width at the root, in metres.
        opacity: Their (N,) opacities.
        points: How many points each has.
    """
    t, shape = np.linspace(0, 1, points, dtype=F32), (len(opacity), points)
    offsets = (directions[0][..., None] + directions[1][..., None] * t) * t

    def spread(values: NDArray[np.floating], *leading: int) -> NDArray[np.float32]:
        filled = np.empty((*leading, *shape), F32)
        filled[:] = values
        return filled

    vectors = spread(offsets, 3), spread(normals[..., None], 3), spread(colors[..., None], 3)
    return Strands(
        *vectors, spread(width * (1 - 0.7 * t * t)), spread(opacity[:, None]), spread(0.7 + 0.3 * t), 0, 0.25
    )


@lru_cache(4)
def _front_view(anatomy: Anatomy) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The skin's triangles that lie in front of the eyeballs and face forwards, and which is seen at each texel."""
    corners = anatomy.canonical[anatomy.triangles]
    sides = corners[:, 1:] - corners[:, :1]
    faces_front = sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0] > 0
    in_eye = (np.abs(corners[..., 0]).max(1) < 0.043) & (corners[..., 2].max(1) < -0.007)
    triangles = anatomy.triangles[(anatomy.tissues == Tissue.SKIN) & faces_front & ~in_eye & (corners[:, 0, 2] > -0.06)]
    x, y, z = anatomy.canonical.T
    screen = np.stack([(x - _LEFT_M) / _TEXEL_M, (_TOP_M - y) / _TEXEL_M, z + 1], dtype=F32)
    nearness, ids = np.empty(_FRONT_SHAPE, F32), np.zeros(_FRONT_SHAPE, np.int32)
    rasterise(screen, 1, Triangles.both_sides(triangles), nearness, ids)
    rows = np.arange(len(ids))[:, None]
    above = np.maximum.accumulate(np.where(nearness > 0, rows, 0))
    below = np.minimum.accumulate(np.where(nearness > 0, rows, len(ids) - 1)[::-1])[::-1]
    return triangles, np.take_along_axis(ids, np.where(rows - above < below - rows, above, below), 0)


@kernel
def _rooted(
    offsets: NDArray[np.float32],
    corners: NDArray[np.int32],
    weights: NDArray[np.float64],
    vertices: NDArray[np.float32],
) -> NDArray[np.float32]:
    points = np.empty_like(offsets)
    for n in range(len(corners)):
        for axis in range(3):
            root = F32(0)
            for corner in range(3):
                root += F32(weights[n, corner]) * vertices[corners[n, corner], axis]
            for k in range(offsets.shape[2]):
                points[axis, n, k] = offsets[axis, n, k] + root
    return points
