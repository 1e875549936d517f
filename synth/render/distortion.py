"""OpenCV's model of a lens's distortion, which takes x / z and y / z to the places that the camera's matrix scales.

Far enough from the axis, most such polynomials fold back, and would draw what lies beside the camera in the image.
So the model is used only up to the first fold, and goes on from there in straight lines.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel

COEFFICIENT_COUNTS = 4, 5, 8, 12, 14

_WIDEST_DEG, _RINGS, _SPOKES = 89, 1780, 90  # the polar grid on which a fold is sought
_FURTHEST = 50.0  # focal lengths from the image's centre; float32 pixels lose their precision beyond
_TILT, _REACH = 12, 21  # where a model holds the sensor's 3 × 3 homography, and the radius up to which it is used
_MOST_STEPS = 50
_STEP = 1e-6  # of finite differences


@dataclass(frozen=True)
class Distortion:
    """The `coefficients` k1, k2, p1, p2, and then perhaps k3; k4 to k6; s1 to s4; and the sensor's tilt."""

    coefficients: tuple[float, ...]

    def apply(self, places: NDArray[np.floating], matrix: NDArray[np.float64] | None = None) -> None:
        """Distort the first two rows of `places`. They are x / z and y / z, or else the pixels of a camera `matrix`."""
        _distort(places, _UNIT if matrix is None else matrix, self.model)

    def undone(self, places: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the (2, N) values of x / z and y / z that are distorted to these `places`."""
        return _undistort(np.ascontiguousarray(places), self.model)

    def reach(self, angles: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return how far from the centre, in focal lengths, the image can go at each of the `angles` around it."""
        x, y = rim = _circles(self.model[_REACH:]).reshape(2, -1)
        self.apply(rim)
        return np.interp(angles, np.arctan2(y, x), np.hypot(x, y), period=math.tau)

    @cached_property
    def model(self) -> NDArray[np.float64]:
        """The numbers that the kernels read."""
        *radial, tilt_x, tilt_y = *self.coefficients, *[0.0] * (COEFFICIENT_COUNTS[-1] - len(self.coefficients))
        model = np.array([*radial, *_tilt(tilt_x, tilt_y).ravel(), 1e9])
        radii = np.tan(np.linspace(0, math.radians(_WIDEST_DEG), _RINGS + 1))
        x, y = grid = _circles(radii)
        _distort(grid.reshape(2, -1), _UNIT, model)
        with np.errstate(all="ignore"):  # the rational model has poles
            distances = np.hypot(x, y)
            turns_on = x * np.roll(y, -1, axis=1) > y * np.roll(x, -1, axis=1)
            is_regular = (distances[1:] > distances[:-1]) & (distances[1:] < _FURTHEST) & turns_on[1:]
            is_regular &= x[1:] * x[:-1] + y[1:] * y[:-1] > -1e-12
        regular_rings = int(np.append(is_regular.all(axis=1), False).argmin())
        model[_REACH] = radii[max(regular_rings - 1, 1)]
        return model


_UNIT = np.eye(3)


def _circles(radii: Sequence[float] | NDArray[np.float64]) -> NDArray[np.float64]:
    """The (2, radii, spokes) points of a polar grid."""
    angles = np.linspace(0, math.tau, _SPOKES, endpoint=False)
    return np.array([np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles))])


def _tilt(about_x: float, about_y: float) -> NDArray[np.float64]:
    """The homography onto a sensor that is tilted by these radians (Louhichi and others 2007)."""
    sx, cx, sy, cy = math.sin(about_x), math.cos(about_x), math.sin(about_y), math.cos(about_y)
    turn = np.array([(cy, 0, -sy), (0, 1, 0), (sy, 0, cy)]) @ np.array([(1, 0, 0), (0, cx, sx), (0, -sx, cx)])
    return np.array([(turn[2, 2], 0, -turn[0, 2]), (0, turn[2, 2], -turn[1, 2]), (0, 0, 1)]) @ turn


@inlined
def distorted(x: float, y: float, m: NDArray[np.float64]) -> tuple[float, float]:
    """Return where the `Distortion.model` `m` puts the ray (`x`, `y`, 1)."""
    beyond = max(np.sqrt(x * x + y * y) / m[_REACH], 1.0)
    x, y = x / beyond, y / beyond
    r2 = x * x + y * y
    radial = (1 + r2 * (m[0] + r2 * (m[1] + r2 * m[4]))) / (1 + r2 * (m[5] + r2 * (m[6] + r2 * m[7])))
    u = x * radial + 2 * m[2] * x * y + m[3] * (r2 + 2 * x * x) + r2 * (m[8] + r2 * m[9])
    v = y * radial + 2 * m[3] * x * y + m[2] * (r2 + 2 * y * y) + r2 * (m[10] + r2 * m[11])
    scale = beyond / (m[_TILT + 6] * u + m[_TILT + 7] * v + m[_TILT + 8])
    return (
        (m[_TILT] * u + m[_TILT + 1] * v + m[_TILT + 2]) * scale,
        (m[_TILT + 3] * u + m[_TILT + 4] * v + m[_TILT + 5]) * scale,
    )


@kernel
def _distort(places: NDArray[np.floating], matrix: NDArray[np.float64], model: NDArray[np.float64]) -> None:
    fx, fy, cx, cy, own = matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2], model.copy()
    for i in range(places.shape[1]):
        x, y = distorted((places[0, i] - cx) / fx, (places[1, i] - cy) / fy, own)
        places[0, i], places[1, i] = x * fx + cx, y * fy + cy


@kernel
def _undistort(places: NDArray[np.float64], model: NDArray[np.float64]) -> NDArray[np.float64]:
    """Newton's method from the centre, with a step that is halved until it brings the point nearer."""
    rays = np.zeros_like(places)
    for i in range(places.shape[1]):
        for _ in range(_MOST_STEPS):
            x, y = rays[0, i], rays[1, i]
            u, v = distorted(x, y, model)
            right, down = places[0, i] - u, places[1, i] - v
            if right * right + down * down < 1e-22:
                break
            u_x, v_x = distorted(x + _STEP, y, model)
            u_y, v_y = distorted(x, y + _STEP, model)
            a, b, c, d = u_x - u, u_y - u, v_x - v, v_y - v
            dx, dy, whole = d * right - b * down, a * down - c * right, _STEP / max(a * d - b * c, 1e-24)
            for halvings in range(_MOST_STEPS):
                new_x, new_y = x + dx * whole * 0.5**halvings, y + dy * whole * 0.5**halvings
                new_u, new_v = distorted(new_x, new_y, model)
                if (places[0, i] - new_u) ** 2 + (places[1, i] - new_v) ** 2 < right * right + down * down:
                    rays[0, i], rays[1, i] = new_x, new_y
                    break
    return rays
