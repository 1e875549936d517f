"""The default back end: rasterise a stage once, then light its fragments as often as asked."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.fragments import COVERAGE, F32, OPEN, find_fragments
from facewright.synth.render.geometry import flatten
from facewright.synth.render.interface import Stage
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.scratch import Scratch
from facewright.synth.render.shading import Vector, add_light, composite, hard_light, soft_light
from facewright.synth.render.shadows import light_reaching
from facewright.synth.render.texturing import apply_materials
from facewright.synth.scene.light import Light


class CpuRenderer:
    def __init__(self) -> None:
        self._scratch = Scratch()

    def view(self, stage: Stage) -> "CpuView":
        return CpuView(stage, self._scratch)


class CpuView:
    def __init__(self, stage: Stage, scratch: Scratch) -> None:
        self._stage, self._scratch, self._geometry = stage, scratch, flatten(stage)
        self._fragments = find_fragments(self._geometry, stage.camera, stage.antialias, scratch)
        apply_materials(self._fragments, self._geometry)

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        return PixelMaps(self._stage).depth()

    def shade(self, lights: Sequence[Light], background: NDArray[np.uint8]) -> NDArray[np.uint8]:
        image, fragments = background.copy(), self._fragments
        if not len(fragments):
            return image
        radiance = self._scratch.get("radiance", (3, len(fragments)), np.float32)
        radiance.fill(0)
        for light in lights:
            if light.intensity > 0:
                color = _vector(light.intensity * share for share in light.color)
                add_light(fragments.values, self._response(light), color, radiance)
        composite(radiance, fragments.values[COVERAGE], fragments.pixels, image.reshape(-1, 3))
        return image

    def _response(self, light: Light) -> NDArray[np.float32]:
        fragments, focus = self._fragments, self._stage.focus
        response = self._scratch.get("response", (2, len(fragments)), np.float32)
        if light.kind == "ambient":
            soft_light(fragments.values, _vector((0, 0, 0)), F32(1), response)
        elif light.kind == "sky":
            soft_light(fragments.values, _vector(light.direction / 2), F32(0.5), response)
        else:
            if light.shadows:
                lit = light_reaching(fragments, self._geometry, light, focus, self._scratch)
            else:
                lit = fragments.values[OPEN]
            nearby = 1 / light.distance_m if light.kind == "point" else 0
            hard_light(fragments.values, _vector(light.direction + focus * nearby), F32(nearby), lit, response)
        return response


def _vector(values: Iterable[float]) -> Vector:
    x, y, z = values
    return F32(x), F32(y), F32(z)
