"""An environment map, split into its main source of light and the soft light that remains.

Maps are equirectangular. Longitude is 0 at the centre column and grows to the right.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.media.color import encode
from facewright.synth.heads.appearance.shapes import unit
from facewright.synth.render import environment
from facewright.synth.render.environment import EnvironmentMap

Color = tuple[float, float, float]

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
SOFT_ROWS = 32
_ANALYSED_ROWS = 128  # 1.4° to a pixel, which tells a sun from a window
_SOURCE_REACH_DEG = 30  # lamps that are nearer than this to the brightest count as one source with it
_SOURCE_CONTRAST = 2.0  # a source is what is this many times as bright as the map's mean
_SIZES_DEG = 1.0, 60.0  # from the sun to an overcast sky
_MOST_CAST = 1.6  # no channel of a light's colour is further than this factor from its luminance
_MIDDLE_GREY = 0.2


@dataclass(frozen=True)
class Source:
    """A map's sun, window or brightest lamp.

    Attributes:
        longitude_deg: Where it is in the map.
        elevation_deg: Its height above the horizon.
        size_deg: Its angular diameter.
        strength: What a white surface that faces it sends back, where the soft light's mean radiance is 1.
        color: Its linear RGB, once the map is white-balanced.
    """

    longitude_deg: float
    elevation_deg: float
    size_deg: float
    strength: float
    color: Color


@dataclass(frozen=True, eq=False)
class Panorama:
    """The light of one place.

    Attributes:
        soft: The (32, 64, 3) white-balanced radiance without the source, whose mean luminance is 1.
        source: What was taken out.
        cast: The colour that white balancing removed.
    """

    soft: EnvironmentMap
    source: Source
    cast: Color

    @classmethod
    def of(cls, name: str, radiance: NDArray[np.float32]) -> Self:
        """Analyse the (H, 2 H, 3) `radiance` of the map called `name`."""
        directions, areas = _sphere(_ANALYSED_ROWS)
        light = environment.resized(radiance, _ANALYSED_ROWS).astype(np.float64)
        light /= (light @ LUMINANCE * areas).sum()
        light += 1e-4  # a lone lamp in the dark still leaves some soft light to scale
        cast = _chroma(np.tensordot(areas, light, 2))
        light /= cast
        luminance = light @ LUMINANCE
        mean = (luminance * areas).sum()
        peak = np.unravel_index(_around(luminance * (directions[..., 1] < 0.2) * areas).argmax(), areas.shape)
        near = directions @ directions[peak] > math.cos(math.radians(_SOURCE_REACH_DEG))
        taken = light * (near * np.clip(1 - _SOURCE_CONTRAST * mean / luminance, 0, 1))[..., None]
        has_source = bool(taken.any())
        shining = (taken if has_source else light * near[..., None]) * areas[..., None]
        power = shining @ LUMINANCE
        centre = unit(np.tensordot(power, directions, 2))
        angles = np.degrees(np.arccos(np.clip(directions[near] @ centre, -1, 1)))
        # Half of a disc's light lies within its diameter / √8 of its centre.
        size_deg = math.sqrt(8) * np.quantile(angles, 0.5, weights=power[near], method="inverted_cdf")
        soft_mean = mean - power.sum() * has_source
        source = Source(
            *_angles_deg(centre),
            float(np.clip(size_deg, *_SIZES_DEG)),
            float(4 * power.sum() * has_source / soft_mean),
            _chroma(shining.sum((0, 1))),
        )
        soft = environment.resized(((light - taken) / soft_mean).astype(np.float32), SOFT_ROWS)
        return cls(EnvironmentMap(soft, name), source, cast)

    @property
    def name(self) -> str:
        """What the labels call it."""
        return self.soft.name

    @cached_property
    def soft_direction_deg(self) -> tuple[float, float]:
        """The longitude and the elevation from which most of the soft light comes."""
        return _angles_deg(LUMINANCE @ self.soft.harmonics[:, 3, :3])

    def heading_deg(self, azimuth_deg: float) -> float:
        """Return the longitude that a camera faces when the source shines from a light's `azimuth_deg`."""
        return (self.source.longitude_deg + azimuth_deg) % 360 - 180

    def irradiance(self, longitude_deg: float) -> list[float]:
        """Return the RGB that an upright white surface sends back of the soft light, facing `longitude_deg`."""
        return self._irradiances[int((longitude_deg / 360 + 0.5) % 1 * 2 * SOFT_ROWS) % (2 * SOFT_ROWS)]

    @cached_property
    def _irradiances(self) -> list[list[float]]:
        directions, areas = _sphere(SOFT_ROWS)
        columns = np.einsum("rc,rck->ck", areas * np.hypot(directions[..., 0], directions[..., 2]), self.soft.radiance)
        longitudes = np.arctan2(directions[0, :, 0], directions[0, :, 2])
        return (4 * np.maximum(np.cos(longitudes[:, None] - longitudes), 0) @ columns).tolist()


def photographed(radiance: NDArray[np.float32], rows: int, cast: Color) -> NDArray[np.uint8]:
    """Return the `radiance` in sRGB, at most `rows` high, exposed for its horizon and with half its `cast`."""
    light = environment.resized(radiance, min(rows, len(radiance))) / np.array(cast, np.float32) ** 0.5
    horizon = light[len(light) // 3 : -(len(light) // 3)] @ LUMINANCE.astype(np.float32)
    light *= _MIDDLE_GREY / (np.sqrt(horizon).mean() ** 2 or light.max())
    return encode(1.1 * light / np.sqrt(1 + light * light))


@cache
def _sphere(rows: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each pixel's direction, with y down, and its share of the sphere."""
    directions = environment.directions(rows).astype(np.float64)
    return directions, environment.areas(directions)


def _around(power: NDArray[np.float64]) -> NDArray[np.float64]:
    """The power within about 10° of each pixel."""
    margin = len(power) // 4
    wrapped = np.pad(power, ((0, 0), (margin, margin)), "wrap")
    return np.asarray(cv2.GaussianBlur(wrapped, (0, 0), len(power) / 24), np.float64)[:, margin:-margin]


def _angles_deg(direction: NDArray[np.floating]) -> tuple[float, float]:
    x, y, z = direction.tolist()
    return math.degrees(math.atan2(x, z)), math.degrees(math.atan2(-y, math.hypot(x, z)))


def _chroma(color: NDArray[np.float64]) -> Color:
    limited = np.clip(color / (color @ LUMINANCE), 1 / _MOST_CAST, _MOST_CAST)
    red, green, blue = (limited / (limited @ LUMINANCE)).tolist()
    return red, green, blue
