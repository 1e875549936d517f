"""Interleaved sampling: the nine pixels of each 3 × 3 block take different taps, and then pool what they found."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import (
    WIDTH,
    Lanes,
    bits,
    counting,
    floats,
    gather,
    greater,
    ints,
    load,
    permute,
    store,
    where,
)
from facewright.synth.render.coverage import Coverage
from facewright.synth.render.fragments import CELL, PACKET, Z, read_ahead
from facewright.synth.render.raster import F32

CELLS = 9
ALL = (1 << WIDTH) - 1
SAME_SURFACE_PX = 4.0  # a neighbour that differs in depth by more than this lies on another thing

_TURNS = np.arange(WIDTH) * 2 * np.pi * 4 / CELLS
_COSINES, _SINES = np.cos(_TURNS).astype(F32), np.sin(_TURNS).astype(F32)
_GOLDEN = np.pi * (3 - 5**0.5)
_GOLDEN_COS, _GOLDEN_SIN = float(np.cos(_GOLDEN)), float(np.sin(_GOLDEN))


@inlined
def first_tap(packets: NDArray[np.float32], at: int) -> tuple[Lanes, Lanes, Lanes]:
    """Return the direction in which the packet `at` this place in `packets` starts its spirals, and a phase below 1."""
    cell = load(packets, at + CELL)
    return permute(load(_COSINES, 0), ints(cell)), permute(load(_SINES, 0), ints(cell)), (cell + 0.5) * (1 / CELLS)


@inlined
def next_tap(x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    """Turn the direction (`x`, `y`) by the golden angle."""
    return x * _GOLDEN_COS - y * _GOLDEN_SIN, x * _GOLDEN_SIN + y * _GOLDEN_COS


@kernel
def pool(
    values: NDArray[np.float32],
    packets: NDArray[np.float32],
    coverage: Coverage,
    focal_px: float,
    images: NDArray[np.float32],
) -> None:
    """Replace each fragment's `values` with their mean over the pixels around it that lie on the same surface.

    Args:
        values: (K, N) numbers for the fragments.
        packets: The fragments.
        coverage: Where they lie.
        focal_px: The camera's focal length.
        images: Room to work in: 2 K + 1 images with a border of one pixel, whose rows are whole vectors.
    """
    rows, stride, plane, count = len(values), images.shape[2], images[0].size, values.shape[1]
    flat, depths, means, tolerance = images.reshape(-1), rows * plane, (rows + 1) * plane, SAME_SURFACE_PX / focal_px
    images[rows].fill(0)
    places, weights = np.empty(count, np.int32), np.empty(CELLS * WIDTH, F32)
    for first in range(0, count, WIDTH):
        at = (ints(load(coverage.y, first)) + 1) * stride + ints(load(coverage.x, first)) + 1
        store(places, first, at)
        start, packet = places[first], first // WIDTH
        read_ahead(packets, (packet + 8) * PACKET, Z, Z)
        if bits(at == counting() + start) == ALL:
            store(flat, depths + start, load(packets, packet * PACKET + Z))
            for k in range(rows):
                store(flat, k * plane + start, load(values, k * count + first))
            continue
        for lane in range(WIDTH):
            flat[np.uint64(depths + places[first + lane])] = packets[packet, Z + lane]
        for k in range(rows):
            for lane in range(WIDTH):
                flat[np.uint64(k * plane + places[first + lane])] = values[k, first + lane]

    for start in range(stride, plane - stride, WIDTH):
        z, total = load(flat, depths + start), floats(1e-6)
        if not bits(z > 0):
            continue
        for cell in range(CELLS):
            gap = load(flat, depths + start + (cell // 3 - 1) * stride + cell % 3 - 1) - z
            weight = floats(greater(gap, 0 - gap) < z * tolerance)
            store(weights, cell * WIDTH, weight)
            total = total + weight
        for k in range(rows):
            mixed = floats(0)
            for cell in range(CELLS):
                value = load(flat, k * plane + start + (cell // 3 - 1) * stride + cell % 3 - 1)
                mixed = mixed + where(load(weights, cell * WIDTH) > 0, value, 0)
            store(flat, means + k * plane + start, mixed / total)

    for first in range(0, count, WIDTH):
        at, start, z = load(places, first), places[first], load(packets, first // WIDTH * PACKET + Z)
        read_ahead(packets, (first // WIDTH + 8) * PACKET, Z, Z)
        in_a_row = bits(at == counting() + start) == ALL
        gap = floats(0) if in_a_row else gather(flat, at + depths) - z  # a pixel on an edge holds only one surface
        for k in range(rows):
            mean = load(flat, means + k * plane + start) if in_a_row else gather(flat, at + (means + k * plane))
            own = k * count + first
            store(values, own, where(greater(gap, 0 - gap) < z * tolerance, mean, load(values, own)))
