"""pyrender with its own shaders and passes, for `render_speed.py`.

The scene is kept, and the shadow map is cut from 2048 px to the size that our pyrender back end uses. The shading is
pyrender's own, so the pictures are not quite ours, and nothing is composited.
"""

import numpy as np
import pyrender
from numpy.typing import NDArray

from facewright.synth.render.gl import axes
from facewright.synth.render.gl.context import Context
from facewright.synth.render.gl.lights import Shadow
from facewright.synth.render.gl.meshes import SceneNodes
from facewright.synth.render.interface import World
from facewright.synth.render.light import Light

FLAGS = pyrender.RenderFlags.OFFSCREEN | pyrender.RenderFlags.SHADOWS_DIRECTIONAL


class StockPyrender:
    """Draws the meshes of a `world` in any pose, with a shadow map of the size that the light `key` needs."""

    def __init__(self, world: World, key: Light) -> None:
        pyrender.renderer.SHADOW_TEX_SZ = pyrender.light.SHADOW_TEX_SZ = Shadow.of(key, world).size_px
        camera = world.camera
        self._context = Context()
        self._renderer = pyrender.Renderer(camera.width, camera.height)
        self._renderer._compute_max_n_lights = lambda flags: [1, 1, 1]  # its shader is slower with room for 26
        self._scene = pyrender.Scene()
        lens = pyrender.IntrinsicsCamera(camera.focal_px, camera.focal_px, *camera.matrix[:2, 2])
        self._scene.add(lens, pose=axes.OPENCV_FROM_OPENGL)
        self._key = self._scene.add(pyrender.DirectionalLight())
        self._nodes = SceneNodes(self._scene)
        self._nodes.show([placed.mesh for placed in world.meshes])
        for model, placed in zip(self._nodes.models, world.meshes, strict=True):
            for primitive in model.mesh.primitives:
                primitive.positions = placed.mesh.vertices  # for the bounds, which pyrender fits its shadow map to
                primitive.material.metallicFactor, primitive.material.roughnessFactor = 0.0, 0.6
                primitive.material.doubleSided = primitive.material.source.two_sided

    def draw(self, world: World, key: Light, ambient: Light) -> NDArray[np.uint8]:
        """An image of the `world`, under the directional light `key` with shadows, and an `ambient` light."""
        self._context.make_current()
        for model, placed in zip(self._nodes.models, world.meshes, strict=True):
            model.matrix = axes.matrix(placed.camera_from_mesh)
        self._key.matrix = np.linalg.inv(axes.matrix(axes.eye_from_world(world.focus, key.direction)))
        self._key.light.intensity = np.pi * key.intensity
        self._scene.ambient_light = np.full(3, ambient.intensity)
        return self._renderer.render(self._scene, FLAGS)[0]

    def close(self) -> None:
        """Free the OpenGL resources."""
        self._context.make_current()
        self._renderer.delete()
