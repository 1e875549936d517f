"""The lights of one image."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from facewright.core.frozen import replace
from facewright.core.limits import Angle, Share, Within
from facewright.synth.render.environment import Environment
from facewright.synth.render.light import Light
from facewright.synth.scene.background import Backdrop
from facewright.synth.scene.surroundings.panorama import LUMINANCE, Color, Panorama

Intensity = Annotated[float, Within(0, 100)]

LAMP_SIZE_DEG = 8.0  # of a key light that has no environment map to take its size from
SKY_ON_FACE = 0.7  # what a white surface that faces the camera sends back of a sky of intensity 1
_EXTRA_SIZE_DEG = 20.0
_FULL_TINT = 0.15  # from this tint on, a map's own colours show as much as they ever do
_SOURCE_COLOR_SHOWN, _CAST_SHOWN = 0.6, 0.25  # a camera's white balance removes most of what all lights share
_FRONT_METERED = 0.6  # how far a map is scaled by the light on the face, and not by its mean


@dataclass(frozen=True)
class Lighting:
    """The `light` keys of one image. `conf/scene.yaml` gives the meaning of each field."""

    kind: Literal["directional", "point", "on_camera"] = "directional"
    azimuth_deg: Angle = 0.0
    elevation_deg: Annotated[float, Within(-90, 90)] = 0.0
    intensity: Intensity = 0.8
    distance_m: Annotated[float, Within(0.3, 100)] = 1.0
    tint: Share = 0.0
    shadows: bool = True
    ambient: Intensity = 0.2
    sky: Intensity = 0.0
    extra_count: Annotated[int, Within(0, 16)] = 0
    extra_intensity: Intensity = 0.0
    extra_shadows: bool = False
    size_deg: Annotated[float, Within(0, 90)] = 0.0
    from_environment: bool = False
    offset_m: Annotated[float, Within(-1, 1)] = 0.03

    def aimed_at(self, focus: NDArray[np.float64]) -> "Lighting":
        """Return these settings with a lamp on the camera turned into the point light that it is for this `focus`."""
        if self.kind != "on_camera":
            return self
        x, y, z = (np.array([self.offset_m, 0, 0]) - focus).tolist()
        distance_m = math.hypot(x, y, z)
        return replace(
            self,
            kind="point",
            azimuth_deg=math.degrees(math.atan2(x, -z)),
            elevation_deg=math.degrees(math.asin(-y / distance_m)),
            intensity=self.intensity * (self.distance_m / distance_m) ** 2,
            distance_m=distance_m,
            from_environment=False,
        )

    def illumination(self, backdrop: Backdrop, rng: np.random.Generator) -> tuple[list[Light], Environment | None]:
        """Return the lights, and the environment of the `backdrop`, if it has one. `rng` tints and aims them.

        The lights are the key light, the ambient light, the sky, then the extra lights. The environment is turned so
        that its source lies at the key light's azimuth. It is the sky in full detail, and is to be used in its place.
        """
        key, ambient, sky, *extras = self._lights(rng)
        if (panorama := backdrop.light) is None:
            return [key, ambient, sky, *extras], None
        source, heading_deg = panorama.source, panorama.heading_deg(self.azimuth_deg)
        front = panorama.irradiance(heading_deg + 180)
        front_luminance = float(LUMINANCE @ front)
        soft = _FRONT_METERED * front_luminance + 1 - _FRONT_METERED
        if self.from_environment:  # the two keep their sum, and divide it as the map does
            total = (key.intensity + SKY_ON_FACE * sky.intensity) / (source.strength + soft)
            key = replace(key, intensity=total * source.strength, elevation_deg=source.elevation_deg)
            sky = replace(sky, intensity=total * soft / SKY_ON_FACE)
        front_color = front[0] / front_luminance, front[1] / front_luminance, front[2] / front_luminance
        key = replace(
            key, color=self._in_place(key.color, source.color, panorama), size_deg=self.size_deg or source.size_deg
        )
        longitude_deg, elevation_deg = panorama.soft_direction_deg
        sky_color = self._in_place(sky.color, front_color, panorama)
        sky = Light("sky", sky.intensity, sky_color, (heading_deg - longitude_deg) % 360 - 180, elevation_deg)
        if not sky.intensity:
            return [key, ambient, sky, *extras], None
        red, green, blue = (
            SKY_ON_FACE * sky.intensity / soft * a / b for a, b in zip(sky_color, front_color, strict=True)
        )
        cos, sin = math.cos(math.radians(heading_deg)), math.sin(math.radians(heading_deg))
        camera_from_map = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
        return [key, ambient, sky, *extras], Environment(panorama.soft, camera_from_map, (red, green, blue))

    def _lights(self, rng: np.random.Generator) -> list[Light]:
        key, ambient, sky, *extras = rng.uniform(-1, 1, (3 + self.extra_count, 5)).tolist()
        return [
            Light(
                "directional" if self.kind == "directional" else "point",
                self.intensity,
                self._color(key),
                self.azimuth_deg,
                self.elevation_deg,
                self.distance_m,
                self.shadows,
                self.size_deg or LAMP_SIZE_DEG,
            ),
            Light("ambient", self.ambient, self._color(ambient)),
            Light("sky", self.sky, self._color(sky), 90 * sky[3], 50 + 30 * sky[4]),
            *(
                Light(
                    "directional",
                    self.extra_intensity,
                    self._color(draws),
                    150 * draws[3] * abs(draws[3]),  # more often near the camera, as a flash or a reflector is
                    15 + 45 * draws[4] * abs(draws[3]),
                    shadows=self.extra_shadows,
                    size_deg=_EXTRA_SIZE_DEG,
                )
                for draws in extras
            ),
        ]

    def _color(self, draws: list[float]) -> Color:
        """Mostly warm or cool, as lamps and daylight are; any hue once the tint is strong."""
        warm, green = self.tint * draws[0], self.tint * draws[1] * min(0.2 + self.tint, 1)
        return max(1 + warm - green / 2, 0), 1 + green, max(1 - warm - green / 2, 0)

    def _in_place(self, drawn: Color, own: Color, panorama: Panorama) -> Color:
        """A light's drawn colour, with some of its own in the map and of the map's cast. With no tint it is white."""
        shown = min(self.tint / _FULL_TINT, 1)
        red, green, blue = (
            a * b ** (shown * _SOURCE_COLOR_SHOWN) * c ** (shown * _CAST_SHOWN)
            for a, b, c in zip(drawn, own, panorama.cast, strict=True)
        )
        return red, green, blue
