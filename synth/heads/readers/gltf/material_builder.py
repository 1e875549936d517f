"""Giving a glTF primitive its texture, vertex colours and outline."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from facewright.core.errors import InputError
from facewright.media.color import LINEAR_FROM_BYTE, encode
from facewright.media.images import open_image
from facewright.synth.heads.readers.gltf.cutout import cut_out
from facewright.synth.heads.readers.gltf.document import GltfDocument, is_external
from facewright.synth.heads.readers.gltf.materials import GltfMaterial, TextureMap
from facewright.synth.heads.readers.gltf.wrapping import TexturePadding, wrapped_texels
from facewright.synth.heads.readers.piece import Piece
from facewright.synth.heads.readers.textures import flat, texture_pixels, tinted, with_opacity
from facewright.synth.render.mesh import Material

Attributes = Callable[[str], NDArray[Any] | None]  # a primitive's (V, width) values, by the attribute's name
_WHITE = np.full((1, 1, 3), 255, np.uint8)
_SHARP_PX = 512  # a smaller texture whose texels are to be sharp squares is enlarged towards this size


@dataclass(eq=False)
class MaterialBuilder:
    """Colours the pieces of `document`, and decodes each image once. Without `use_images` it decodes none.

    With `use_alpha`, transparency becomes the materials' opacity. Otherwise what is transparent is cut away.
    """

    document: GltfDocument
    use_images: bool
    use_alpha: bool = False
    _images: dict[int | None, tuple[NDArray[np.uint8], NDArray[np.uint8] | None]] = field(default_factory=dict)
    _textures: dict[GltfMaterial, NDArray[np.uint8]] = field(default_factory=dict)
    _materials: dict[tuple[GltfMaterial, TexturePadding, TexturePadding], Material] = field(default_factory=dict)

    def apply(self, piece: Piece, material: GltfMaterial, attributes: Attributes) -> Piece:
        """The bare `piece` with its `material` and the texture coordinates and colours in `attributes`."""
        color_map, colors = material.color_map, attributes("COLOR_0")
        if colors is not None and colors.dtype.kind == "u":  # some programs do not mark them as normalised
            colors = colors / np.iinfo(colors.dtype).max
        elif colors is not None and np.isnan(colors).any():
            colors = np.nan_to_num(colors)
        uvs = _corner_uvs(piece, color_map, attributes)
        piece = replace(piece, uvs=uvs, has_image=bool(color_map) and uvs is not None, material_name=material.name)
        if colors is not None and not material.is_only_emissive:
            piece = replace(piece, colors=colors[:, [0, 1, 2]].clip(0, 1).astype(np.float32))
        has_opacity = self.use_alpha and material.alpha_cutoff > 0
        if self.use_images and material.alpha_cutoff > 0 and not has_opacity:
            piece = self._opaque_part(piece, material, attributes, colors)

        if color_map is None or piece.uvs is None:
            opacity = material.alpha if has_opacity and material.is_blended else 1.0
            if material.base is None and opacity == 1:
                return piece
            plain = flat(encode(np.add(material.base or (1, 1, 1), 0 if color_map else material.emissive)))
            return replace(piece, material=with_opacity(plain, None, opacity))
        if not self.use_images:
            return piece
        if material not in self._textures:
            self._textures[material] = self._texture(material, color_map)
        pixels, u, v = self._textures[material], piece.uvs[..., 0], piece.uvs[..., 1]
        across = TexturePadding.of(u, pixels.shape[1], color_map.wraps[0])
        down = TexturePadding.of(v, pixels.shape[0], color_map.wraps[1])
        if (material, across, down) not in self._materials:
            shown = Material(down.padded(across.padded(pixels, 1), 0))
            if has_opacity:
                alpha = down.padded(across.padded(self._alpha(material, pixels.shape[1::-1])[..., None], 1), 0)
                shown = with_opacity(shown, alpha[..., 0])
            self._materials[material, across, down] = shown
        uvs = np.stack([across.moved(u), down.moved(v)], axis=-1, dtype=np.float32)
        return replace(piece, material=self._materials[material, across, down], uvs=uvs)

    def _texture(self, material: GltfMaterial, color_map: TextureMap) -> NDArray[np.uint8]:
        """The base colour plus the emission, as one image."""
        pixels, base = self._image(color_map)[0], material.base or (1.0, 1.0, 1.0)
        if material.is_only_emissive:
            pixels = tinted(pixels, material.emissive)
        elif not any(material.emissive) or (material.emissive_map and not material.added_map):
            pixels = tinted(pixels, base)
        else:
            layers = [self._image(one)[0] if one else _WHITE for one in (material.base_map, material.added_map)]
            size = np.max([layer.shape[1::-1] for layer in layers], axis=0).tolist()
            lit, glowing = (LINEAR_FROM_BYTE[np.asarray(cv2.resize(layer, size), np.uint8)] for layer in layers)
            # A scan's image is often in both slots at full strength, and the plain sum would bleach it.
            total = lit * np.array(base, np.float32) + glowing * np.array(material.emissive, np.float32)
            pixels = encode(np.minimum(total, np.maximum(lit, glowing)))
        if color_map.nearest and (times := _SHARP_PX // max(pixels.shape)) > 1:
            pixels = pixels.repeat(times, axis=0).repeat(times, axis=1)
        return pixels

    def _alpha(self, material: GltfMaterial, size: tuple[int, ...]) -> NDArray[np.uint8]:
        """The opacity as an image of a `size`. That of a mask is all or nothing."""
        image = self._image(material.alpha_map)[1] if material.alpha_map else None
        alpha = material.alpha * cv2.resize(_WHITE[..., 0] if image is None else image, size).astype(np.float32)
        return np.rint(alpha if material.is_blended else 255 * (alpha >= 255 * material.alpha_cutoff)).astype(np.uint8)

    def _opaque_part(
        self, piece: Piece, material: GltfMaterial, attributes: Attributes, colors: NDArray[Any] | None
    ) -> Piece:
        alpha_map = material.alpha_map
        uvs = _corner_uvs(piece, alpha_map, attributes)
        image = self._image(alpha_map)[1] if alpha_map and uvs is not None else None
        corners = colors[piece.triangles, 3] if colors is not None and colors.shape[1] == 4 else None
        lowest = (1 if image is None else image.min() / 255) * (1 if corners is None else corners.min(initial=1))
        if material.alpha * lowest >= material.alpha_cutoff:
            return piece

        def is_opaque(triangles: NDArray[np.int64], weights: NDArray[np.float64]) -> NDArray[np.bool_]:
            alpha = np.full(len(triangles), material.alpha, np.float64)
            if corners is not None:
                alpha *= np.vecdot(weights, corners[triangles]).round(6)
            if alpha_map and image is not None and uvs is not None:
                u, v = np.einsum("nc,nca->an", weights, uvs[triangles])
                rows = wrapped_texels(v, image.shape[0], alpha_map.wraps[1])
                alpha *= image[rows, wrapped_texels(u, image.shape[1], alpha_map.wraps[0])] / 255
            return alpha >= material.alpha_cutoff

        return cut_out(piece, is_opaque)

    def _image(self, texture_map: TextureMap) -> tuple[NDArray[np.uint8], NDArray[np.uint8] | None]:
        """A map's (H, W, 3) colours, and its alpha channel if it has one."""
        if texture_map.image not in self._images:
            document, entry = self.document, texture_map.image_entry(self.document)
            if is_external(entry):
                path = document.linked_file(entry, "texture")
                image, source = open_image(path), str(path)
            else:
                source = f"a texture of {document.path}"
                try:
                    image = Image.open(io.BytesIO(document.embedded_bytes(entry)))
                except (OSError, Image.DecompressionBombError) as error:
                    raise InputError(f"{document.path}: its texture cannot be decoded") from error
            with image:
                for key in ("icc_profile", "gamma", "chromaticity"):  # glTF's colours are sRGB, whatever these say
                    image.info.pop(key, None)
                pixels = texture_pixels(image, source)
                alpha = np.array(image.convert("RGBA").getchannel("A")) if image.has_transparency_data else None
            self._images[texture_map.image] = pixels, alpha
        return self._images[texture_map.image]


def _corner_uvs(piece: Piece, texture_map: TextureMap | None, attributes: Attributes) -> NDArray[np.float32] | None:
    """The (T, 3, 2) coordinates on a map's image. Without a map they are the first set, for a sidecar's texture."""
    uvs = attributes(texture_map.uv_attribute if texture_map else "TEXCOORD_0")
    if uvs is None:
        return None
    if uvs.shape[1] != 2:
        raise ValueError("a texture coordinate is not two numbers")
    return (texture_map.transformed(uvs) if texture_map else uvs).astype(np.float32)[piece.triangles]
