"""Light that arrives from all around, as a panorama."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import Lanes, floats, gather_pairs, greater, ints, lesser, where

SHARP_SIDE, BLURRED_SIDE = 64, 16  # of the two octahedral maps that reflections read
BRIGHTEST = 64.0  # the most radiance that a reflection holds; anything brighter belongs in a lamp
_COARSE_HEIGHT = 16  # of the panorama that is integrated
_LOBE_EXPONENT = 30  # the blurred map's Phong lobe, which is about as wide as GGX at a roughness of 0.4
_STEPS = 1023  # a texel has ten bits for the square root of each channel


@cache
def directions(height: int) -> NDArray[np.float32]:
    """Return the (H, 2 H, 3) unit vector of each texel in a panorama of this `height`."""
    polar = (np.arange(height)[:, None] + 0.5) * np.pi / height
    azimuth = (np.arange(2 * height) + 0.5) * np.pi / height - np.pi
    axes = np.broadcast_arrays(np.sin(polar) * np.sin(azimuth), -np.cos(polar), np.sin(polar) * np.cos(azimuth))
    return np.stack(axes, -1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class EnvironmentMap:
    """An equirectangular panorama. Its axes are a camera's: the top row lies along -y and the centre along +z.

    Attributes:
        radiance: (H, 2 H, 3) linear RGB. A radiance of 1 all around lights as an ambient light of intensity 1 does.
        name: What the labels call it.
    """

    radiance: NDArray[np.float32]
    name: str = ""

    @cached_property
    def harmonics(self) -> NDArray[np.float32]:
        """Its nine spherical harmonics as (3, 4, 4) matrices M: matte white with normal n returns (n, 1)ᵀ M (n, 1)."""
        return (self._coarse.T @ _harmonic_weights()).reshape(3, 4, 4)

    @cached_property
    def reflections(self) -> NDArray[np.int32]:
        """The sharp octahedral map and then the blurred one, packed as `reflected` reads them."""
        source = resized(self.radiance, min(len(self.radiance), SHARP_SIDE))
        sharp = cv2.remap(source, *_sharp_places(len(source)), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return _pack(np.concatenate([sharp.reshape(-1, 3), _blur_weights() @ self._coarse]))

    @cached_property
    def _coarse(self) -> NDArray[np.float32]:
        return resized(self.radiance, _COARSE_HEIGHT).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Environment:
    """A panorama around a scene.

    Attributes:
        map: The panorama.
        camera_from_map: The (3, 3) rotation from its axes to the camera's.
        gain: A factor on its radiance, or one for each channel.
    """

    map: EnvironmentMap
    camera_from_map: NDArray[np.float64]
    gain: float | tuple[float, float, float] = 1.0

    @property
    def gains(self) -> NDArray[np.float64]:
        """The (3,) factors on red, green and blue."""
        return np.ones(3) * self.gain

    @property
    def harmonics(self) -> NDArray[np.float64]:
        """`EnvironmentMap.harmonics` in camera axes, with the gain."""
        turn = np.eye(4)
        turn[:3, :3] = self.camera_from_map
        return turn @ self.map.harmonics @ turn.T * self.gains[:, None, None]


@inlined
def reflected(texels: NDArray[np.int32], x: Lanes, y: Lanes, z: Lanes, sharp: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Return the radiance along (`x`, `y`, `z`) in a map's `texels`, from the `sharp` level or the blurred one."""
    ax, ay, az = greater(x, 0 - x), greater(y, 0 - y), greater(z, 0 - z)
    scale = 1 / (ax + ay + az + 1e-9)
    u, v = where(y > 0, 1 - az * scale, ax * scale), where(y > 0, 1 - ax * scale, az * scale)
    last = where(sharp, floats(SHARP_SIDE - 1), BLURRED_SIDE - 1)
    u = lesser(greater(where(x < 0, 0 - u, u) * 0.5 + 0.5, 0), 0.9999) * last
    v = lesser(greater(where(z < 0, 0 - v, v) * 0.5 + 0.5, 0), 0.9999) * last
    column, row, side = ints(u), ints(v), ints(last) + 1
    at = row * side + column + where(sharp, ints(0), SHARP_SIDE * SHARP_SIDE)
    around = gather_pairs(texels, at) + gather_pairs(texels, at + side)
    across, down = u - floats(column), v - floats(row)
    return _channel(around, 0, across, down), _channel(around, 10, across, down), _channel(around, 20, across, down)


@inlined
def _channel(around: tuple[Lanes, Lanes, Lanes, Lanes], shift: int, across: Lanes, down: Lanes) -> Lanes:
    a, b = floats(around[0] >> shift & _STEPS), floats(around[1] >> shift & _STEPS)
    c, d = floats(around[2] >> shift & _STEPS), floats(around[3] >> shift & _STEPS)
    upper = a + (b - a) * across
    root = upper + (c + (d - c) * across - upper) * down
    return root * root * (BRIGHTEST / _STEPS**2)


@kernel
def _pack(radiance: NDArray[np.float32]) -> NDArray[np.int32]:
    packed = np.zeros(len(radiance), np.int32)
    for i in range(len(packed)):
        for channel in range(3):
            share = min(max(radiance[i, channel] * np.float32(1 / BRIGHTEST), np.float32(0)), np.float32(1))
            packed[i] |= np.int32(np.sqrt(share) * np.float32(_STEPS) + np.float32(0.5)) << 10 * channel
    return packed


def resized(radiance: NDArray[np.float32], height: int) -> NDArray[np.float32]:
    """Return a map's `radiance` at this `height`."""
    return np.asarray(cv2.resize(radiance, (2 * height, height), interpolation=cv2.INTER_AREA), np.float32)


def _coarse_texels() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each texel's direction, and its share of the sphere."""
    towards = directions(_COARSE_HEIGHT).reshape(-1, 3)
    return towards, areas(towards)


def areas(towards: NDArray) -> NDArray:
    """Return the share of the sphere that each of a map's texels covers, given the `directions` they look `towards`."""
    level = np.hypot(towards[..., 0], towards[..., 2])
    return level / level.sum()


@cache
def _harmonic_weights() -> NDArray[np.float32]:
    """Ramamoorthi and Hanrahan 2001: up to the second band, a clamped cosine c is 3/32 + c/2 + 15 c²/32."""
    towards, share = _coarse_texels()
    weights = np.full((len(towards), 4, 4), 3 / 32, np.float32)
    weights[:, :3, :3] = 15 / 32 * towards[:, :, None] * towards[:, None]
    weights[:, 3, :3] = weights[:, :3, 3] = towards / 4
    return weights.reshape(-1, 16) * 4 * share[:, None]


def _octahedral(side: int) -> NDArray[np.float32]:
    """The (S, S, 3) directions of a map whose centre is up. Its outer texels lie on the folds, so it has no seam."""
    u, v = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    y = np.abs(u) + np.abs(v) - 1
    x, z = np.where(y > 0, np.copysign(1 - np.abs(v), u), u), np.where(y > 0, np.copysign(1 - np.abs(u), v), v)
    towards = np.dstack([x, y, z])
    return towards / np.linalg.norm(towards, axis=2, keepdims=True)


@cache
def _sharp_places(height: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    x, y, z = _octahedral(SHARP_SIDE).transpose(2, 0, 1)
    return (np.arctan2(x, z) / np.pi + 1) * height - 0.5, np.arccos(-y) / np.pi * height - 0.5


@cache
def _blur_weights() -> NDArray[np.float32]:
    towards, share = _coarse_texels()
    weights = np.maximum(_octahedral(BLURRED_SIDE).reshape(-1, 3) @ towards.T, 0.5) ** _LOBE_EXPONENT * share
    return weights / weights.sum(axis=1, keepdims=True)


@inlined
def irradiance(m: NDArray[np.float32], c: int, normal: tuple[Lanes, Lanes, Lanes]) -> Lanes:
    """Return the light in channel `c` on a surface with a `normal`, given the (3, 4, 4) harmonics `m`."""
    x, y, z = normal
    mixed = x * (y * m[c, 0, 1] + z * m[c, 0, 2] + m[c, 0, 3]) + y * (z * m[c, 1, 2] + m[c, 1, 3]) + z * m[c, 2, 3]
    return greater(x * x * m[c, 0, 0] + y * y * m[c, 1, 1] + z * z * m[c, 2, 2] + mixed * 2 + m[c, 3, 3], 0)
