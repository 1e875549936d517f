"""What strands change in the labels: the pixels that they mostly cover, and the points that they hide."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, greater, lesser, load, store, where
from facewright.synth.render.geometry import NEAR_M
from facewright.synth.render.interface import World
from facewright.synth.render.mesh import HIDING_OPACITY
from facewright.synth.render.raster import F32
from facewright.synth.render.scratch import Scratch, padded
from facewright.synth.render.strands.draw import blend
from facewright.synth.render.strands.placing import ALBEDO, NORMAL, place_strands, projected

_GAP_M = 0.005  # narrower gaps in hair count as hair, and narrower wisps do not, as when people outline it
_WIDEST_PX = 30
_SUNK_M = 0.004  # by which hair that fills a gap may lie behind the surface there
_SPOT_M = 0.0015  # a point is hidden if strands mostly cover a spot of this radius around it
_REACH_M = 2 * _SPOT_M  # strands that pass further than this from the box around the points are passed over


@dataclass(frozen=True, eq=False)
class StrandPixels:
    """The M pixels around which strands hide at least `HIDING_OPACITY`, and what shows most in each.

    Attributes:
        pixels: Their indices in the flattened image.
        depths: The strands' mean camera z there, in metres.
        normals: The (M, 3) normals of the body of hair, in camera axes.
        albedos: The (M, 3) linear colours.
        meshes: The index in the world of the mesh that the strand belongs to.
        parts: The values of `Part`.
    """

    pixels: NDArray[np.intp]
    depths: NDArray[np.float32]
    normals: NDArray[np.float32]
    albedos: NDArray[np.float32]
    meshes: NDArray[np.intp]
    parts: NDArray[np.intp]

    @classmethod
    def of(cls, world: World, nearness: NDArray[np.float32]) -> Self:
        """Find them in a `world` whose surfaces have this `nearness` at each pixel."""
        placed = place_strands(world, nearness, 1, Scratch(), labelled_only=True)
        if placed is None:
            none, vectors = np.zeros(0, np.intp), np.zeros((0, 3), F32)
            return cls(none, vectors[:, 0], vectors, vectors, none, none)
        shape = world.camera.height, world.camera.width
        blended = np.zeros(4 * math.prod(shape) + WIDTH, F32)[:-WIDTH].reshape(*shape, 4)
        owners = np.zeros(shape, np.int32)
        blend(placed.screen, np.ascontiguousarray(placed.positions.T), nearness, 1, blended, owners)
        pixel_m = float(placed.positions[:, 2].max()) / world.camera.focal_px
        pixels, depths, points = _solid(blended, owners, nearness[:, : shape[1]], _GAP_M / pixel_m)
        ends, meshes, parts = np.array(placed.sources).T
        sources = np.searchsorted(ends, points, "right")
        normals, albedos = (placed.surface[row : row + 3].take(points, axis=1).T for row in (NORMAL, ALBEDO))
        normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
        return cls(pixels, depths, normals, albedos, meshes[sources], parts[sources])


def _solid(
    blended: NDArray[np.float32], owners: NDArray[np.int32], nearness: NDArray[np.float32], gap_px: float
) -> tuple[NDArray[np.intp], NDArray[np.float32], NDArray[np.int32]]:
    """The pixels that strands mostly cover, over a square of about `gap_px`, with their depths and their `owners`."""
    side = 2 * round(min(gap_px, _WIDEST_PX) / 2) + 1
    depths, alphas = (cv2.blur(blended[..., channel], (side, side)) for channel in (2, 3))
    pixels = np.flatnonzero(alphas >= HIDING_OPACITY)
    is_own = blended[..., 3].take(pixels) >= HIDING_OPACITY
    own = blended[..., 2].take(pixels) / np.maximum(blended[..., 3].take(pixels), HIDING_OPACITY)
    depths = np.where(is_own, own, depths.take(pixels) / alphas.take(pixels))
    nearby = cv2.dilate(owners.astype(F32), np.ones((side, side), np.uint8)).take(pixels).astype(np.int32)
    shows = is_own | ((depths - _SUNK_M) * nearness.take(pixels) < 1)  # a spectacle's arm stays before the hair
    return pixels[shows], depths[shows].astype(F32), np.where(is_own, owners.take(pixels), nearby)[shows]


def hidden_by_strands(world: World, pixels: NDArray[np.float64], depths: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Return which of the points at (N, 2) `pixels` and (N,) `depths` lie behind the occluding strands of a `world`."""
    through = np.ones(padded(len(depths)), F32)
    occluding = [each for each in projected(world) if each.strands.occludes]
    if not occluding:
        return np.zeros(len(depths), np.bool_)
    reach = _REACH_M * world.camera.focal_px / max(depths.min(), NEAR_M)
    (left, top), (right, bottom) = (pixels.min(axis=0) - reach).tolist(), (pixels.max(axis=0) + reach).tolist()
    for strands, _, _, screen, bounds in occluding:
        if bounds[0] < right and bounds[1] < bottom and bounds[2] > left and bounds[3] > top:
            _dim(screen, strands.widths, strands.opacity, float(world.camera.focal_px), pixels, depths, through)
    return through[: len(depths)] <= 1 - HIDING_OPACITY


@kernel
def _dim(
    screen: NDArray[np.float32],
    widths: NDArray[np.float32],
    opacity: NDArray[np.float32],
    focal_px: float,
    pixels: NDArray[np.float64],
    depths: NDArray[np.float64],
    through: NDArray[np.float32],
) -> None:
    """Lessen the share of light that gets `through` to each point by every segment that passes in front of it."""
    step, length = len(through), widths.shape[1]
    table = np.zeros((3, step), F32)
    left = top = furthest = F32(1e9)
    right = bottom = nearest = F32(-1e9)
    for p in range(len(depths)):
        x, y, near = F32(pixels[p, 0]), F32(pixels[p, 1]), F32(1 / max(depths[p], NEAR_M))
        table[0, p], table[1, p], table[2, p] = x, y, near
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        nearest, furthest = max(nearest, near), min(furthest, near)
    spot = F32(_SPOT_M * focal_px) * nearest
    reach = F32(_REACH_M * focal_px) * nearest
    left, right, top, bottom = left - reach, right + reach, top - reach, bottom + reach
    for n in range(len(widths)):
        for k in range(length - 1):
            a, b = np.uint64(n * length + k), np.uint64(n * length + k + 1)
            x0, y0, near0, x1, y1, near1 = (
                screen[0, a],
                screen[1, a],
                screen[2, a],
                screen[0, b],
                screen[1, b],
                screen[2, b],
            )
            is_across = (min(x0, x1) < right) & (max(x0, x1) > left) & (min(y0, y1) < bottom) & (max(y0, y1) > top)
            if not (is_across & (max(near0, near1) > furthest) & (min(near0, near1) > 0)):
                continue
            dx, dy, half = x1 - x0, y1 - y0, F32(0.5 * focal_px) * widths[n, k] * near0
            per_length = F32(1) / np.sqrt(dx * dx + dy * dy + F32(1e-9))
            dx, dy, weight = dx * per_length, dy * per_length, opacity[n, k] * F32(0.5) / spot
            for at in range(0, step, WIDTH):
                across, down = load(table, at) - x0, load(table, step + at) - y0
                t, away = (across * dx + down * dy) * per_length, across * dy - down * dx
                cover = greater(lesser(away + half, spot) - greater(away - half, -spot), 0) * weight
                is_before = (t > 0) & (t < 1) & (t * (near1 - near0) + near0 > load(table, 2 * step + at))
                store(through, at, load(through, at) * (1 - where(is_before, cover, 0)))
