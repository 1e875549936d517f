"""Contact shadow, found from the depths around each fragment, for whatever a mesh's own openness cannot know."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, floats, gather, greater, ints, lesser, load, sqrt, store, where
from facewright.synth.render.dither import first_tap, next_tap
from facewright.synth.render.fragments import NX, NY, NZ, PACKET, X, Y, Z

REACH_M = 0.06  # how far across the image the taps go; it spans the gap under a brim or a chin
FADE_M = 0.08  # a thing this far away counts half, for it is unlikely to fill the space behind it
TAPS = 6
BIAS = 0.12  # the sine below which a tap counts as the surface itself, since facets stray from smooth normals
STRENGTH = 2.6  # a tap finds a point on the slope and not the horizon, so the mean falls short


@kernel
def contact_openness(
    packets: NDArray[np.float32],
    nearness: NDArray[np.float32],
    lens: tuple[int, int, float],
    leaning: NDArray[np.float32],
    openness: NDArray[np.float32],
) -> None:
    """Fill `openness` with the share of the surroundings that each fragment of the `packets` sees.

    `nearness` holds 1 / depth on a grid, whose width, height and focal length are the `lens`. The estimate follows
    McGuire et al. 2011, "The Alchemy screen-space ambient obscurance algorithm". It needs `pool` afterwards.
    A thing counts for more if it lies towards `leaning`, as `Illumination` gives it: a brim hides much of the sky.
    """
    (width, height, focal), stride = lens, nearness.shape[1]
    for packet in range(len(packets)):
        at = packet * PACKET
        x, y, z = load(packets, at + X), load(packets, at + Y), load(packets, at + Z)
        nx, ny, nz = load(packets, at + NX), load(packets, at + NY), load(packets, at + NZ)
        scale, hidden = focal / z, floats(0)
        column, row = x * scale + width / 2, y * scale + height / 2
        across, down, phase = first_tap(packets, at)
        for tap in range(TAPS):
            share = (phase + tap) * (1 / TAPS)
            radius = share * (share * 0.8 + 0.2) * REACH_M * scale + 1.5
            i = ints(lesser(greater(column + across * radius, 0), width - 1))
            j = ints(lesser(greater(row + down * radius, 0), height - 1))
            found = gather(nearness, j * stride + i)
            depth = 1 / greater(found, 1e-6)
            dx = (floats(i) + (0.5 - width / 2)) * depth * (1 / focal) - x
            dy = (floats(j) + (0.5 - height / 2)) * depth * (1 / focal) - y
            dz = depth - z
            squared = dx * dx + dy * dy + dz * dz + 1e-7
            per_length, far = 1 / sqrt(squared), squared * (1 / FADE_M**2)
            sine = (dx * nx + dy * ny + dz * nz) * per_length
            bright = greater(1 + (dx * leaning[0] + dy * leaning[1] + dz * leaning[2]) * per_length, 0.3)
            hidden = hidden + where(found > 0, greater(sine - BIAS, 0) * bright / (1 + far * far), 0)
            across, down = next_tap(across, down)
        hidden = hidden * (STRENGTH / TAPS)
        store(openness, packet * WIDTH, 1 / (1 + hidden * (1 + hidden)))
