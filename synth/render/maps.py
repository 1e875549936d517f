"""Per-pixel labels. Each describes the surface at its pixel's centre, and is 0 where there is none."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.synth.color import BYTE_FROM_STEP, ENCODE_STEPS
from facewright.synth.render.fragments import BLUE, NX, NZ, RED, Fragments, U, V, Z, find_fragments
from facewright.synth.render.geometry import COLOR, flatten
from facewright.synth.render.interface import Stage
from facewright.synth.render.scratch import Scratch
from facewright.synth.render.texturing import apply_materials


class PixelMaps:
    """Valid until `scratch` is used again."""

    def __init__(self, stage: Stage, scratch: Scratch | None = None) -> None:
        self._stage, self._geometry = stage, flatten(stage)
        self._fragments = find_fragments(self._geometry, stage.camera, False, scratch or Scratch())
        apply_materials(self._fragments, self._geometry)

    def depth(self) -> NDArray[np.float32]:
        return self._image(self._fragments.rows(Z, Z)[0])

    def normals(self) -> NDArray[np.float32]:
        return self._image(self._fragments.rows(NX, NZ).T)

    def albedo(self) -> NDArray[np.uint8]:
        steps = np.rint(np.clip(self._fragments.rows(RED, BLUE).T, 0, 1) * ENCODE_STEPS)
        return self._image(BYTE_FROM_STEP[steps.astype(np.intp)])

    def segmentation(self) -> NDArray[np.uint8]:
        parts = np.zeros(len(self._fragments), np.uint8)
        for surface, material in enumerate(self._geometry.materials):
            own = self._fragments.surfaces == surface
            if isinstance(material.part, np.ndarray):
                u, v = self._fragments.rows(U, V)[:, own]
                height, width = material.part.shape
                parts[own] = material.part[
                    np.floor(v * height).astype(int) % height, np.floor(u * width).astype(int) % width
                ]
            else:
                parts[own] = material.part
        return self._image(parts)

    def by_mesh(self, values: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Each pixel gets the value of the stage's mesh that it shows."""
        return self._image(values[self._geometry.owners][self._fragments.surfaces])

    def correspondence(self) -> NDArray[np.float32]:
        """`Mesh.canonical` at each pixel."""
        attributes, first = self._geometry.attributes.copy(), 0
        for placed in self._stage.meshes:
            mesh = placed.mesh
            rows = slice(first, first + len(mesh.vertices))
            attributes[rows, COLOR : COLOR + 3], first = (0 if mesh.canonical is None else mesh.canonical), rows.stop
        painted: Fragments = find_fragments(
            replace(self._geometry, attributes=attributes), self._stage.camera, False, Scratch()
        )
        return self._image(painted.rows(RED, BLUE).T)

    def _image(self, values: NDArray) -> NDArray:
        height, width = self._stage.camera.height, self._stage.camera.width
        image = np.zeros((height * width, *values.shape[1:]), values.dtype)
        image[self._fragments.pixels] = values
        return image.reshape(height, width, *values.shape[1:])
