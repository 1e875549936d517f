"""pyrender's shadow and forward passes, with our shaders and our buffers.

pyrender's own shader has no sky light and no openness, shadows either every directional light or none,
and takes 36 samples of each shadow map.
"""

from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyrender
from numpy.typing import NDArray
from OpenGL import GL
from pyrender import RenderFlags

from facewright.synth.render.camera import Camera
from facewright.synth.render.gl.lights import LightUniforms, Shadow
from facewright.synth.render.gl.meshes import GlPrimitive, SceneNodes
from facewright.synth.render.gl.program import Program
from facewright.synth.render.gl.targets import COLOR, DEPTH, ShadowMap, Target


class Passes(pyrender.Renderer):
    """Draws the `nodes` of a `scene`."""

    def __init__(self, scene: pyrender.Scene, nodes: SceneNodes) -> None:
        super().__init__(1, 1)
        self._scene, self._nodes = scene, nodes
        self._depth, self._samples, self._pixels = Target(DEPTH), Target(COLOR, DEPTH), Target(COLOR)
        self._depth_program = self._program = Program("depth")
        self._mesh_program = cache(lambda lamps, shadows: Program("mesh", LAMPS=lamps, SHADOWS=shadows))
        self._shadow_map = cache(lambda index, size_px: ShadowMap(size_px))
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_FRAMEBUFFER_SRGB)

    def prepare(self, camera: Camera) -> None:
        """Take the size of the `camera`, upload the scene's new meshes and textures, and free those that have gone."""
        self.viewport_width, self.viewport_height = camera.width, camera.height
        self._update_context(self._scene, RenderFlags.NONE)

    def depth(self) -> NDArray[np.float32]:
        """Draw and return the (H, W) depth buffer."""
        self._depth.bind(self.viewport_width, self.viewport_height)
        self._program = self._depth_program
        self._forward_pass(self._scene, RenderFlags.DEPTH_ONLY)
        return self._depth.depth()

    def color(self, lighting: LightUniforms, antialias: bool) -> NDArray[np.uint8]:
        """Return the (H, W, 4) meshes under the `lighting`, with four samples to a pixel if `antialias` is set."""
        maps = [self._shadow_map(index, shadow.size_px) for index, shadow in enumerate(lighting.shadows)]
        self._program = self._depth_program
        for shadow, shadow_map in zip(lighting.shadows, maps, strict=True):
            node = SimpleNamespace(light=shadow_map, shadow=shadow)
            self._shadow_mapping_pass(self._scene, node, RenderFlags.DEPTH_ONLY)

        self._program = self._mesh_program(lighting.lamp_count, len(maps))
        self._program._bind()
        for name, value in lighting.uniforms.items():
            self._program.set_uniform(name, value)
        for index, shadow_map in enumerate(maps):
            GL.glActiveTexture(GL.GL_TEXTURE1 + index)
            shadow_map._bind()
            self._program.set_uniform(f"shadow_map[{index}]", 1 + index)
        GL.glActiveTexture(GL.GL_TEXTURE0)

        # Four samples a pixel by drawing twice as large, which in software takes half the time of multisampling.
        scale = 2 if antialias else 1
        self._samples.bind(scale * self.viewport_width, scale * self.viewport_height)
        self._forward_pass(self._scene, RenderFlags.NONE)
        if not antialias:
            return self._samples.color()
        self._pixels.shrink(self._samples)
        return self._pixels.color()

    # What follows is called by pyrender's passes.

    def _sorted_mesh_nodes(self, scene: pyrender.Scene) -> list[Any]:
        return self._nodes.models

    def _get_primitive_program(self, primitive: GlPrimitive, flags: int, program_flags: int) -> Program:
        return self._program

    def _get_light_cam_matrices(self, scene: pyrender.Scene, light_node: Any, flags: int) -> tuple[NDArray, NDArray]:
        shadow: Shadow = light_node.shadow
        return shadow.eye_from_world, shadow.projection

    def _configure_shadow_mapping_viewport(self, light: ShadowMap, flags: int) -> None:
        light.bind_cleared()

    def _configure_forward_pass_viewport(self, flags: int) -> None:
        """The target is bound before the pass."""

    def _bind_lighting(self, scene: pyrender.Scene, program: Program, node: pyrender.Node, flags: int) -> None:
        """The lights are set once before the pass, not for each primitive."""

    def _bind_and_draw_primitive(self, primitive: GlPrimitive, pose: NDArray, program: Program, flags: int) -> None:
        material = primitive.material.source
        program.set_uniform("M", pose)
        if not flags & RenderFlags.DEPTH_ONLY:
            program.set_uniform("shine", (material.specular, (2 / max(material.roughness, 0.1) ** 4)))
            primitive.material.baseColorTexture._bind()
        (GL.glDisable if material.two_sided else GL.glEnable)(GL.GL_CULL_FACE)
        primitive._bind()
        GL.glDrawElements(GL.GL_TRIANGLES, primitive.indices.size, GL.GL_UNSIGNED_INT, None)

    def delete(self) -> None:
        """The context frees everything. At collection time, pyrender would free another context's buffers."""
