"""Contact shadow, found from the depths around each fragment, for whatever a mesh's own openness cannot know."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, floats, gather, greater, ints, least, lesser, load, sqrt, store, where
from facewright.synth.render.dither import first_tap, next_tap
from facewright.synth.render.fragments import CELL, NX, NY, NZ, PACKET, X, Y, Z, read_ahead
from facewright.synth.render.ray_grid import ray_at

REACH_M = 0.06  # how far across the image the taps go; it spans the gap under a brim or a chin
FADE_M = 0.08  # a thing this far away counts half, for it is unlikely to fill the space behind it
TAPS = 6
SPACING_M = 0.002  # taps read only samples this far apart, so few that they stay in the processor's cache
BIAS = 0.12  # the sine below which a tap counts as the surface itself, since facets stray from smooth normals
STRENGTH = 2.6  # a tap finds a point on the slope and not the horizon, so the mean falls short


@kernel
def contact_openness(
    packets: NDArray[np.float32],
    nearness: NDArray[np.float32],
    lens: tuple[int, int, float, NDArray[np.float32]],
    places: tuple[NDArray[np.float32], NDArray[np.float32], int],
    leaning: NDArray[np.float32],
    openness: NDArray[np.float32],
) -> None:
    """Fill `openness` with the share of the surroundings that each fragment of the `packets` sees.

    `nearness` holds 1 / depth on a grid, whose width, height, focal length and `Camera.rays` are the `lens`.
    `places` has the fragments' x and y in pixels, and the grid's samples to a pixel. The estimate follows
    McGuire et al. 2011, "The Alchemy screen-space ambient obscurance algorithm". It needs `pool` afterwards.
    A thing counts for more if it lies towards `leaning`, as `Illumination` gives it: a brim hides much of the sky.
    """
    (width, height, focal, rays), (xs, ys, zoom), furthest = lens, places, floats(1e-3)
    for at in range(Z, packets.size, 5 * PACKET):
        furthest = greater(furthest, load(packets, at))
    step = min(max(int(SPACING_M * focal / -least(0 - furthest) + 0.5), 1), width, height)
    columns, rows, start, per_step = width // step, height // step, step // 2, 1 / step
    sparse = np.empty((rows, columns), np.float32)
    for j in range(rows):
        for i in range(columns):
            sparse[j, i] = nearness[np.uint64(j * step + start), np.uint64(i * step + start)]
    is_pinhole = rays.size == 0
    directions = np.empty((2, 0 if is_pinhole else rows * columns), np.float32)
    for j in range(0 if is_pinhole else rows):
        down_share = np.float32((j * step + start + 0.5) / height)
        for i in range(columns):
            ray = np.float32(0), np.float32(0)
            if sparse[j, i] > 0:
                ray = ray_at(rays, np.float32((i * step + start + 0.5) / width), down_share)
            directions[0, j * columns + i], directions[1, j * columns + i] = ray
    for packet in range(len(packets)):
        at = packet * PACKET
        read_ahead(packets, at, X, CELL)
        x, y, z = load(packets, at + X), load(packets, at + Y), load(packets, at + Z)
        nx, ny, nz = load(packets, at + NX), load(packets, at + NY), load(packets, at + NZ)
        scale, hidden = focal / z, floats(0)
        column, row = (x * scale + width / 2) * per_step, (y * scale + height / 2) * per_step
        if not is_pinhole:
            column, row = load(xs, packet * WIDTH) * (zoom * per_step), load(ys, packet * WIDTH) * (zoom * per_step)
        across, down, phase = first_tap(packets, at)
        for tap in range(TAPS):
            share = (phase + tap) * (1 / TAPS)
            radius = (share * (share * 0.8 + 0.2) * REACH_M * scale + 1.5) * per_step
            i = ints(lesser(greater(column + across * radius, 0), columns - 1))
            j = ints(lesser(greater(row + down * radius, 0), rows - 1))
            found = gather(sparse, j * columns + i)
            depth = 1 / greater(found, 1e-6)
            dx = (floats(i) * step + (start + 0.5 - width / 2)) * depth * (1 / focal) - x
            dy = (floats(j) * step + (start + 0.5 - height / 2)) * depth * (1 / focal) - y
            if not is_pinhole:
                dx = gather(directions, j * columns + i) * depth - x
                dy = gather(directions, (j + rows) * columns + i) * depth - y
            dz = depth - z
            squared = dx * dx + dy * dy + dz * dz + 1e-7
            per_length, far = 1 / sqrt(squared), squared * (1 / FADE_M**2)
            sine = (dx * nx + dy * ny + dz * nz) * per_length
            bright = greater(1 + (dx * leaning[0] + dy * leaning[1] + dz * leaning[2]) * per_length, 0.3)
            hidden = hidden + where(found > 0, greater(sine - BIAS, 0) * bright / (1 + far * far), 0)
            across, down = next_tap(across, down)
        hidden = hidden * (STRENGTH / TAPS)
        store(openness, packet * WIDTH, 1 / (1 + hidden * (1 + hidden)))
