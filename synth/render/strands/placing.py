"""The points of a world's strands that the camera may see, as one table in camera axes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH
from facewright.synth.render.geometry import bounds_of, project
from facewright.synth.render.interface import World
from facewright.synth.render.raster import F32
from facewright.synth.render.scratch import Scratch, padded
from facewright.synth.render.strands.curves import Strands

# The rows of `PlacedStrands.surface`. Each of the first three starts a vector.
NORMAL, TANGENT, ALBEDO, OPENNESS, SHINE, SURFACE_ROWS = 0, 3, 6, 9, 10, 11
# The columns of `PlacedStrands.screen`. JOINED is 1 if a segment leads to the next point.
PIXEL_X, PIXEL_Y, NEARNESS, WIDTH_PX, OPACITY, JOINED, SCREEN_COLUMNS = range(7)

_SINK_M, _SINK_PX = 0.0006, 0.7  # how far behind a surface a strand still shows: a pixel's surface is not flat


class PlacedStrands(NamedTuple):
    """P points, in the order of drawing.

    Attributes:
        positions: Their (P, 3) places in camera axes.
        screen: Their (P, SCREEN_COLUMNS) values for rasterising.
        surface: Their (SURFACE_ROWS, at least P) values for shading, padded to whole vectors.
        sources: For each `Strands` in turn, the number of points so far, its mesh's index, and its part.
    """

    positions: NDArray[np.float32]
    screen: NDArray[np.float32]
    surface: NDArray[np.float32]
    sources: list[tuple[int, int, int]]


class Projected(NamedTuple):
    """One `strands` of mesh number `mesh`, its (3, 4) transform `to_camera`, and its points on the `screen`.

    `screen` is as `project` fills it, and `bounds` is as `bounds_of` gives them.
    """

    strands: Strands
    mesh: int
    to_camera: NDArray[np.float32]
    screen: NDArray[np.float32]
    bounds: tuple[np.float32, ...]


@lru_cache(maxsize=1)
def projected(world: World) -> list[Projected]:
    """Return all strands of a `world`, the furthest mesh's first. The image and the labels share the last result."""
    found = []
    for index, placed in enumerate(world.meshes):
        for strands in placed.mesh.strands:
            to_camera, points = np.empty((3, 4), F32), strands.points.reshape(3, -1)
            to_camera[:, :3], to_camera[:, 3] = placed.camera_from_mesh.rotation, placed.camera_from_mesh.translation
            screen = np.empty_like(points)
            project(points, (world.camera.matrix @ to_camera).astype(F32), screen)
            world.camera.distort(screen)
            found.append(Projected(strands, index, to_camera, screen, bounds_of(screen, 0, screen.shape[1])))
    return sorted(found, key=lambda each: -each.to_camera[2, 3])


def place_strands(
    world: World, nearness: NDArray[np.float32], zoom: int, scratch: Scratch, labelled_only: bool = False
) -> PlacedStrands | None:
    """Return the strands of a `world` in the buffers of `scratch`, or None if it has none.

    Stretches that lie behind the surfaces, whose `nearness` has `zoom` samples to a pixel's side, are left out.
    With `labelled_only`, so are strands that have no part.
    """
    found = [each for each in projected(world) if each.strands.part or not labelled_only]
    if not found:
        return None
    room, camera = padded(sum(each.screen.shape[1] for each in found)) | WIDTH, world.camera
    positions, screen = scratch.get("positions", (room, 3), F32), scratch.get("screen", (room, SCREEN_COLUMNS), F32)
    surface, count, sources = scratch.get("surface", (SURFACE_ROWS, room), F32), 0, []
    for strands, index, to_camera, pixels, _ in found:
        arrays = strands.points, strands.normals, strands.colors, strands.widths, strands.opacity, strands.openness
        view = to_camera, pixels, nearness, camera.width, zoom, float(camera.focal_px)
        count = _place(arrays, float(strands.shine), view, (positions, screen, surface), count)
        sources.append((count, index, strands.part))
    surface[:, count : padded(count)] = 0
    return PlacedStrands(positions[:count], screen[:count], surface, sources) if count else None


@inlined
def _turned(m: NDArray[np.float32], x: np.float32, y: np.float32, z: np.float32) -> tuple[np.float32, ...]:
    return (
        m[0, 0] * x + m[0, 1] * y + m[0, 2] * z,
        m[1, 0] * x + m[1, 1] * y + m[1, 2] * z,
        m[2, 0] * x + m[2, 1] * y + m[2, 2] * z,
    )


@kernel
def _place(arrays: tuple, shine: float, view: tuple, out: tuple, count: int) -> int:
    """Append to the tables in `out` each point that shows or has a neighbour that does. Returns their new length."""
    (points, normals, colors, widths, opacity, openness), (positions, screen, surface) = arrays, out
    matrix, pixels, nearness, width, zoom, focal = view
    points, normals, colors = points.reshape(3, -1), normals.reshape(3, -1), colors.reshape(3, -1)
    length, widths, opacity, openness = widths.shape[1], widths.reshape(-1), opacity.reshape(-1), openness.reshape(-1)
    m, right, bottom, sink = matrix.copy(), F32(width * zoom - 1), F32(len(nearness) - 1), F32(1 + _SINK_PX / focal)
    shows = np.empty(len(widths), np.bool_)
    for k in range(len(widths)):
        x, y, near = pixels[0, k] * F32(zoom), pixels[1, k] * F32(zoom), pixels[2, k]
        column, row = min(max(x, F32(0)), right), min(max(y, F32(0)), bottom)
        is_before = near * (sink + near * F32(_SINK_M)) > nearness[np.uint32(row), np.uint32(column)]
        shows[k] = is_before & (abs(x - column) + abs(y - row) < 2) & (opacity[k] > 0)
    for first in range(0, len(widths), length):
        for k in range(first, first + length):
            p, i = np.uint64(k), np.uint64(count)
            before, after = np.uint64(max(k - 1, first)), np.uint64(min(k + 1, first + length - 1))
            if not (shows[before] | shows[p] | shows[after]) or pixels[2, p] < 0:
                continue
            dx, dy = points[0, after] - points[0, before], points[1, after] - points[1, before]
            dz = points[2, after] - points[2, before]
            unit = F32(1) / np.sqrt(dx * dx + dy * dy + dz * dz + F32(1e-14))
            tangent = _turned(m, dx * unit, dy * unit, dz * unit)
            normal = _turned(m, normals[0, p], normals[1, p], normals[2, p])
            x, y, z = _turned(m, points[0, p], points[1, p], points[2, p])
            surface[TANGENT, i], surface[TANGENT + 1, i], surface[TANGENT + 2, i] = tangent
            surface[NORMAL, i], surface[NORMAL + 1, i], surface[NORMAL + 2, i] = normal
            surface[ALBEDO, i], surface[ALBEDO + 1, i], surface[ALBEDO + 2, i] = (
                colors[0, p],
                colors[1, p],
                colors[2, p],
            )
            surface[OPENNESS, i], surface[SHINE, i], near = openness[p], shine, pixels[2, p]
            positions[i, 0], positions[i, 1], positions[i, 2] = x + m[0, 3], y + m[1, 3], z + m[2, 3]
            screen[i, PIXEL_X], screen[i, PIXEL_Y] = pixels[0, p], pixels[1, p]
            screen[i, NEARNESS] = near * (sink + near * F32(_SINK_M))
            screen[i, WIDTH_PX], screen[i, OPACITY] = widths[p] * F32(focal) * near, opacity[p]
            screen[i, JOINED] = (after > p) & (shows[p] | shows[after]) & (pixels[2, after] > 0)
            count += 1
    return count
