"""Interleaved sampling: the nine pixels of each 3 × 3 block take different taps, and then pool what they found."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, bits, counting, floats, gather, greater, ints, load, store, where
from facewright.synth.render.coverage import Coverage
from facewright.synth.render.fragments import CELL, PACKET, Z
from facewright.synth.render.raster import F32

CELLS = 9
SAME_SURFACE_PX = 4.0  # a neighbour that differs in depth by more than this lies on another thing

_TURNS = np.arange(CELLS) * 2 * np.pi * 4 / CELLS
_COSINES, _SINES = np.cos(_TURNS).astype(F32), np.sin(_TURNS).astype(F32)
_GOLDEN = np.pi * (3 - 5**0.5)
_GOLDEN_COS, _GOLDEN_SIN = float(np.cos(_GOLDEN)), float(np.sin(_GOLDEN))


@inlined
def first_tap(packets: NDArray[np.float32], at: int) -> tuple[Lanes, Lanes, Lanes]:
    """Return the direction in which the packet `at` this place in `packets` starts its spirals, and a phase below 1."""
    cell = load(packets, at + CELL)
    return gather(_COSINES, ints(cell)), gather(_SINES, ints(cell)), (cell + 0.5) * (1 / CELLS)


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
        images: (K + 1, H + 2, W + 2) room to work in, with finite contents.
    """
    stride, plane, count = images.shape[2], images[0].size, values.shape[1]
    flat, depths = images.reshape(-1), len(values) * plane
    images[-1] = 0
    places, weights = np.empty(count, np.int32), np.empty(CELLS * WIDTH, F32)
    for first in range(0, count, WIDTH):
        at = (ints(load(coverage.y, first)) + 1) * stride + ints(load(coverage.x, first)) + 1
        store(places, first, at)
        start, depth = places[first], first // WIDTH * PACKET + Z
        if bits(at == counting() + start) == 0xFFFF:
            store(flat, depths + start, load(packets, depth))
            for k in range(len(values)):
                store(flat, k * plane + start, load(values, k * count + first))
        else:
            for lane in range(WIDTH):
                flat[depths + places[first + lane]] = packets[first // WIDTH, Z + lane]
                for k in range(len(values)):
                    flat[k * plane + places[first + lane]] = values[k, first + lane]
    for first in range(0, count, WIDTH):
        at, start, z = load(places, first), places[first], load(packets, first // WIDTH * PACKET + Z)
        in_a_row, total = bits(at == counting() + start) == 0xFFFF, floats(1e-3)
        for cell in range(CELLS):
            step = depths + (cell // 3 - 1) * stride + cell % 3 - 1
            gap = (load(flat, start + step) if in_a_row else gather(flat, at + step)) - z
            weight = where(greater(gap, 0 - gap) < z * (SAME_SURFACE_PX / focal_px), floats(1), 0)
            store(weights, cell * WIDTH, weight)
            total = total + weight
        for k in range(len(values)):
            mixed = load(values, k * count + first) * 1e-3
            for cell in range(CELLS):
                step = k * plane + (cell // 3 - 1) * stride + cell % 3 - 1
                value = load(flat, start + step) if in_a_row else gather(flat, at + step)
                weight = load(weights, cell * WIDTH)
                mixed = mixed + where(weight > 0, value, 0)
            store(values, k * count + first, mixed / total)
