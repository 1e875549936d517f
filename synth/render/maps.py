"""Per-pixel labels. Each describes the surface at its pixel's centre, and is 0 where there is none.

A pixel around which strands cover the most describes them, so that hair is one solid region.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from facewright.media.color import BYTE_FROM_STEP, ENCODE_STEPS
from facewright.synth.render.coverage import find_coverage
from facewright.synth.render.cpu import CpuRenderer
from facewright.synth.render.fragments import BLUE, NX, NZ, RED, U, V, Z, find_fragments
from facewright.synth.render.geometry import COLOR, flatten
from facewright.synth.render.infrared import apply_infrared
from facewright.synth.render.interface import World
from facewright.synth.render.mesh import Part
from facewright.synth.render.scratch import Scratch
from facewright.synth.render.strands.labels import StrandPixels
from facewright.synth.render.texturing import apply_materials


class PixelMaps:
    """The per-pixel labels of a `world`, which are the same whichever back end draws its image."""

    def __init__(self, world: World) -> None:
        self._world, self._geometry = world, flatten(world)
        coverage = find_coverage(self._geometry, world.camera, 1, CpuRenderer(), Scratch())
        self._fragments = find_fragments(coverage, self._geometry, world.camera, Scratch())
        self._surfaces = self._fragments.surfaces[: len(self._fragments)]
        self._pixels = self._fragments.coverage.pixels(world.camera.width)
        apply_materials(self._fragments, self._geometry)
        apply_infrared(self._fragments, world)
        self._strands = StrandPixels.of(world, coverage.nearness)

    def depth(self) -> NDArray[np.float32]:
        """Return the (H, W) camera z in metres."""
        return self._image(self._fragments.values(Z, Z)[:, 0], self._strands.depths)

    def normals(self) -> NDArray[np.float32]:
        """Return the (H, W, 3) unit normals in camera axes."""
        return self._image(self._fragments.values(NX, NZ), self._strands.normals)

    def albedo(self) -> NDArray[np.uint8]:
        """Return the (H, W, 3) sRGB colours of the surfaces before they are lit."""
        colors = self._image(self._fragments.values(RED, BLUE), self._strands.albedos)
        return BYTE_FROM_STEP[np.rint(np.clip(colors, 0, 1) * ENCODE_STEPS).astype(np.intp)]

    def segmentation(self) -> NDArray[np.uint8]:
        """Return the (H, W) values of `Part`."""
        parts, uvs = np.zeros(len(self._surfaces), np.uint8), self._fragments.values(U, V)
        for surface, material in enumerate(self._geometry.materials):
            own, part = self._surfaces == surface, material.part
            if isinstance(part, np.ndarray):
                columns, rows = (np.floor(uvs[own] * part.shape[::-1]).astype(np.intp) % part.shape[::-1]).T
                part = part[rows, columns]
            parts[own] = part
        return self._image(parts, self._strands.parts)

    def correspondence(self) -> NDArray[np.float32]:
        """Return `Mesh.canonical` at each pixel, found by drawing it in place of the colours."""
        attributes, first = self._geometry.attributes.copy(), 0
        for mesh in (placed.mesh for placed in self._world.meshes):
            attributes[first:][: len(mesh.vertices), COLOR : COLOR + 3] = (
                0 if mesh.canonical is None else mesh.canonical
            )
            first += len(mesh.vertices)
        geometry = replace(self._geometry, attributes=attributes)
        drawn = find_fragments(self._fragments.coverage, geometry, self._world.camera, Scratch())
        return self._image(drawn.values(RED, BLUE), 0, self._strands.parts != Part.FACIAL_HAIR)  # a beard is on skin

    def _image(self, values: NDArray, on_strands: NDArray | int, chosen: NDArray | slice = slice(None)) -> NDArray:
        height, width = self._world.camera.height, self._world.camera.width
        image = np.zeros((height * width, *values.shape[1:]), values.dtype)
        image[self._pixels] = values
        image[self._strands.pixels[chosen]] = on_strands
        return image.reshape(height, width, *values.shape[1:])
