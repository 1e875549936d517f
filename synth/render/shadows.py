"""Soft cast shadows, from a depth map seen by the light."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import (
    WIDTH,
    Lanes,
    bits,
    floats,
    gather,
    greater,
    ints,
    least,
    lesser,
    load,
    sqrt,
    store,
    where,
)
from facewright.synth.render.dither import ALL, CELLS, first_tap, next_tap
from facewright.synth.render.fragments import CELL, NX, NY, NZ, PACKET, X, Y, Z, read_ahead
from facewright.synth.render.geometry import NEAR_M, flatten, project
from facewright.synth.render.interface import Renderer, World
from facewright.synth.render.light import Light
from facewright.synth.render.raster import F32
from facewright.synth.render.scratch import Scratch, padded

SUN_DISTANCE_M = 30.0  # a directional light casts its shadows from this far away
TEXEL_PX = 1.3  # a texel's size, in pixels at the front of its cascade
SIDES = 96, 768  # the fewest and the most texels along a map's longer side
CASCADE_RATIO, CASCADE_M = 1.5, 0.5  # a cascade reaches this many times as far as its first depth, and then this much
MARGIN = 4  # texels around the fragments
LIFT = 1.1  # texels by which a fragment is raised off its surface, so that it cannot shade itself
SLACK = 0.7  # texels of depth by which a blocker has to be nearer
LEAST_RADIUS = 1.1  # texels; a narrower penumbra would show the map's steps
SEARCH_M = 0.09  # blockers are sought as if they were this far away, as a brim is from a cheek
STEEPEST = 4.0  # the slope, seen from the light, up to which a surface is taken to go on as a plane
WIDEST_DEG = 100.0  # one depth map says little about a larger source
SEARCH_TAPS, FILTER_TAPS = 5, 8
GLOW_M = 0.012  # the flesh through which no light passes
_FAR_M = 1e9


class ShadowCascade(NamedTuple):
    """What a light sees around the fragments in one range of depths.

    Attributes:
        near_m: The depth in the camera after which the range begins.
        far_m: The depth at which it ends.
        matrix: The (3, 4) projection from camera axes to the map's texels.
        axes: The (3, 4) rigid transform into the light's axes.
        nearness: The map's values of 1 / depth.
        texel: The angle of one texel.
    """

    near_m: np.float32
    far_m: np.float32
    matrix: NDArray[np.float32]
    axes: NDArray[np.float32]
    nearness: NDArray[np.float32]
    texel: np.float32


@dataclass(frozen=True, eq=False)
class ShadowMap:
    """What a light sees, in `cascades` that keep a texel about as large as a pixel at every depth of a crowd.

    `spread` is the tangent of the light's angular radius.
    """

    cascades: tuple[ShadowCascade, ...]
    spread: float

    @classmethod
    def of(cls, light: Light, world: World, packets: NDArray[np.float32], renderer: Renderer, scratch: Scratch) -> Self:
        """Draw a light's map.

        Args:
            light: A directional or point light.
            world: What casts the shadows.
            packets: The fragments that receive them, which the map is fitted to.
            renderer: What draws it.
            scratch: The buffers that it is kept in.
        """
        cascades: list[ShadowCascade] = []
        geometry, near = flatten(world), F32(0)
        screen, distance = scratch.get("screen", geometry.positions.shape, F32), SUN_DISTANCE_M
        depths = list(_depth_ranges(packets))
        for first, end in depths:
            far, focus = F32(end), world.focus
            if light.kind == "point":
                distance = light.distance_m
            elif len(depths) > 1:
                focus = np.array([0, 0, first])
            axes = _light_from_camera(light, focus, distance)
            matrix, finest = axes.copy(), TEXEL_PX * first / world.camera.focal_px / distance
            texel, width, height = _fit_map(packets, (near, far), matrix, finest)
            nearness = scratch.get(f"map {len(cascades)}", (height, padded(width) | WIDTH), F32)  # as `find_coverage`
            project(geometry.positions, matrix, screen)
            renderer.rasterise(screen, 1, geometry.faces, nearness, None)
            cascades.append(ShadowCascade(near, far, matrix, axes, nearness, F32(texel)))
            near = far
        return cls(tuple(cascades), math.tan(math.radians(min(light.size_deg, WIDEST_DEG) / 2)))

    def look_up(self, packets: NDArray[np.float32], out: NDArray[np.float32]) -> None:
        """Fill the two rows of `out` for the fragments of the `packets`. They need `pool` afterwards.

        The first is the share of the light that arrives, and the second is the share that would pass through flesh.
        """
        for cascade in self.cascades:
            _look_up(packets, cascade, F32(self.spread), out)

    def at_points(self, points: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the (N,) share of the light that reaches (N, 3) `points` in camera axes."""
        packets = _as_packets(np.ascontiguousarray(points, F32), -self.cascades[0].axes[2, :3])
        out = np.ones((2, len(packets) * WIDTH), F32)
        self.look_up(packets, out)
        return out[0, : len(points)]


@kernel
def _as_packets(points: NDArray[np.float32], normal: NDArray[np.float32]) -> NDArray[np.float32]:
    packets = np.empty(((len(points) + WIDTH - 1) // WIDTH, CELL + WIDTH), F32)
    for i in range(len(packets) * WIDTH):
        packet, lane = i // WIDTH, i % WIDTH
        packets[packet, CELL + lane] = i % CELLS
        for axis in range(3):
            packets[packet, X + axis * WIDTH + lane] = points[min(i, len(points) - 1), axis]
            packets[packet, NX + axis * WIDTH + lane] = normal[axis]
    return packets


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


def _depth_ranges(packets: NDArray[np.float32]) -> Iterator[tuple[float, float]]:
    """The depth of each cascade's nearest fragment, and the depth at which it hands over to the next."""
    first = float(_nearest_beyond(packets, 0.0))
    while first < _FAR_M:
        end = first * CASCADE_RATIO + CASCADE_M
        following = float(_nearest_beyond(packets, end))
        yield first, (end + following) / 2
        first = following


@kernel
def _nearest_beyond(packets: NDArray[np.float32], depth_m: float) -> np.float32:
    nearest = floats(_FAR_M)
    for at in range(Z, packets.size, PACKET):
        nearest = lesser(nearest, where(load(packets, at) > depth_m, load(packets, at), _FAR_M))
    return least(nearest)


@kernel
def _fit_map(
    packets: NDArray[np.float32], depths: tuple[np.float32, np.float32], matrix: NDArray[np.float32], finest: float
) -> tuple[float, int, int]:
    """Make `matrix` lead to the texels of a map that spans the fragments between the `depths`, out to 63°.

    Returns a texel's angle, which is `finest` where `SIDES` allows, and the map's width and height.
    """
    left = top = floats(2)
    right = bottom = floats(-2)
    for at in range(0, packets.size, PACKET):
        x, y, z = load(packets, at + X), load(packets, at + Y), load(packets, at + Z)
        nearness, outside = 1 / greater(_row(matrix, 2, x, y, z), NEAR_M), (z < depths[0]) | (z > depths[1])
        across, down = _row(matrix, 0, x, y, z) * nearness, _row(matrix, 1, x, y, z) * nearness
        left, right = where(outside, left, lesser(left, across)), where(outside, right, greater(right, across))
        top, bottom = where(outside, top, lesser(top, down)), where(outside, bottom, greater(bottom, down))
    corner = min(max(least(left), -2.0), 2.0), min(max(least(top), -2.0), 2.0)
    width, height = (
        max(min(-least(0 - right), 2.0) - corner[0], 1e-6),
        max(min(-least(0 - bottom), 2.0) - corner[1], 1e-6),
    )
    texel = max(min(finest, max(width, height) / SIDES[0]), max(width, height) / SIDES[1])
    for axis in range(2):
        for k in range(4):
            matrix[axis, k] = (matrix[axis, k] - (corner[axis] - MARGIN * texel) * matrix[2, k]) / texel
    return texel, int(width / texel) + 2 * MARGIN, int(height / texel) + 2 * MARGIN


@inlined
def _blocker_height(nearness: NDArray[np.float32], plane: tuple[Lanes, ...], dx: Lanes, dy: Lanes) -> Lanes:
    """How far what lies `dx` and `dy` texels away rises over a receiver's plane, times that thing's nearness."""
    (across, down, depth, by_x, by_y), (height, width) = plane, nearness.shape
    column, row = ints(lesser(greater(across + dx, 0), width - 1)), ints(lesser(greater(down + dy, 0), height - 1))
    return gather(nearness, row * width + column) * (depth + lesser(by_x * dx + by_y * dy, 0)) - 1


@kernel
def _look_up(
    packets: NDArray[np.float32],
    cascade: ShadowCascade,
    spread: np.float32,
    out: NDArray[np.float32],
) -> None:
    """Fernando 2005, "Percentage-closer soft shadows": the blockers' distance sets the radius of the filter."""
    near, far, matrix, axes, nearness, texel = cascade
    for packet in range(len(packets)):
        at = packet * packets.shape[1]
        read_ahead(packets, at, X, CELL)
        x, y, z = load(packets, at + X), load(packets, at + Y), load(packets, at + Z)
        outside, first = (z < near) | (z > far), packet * WIDTH
        if bits(outside) == ALL:
            continue
        nx, ny, nz = load(packets, at + NX), load(packets, at + NY), load(packets, at + NZ)
        texel_m = greater(_row(matrix, 2, x, y, z), NEAR_M) * texel
        x, y, z = x + nx * texel_m * LIFT, y + ny * texel_m * LIFT, z + nz * texel_m * LIFT
        depth = greater(_row(matrix, 2, x, y, z), NEAR_M)
        facing = axes[2, 3] - _row(axes, 2, nx, ny, nz)
        per_texel = texel_m / greater(facing, 1 / STEEPEST)
        plane = (
            _row(matrix, 0, x, y, z) / depth,
            _row(matrix, 1, x, y, z) / depth,
            depth - texel_m * SLACK,
            (_row(axes, 0, nx, ny, nz) - axes[0, 3]) * per_texel,
            (_row(axes, 1, nx, ny, nz) - axes[1, 3]) * per_texel,
        )
        straight = greater(_blocker_height(nearness, plane, floats(0), floats(0)), 0)
        heights, found = straight, floats(straight > 0)
        widest = spread * SEARCH_M / texel_m + LEAST_RADIUS
        dx, dy, phase = first_tap(packets, at)
        for tap in range(SEARCH_TAPS):
            radius = (phase + tap) * (1 / SEARCH_TAPS) * widest
            height = _blocker_height(nearness, plane, dx * radius, dy * radius)
            in_cone = (height > 0) & (height * depth * spread * 1.5 > (radius - LEAST_RADIUS) * texel_m)
            heights, found = heights + where(in_cone, height, 0), found + floats(in_cone)
            dx, dy = next_tap(dx, dy)
        blocked = floats(0)
        if bits(found > 0):  # many packets are nowhere near a shadow
            penumbra = lesser(heights / greater(found, 1) * depth * spread / texel_m + LEAST_RADIUS, widest * 1.5)
            for tap in range(FILTER_TAPS):
                radius = sqrt((phase + tap) * (1 / FILTER_TAPS)) * penumbra
                blocked = blocked + floats(_blocker_height(nearness, plane, dx * radius, dy * radius) > 0)
                dx, dy = next_tap(dx, dy)
        thin = greater(1 - (straight * depth + texel_m * SLACK) * (1 / GLOW_M), 0)
        glow = where(straight > 0, thin * thin * greater(0 - facing, 0), 0)
        for place, value in ((first, 1 - blocked * (1 / FILTER_TAPS)), (out.shape[1] + first, glow)):
            store(out, place, where(outside, load(out, place), value))
