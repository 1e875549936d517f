"""The default back end, which rasterises a world once and then lights its fragments as often as asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.fragments import find_fragments
from facewright.synth.render.geometry import flatten
from facewright.synth.render.interface import World
from facewright.synth.render.light import Light
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.scratch import Scratch
from facewright.synth.render.shading import composite, illuminate
from facewright.synth.render.shadows import cast_shadows
from facewright.synth.render.texturing import apply_materials


@dataclass(frozen=True)
class CpuBackend:
    """The back end that `renderer=cpu` chooses. It has no settings."""

    def create_renderer(self) -> "CpuRenderer":
        """Return a new renderer."""
        return CpuRenderer()


class CpuRenderer:
    """A `Renderer` of compiled kernels, which reuses its buffers from one image to the next."""

    def __init__(self) -> None:
        self._scratch = Scratch()

    def view(self, world: World) -> "CpuRasterization":
        """Find the nearest surfaces of the `world`, ready for shading."""
        return CpuRasterization(world, self._scratch)


class CpuRasterization:
    """The `Rasterization` of a `world`, whose fragments lie in the buffers of `scratch`."""

    def __init__(self, world: World, scratch: Scratch) -> None:
        self._world, self._scratch, self._geometry = world, scratch, flatten(world)
        self._fragments = find_fragments(self._geometry, world.camera, world.antialias, scratch)
        apply_materials(self._fragments, self._geometry)

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """The (H, W) camera z in metres at each pixel's centre, and 0 where there is no mesh."""
        return PixelMaps(self._world).depth()

    def shade(self, lights: Sequence[Light], background: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return a new sRGB image of the meshes under the `lights`, over an (H, W, 3) sRGB `background`."""
        image, fragments, focus = background.copy(), self._fragments, self._world.focus
        if image.shape != (self._world.camera.height, self._world.camera.width, 3):
            raise ValueError(f"a background of shape {image.shape} does not fit {self._world.camera}")
        if not len(fragments):
            return image
        soft, lamps = np.zeros((3, 4), np.float32), []
        casting: list[Light] = []
        for light in (light for light in lights if light.intensity > 0):
            power = [light.intensity * share for share in light.color]
            if light.kind == "ambient":
                soft[:, 3] += power
            elif light.kind == "sky":
                soft += np.multiply.outer(power, [*light.direction / 2, 0.5])
            else:
                nearby = 1 / light.distance_m if light.kind == "point" else 0
                lamps.append([*light.direction + focus * nearby, nearby, *power, len(casting) if light.shadows else -1])
                casting += [light] * light.shadows

        lit = self._scratch.get("lit", (len(casting), len(fragments.surfaces)), np.float32)
        for light, row in zip(casting, lit, strict=True):
            cast_shadows(fragments, self._geometry, light, focus, self._scratch, row)
        steps = self._scratch.get("steps", (3, len(fragments.surfaces)), np.int32)
        illuminate(fragments.packets, soft, np.array(lamps, np.float32).reshape(-1, 8), lit, steps)
        composite(steps, fragments.coverage, image)
        return image
