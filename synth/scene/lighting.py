"""The lights of one image."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from facewright.core.limits import Angle, Share, Within
from facewright.synth.render.light import Light

Intensity = Annotated[float, Within(0, 100)]


@dataclass(frozen=True)
class Lighting:
    """The `light` keys of one image. `conf/scene.yaml` gives the meaning of each field."""

    kind: Literal["directional", "point"] = "directional"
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

    def lights(self, rng: np.random.Generator) -> list[Light]:
        """Return the key light, the ambient light, the sky, then the extra lights. `rng` tints and aims them."""
        key, ambient, sky, *extras = rng.uniform(-1, 1, (3 + self.extra_count, 5)).tolist()
        return [
            Light(
                self.kind,
                self.intensity,
                self._color(key),
                self.azimuth_deg,
                self.elevation_deg,
                self.distance_m,
                self.shadows,
            ),
            Light("ambient", self.ambient, self._color(ambient)),
            Light("sky", self.sky, self._color(sky), 90 * sky[3], 50 + 30 * sky[4]),
            *(
                Light(
                    "directional",
                    self.extra_intensity,
                    self._color(draws),
                    150 * draws[3],
                    15 + 45 * draws[4],
                    shadows=self.extra_shadows,
                )
                for draws in extras
            ),
        ]

    def _color(self, draws: list[float]) -> tuple[float, float, float]:
        """Mostly warm or cool, as lamps and daylight are; any hue once the tint is strong."""
        warm, green = self.tint * draws[0], self.tint * draws[1] * min(0.2 + self.tint, 1)
        return max(1 + warm - green / 2, 0), 1 + green, max(1 - warm - green / 2, 0)
