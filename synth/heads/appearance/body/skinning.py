"""Laying a pattern's vertices on a person's trunk and limbs."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.render.raster import corners

_FLATTENING = 0.28  # the share by which a wrist is thinner than it is wide
_BEND = 0.25  # in bones: a limb's rings begin to turn this far from its middle joint


@kernel
def lay_out(
    places: NDArray[np.float32],
    grid: NDArray[np.float32],
    normals: NDArray[np.float32],
    rotation: NDArray[np.float64],
    shift: NDArray[np.float64],
    joints: NDArray[np.float64],
    palms: NDArray[np.float64],
    girth: float,
) -> NDArray[np.float32]:
    """Return the (V, 3) vertices of a pattern in head axes.

    Args:
        places: See `Panel.places`.
        grid: See `Trunk.grid`.
        normals: The grid's normals.
        rotation, shift: Take the trunk from its place at rest to its place in head axes.
        joints: The (limbs, 3, 3) joints of each limb in head axes. No limb may be quite straight.
        palms: For each limb, the unit direction in which its far end is flattened, as a wrist is, or zero.
        girth: A factor on the limbs' radii.
    """
    vertices, point, axis = np.empty((len(places), 3), np.float32), np.empty(4), np.empty(3)
    frames = np.empty((len(joints), 3, 3))  # each limb's two bones, and the axis of its bend
    for limb in range(len(joints)):
        frame = frames[limb]
        for k in range(3):
            frame[0, k], frame[1, k] = joints[limb, 1, k] - joints[limb, 0, k], joints[limb, 2, k] - joints[limb, 1, k]
        for k in range(3):
            frame[2, k] = frame[0, k - 2] * frame[1, k - 1] - frame[0, k - 1] * frame[1, k - 2]
        for row in range(3):
            length = np.sqrt(frame[row, 0] ** 2 + frame[row, 1] ** 2 + frame[row, 2] ** 2) + 1e-12
            for k in range(3):
                frame[row, k] /= length
    for v in range(len(places)):
        first, second, third, limb = places[v, 0], places[v, 1], places[v, 2], int(places[v, 3])
        if limb < 0:
            row, column = int(first), int(second)
            point[:] = 0
            for i in range(2):
                for j in range(2):
                    weight = abs(1 - i - (first - row)) * abs(1 - j - (second - column))
                    point[3] += weight * grid[row + i, column + j, 3]
                    for k in range(3):
                        point[k] += weight * (grid[row + i, column + j, k] + third * normals[row + i, column + j, k])
            for k in range(3):
                turned = rotation[k, 0] * point[0] + rotation[k, 1] * point[1] + rotation[k, 2] * point[2] + shift[k]
                vertices[v, k] = point[k] + point[3] * (turned - point[k])
        else:
            frame, bone, turn = frames[limb], int(first > 1), min(max(0.5 + (first - 1) / (2 * _BEND), 0), 1)
            for k in range(3):
                axis[k] = frame[0, k] + turn * (frame[1, k] - frame[0, k])
            scale = third / np.sqrt(axis[0] ** 2 + axis[1] ** 2 + axis[2] ** 2 + 1e-12)
            thickness = 0.0
            for k in range(3):
                outwards = frame[2, k - 2] * axis[k - 1] - frame[2, k - 1] * axis[k - 2]
                point[k] = girth * (second * frame[2, k] + scale * outwards)
                thickness += point[k] * palms[limb, k]
            for k in range(3):
                centre = joints[limb, bone, k] + (first - bone) * (joints[limb, bone + 1, k] - joints[limb, bone, k])
                vertices[v, k] = centre + point[k] - _FLATTENING * max(first - 1, 0) * thickness * palms[limb, k]
    return vertices


@kernel
def without_covered(triangles: NDArray[np.int32], is_covered: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Return the `triangles` with those whose vertices are all covered shrunk to a point, so that none is renumbered.

    `is_covered` has a value for each vertex.
    """
    kept = triangles.copy()
    for t in range(len(triangles)):
        a, b, c = corners(triangles, t)
        if is_covered[a] and is_covered[b] and is_covered[c]:
            kept[t, 1] = kept[t, 2] = a
    return kept
