"""Cast shadows, from a depth map seen by the light."""

import math

import numpy as np
from numpy.typing import NDArray

from facewright.synth.jit import kernel
from facewright.synth.render.fragments import F32, NX, Fragments
from facewright.synth.render.geometry import NEAR_M, Geometry
from facewright.synth.render.raster import nearness_of, rasterise
from facewright.synth.render.scratch import Scratch
from facewright.synth.scene.light import Light

SUN_DISTANCE_M = 30.0  # a directional light casts its shadows from this far away
MARGIN = 4  # texels around the fragments
LIFT = 1.8  # texels by which a fragment is raised off its surface, so that it cannot shade itself
SLACK = 1.0  # texels of depth by which an occluder has to be nearer


def light_reaching(
    fragments: Fragments, geometry: Geometry, light: Light, focus: NDArray[np.float64], scratch: Scratch
) -> NDArray[np.float32]:
    """(N,) the share of the light that no triangle keeps from each fragment."""
    distance = light.distance_m if light.kind == "point" else SUN_DISTANCE_M
    light_from_camera = _looking_back(light, focus, distance)
    size = int(min(max(1.1 * math.sqrt(len(fragments)), 112), 640))

    left, right, top, bottom = _extent(fragments.values, len(fragments), light_from_camera)
    texel = max(right - left, bottom - top, 1e-6) / (size - 2 * MARGIN)
    # Folding the map's scale and corner into the matrix makes one division give texels.
    light_from_camera[0] = (light_from_camera[0] - (left - MARGIN * texel) * light_from_camera[2]) / texel
    light_from_camera[1] = (light_from_camera[1] - (top - MARGIN * texel) * light_from_camera[2]) / texel

    screen = scratch.get("light screen", geometry.positions.shape, np.float32)
    _project(geometry.positions, light_from_camera, screen)
    nearest = scratch.get("light nearest", (size, size), np.int64)
    rasterise(screen, 1, (geometry.triangles, geometry.surfaces, geometry.two_sided), nearest)

    places = scratch.get("light places", (3, len(fragments)), np.float32)
    _lift(
        fragments.values, F32(LIFT * texel * distance), (SLACK * texel * distance * light.direction).astype(F32), places
    )
    seen = scratch.get("light seen", places.shape, np.float32)
    _project(places, light_from_camera, seen)
    lit = scratch.get("lit", (len(fragments),), np.float32)
    _filter(seen, nearest, lit)
    return lit


def _looking_back(light: Light, focus: NDArray[np.float64], distance: float) -> NDArray[np.float32]:
    """The (3, 4) matrix into the axes of a camera that stands at the light and faces the focus."""
    azimuth, elevation = math.radians(light.azimuth_deg), math.radians(light.elevation_deg)
    sin_a, cos_a, sin_e, cos_e = math.sin(azimuth), math.cos(azimuth), math.sin(elevation), math.cos(elevation)
    rotation = np.array([(cos_a, 0, sin_a), (sin_a * sin_e, cos_e, -cos_a * sin_e), -light.direction])
    return np.column_stack([rotation, (0, 0, distance) - rotation @ focus]).astype(np.float32)


@kernel
def _seen_from_light(
    m: NDArray[np.float32], x: np.float32, y: np.float32, z: np.float32
) -> tuple[np.float32, np.float32, np.float32]:
    depth = m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3]
    nearness = F32(1) / max(depth, F32(NEAR_M))
    across = (m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3]) * nearness
    down = (m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3]) * nearness
    return across, down, nearness if depth > F32(NEAR_M) else F32(-1)


@kernel
def _extent(values: NDArray[np.float32], count: int, matrix: NDArray[np.float32]) -> tuple[float, float, float, float]:
    """The bounds of the fragments as the light sees them, within 63° of its axis. Every seventh is enough."""
    left = top = F32(2)
    right = bottom = F32(-2)
    for i in range(0, count, 7):
        x, y, _ = _seen_from_light(matrix, values[0, i], values[1, i], values[2, i])
        left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
    return max(left, -2.0), min(right, 2.0), max(top, -2.0), min(bottom, 2.0)


@kernel
def _project(points: NDArray[np.float32], matrix: NDArray[np.float32], screen: NDArray[np.float32]) -> None:
    m = matrix.copy()  # a fresh array cannot overlap the output, which lets the loop be vectorised
    for i in range(points.shape[1]):
        screen[0, i], screen[1, i], screen[2, i] = _seen_from_light(m, points[0, i], points[1, i], points[2, i])


@kernel
def _lift(values: NDArray[np.float32], lift: np.float32, shift: NDArray[np.float32], out: NDArray[np.float32]) -> None:
    for axis in range(3):
        position, normal, row, constant = values[axis], values[NX + axis], out[axis], shift[axis]
        for i in range(len(row)):
            row[i] = position[i] + lift * normal[i] + constant


@kernel
def _filter(seen: NDArray[np.float32], nearest: NDArray[np.int64], lit: NDArray[np.float32]) -> None:
    """The depth test at 3 × 3 texels, blended with quadratic B-spline weights for a soft edge."""
    size = len(nearest)
    texels, limit, half = nearest.reshape(-1), F32(size - 1.001), F32(0.5)
    for i in range(len(lit)):
        x, y = min(max(seen[0, i], F32(1)), limit), min(max(seen[1, i], F32(1)), limit)
        column, row, nearness = int(x), int(y), seen[2, i]
        fx, fy = x - F32(column), y - F32(row)
        left, right = half * (F32(1) - fx) ** 2, half * fx * fx
        above, below = half * (F32(1) - fy) ** 2, half * fy * fy
        total = F32(0)
        for line, weight in ((row - 1, above), (row, F32(1) - above - below), (row + 1, below)):
            at = line * size + column
            total += weight * (
                left * F32(nearness_of(texels[np.uint64(at - 1)]) <= nearness)
                + (F32(1) - left - right) * F32(nearness_of(texels[np.uint64(at)]) <= nearness)
                + right * F32(nearness_of(texels[np.uint64(at + 1)]) <= nearness)
            )
        lit[i] = total if nearness > 0 else F32(1)
