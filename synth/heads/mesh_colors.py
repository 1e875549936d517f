"""The colours of a piece of a mesh file, as the renderers take them."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from trimesh import Trimesh

from facewright.media.color import LINEAR_FROM_BYTE, decode, encode
from facewright.media.images import open_image, to_srgb
from facewright.synth.heads.gltf import GLTF_SUFFIXES
from facewright.synth.render.mesh import Material, Mesh

MAX_TEXTURE_PX = 4096  # larger textures are shrunk


def flat(srgb: ArrayLike) -> Material:
    """A material of one 8-bit colour."""
    return Material(np.full((2, 2, 3), srgb, np.uint8))


UNCOLORED = flat((205, 160, 135))  # plain skin, for surfaces that a file gives no colour
WHITE = flat(255)  # under vertex colours


def is_colored(mesh: Mesh) -> bool:
    """Whether a mesh has more colour than the plain grey that modelling programs give it."""
    textures = [material.texture for material in mesh.materials if material is not UNCOLORED]
    return mesh.colors is not None or any(t.size > UNCOLORED.texture.size or np.ptp(t) > 0 for t in textures)


@dataclass(frozen=True, eq=False)
class Coat:
    material: Material
    uvs: NDArray[np.floating] | None = None  # (T, 3, 2)
    colors: NDArray[np.float32] | None = None  # (V, 3) linear


@dataclass(frozen=True)
class Texture:
    """An image to put on a mesh whose file does not name it."""

    path: Path
    flipped: bool = False  # upside down for this mesh's texture coordinates
    fallback: bool = False  # only for surfaces that have no image of their own


@dataclass(eq=False)
class Painter:
    """Reads the colours of one file's pieces, and decodes each image once."""

    path: Path
    texture: Texture | None
    _materials: dict[Any, Material] = field(default_factory=dict)

    @property
    def _is_gltf(self) -> bool:
        return self.path.suffix.lower() in GLTF_SUFFIXES

    def coat(self, piece: Trimesh) -> Coat:
        """The first that the piece has of: a texture, vertex colours, face colours, a material's colour."""
        visual: Any = piece.visual
        material, uv = getattr(visual, "material", None), getattr(visual, "uv", None)
        colors = self._vertex_colors(piece)
        factor = getattr(material, "baseColorFactor", None)
        tint = (1.0, 1.0, 1.0) if factor is None else tuple(factor[:3] / 255)
        image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
        if image is not None and not self._is_gltf and image.format is None:
            image = None  # trimesh's grey stand-in

        if uv is not None:
            uvs = (np.asarray(uv) * (1, -1) + (0, 1)).astype(np.float32)[piece.faces]
            if self.texture and (image is None or not self.texture.fallback):
                return Coat(self._given(self.texture), uvs)
            if image is not None:
                key = (id(image), tint)
                if key not in self._materials:
                    self._materials[key] = Material(_tinted(_pixels(image, f"a texture of {self.path}"), tint))
                # Only glTF multiplies the two: beside an OBJ's or a PLY's texture, vertex colours are leftovers.
                return Coat(self._materials[key], uvs, colors if self._is_gltf else None)
        if colors is not None:
            return Coat(WHITE, colors=colors * np.array(tint, np.float32))
        if visual.kind == "face":
            return _palette(np.asarray(visual.face_colors)[:, :3])
        if factor is not None:
            return Coat(flat(encode(tint)))
        if "kd" in getattr(material, "kwargs", {}):
            return Coat(flat(np.rint(np.clip(np.atleast_1d(visual.material.kwargs["kd"])[:3], 0, 1) * 255)))
        return Coat(UNCOLORED)

    def _given(self, texture: Texture) -> Material:
        if texture not in self._materials:
            with open_image(texture.path) as image:
                pixels = _pixels(image, texture.path)
            self._materials[texture] = Material(pixels[::-1].copy() if texture.flipped else pixels)
        return self._materials[texture]

    def _vertex_colors(self, piece: Trimesh) -> NDArray[np.float32] | None:
        visual: Any = piece.visual
        if visual.kind == "vertex":
            stored = visual.vertex_colors
        else:
            stored = piece.vertex_attributes.get("color", getattr(visual, "vertex_attributes", {}).get("color"))
        if stored is None or len(stored) != len(piece.vertices):
            return None
        values = np.asarray(stored)[:, :3]
        values = values / np.iinfo(values.dtype).max if values.dtype.kind == "u" else np.nan_to_num(values).clip(0, 1)
        return values.astype(np.float32) if self._is_gltf else decode(values)


def _palette(face_colors: NDArray[np.uint8]) -> Coat:
    """Face colours as a texture with a texel for each colour."""
    colors, index = np.unique(face_colors, axis=0, return_inverse=True)
    side = math.isqrt(len(colors)) + 1
    centres = (np.stack([index % side, index // side], axis=-1).reshape(-1, 1, 2) + 0.5) / side
    return Coat(Material(np.resize(colors, (side, side, 3))), centres.repeat(3, axis=1))


def _pixels(image: Image.Image, source: Path | str) -> NDArray[np.uint8]:
    rgb = to_srgb(image, source).convert("RGB")
    return np.array(rgb.reduce(math.ceil(max(rgb.size) / MAX_TEXTURE_PX)))


def _tinted(pixels: NDArray[np.uint8], tint: tuple[float, ...]) -> NDArray[np.uint8]:
    if min(tint) == 1:
        return pixels
    return np.stack([encode(LINEAR_FROM_BYTE * scale)[pixels[..., c]] for c, scale in enumerate(tint)], axis=-1)
