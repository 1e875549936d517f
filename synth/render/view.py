"""A world that is rasterised once, and then lit as often as asked."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from facewright.core.lanes import WIDTH
from facewright.synth.render.coverage import find_coverage
from facewright.synth.render.cpu import CpuRenderer
from facewright.synth.render.dither import pool
from facewright.synth.render.environment import Environment
from facewright.synth.render.fragments import OPACITY, Fragments, find_fragments
from facewright.synth.render.frame import Frame, lay_over, mean_luminance, with_hiding
from facewright.synth.render.geometry import flatten
from facewright.synth.render.illumination import Illumination, lamps_among
from facewright.synth.render.infrared import apply_infrared
from facewright.synth.render.interface import Renderer, World
from facewright.synth.render.light import Light
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.occlusion import contact_openness
from facewright.synth.render.raster import F32
from facewright.synth.render.scratch import Scratch, padded
from facewright.synth.render.shading import illuminate
from facewright.synth.render.shadows import ShadowMap
from facewright.synth.render.strands.draw import draw_strands
from facewright.synth.render.texturing import apply_materials
from facewright.synth.render.tone import ToneCurve


class View:
    """The surfaces of a `world` that its camera sees.

    The `renderer` finds them, and is the CPU's by default. They lie in the buffers of `scratch`, so a view is valid
    until those are used for the next.
    """

    def __init__(self, world: World, renderer: Renderer | None = None, scratch: Scratch | None = None) -> None:
        self._world, self._renderer, self._scratch = world, renderer or CpuRenderer(), scratch or Scratch()
        self._zoom, whole = 2 if world.antialias else 1, flatten(world)
        self._is_skin = np.array([material.is_skin for material in whole.materials], np.bool_)
        self._layers: list[Fragments] = []
        for geometry in whole.layers or (whole,):
            room = self._scratch.part(f"layer {len(self._layers)}")
            behind = self._layers[0].coverage.nearness if self._layers else None
            coverage = find_coverage(geometry, world.camera, self._zoom, self._renderer, room, behind)
            self._layers.append(find_fragments(coverage, geometry, world.camera, room))
            apply_materials(self._layers[-1], geometry)
            apply_infrared(self._layers[-1], world)

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """The (H, W) camera z in metres at each pixel's centre, and 0 where there is no mesh."""
        return PixelMaps(self._world).depth()

    def shade(self, lights: Sequence[Light], background: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return a new sRGB image of the meshes under the `lights`, over an (H, W, 3) sRGB `background`."""
        return ToneCurve().develop(self.frame(lights).pixels, background)

    def frame(self, lights: Sequence[Light], environment: Environment | None = None) -> Frame:
        """Return the radiance of the meshes under the `lights` and any `environment`."""
        world, opaque = self._world, self._layers[0]
        casting = [light for light in lamps_among(lights) if light.shadows and len(opaque)]
        shadow_maps = [
            ShadowMap.of(light, world, opaque.packets, self._renderer, self._scratch.part(f"shadow {k}"))
            for k, light in enumerate(casting)
        ]
        illumination = Illumination.of(lights, environment, world.focus, shadow_maps)
        return self._composed(partial(self._shaded, illumination=illumination), illumination)

    def alpha(self, chosen: NDArray[np.bool_]) -> NDArray[np.float32]:
        """Return the (H, W) share of each pixel in which strands show, or those of the meshes that are `chosen`."""
        is_other = ~chosen[flatten(self._world).owners]

        def others_white(fragments: Fragments) -> NDArray[np.float32]:
            opacity = fragments.values(OPACITY, OPACITY)[:, 0]
            return np.stack([opacity * is_other[fragments.surfaces[: len(fragments)]]] * 3 + [opacity])

        pixels = self._composed(others_white, Illumination.of((), None, self._world.focus, ())).pixels
        return np.clip(pixels[..., 3] - pixels[..., 0], 0, 1)

    def _composed(self, shade: Callable[[Fragments], NDArray[np.float32]], illumination: Illumination) -> Frame:
        """The layers in the colours that `shade` gives, and over them the strands under the `illumination`."""
        world, opaque = self._world, self._layers[0]
        pixels = self._scratch.get("pixels", (world.camera.height, world.camera.width, 4), F32)
        pixels.fill(0)
        nearness, luminance = opaque.coverage.nearness, 0.0
        for layer in (layer for layer in self._layers if len(layer)):
            shaded = shade(layer)
            lay_over(shaded, layer.coverage, pixels)
            if layer is opaque:
                luminance = mean_luminance(shaded, layer.surfaces, self._is_skin)
            else:
                nearness = with_hiding(nearness, shaded[3], layer.coverage, self._zoom)
        frame = Frame(pixels, nearness, self._zoom, luminance)
        draw_strands(frame, world, illumination, self._scratch.part("strands"))
        return frame

    def _shaded(self, fragments: Fragments, illumination: Illumination) -> NDArray[np.float32]:
        camera, packets, count = self._world.camera, fragments.packets, len(fragments.surfaces)
        reach = self._scratch.get("reach", (1 + 2 * len(illumination.shadow_maps), count), F32)
        lens = camera.width * self._zoom, camera.height * self._zoom, float(camera.focal_px * self._zoom), camera.rays
        places = fragments.coverage.x, fragments.coverage.y, self._zoom
        contact_openness(packets, self._layers[0].coverage.nearness, lens, places, illumination.leaning, reach[0])
        for k, shadow_map in enumerate(illumination.shadow_maps):
            shadow_map.look_up(packets, reach[1 + 2 * k : 3 + 2 * k])
        images = self._scratch.get(
            "pooled", (2 * len(reach) + 1, camera.height + 2, padded(camera.width + 2) | WIDTH), F32
        )
        pool(reach, packets, fragments.coverage, float(camera.focal_px), images)
        shaded = self._scratch.get("shaded", (4, count), F32)
        light = illumination.lamps, illumination.harmonics, illumination.reflections
        illuminate(packets, light, reach, F32(camera.focal_px), shaded)
        return shaded
