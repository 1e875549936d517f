"""Light on fragments, and fragments on the background."""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.color import BYTE_FROM_STEP, ENCODE_STEPS, LINEAR_FROM_BYTE
from facewright.synth.jit import kernel
from facewright.synth.render.fragments import F32, GLOSS, NX, NY, NZ, OPEN, RED, SPECULAR, X, Y, Z

Vector = tuple[np.float32, np.float32, np.float32]


@kernel
def soft_light(values: NDArray[np.float32], towards: Vector, bias: np.float32, out: NDArray[np.float32]) -> None:
    """Fill `out` (2, N) with the diffuse and specular response to openness × (`bias` + normal · `towards`)."""
    nx, ny, nz, openness, specular = values[NX], values[NY], values[NZ], values[OPEN], values[SPECULAR]
    diffuse, shine = out[0], out[1]
    for i in range(len(diffuse)):
        diffuse[i] = openness[i] * (bias + nx[i] * towards[0] + ny[i] * towards[1] + nz[i] * towards[2])
        grazing = (F32(1) - abs(nz[i])) ** 2
        shine[i] = diffuse[i] * min(specular[i], F32(0.1)) * (F32(0.08) + grazing * grazing)


@kernel
def hard_light(
    values: NDArray[np.float32], source: Vector, nearby: np.float32, lit: NDArray[np.float32], out: NDArray[np.float32]
) -> None:
    """Fill `out` (2, N) with the Lambert and Blinn-Phong response, times `lit`, to a light at `source` / `nearby`.

    `source` is scaled to lie one unit from the focus, so `nearby` is 1 / distance, and 0 for a directional light.
    """
    x, y, z, nx, ny, nz = values[X], values[Y], values[Z], values[NX], values[NY], values[NZ]
    specular, gloss, diffuse, shine = values[SPECULAR], values[GLOSS], out[0], out[1]
    for i in range(len(diffuse)):
        lx, ly, lz = source[0] - x[i] * nearby, source[1] - y[i] * nearby, source[2] - z[i] * nearby
        per_light = F32(1) / np.sqrt(lx * lx + ly * ly + lz * lz + F32(1e-6))
        per_eye = F32(1) / np.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i])
        lx, ly, lz = lx * per_light, ly * per_light, lz * per_light
        hx, hy, hz = lx - x[i] * per_eye, ly - y[i] * per_eye, lz - z[i] * per_eye
        halfway = (nx[i] * hx + ny[i] * hy + nz[i] * hz) / np.sqrt(hx * hx + hy * hy + hz * hz + F32(1e-9))
        lobe = max(F32(1) + gloss[i] * (halfway - F32(1)) * F32(1 / 16), F32(0))
        for _ in range(4):  # (1 + g (h - 1) / 16) ** 16 is close to h ** g, and far quicker
            lobe *= lobe
        arriving = max(nx[i] * lx + ny[i] * ly + nz[i] * lz, F32(0)) * per_light * per_light * lit[i]
        diffuse[i], shine[i] = arriving, arriving * specular[i] * lobe


@kernel
def add_light(
    values: NDArray[np.float32], response: NDArray[np.float32], color: Vector, radiance: NDArray[np.float32]
) -> None:
    diffuse, shine = response[0], response[1]
    for channel in range(3):
        albedo, total, strength = values[RED + channel], radiance[channel], color[channel]
        for i in range(len(total)):
            total[i] += strength * (albedo[i] * diffuse[i] + shine[i])


@kernel
def composite(
    radiance: NDArray[np.float32], coverage: NDArray[np.float32], pixels: NDArray[np.int32], image: NDArray[np.uint8]
) -> None:
    """Lay the fragments over `image` (pixels, 3), mixing partly covered pixels in linear light."""
    flat = radiance.reshape(-1)
    for i in range(len(flat)):
        flat[i] = min(max(flat[i], F32(0)), F32(1))
    i, count, one, steps = np.uint64(0), np.uint64(len(pixels)), np.uint64(1), F32(ENCODE_STEPS)
    while i < count:
        pixel, stop = np.uint32(pixels[i]), i + one
        if coverage[i] == 1:
            for channel in range(3):
                image[pixel, channel] = BYTE_FROM_STEP[np.uint32(radiance[channel, i] * steps + F32(0.5))]
        else:
            while stop < count and pixels[stop] == pixels[i]:
                stop += one
            for channel in range(3):
                behind = mixed = LINEAR_FROM_BYTE[image[pixel, channel]]
                for k in range(i, stop):
                    mixed += coverage[k] * (radiance[channel, k] - behind)
                image[pixel, channel] = BYTE_FROM_STEP[np.uint32(mixed * steps + F32(0.5))]
        i = stop
