"""Moving frames onto the shapes that they hold, which the refiner does before every stage."""

import math

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import MIRRORED_LANDMARKS, MIRRORED_POINTS, POINT_NAMES
from facewright.core.jit import kernel
from facewright.models.cascade.frames import CODE_SIZE, Frames

_POINTS = len(POINT_NAMES)
_EYES, _MOUTH = POINT_NAMES.index("right_eye"), POINT_NAMES.index("right_mouth_corner")  # the left ones follow
_MIRRORED = np.array(MIRRORED_POINTS), np.r_[MIRRORED_LANDMARKS, len(MIRRORED_LANDMARKS) + np.array(MIRRORED_POINTS)]
CODE_SIZES = tuple(2 * len(order) + 4 for order in _MIRRORED)  # without and with landmarks


def reframed(frames: Frames, codes: NDArray[np.float32], mirrored: NDArray[np.bool_]) -> tuple[Frames, NDArray]:
    """For shapes that have these `codes` in these `frames`: their own `frames(mirrored)`, and their codes there.

    Decoding and encoding gives the same, but for one face it takes as long as all the rest of a stage.
    """
    moved, out = (
        Frames(frames.centres.copy(), frames.sizes.copy(), frames.angles.copy(), mirrored),
        np.empty_like(codes),
    )
    order = _MIRRORED[codes.shape[1] > CODE_SIZE]
    _reframe(codes, frames.signs, moved.signs, order, moved.centres, moved.sizes, moved.angles, out)
    return moved, out


@kernel
def _reframe(
    codes: NDArray[np.float32],
    signs: NDArray[np.float64],
    new_signs: NDArray[np.float64],
    mirrored_order: NDArray[np.int64],
    centres: NDArray[np.float64],
    sizes: NDArray[np.float64],
    angles: NDArray[np.float64],
    out: NDArray[np.float32],
) -> None:
    """Fill `out`, and move the frames' centres, sizes and angles in place. Positions are complex numbers here."""
    first = len(mirrored_order) - _POINTS
    for n in range(len(codes)):
        code, sign, flip = codes[n], signs[n], signs[n] * new_signs[n]
        centre = down = 0j
        for point in range(_POINTS):
            position = complex(sign * code[2 * (first + point)], code[2 * (first + point) + 1])
            centre += position / _POINTS
            down += position * (int(0 <= point - _MOUTH < 2) - int(0 <= point - _EYES < 2))
        turn, scale = math.atan2(-down.real, down.imag), math.exp(min(max(code[-4], -0.7), 0.7))
        back = complex(math.cos(turn), -math.sin(turn)) / scale
        for point in range(len(mirrored_order)):
            source = point if flip > 0 else mirrored_order[point]
            position = (complex(sign * code[2 * source], code[2 * source + 1]) - centre) * back
            out[n, 2 * point], out[n, 2 * point + 1] = new_signs[n] * position.real, position.imag
        out[n, -4], out[n, -3], out[n, -2] = 0, flip * code[-3], code[-2]
        out[n, -1] = flip * code[-1] - new_signs[n] * turn
        shift = centre * sizes[n] * complex(math.cos(angles[n]), math.sin(angles[n]))
        centres[n, 0], centres[n, 1] = centres[n, 0] + shift.real, centres[n, 1] + shift.imag
        sizes[n], angles[n] = sizes[n] * scale, angles[n] + turn
