"""New colourings from those of example meshes that share their vertices and triangles."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.mesh import Material, Mesh

_NEGLIGIBLE = 0.05  # of the largest share


class ColorBlend:
    """Mixes the textures and vertex colours of the `examples`, which are meshes of one topology."""

    def __init__(self, examples: Sequence[Mesh]) -> None:
        self.examples = examples
        self._layouts = np.array([zlib.crc32(mesh.uvs.data, len(mesh.materials)) for mesh in examples])

    def blend(self, shares: NDArray[np.float64]) -> Mesh:
        """The example with the largest of the `shares`, its colours mixed with those of the others of its UV layout."""
        lead = int(shares.argmax())
        chosen = np.flatnonzero((shares >= _NEGLIGIBLE * shares[lead]) & (self._layouts == self._layouts[lead]))
        meshes, shares = [self.examples[index] for index in chosen.tolist()], shares[chosen] / shares[chosen].sum()
        materials = tuple(_mix(slot, shares) for slot in zip(*(mesh.materials for mesh in meshes), strict=True))
        colors = None
        if any(mesh.colors is not None for mesh in meshes):
            each = [np.ones_like(mesh.vertices) if mesh.colors is None else mesh.colors for mesh in meshes]
            colors = np.einsum("k,kvc->vc", shares.astype(np.float32), each)
        return replace(self.examples[lead], materials=materials, colors=colors)


def shrunk(material: Material, side: int) -> Material:
    """The `material` with a texture of at most `side` pixels each way."""
    height, width = material.texture.shape[:2]
    if max(height, width) <= side:
        return material
    size = min(width, side), min(height, side)
    return replace(material, texture=np.asarray(cv2.resize(material.texture, size, interpolation=cv2.INTER_AREA)))


def _mix(materials: Sequence[Material], shares: NDArray[np.float64]) -> Material:
    if len(set(materials)) == 1:
        return materials[0]
    total = np.zeros(max((material.texture.shape for material in materials), key=np.prod), np.float32)
    for material, share in zip(materials, shares, strict=True):
        total += np.float32(share) * cv2.resize(material.texture, total.shape[1::-1])
    return replace(materials[0], texture=np.rint(total).astype(np.uint8))
