"""Light on fragments, and fragments on the background."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, floats, greater, ints, lesser, load, sqrt, store
from facewright.media.color import BYTE_FROM_STEP, ENCODE_STEPS, LINEAR_FROM_BYTE
from facewright.synth.render.coverage import Coverage
from facewright.synth.render.fragments import GLOSS, NX, NY, NZ, OPEN, PACKET, RED, SPECULAR, X, Y, Z
from facewright.synth.render.raster import F32


@kernel
def illuminate(
    packets: NDArray[np.float32],
    soft: NDArray[np.float32],
    lamps: NDArray[np.float32],
    lit: NDArray[np.float32],
    steps: NDArray[np.int32],
) -> None:
    """Fill `steps` (3, N) with the radiance of each fragment of the `packets`, clipped, in `ENCODE_STEPS`ths.

    `soft` (3, 4) takes (normal, 1) to the ambient and sky light in each channel. `lamps` has a row for each
    directional or point light: its place × `nearby`, then `nearby`, which is 1 / its distance from the focus or 0,
    its colour, and its row in `lit`, or -1 if it casts no shadows. Highlights are Blinn-Phong.
    """
    for packet in range(len(packets)):
        at = packet * PACKET
        x, y, z = load(packets, at + X), load(packets, at + Y), load(packets, at + Z)
        nx, ny, nz = load(packets, at + NX), load(packets, at + NY), load(packets, at + NZ)
        openness, specular, gloss = load(packets, at + OPEN), load(packets, at + SPECULAR), load(packets, at + GLOSS)
        albedo = load(packets, at + RED), load(packets, at + RED + WIDTH), load(packets, at + RED + 2 * WIDTH)

        grazing = 1 - greater(nz, 0 - nz)
        grazing = grazing * grazing
        sheen = lesser(specular, 0.1) * (0.08 + grazing * grazing)
        red = openness * (nx * soft[0, 0] + ny * soft[0, 1] + nz * soft[0, 2] + soft[0, 3]) * (albedo[0] + sheen)
        green = openness * (nx * soft[1, 0] + ny * soft[1, 1] + nz * soft[1, 2] + soft[1, 3]) * (albedo[1] + sheen)
        blue = openness * (nx * soft[2, 0] + ny * soft[2, 1] + nz * soft[2, 2] + soft[2, 3]) * (albedo[2] + sheen)

        per_eye = 1 / sqrt(x * x + y * y + z * z)
        for k in range(len(lamps)):
            nearby, row = lamps[k, 3], int(lamps[k, 7])
            lx, ly, lz = lamps[k, 0] - x * nearby, lamps[k, 1] - y * nearby, lamps[k, 2] - z * nearby
            per_light = 1 / sqrt(lx * lx + ly * ly + lz * lz + 1e-6) if nearby else floats(1)
            lx, ly, lz = lx * per_light, ly * per_light, lz * per_light
            hx, hy, hz = lx - x * per_eye, ly - y * per_eye, lz - z * per_eye
            halfway = (nx * hx + ny * hy + nz * hz) / sqrt(hx * hx + hy * hy + hz * hz + 1e-9)
            lobe = greater(1 + gloss * (halfway - 1) * (1 / 16), 0)
            for _ in range(4):  # (1 + g (h - 1) / 16) ** 16 is close to h ** g, and far quicker
                lobe = lobe * lobe
            share = openness if row < 0 else load(lit, row * lit.shape[1] + packet * WIDTH)
            arriving, shine = greater(nx * lx + ny * ly + nz * lz, 0) * per_light * per_light * share, specular * lobe
            red = red + arriving * lamps[k, 4] * (albedo[0] + shine)
            green = green + arriving * lamps[k, 5] * (albedo[1] + shine)
            blue = blue + arriving * lamps[k, 6] * (albedo[2] + shine)

        for channel, radiance in enumerate((red, green, blue)):
            step = lesser(greater(ints(lesser(radiance, 1) * ENCODE_STEPS + 0.5), 0), ENCODE_STEPS)
            store(steps, channel * steps.shape[1] + packet * WIDTH, step)


@kernel
def composite(steps: NDArray[np.int32], coverage: Coverage, image: NDArray[np.uint8]) -> None:
    """Lay fragments over an (H, W, 3) `image`, mixing partly covered pixels in linear light.

    `steps` holds their radiance, as `illuminate` gives it, and `coverage` says where they lie.
    """
    xs, ys, width, flat = coverage.x, coverage.y, image.shape[1], image.reshape(-1)
    for i in range(coverage.whole):
        at = 3 * (np.int32(ys[i]) * width + np.int32(xs[i]))
        for channel in range(3):
            flat[np.uint64(at + channel)] = BYTE_FROM_STEP[np.uint32(steps[channel, i])]
    first = coverage.whole
    while first < coverage.total:
        x, y, stop = int(xs[first]), int(ys[first]), first + 1
        while stop < coverage.total and int(xs[stop]) == x and int(ys[stop]) == y:
            stop += 1
        for channel in range(3):
            total = LINEAR_FROM_BYTE[image[y, x, channel]] * F32(ENCODE_STEPS * (4 - (stop - first)))
            for i in range(first, stop):
                total += F32(steps[channel, i])
            image[y, x, channel] = BYTE_FROM_STEP[int(total / 4 + 0.5)]
        first = stop
