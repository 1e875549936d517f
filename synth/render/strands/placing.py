"""The points of a world's strands that the camera may see, as one table in camera axes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.synth.render.geometry import NEAR_M
from facewright.synth.render.interface import PlacedMesh, World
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


def camera_from(placed: PlacedMesh) -> NDArray[np.float32]:
    """Return the (3, 4) matrix that takes a `placed` mesh to camera axes."""
    matrix = np.empty((3, 4), F32)
    matrix[:, :3], matrix[:, 3] = placed.camera_from_mesh.rotation, placed.camera_from_mesh.translation
    return matrix


def place_strands(
    world: World, nearness: NDArray[np.float32], zoom: int, scratch: Scratch, labelled_only: bool = False
) -> PlacedStrands | None:
    """Return the strands of a `world` in the buffers of `scratch`, or None if it has none.

    Stretches that lie behind the surfaces, whose `nearness` has `zoom` samples to a pixel's side, are left out.
    With `labelled_only`, so are strands that have no part.
    """
    found: list[tuple[int, Strands]] = [
        (index, strands)
        for index, placed in enumerate(world.meshes)
        for strands in placed.mesh.strands
        if strands.part or not labelled_only
    ]
    if not found:
        return None
    found.sort(key=lambda entry: -world.meshes[entry[0]].camera_from_mesh.translation[2])
    room, camera = padded(sum(strands.widths.size for _, strands in found)) | 16, world.camera
    positions, screen = scratch.get("positions", (room, 3), F32), scratch.get("screen", (room, SCREEN_COLUMNS), F32)
    surface, count, sources = scratch.get("surface", (SURFACE_ROWS, room), F32), 0, []
    lens = F32(camera.width), F32(camera.height), F32(camera.focal_px), F32(zoom)
    for index, strands in found:
        arrays = strands.points, strands.normals, strands.colors, strands.widths, strands.opacity, strands.openness
        view = camera_from(world.meshes[index]), lens, nearness
        count = _place(arrays, F32(strands.shine), view, (positions, screen, surface), count)
        sources.append((count, index, strands.part))
    surface[:, count : padded(count)] = 0
    return PlacedStrands(positions[:count], screen[:count], surface, sources) if count else None


@inlined
def turned(m: NDArray[np.float32], x: np.float32, y: np.float32, z: np.float32) -> tuple[np.float32, ...]:
    """Return the vector (`x`, `y`, `z`) under the rotation in a (3, 4) matrix `m`."""
    return (
        m[0, 0] * x + m[0, 1] * y + m[0, 2] * z,
        m[1, 0] * x + m[1, 1] * y + m[1, 2] * z,
        m[2, 0] * x + m[2, 1] * y + m[2, 2] * z,
    )


@kernel
def _place(arrays: tuple, shine: np.float32, view: tuple, out: tuple, count: int) -> int:
    """Append to the tables in `out` each point that shows or has a neighbour that does. Returns their new length."""
    (points, normals, colors, widths, opacity, openness), (positions, screen, surface) = arrays, out
    matrix, (width, height, focal, zoom), nearness = view
    m, length = matrix.copy(), widths.shape[1]
    own, shows = np.empty((length, 6), F32), np.zeros(length + 2, np.bool_)
    for n in range(len(widths)):
        is_before_lens = True
        for k in range(length):
            x, y, z = turned(m, points[0, n, k], points[1, n, k], points[2, n, k])
            x, y, z = x + m[0, 3], y + m[1, 3], z + m[2, 3]
            is_before_lens &= z > F32(NEAR_M)
            scale = focal / max(z, F32(NEAR_M))
            across, down = x * scale + F32(0.5) * width, y * scale + F32(0.5) * height
            near = F32(1) / max(z - F32(_SINK_M) - F32(_SINK_PX) * z / focal, F32(NEAR_M))
            own[k, 0], own[k, 1], own[k, 2], own[k, 3], own[k, 4], own[k, 5] = x, y, z, across, down, near
            shows[k + 1] = (
                0 <= across < width
                and 0 <= down < height
                and opacity[n, k] > 0
                and near > nearness[np.uint64(down * zoom), np.uint64(across * zoom)]
            )
        for k in range(length if is_before_lens else 0):
            if not (shows[k] or shows[k + 1] or shows[k + 2]):
                continue
            i, before, after = np.uint64(count), max(k - 1, 0), min(k + 1, length - 1)
            dx, dy, dz = own[after, 0] - own[before, 0], own[after, 1] - own[before, 1], own[after, 2] - own[before, 2]
            unit = F32(1) / np.sqrt(dx * dx + dy * dy + dz * dz + F32(1e-14))
            surface[TANGENT, i], surface[TANGENT + 1, i], surface[TANGENT + 2, i] = dx * unit, dy * unit, dz * unit
            normal = turned(m, normals[0, n, k], normals[1, n, k], normals[2, n, k])
            surface[NORMAL, i], surface[NORMAL + 1, i], surface[NORMAL + 2, i] = normal
            for axis in range(3):
                positions[i, axis], screen[i, axis] = own[k, axis], own[k, 3 + axis]
                surface[ALBEDO + axis, i] = colors[axis, n, k]
            surface[OPENNESS, i], surface[SHINE, i] = openness[n, k], shine
            screen[i, WIDTH_PX], screen[i, OPACITY] = widths[n, k] * focal * own[k, 5], opacity[n, k]
            screen[i, JOINED] = k + 1 < length and (shows[k + 1] or shows[k + 2])
            count += 1
    return count
