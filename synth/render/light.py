"""One light."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["ambient", "sky", "directional", "point"]


@dataclass(frozen=True)
class Light:
    """A light fixed to the camera. Positive azimuth comes from the image's right, elevation from above.

    A matte surface sends back its albedo × `color` × `intensity` ×
    - `ambient`: its openness;
    - `sky`: its openness × (1 + cos) / 2, which is soft light from half of the surroundings;
    - `directional`: cos;
    - `point`: cos × (`distance_m` / its distance from the light)², the light being `distance_m` from the focus.

    Openness is raised by the light that a hollow's walls pass on, which takes the surface's colour.
    Where the last two cast no shadows, openness stands in for them, so that they do not shine inside the mouth.
    """

    kind: Kind
    intensity: float
    color: tuple[float, float, float] = (1.0, 1.0, 1.0)  # linear RGB
    azimuth_deg: float = 0.0
    elevation_deg: float = 0.0
    distance_m: float = 1.0
    shadows: bool = False  # for directional and point lights
    size_deg: float = 0.0  # the source's angular diameter, which softens shadows and widens highlights

    @property
    def power(self) -> list[float]:
        """Its colour times its intensity."""
        return [self.intensity * share for share in self.color]

    @property
    def direction(self) -> NDArray[np.float64]:
        """The unit vector towards the light, in camera axes."""
        azimuth, elevation = math.radians(self.azimuth_deg), math.radians(self.elevation_deg)
        level = math.cos(elevation)
        return np.array([math.sin(azimuth) * level, -math.sin(elevation), -math.cos(azimuth) * level])
