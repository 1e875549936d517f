"""The light of one image, as the arrays that shading reads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.environment import Environment
from facewright.synth.render.light import Light
from facewright.synth.render.raster import F32
from facewright.synth.render.shadows import ShadowMap

NEARBY, POWER, RADIUS, LAMP = 3, 4, 7, 8  # columns of `Illumination.lamps`, and their number


class Reflections(NamedTuple):
    """What glossy surfaces mirror.

    Attributes:
        texels: `EnvironmentMap.reflections`, which is empty without an environment.
        map_from_camera: The (3, 3) rotation into its axes.
        gains: The (3,) factors on its channels.
        soft: A (3, 4) matrix that takes (direction, 1) to the radiance of the ambient and sky lights.
    """

    texels: NDArray[np.int32]
    map_from_camera: NDArray[np.float32]
    gains: NDArray[np.float32]
    soft: NDArray[np.float32]


_NO_MAP = np.zeros(0, np.int32), np.eye(3, dtype=F32), np.zeros(3, F32)


def lamps_among(lights: Sequence[Light]) -> list[Light]:
    """Return the directional and point `lights` that shine, those with shadows first."""
    lamps = [light for light in lights if light.kind in ("directional", "point") and light.intensity > 0]
    return sorted(lamps, key=lambda light: not light.shadows)


@dataclass(frozen=True, eq=False)
class Illumination:
    """Lamps, soft light and shadows, in camera axes.

    Attributes:
        lamps: An (L, 8) row for each of `lamps_among` the lights: p, nearby, RGB, and the sine of its angular radius.
            From a point x, the lamp lies along p - nearby × x, and its light falls with that vector's squared length.
        harmonics: All the other light, in the form of `EnvironmentMap.harmonics`.
        reflections: The same light as a mirror shows it.
        shadow_maps: One for each of the first lamps. The others cast no shadows.
    """

    lamps: NDArray[np.float32]
    harmonics: NDArray[np.float32]
    reflections: Reflections
    shadow_maps: tuple[ShadowMap, ...]

    @classmethod
    def of(
        cls,
        lights: Sequence[Light],
        environment: Environment | None,
        focus: NDArray[np.float64],
        shadow_maps: Sequence[ShadowMap],
    ) -> Self:
        """Gather the `lights` that are aimed at the `focus`, their `shadow_maps`, and any `environment`."""
        soft, lamps = np.zeros((3, 4), F32), []
        for light in (light for light in lights if light.intensity > 0):
            if light.kind == "ambient":
                soft[:, 3] += light.power
            elif light.kind == "sky":
                soft += np.multiply.outer(light.power, [*light.direction / 2, 0.5])
        for light in lamps_among(lights):
            nearby = 1 / light.distance_m if light.kind == "point" else 0
            radius = math.sin(math.radians(min(light.size_deg, 180) / 2))
            lamps.append([*light.direction + focus * nearby, nearby, *light.power, radius])
        harmonics, panorama = np.zeros((3, 4, 4), F32), _NO_MAP
        harmonics[:, 3] = soft / 2
        harmonics[:, :, 3] += soft / 2
        if environment is not None:
            harmonics += environment.harmonics
            turn = np.ascontiguousarray(environment.camera_from_map.T, F32)
            panorama = environment.map.reflections, turn, environment.gains.astype(F32)
        return cls(np.array(lamps, F32).reshape(-1, LAMP), harmonics, Reflections(*panorama, soft), tuple(shadow_maps))

    @property
    def leaning(self) -> NDArray[np.float32]:
        """The (3,) vector v for which the soft light from a direction d is about in proportion to 1 + v · d."""
        green = self.harmonics[1]
        return green[3, :3] * (3 / (green[3, 3] + green[:3, :3].trace() / 3 + F32(1e-9)))

    def lit(self, points: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the (L, N) share of each lamp's light that reaches (N, 3) `points` in camera axes."""
        shares = np.ones((len(self.lamps), len(points)), F32)
        for row, shadow_map in zip(shares, self.shadow_maps, strict=False):
            row[:] = shadow_map.at_points(points)
        return shares
