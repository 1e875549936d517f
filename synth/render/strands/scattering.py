"""The light that strands send to the camera, worked out at their points.

The lobes are those of Marschner and others 2003, "Light scattering from human hair fibers": R, a white highlight off
the surface; TRT, a coloured one off the inside; and TT, light that passes through. Light that has bounced among many
hairs is Kajiya and Kay's diffuse term, dimmed on the side of the hair's body that faces away from the lamp.
"""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, floats, greater, lesser, load, sqrt, store
from facewright.synth.render.environment import irradiance
from facewright.synth.render.illumination import NEARBY, POWER, RADIUS, Illumination
from facewright.synth.render.raster import F32
from facewright.synth.render.strands.placing import ALBEDO, NORMAL, OPENNESS, SHINE, TANGENT, PlacedStrands

_R_PEAK, _TRT_PEAK, _TT_PEAK = 0.15, 0.55, 0.7
_R_SHIFT, _TRT_SHIFT = 0.04, -0.08  # the cuticle's scales tilt the highlights apart; sines of half angles
_R_WIDTH = 0.12  # under a point of light
_SHEEN = 0.01  # what hair mirrors of light that comes from all around


def radiance(placed: PlacedStrands, illumination: Illumination) -> NDArray[np.float32]:
    """Return the (3, at least P) radiance of the `placed` strands' points under an `illumination`."""
    out = np.empty((3, placed.surface.shape[1]), F32)
    lit = illumination.lit(placed.positions)
    _scatter(placed.positions, placed.surface, illumination.lamps, illumination.harmonics, lit, out)
    return out


@inlined
def _lobe(offset: Lanes, width: np.float32) -> Lanes:
    """A bell with long tails, which is 1 at an `offset` of 0."""
    root = 1 / (1 + offset * offset * (F32(1) / (width * width)))
    return root * root


@inlined
def _vector(rows: NDArray[np.float32], row: int, at: int) -> tuple[Lanes, Lanes, Lanes]:
    step = rows.shape[1]
    return load(rows, row * step + at), load(rows, (row + 1) * step + at), load(rows, (row + 2) * step + at)


@kernel
def _scatter(
    positions: NDArray[np.float32],
    surface: NDArray[np.float32],
    lamps: NDArray[np.float32],
    harmonics: NDArray[np.float32],
    lit: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    count, step = len(positions), surface.shape[1]
    # The soft light gets a highlight too, as one more wide lamp where it is brightest.
    sources, staged = np.zeros((len(lamps) + 1, lamps.shape[1]), F32), np.ones((len(lamps) + 4, WIDTH), F32)
    for k in range(len(lamps)):
        for column in range(lamps.shape[1]):
            sources[k, column] = lamps[k, column]
    lean = np.sqrt(harmonics[1, 0, 3] ** 2 + harmonics[1, 1, 3] ** 2 + harmonics[1, 2, 3] ** 2) + F32(1e-9)
    for axis in range(3):
        sources[-1, axis] = harmonics[1, axis, 3] / lean
        sources[-1, POWER + axis] = F32(4) * lean * harmonics[axis, 3, 3] / (harmonics[1, 3, 3] + F32(1e-9))
    sources[-1, RADIUS] = 0.6
    for at in range(0, count, WIDTH):
        for lane in range(min(WIDTH, count - at)):
            for axis in range(3):
                staged[axis, lane] = positions[at + lane, axis]
            for k in range(len(lamps)):
                staged[3 + k, lane] = lit[k, at + lane]
        (x, y, z), (nx, ny, nz) = _vector(staged, 0, 0), _vector(surface, NORMAL, at)
        (tx, ty, tz), albedo = _vector(surface, TANGENT, at), _vector(surface, ALBEDO, at)
        openness, shine = load(surface, OPENNESS * step + at), load(surface, SHINE * step + at)
        per_eye = -1 / sqrt(x * x + y * y + z * z)
        vx, vy, vz = x * per_eye, y * per_eye, z * per_eye
        t_v, sheen = tx * vx + ty * vy + tz * vz, shine * _SHEEN
        red = irradiance(harmonics, 0, (nx, ny, nz)) * (albedo[0] + sheen)
        green = irradiance(harmonics, 1, (nx, ny, nz)) * (albedo[1] + sheen)
        blue = irradiance(harmonics, 2, (nx, ny, nz)) * (albedo[2] + sheen)
        for k in range(len(sources)):
            nearby, width = sources[k, NEARBY], F32(_R_WIDTH) + F32(0.1) * sources[k, RADIUS]
            lx, ly, lz = sources[k, 0] - x * nearby, sources[k, 1] - y * nearby, sources[k, 2] - z * nearby
            per_light = 1 / sqrt(lx * lx + ly * ly + lz * lz + 1e-6)
            lx, ly, lz = lx * per_light, ly * per_light, lz * per_light
            t_l, l_v = tx * lx + ty * ly + tz * lz, lx * vx + ly * vy + lz * vz
            facing = lesser(greater((nx * lx + ny * ly + nz * lz) * 0.7 + 0.35, 0), 1)
            half, behind = (t_l + t_v) * 0.5 + (openness - 0.75) * 0.3, greater(0 - l_v, 0)
            glossy = facing * shine * (F32(_R_WIDTH) / width)
            white = glossy * openness * _lobe(half - _R_SHIFT, width) * _R_PEAK * (1 + behind * behind * 3)
            tinted, through = glossy * _lobe(half - _TRT_SHIFT, 2 * width) * _TRT_PEAK, floats(0)
            if k < len(lamps):
                tinted = tinted + facing * (0.3 + 0.55 * sqrt(greater(1 - t_l * t_l, 0)))
                through = behind * behind * behind * _lobe(half, 3 * width) * (_TT_PEAK * sqrt(facing + 0.05))
            arriving = load(staged, (3 + k) * WIDTH) * per_light * per_light
            red = red + arriving * sources[k, POWER] * (white + albedo[0] * tinted + sqrt(albedo[0]) * through)
            green = green + arriving * sources[k, POWER + 1] * (white + albedo[1] * tinted + sqrt(albedo[1]) * through)
            blue = blue + arriving * sources[k, POWER + 2] * (white + albedo[2] * tinted + sqrt(albedo[2]) * through)
        store(out, at, red * openness)
        store(out, step + at, green * openness)
        store(out, 2 * step + at, blue * openness)
