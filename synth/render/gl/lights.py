"""Our lights as the shader's uniforms, and the cameras of their shadow maps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.gl import axes
from facewright.synth.render.interface import World
from facewright.synth.render.light import Light
from facewright.synth.render.transform import Transform

SHADOW_PX = (112, 640)  # a shadow map is as wide as the image, within these bounds
OFFSET_TEXELS = 1.5  # how far a point is lifted off its surface before it is looked up, against shadow acne

_CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


@dataclass(frozen=True, eq=False)
class Shadow:
    """A light's camera, fitted to the part of the meshes that the image can show.

    Attributes:
        eye_from_world: The (4, 4) transform into the light's axes.
        projection: The (4, 4) projection onto its shadow map.
        size_px: The side of that map.
        texel_m: The side of one of its texels at the focus.
    """

    eye_from_world: NDArray[np.float64]
    projection: NDArray[np.float64]
    size_px: int
    texel_m: float

    @classmethod
    def of(cls, light: Light, world: World) -> Self:
        """Fit the camera of a `light` to the meshes of a `world`."""
        camera, is_point = world.camera, light.kind == "point"
        points = np.hstack([_moved(placed.camera_from_mesh, placed.mesh.vertices.T) for placed in world.meshes])
        corners = np.array([(x * camera.width, y * camera.height, 2 * camera.focal_px) for x, y in _CORNERS]).T
        window = np.hstack([corners / corners[2] * z for z in (points[2].min(), points[2].max())])

        eye = axes.eye_from_world(world.focus + light.distance_m * light.direction, light.direction)
        projection = axes.projection_around(_moved(eye, points), _moved(eye, window), perspective=is_point)
        side_m = 2 / min(projection[0, 0], projection[1, 1]) * (light.distance_m if is_point else 1)
        size_px = int(np.clip(max(camera.width, camera.height), *SHADOW_PX))
        return cls(axes.matrix(eye), projection, size_px, side_m / size_px)


def _moved(transform: Transform, points: NDArray) -> NDArray:
    """(3, N) points transformed in their own precision."""
    return transform.rotation.astype(points.dtype) @ points + transform.translation.astype(points.dtype)[:, None]


@dataclass(frozen=True, eq=False)
class LightUniforms:
    """What `mesh.frag` needs: the `uniforms` by name, the `lamp_count`, and the cameras of the `shadows`.

    Its lamps are the directional and point lights, those with shadows first.
    """

    uniforms: dict[str, NDArray[np.float64]]
    lamp_count: int
    shadows: tuple[Shadow, ...]

    @classmethod
    def of(cls, lights: Sequence[Light], world: World) -> Self:
        """Convert the `lights` of a `world`."""
        soft = np.zeros((4, 4))  # ambient and sky light together are linear in (normal, 1)
        uniforms, lamp_count, shadows = {"soft_light": soft}, 0, []
        for light in sorted(lights, key=lambda light: not light.shadows):
            radiance = np.multiply(light.color, light.intensity)
            if light.kind == "ambient":
                soft[:3, 3] += radiance
            elif light.kind == "sky":
                soft[:3] += np.outer(radiance / 2, [*light.direction, 1])
            elif light.intensity > 0:
                place = np.append(light.direction, 0)
                if light.kind == "point":
                    place = np.append(world.focus + light.distance_m * light.direction, 1)
                    radiance *= light.distance_m**2
                uniforms |= {f"lamp_place[{lamp_count}]": place, f"lamp_radiance[{lamp_count}]": radiance}
                if light.shadows:
                    shadow = Shadow.of(light, world)
                    shadows.append(shadow)
                    uniforms[f"shadow_from_world[{lamp_count}]"] = shadow.projection @ shadow.eye_from_world
                    uniforms[f"shadow_offset[{lamp_count}]"] = np.array([OFFSET_TEXELS * shadow.texel_m])
                lamp_count += 1
        return cls(uniforms, lamp_count, tuple(shadows))
