"""One context and one pyrender scene, kept from frame to frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyrender
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.media.color import BYTE_FROM_STEP, ENCODE_STEPS, LINEAR_FROM_BYTE
from facewright.synth.render.gl import axes
from facewright.synth.render.gl.context import Context
from facewright.synth.render.gl.lights import LightUniforms
from facewright.synth.render.gl.meshes import SceneNodes
from facewright.synth.render.gl.passes import Passes
from facewright.synth.render.interface import World
from facewright.synth.render.light import Light

CLIP_PER_FOCUS = np.array([0.05, 100.0])  # the near and far planes, in distances to the focus


class GlScene:
    """A pyrender scene in a context of its own, which uploads only what changes between images."""

    def __init__(self) -> None:
        self._context = Context()
        self._scene = pyrender.Scene(bg_color=np.zeros(4))
        self._lens = pyrender.IntrinsicsCamera(1, 1, 0, 0)
        self._scene.add(self._lens, pose=axes.OPENCV_FROM_OPENGL)
        self._nodes = SceneNodes(self._scene)
        self._passes = Passes(self._scene, self._nodes)

    def view(self, world: World) -> "GlRasterization":
        """Upload the meshes of the `world`, ready for shading."""
        self._context.make_current()
        self._nodes.show([placed.mesh for placed in world.meshes])
        for model, placed in zip(self._nodes.models, world.meshes, strict=True):
            model._matrix = axes.matrix(placed.camera_from_mesh)  # the setter spends its time finding a quaternion
        self._lens.fx = self._lens.fy = world.camera.focal_px
        self._lens.cx, self._lens.cy = world.camera.matrix[:2, 2]
        self._lens.znear, self._lens.zfar = CLIP_PER_FOCUS * np.linalg.norm(world.focus)
        self._passes.prepare(world.camera)
        return GlRasterization(world, self._lens, self._context, self._passes)


@dataclass(frozen=True, eq=False)
class GlRasterization:
    """The `Rasterization` of a `world`, which the `passes` draw through the `lens` in their `context`."""

    world: World
    lens: pyrender.Camera
    context: Context
    passes: Passes

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """The (H, W) camera z in metres at each pixel's centre, and 0 where there is no mesh."""
        self.context.make_current()
        return axes.metres(self.passes.depth(), self.lens.znear, self.lens.zfar)

    def shade(self, lights: Sequence[Light], background: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return a new sRGB image of the meshes under the `lights`, over an (H, W, 3) sRGB `background`."""
        image = background.copy()
        if self.world.meshes:
            self.context.make_current()
            _lay_over(self.passes.color(LightUniforms.of(lights, self.world), self.world.antialias), image)
        return image


@kernel
def _lay_over(layer: NDArray[np.uint8], image: NDArray[np.uint8]) -> None:
    """Composite a premultiplied (H, W, 4) layer onto an (H, W, 3) image in linear light."""
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            coverage = layer[y, x, 3]
            for c in range(3 if coverage else 0):
                if coverage == 255:
                    image[y, x, c] = layer[y, x, c]
                else:
                    light = LINEAR_FROM_BYTE[layer[y, x, c]] + (1 - coverage / 255) * LINEAR_FROM_BYTE[image[y, x, c]]
                    image[y, x, c] = BYTE_FROM_STEP[int(min(light, 1.0) * ENCODE_STEPS + 0.5)]
