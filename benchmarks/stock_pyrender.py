"""pyrender with its own shaders and passes, for `render_speed.py`.

The scene is kept, and the shadow map is cut from 2048 px to about the size that Facewright uses. The shading is
pyrender's own, with no soft shadows, scattering or strands, and nothing is composited.
"""

import numpy as np
import pyrender
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from facewright.synth.render.gl.context import Context
from facewright.synth.render.interface import World
from facewright.synth.render.light import Light
from facewright.synth.render.mesh import Mesh

FLAGS = pyrender.RenderFlags.OFFSCREEN | pyrender.RenderFlags.SHADOWS_DIRECTIONAL
OPENCV_FROM_OPENGL = np.diag([1.0, -1.0, -1.0, 1.0])


def _matrix(rotation: NDArray[np.float64], translation: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.vstack([np.column_stack([rotation, translation]), (0, 0, 0, 1)])


def _converted(mesh: Mesh) -> pyrender.Mesh:
    """A primitive for each material, with vertices split along the texture's seams."""
    ids, primitives = np.zeros(len(mesh.triangles), int) if mesh.material_ids is None else mesh.material_ids, []
    for number in np.unique(ids):
        own, source = ids == number, mesh.materials[number]
        corners = np.column_stack([mesh.triangles[own].ravel(), mesh.uvs[own].reshape(-1, 2)])
        distinct, indices = np.unique(corners, axis=0, return_inverse=True)
        vertices, texture = distinct[:, 0].astype(int), pyrender.Texture(None, None, source.texture, "RGBA")
        material = pyrender.MetallicRoughnessMaterial(
            baseColorTexture=texture, metallicFactor=0.0, roughnessFactor=0.6, doubleSided=source.two_sided
        )
        primitives.append(
            pyrender.Primitive(
                mesh.vertices[vertices],
                mesh.normals[vertices],
                texcoord_0=distinct[:, 1:] * (1, -1) + (0, 1),
                indices=indices.reshape(-1, 3),
                material=material,
            )
        )
    return pyrender.Mesh(primitives)


class StockPyrender:
    """Draws the meshes of a `world` in any pose."""

    def __init__(self, world: World) -> None:
        camera = world.camera
        pyrender.renderer.SHADOW_TEX_SZ = pyrender.light.SHADOW_TEX_SZ = min(camera.width, 640)
        self._context = Context()
        self._renderer = pyrender.Renderer(camera.width, camera.height)
        self._renderer._compute_max_n_lights = lambda flags: [1, 1, 1]  # its shader is slower with room for 26
        self._scene = pyrender.Scene()
        lens = pyrender.IntrinsicsCamera(camera.focal_px, camera.focal_px, *camera.matrix[:2, 2])
        self._scene.add(lens, pose=OPENCV_FROM_OPENGL)
        self._key = self._scene.add(pyrender.DirectionalLight())
        self._models = [self._scene.add(_converted(placed.mesh)) for placed in world.meshes]

    def draw(self, world: World, key: Light, ambient: Light) -> NDArray[np.uint8]:
        """An image of the `world`, under the directional light `key` with shadows, and an `ambient` light."""
        self._context.make_current()
        for model, placed in zip(self._models, world.meshes, strict=True):
            model.matrix = _matrix(placed.camera_from_mesh.rotation, placed.camera_from_mesh.translation)
        self._key.matrix = _matrix(Rotation.align_vectors(key.direction, (0, 0, 1))[0].as_matrix(), world.focus)
        self._key.light.intensity = np.pi * key.intensity
        self._scene.ambient_light = np.full(3, ambient.intensity)
        return self._renderer.render(self._scene, FLAGS)[0]

    def close(self) -> None:
        """Free the OpenGL resources."""
        self._context.make_current()
        self._renderer.delete()
