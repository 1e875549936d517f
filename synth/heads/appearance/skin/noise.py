"""Mottling and fine relief, from noise that fills space and so is not stretched by the texture's layout."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import s_curve
from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, bits, floats, floor, greater, ints, lesser, load, store
from facewright.synth.heads.appearance.skin.surface import Planes, Surface

CELLS_MM = np.array([19, 7.5, 3.1, 1.4, 0.62], np.float32)  # of each octave, from broad blotches to pores

_PRIMES = 374761393, 668265263, 1442695041, 1274126177


def noise_planes(surface: Surface, gains: NDArray[np.float32], seed: int) -> Planes:
    """Sum octaves of value noise over a `surface`. An octave fades out where the texels are too large for it.

    Args:
        surface: The texels.
        gains: The (octaves, C) amplitude of each of `CELLS_MM` in each plane. Even planes share one noise, and odd
            planes another.
        seed: Chooses the pattern, which is the same at every size of texture.
    """
    planes = np.empty((gains.shape[1], *surface.spans.shape), np.float32)
    _fill_with_noise(planes, surface.points, surface.spans, CELLS_MM[1.5 * surface.texel_mm < CELLS_MM], gains, seed)
    return planes


@inlined
def _corner(key: Lanes) -> tuple[Lanes, Lanes]:
    """Two numbers from 0 to 4095 for a corner of the lattice."""
    mixed = (key ^ (key >> 15)) * _PRIMES[3]
    return floats(mixed >> 20), floats(mixed >> 8 & 4095)


@inlined
def _blend(one: tuple[Lanes, Lanes], other: tuple[Lanes, Lanes], share: Lanes) -> tuple[Lanes, Lanes]:
    return one[0] + share * (other[0] - one[0]), one[1] + share * (other[1] - one[1])


@inlined
def _cell(place: Lanes) -> tuple[Lanes, Lanes]:
    """The index of the cell, and the eased share of the way across it."""
    start = floor(place)
    return ints(start), s_curve(place - start)


@inlined
def _square(key: Lanes, across: Lanes, up: Lanes) -> tuple[Lanes, Lanes]:
    lower = _blend(_corner(key), _corner(key + _PRIMES[0]), across)
    return _blend(lower, _blend(_corner(key + _PRIMES[1]), _corner(key + _PRIMES[0] + _PRIMES[1]), across), up)


@inlined
def _noise(x: Lanes, y: Lanes, z: Lanes, seed: int) -> tuple[Lanes, Lanes]:
    (i, across), (j, up), (k, out) = _cell(x), _cell(y), _cell(z)
    key = i * _PRIMES[0] + j * _PRIMES[1] + k * _PRIMES[2] + seed
    return _blend(_square(key, across, up), _square(key + _PRIMES[2], across, up), out)


@kernel
def _fill_with_noise(
    planes: Planes,
    points: Planes,
    spans: NDArray[np.float32],
    cells_mm: NDArray[np.float32],
    gains: NDArray[np.float32],
    seed: int,
) -> None:
    count, values = spans.size, np.empty(2 * WIDTH * len(cells_mm), np.float32)
    for at in range(0, count, WIDTH):
        x, y, z, span = load(points, at), load(points, count + at), load(points, 2 * count + at), load(spans, at)
        for octave in range(len(cells_mm)):
            # Each octave is turned further, so that no lattice lines up with the face or with another.
            x, y, z = 0.8 * y + 0.6 * z, 0.36 * y - 0.8 * x - 0.48 * z, 0.64 * z - 0.6 * x - 0.48 * y
            scale = np.float32(1) / cells_mm[octave]
            fade = lesser(greater(2.2 - span * scale * 2, 0), 1) * (1 / 760)  # to a standard deviation of 1
            pair = _noise(x * scale, y * scale, z * scale, seed * (octave + 1)) if bits(fade > 0) else (fade, fade)
            store(values, 2 * octave * WIDTH, (pair[0] - 2047.5) * fade)
            store(values, (2 * octave + 1) * WIDTH, (pair[1] - 2047.5) * fade)
        for plane in range(len(planes)):
            total = floats(0)
            for octave in range(len(cells_mm)):
                total = total + load(values, (2 * octave + plane % 2) * WIDTH) * gains[octave, plane]
            store(planes, plane * count + at, total)
