"""Cast shadows, from a depth map seen by the light."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, bits, floats, gather, greater, ints, lesser, load, store, where
from facewright.synth.render.fragments import NX, NY, NZ, PACKET, Fragments, X, Y, Z
from facewright.synth.render.geometry import NEAR_M, Geometry, project
from facewright.synth.render.light import Light
from facewright.synth.render.raster import F32, rasterise
from facewright.synth.render.scratch import Scratch, padded

SUN_DISTANCE_M = 30.0  # a directional light casts its shadows from this far away
MARGIN = 4  # texels around the fragments
LIFT = 1.8  # texels by which a fragment is raised off its surface, so that it cannot shade itself
SLACK = 1.0  # texels of depth by which an occluder has to be nearer

_NEIGHBOURS = np.ones((3, 3), np.uint8)


def cast_shadows(
    fragments: Fragments,
    geometry: Geometry,
    light: Light,
    focus: NDArray[np.float64],
    scratch: Scratch,
    lit: NDArray[np.float32],
) -> None:
    """Work out how much of a light reaches each fragment.

    Args:
        fragments: What receives the shadows.
        geometry: What casts them.
        light: A directional or point light.
        focus: The point that it is aimed at.
        scratch: Buffers for the shadow map.
        lit: An array to fill with the share of the light that arrives at each fragment.
    """
    distance = light.distance_m if light.kind == "point" else SUN_DISTANCE_M
    size = padded(int(min(max(math.sqrt(len(fragments)), 112), 640))) | WIDTH  # as in `find_coverage`
    map_from_camera = _light_from_camera(light, focus, distance)
    texel_m = distance * _fit_map(fragments.packets, map_from_camera, size)

    screen, nearness = (
        scratch.get("light screen", geometry.positions.shape, F32),
        scratch.get("light nearness", (size, size), F32),
    )
    project(geometry.positions, map_from_camera, screen)
    rasterise(screen, 1, geometry.faces, nearness, None)
    nearest_around = scratch.get("light nearest", (size, size), F32)
    cv2.dilate(nearness, _NEIGHBOURS, nearest_around)
    _look_up(fragments.packets, map_from_camera, F32(texel_m), nearness, nearest_around, lit)


def _light_from_camera(light: Light, focus: NDArray[np.float64], distance: float) -> NDArray[np.float32]:
    """The (3, 4) matrix into the axes of a camera that stands at the light and faces the focus."""
    azimuth, elevation = math.radians(light.azimuth_deg), math.radians(light.elevation_deg)
    sin_a, cos_a, sin_e, cos_e = math.sin(azimuth), math.cos(azimuth), math.sin(elevation), math.cos(elevation)
    matrix = np.array(
        [
            (cos_a, 0, sin_a, 0),
            (sin_a * sin_e, cos_e, -cos_a * sin_e, 0),
            (-sin_a * cos_e, sin_e, cos_a * cos_e, distance),
        ]
    )
    matrix[:, 3] -= matrix[:, :3] @ focus
    return matrix.astype(F32)


@inlined
def _row(m: NDArray[np.float32], row: int, x: Lanes, y: Lanes, z: Lanes) -> Lanes:
    return x * m[row, 0] + y * m[row, 1] + z * m[row, 2] + m[row, 3]


@kernel
def _fit_map(packets: NDArray[np.float32], matrix: NDArray[np.float32], size: int) -> float:
    """Make `matrix` lead to the texels of a map that spans the fragments, out to 63°. Returns a texel's angle."""
    left = top = floats(2)
    right = bottom = floats(-2)
    for at in range(0, packets.size, PACKET):
        x, y, z = load(packets, at + X), load(packets, at + Y), load(packets, at + Z)
        nearness = 1 / greater(_row(matrix, 2, x, y, z), NEAR_M)
        across, down = _row(matrix, 0, x, y, z) * nearness, _row(matrix, 1, x, y, z) * nearness
        left, right, top, bottom = (
            lesser(left, across),
            greater(right, across),
            lesser(top, down),
            greater(bottom, down),
        )
    bounds = np.empty((4, WIDTH), F32)
    for k, bound in enumerate((left, top, right, bottom)):
        store(bounds, k * WIDTH, lesser(greater(bound, -2), 2))
    corner = min(bounds[0]), min(bounds[1])
    texel = max(max(bounds[2]) - corner[0], max(bounds[3]) - corner[1], 1e-6) / (size - 2 * MARGIN)
    for axis in range(2):
        for k in range(4):
            matrix[axis, k] = (matrix[axis, k] - (corner[axis] - MARGIN * texel) * matrix[2, k]) / texel
    return texel


@kernel
def _look_up(
    packets: NDArray[np.float32],
    matrix: NDArray[np.float32],
    texel_m: np.float32,
    nearness: NDArray[np.float32],
    nearest_around: NDArray[np.float32],
    lit: NDArray[np.float32],
) -> None:
    """The depth test at 3 × 3 texels, blended with quadratic B-spline weights for a soft edge."""
    size, lift = len(nearness), LIFT * texel_m
    for packet in range(len(packets)):
        at = packet * PACKET
        x = load(packets, at + X) + load(packets, at + NX) * lift
        y = load(packets, at + Y) + load(packets, at + NY) * lift
        z = load(packets, at + Z) + load(packets, at + NZ) * lift
        depth = greater(_row(matrix, 2, x, y, z), NEAR_M)
        across = lesser(greater(_row(matrix, 0, x, y, z) / depth, 1), size - 1.001)
        down = lesser(greater(_row(matrix, 1, x, y, z) / depth, 1), size - 1.001)
        own, column, row = 1 / greater(depth - SLACK * texel_m, NEAR_M), ints(across), ints(down)
        centre, share = row * size + column, floats(1)
        if bits(gather(nearest_around, centre) > own):  # most packets are nowhere near a shadow
            columns, rows = _spline(across - floats(column)), _spline(down - floats(row))
            for j in range(3):
                for i in range(3):
                    blocked = gather(nearness, centre + ((j - 1) * size + i - 1)) > own
                    share = where(blocked, share - rows[j] * columns[i], share)
        store(lit, packet * WIDTH, share)


@inlined
def _spline(fraction: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    before, after = (1 - fraction) * (1 - fraction) * 0.5, fraction * fraction * 0.5
    return before, 1 - before - after, after
