"""A face's tight box, and the share of the face that is hidden."""

import math
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from facewright.core.boxes import clipped
from facewright.core.jit import inlined, kernel
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.hair.hairline import TYPICAL_HAIRLINE
from facewright.synth.heads.measures import height_along_jaw
from facewright.synth.render.geometry import flatten
from facewright.synth.render.interface import World
from facewright.synth.render.raster import F32, Triangles, rasterise
from facewright.synth.render.strands.labels import hidden_by_strands

if TYPE_CHECKING:  # importing it would have every change to a scene compile this module's kernel again
    from facewright.synth.scene.shot import PosedHead

MOST_TURN_DEG = 110  # a face that is turned further than this from the camera cannot be seen
MOST_HIDDEN = 0.95  # nor can one of which a larger share is hidden
_EAR_DEG, _EAR_M = 70, 0.074  # where the cheeks end on the mean head: around its axis, and from its midline
_CHIN_M = -0.116  # the `height_along_jaw` at which its face ends
_CELL_DEG, _CELL_M = 6, 0.009  # a face is sampled once in each such cell of a cylinder around it
_FEWEST_SAMPLES = 30  # a mesh that is too coarse to give this many is also sampled at its reference points
_CENTRE_M = np.array([0, -0.025, chart.AXIS_Z_M])
_STRAND_STEP = 4  # strands are tested at every so many of the samples that show, since each test is costly
_GRID = 32  # the side of the depth map of what may lie in front of a face


def face_box_and_hidden(world: World, posed: "PosedHead") -> tuple[list[float] | None, float]:
    """Return the labels `face_box` and `hidden` of a `posed` head in a `world`.

    The box runs from the chin to the typical hairline and across the cheeks, includes what is covered, and is clipped
    to the image. It is None if more than `MOST_HIDDEN` is hidden. A face that is turned away is wholly hidden.
    Anything but the head's own mesh can hide a face, also its hair, hat and glasses.
    """
    mesh, transform, camera = posed.head.mesh, posed.camera_from_head, world.camera
    (x, y, z), (nx, ny, nz) = transform.translation.tolist(), transform.rotation[:, 2].tolist()
    if -(x * nx + y * ny + z * nz) < math.cos(math.radians(MOST_TURN_DEG)) * math.hypot(x, y, z):
        return None, 1.0
    geometry = flatten(world)
    (left, top, right, bottom), shown, (pixels, depths, weights) = _measure(
        (geometry.positions, geometry.screen, geometry.faces),
        _face_vertices(mesh.vertices if mesh.canonical is None else mesh.canonical, posed),
        (posed.mesh_index, world.parts_of(posed.mesh_index), geometry.starts, geometry.bounds),
        transform.rotation @ _CENTRE_M + transform.translation,
        (camera.width, camera.height),
    )
    if len(weights) and (veiled := hidden_by_strands(world, pixels, depths)).any():
        shown *= float(1 - weights[veiled].sum() / weights.sum())
    left, top = round(left, 2), round(top, 2)  # before the size is, so that the box cannot pass the image's edge
    inside = clipped(np.array([(left, top, right - left, bottom - top)]), (camera.height, camera.width))[0]
    box, hidden = [round(value, 2) for value in inside.tolist()], round(1 - shown, 3)
    is_seen = hidden <= MOST_HIDDEN and min(box[2:]) > 0
    return (box if is_seen else None), hidden


def _face_vertices(on_mean: NDArray[np.float32], posed: "PosedHead") -> NDArray[np.intp]:
    """Vertices that are spread over the face, given each one's place `on_mean` head. Heads share this by topology."""
    found = _sample_face(on_mean)[1]
    return found if len(found) >= _FEWEST_SAMPLES else np.append(found, posed.head.points.corners)


@cached(LRUCache(16), id, Lock())
def _sample_face(on_mean: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """The array is returned too, so that no other can take its `id` while it is in the cache."""
    x, y, z = on_mean.T
    azimuth = np.degrees(chart.azimuth_of(on_mean))
    is_face = (np.abs(azimuth) < _EAR_DEG) & (np.abs(x) < _EAR_M) & (height_along_jaw(on_mean) > _CHIN_M)
    face = np.flatnonzero(is_face & (1000 * y < np.interp(np.abs(azimuth), *TYPICAL_HAIRLINE)))
    columns, rows = np.rint(azimuth[face] / _CELL_DEG), np.rint(y[face] / _CELL_M)

    def highest(values: NDArray[np.float32], cells: NDArray[np.float32]) -> NDArray[np.intp]:
        order = np.argsort(-values[face], kind="stable")
        return face[order[np.unique(cells[order], return_index=True)[1]]]

    outermost = highest(np.hypot(x, z - chart.AXIS_Z_M), 1000 * columns + rows)
    found = np.unique(np.concatenate([outermost, highest(y, columns), highest(-y, columns)]))
    by_column = np.lexsort((y[found], np.rint(azimuth[found] / _CELL_DEG)))  # so that any step spreads evenly
    return on_mean, found[by_column]


@kernel
def _measure(
    geometry: tuple[NDArray[np.float32], NDArray[np.float32], Triangles],
    samples: NDArray[np.intp],
    meshes: tuple[int, NDArray[np.bool_], NDArray[np.int64], NDArray[np.float32]],
    centre: NDArray[np.float64],
    size: tuple[int, int],
) -> tuple[tuple[float, float, float, float], float, tuple[NDArray[np.float64], ...]]:
    """The bounds of the `samples`, and the share that shows, with each weighted by how far it faces the camera.

    `meshes` holds the number of the head's own, its `World.parts_of`, and the geometry's `starts` and `bounds`.
    The last result is the pixels, depths and weights of the samples at which strands are still to be tested.
    """
    positions, screen, (triangles, surfaces, two_sided, cut_outs, uvs) = geometry
    own, is_own, firsts, bounds = meshes
    first, left, top, right, bottom, furthest = firsts[own, 0], 1e9, 1e9, -1e9, -1e9, F32(1e9)
    for v in samples + first:
        x, y = float(screen[0, v]), float(screen[1, v])
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
        furthest = min(furthest, screen[2, v])
    across, down = F32(_GRID / (right - left + 0.01)), F32(_GRID / (bottom - top + 0.01))
    nearest, drawn = np.zeros((_GRID, _GRID), F32), np.empty((_GRID, _GRID), F32)
    for mesh in range(len(bounds)):
        box = bounds[mesh]
        is_beside = box[0] > right + 0.01 or box[2] < left or box[1] > bottom + 0.01 or box[3] < top
        if is_own[mesh] or is_beside or _is_behind(screen[2, firsts[mesh, 0] : firsts[mesh + 1, 0]], furthest):
            continue
        offset, start, stop = firsts[mesh, 0], firsts[mesh, 1], firsts[mesh + 1, 1]
        zoomed, renumbered = np.empty((3, firsts[mesh + 1, 0] - offset), F32), np.empty((stop - start, 3), np.int32)
        for v in range(zoomed.shape[1]):
            zoomed[0, v] = (screen[0, offset + v] - F32(left)) * across
            zoomed[1, v] = (screen[1, offset + v] - F32(top)) * down
            zoomed[2, v] = screen[2, offset + v]
        for t in range(stop - start):
            for corner in range(3):  # a triangle that has been shrunk to a point may name another mesh's vertex
                renumbered[t, corner] = max(triangles[start + t, corner] - offset, 0)
        faces = Triangles(renumbered, surfaces[start:stop], two_sided, cut_outs, uvs[start:stop])
        rasterise(zoomed, 1, faces, drawn, None)
        for row in range(_GRID):
            for column in range(_GRID):
                nearest[row, column] = max(nearest[row, column], drawn[row, column])
    shown, total, count = 0.0, 1e-30, 0
    room = len(samples) // _STRAND_STEP + 1
    pixels, depths, weights = np.empty((room, 2)), np.empty(room), np.empty(room)
    for v in samples + first:
        weight = 0.0
        for axis in range(3):
            weight -= (positions[axis, v] - centre[axis]) * positions[axis, v]
        if weight > 0:
            total += weight
            if 0 <= screen[0, v] < size[0] and 0 <= screen[1, v] < size[1]:
                column = min(int((screen[0, v] - F32(left)) * across), _GRID - 1)
                row = min(int((screen[1, v] - F32(top)) * down), _GRID - 1)
                if nearest[row, column] < screen[2, v]:
                    k, shown, count = count // _STRAND_STEP, shown + weight, count + 1
                    pixels[k, 0], pixels[k, 1] = screen[0, v], screen[1, v]
                    depths[k], weights[k] = positions[2, v], weight
    kept = (count + _STRAND_STEP - 1) // _STRAND_STEP
    return (left, top, right, bottom), shown / total, (pixels[:kept], depths[:kept], weights[:kept])


@inlined
def _is_behind(nearness: NDArray[np.float32], furthest: np.float32) -> bool:
    """Whether every vertex of a mesh, given each one's `nearness`, lies beyond the `furthest` sample."""
    for value in nearness:  # noqa: SIM110 (Numba compiles no generator)
        if value >= furthest:
            return False
    return True
