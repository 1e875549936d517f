"""What a glTF material says about a surface's colour and opacity. No image is decoded here."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.synth.heads.readers.gltf.document import KTX2, GltfDocument, Json, extension
from facewright.synth.heads.readers.gltf.wrapping import Wrap

_NEAREST = 9728

_GLASS_ALPHA = 0.08  # the share of the light that clear glass stops


@dataclass(frozen=True)
class TextureMap:
    """One use of an image by a material."""

    image: int | None  # its index, or None if it comes only in a form that is not read
    uv_attribute: str  # such as TEXCOORD_0
    uv_transform: tuple[float, ...]  # the rows of a 2 × 3 matrix
    wraps: tuple[Wrap, Wrap]  # along u and v
    nearest: bool  # whether texels are shown as sharp squares

    @classmethod
    def read(cls, document: GltfDocument, reference: Json | None) -> Self | None:
        """The map that a material of `document` gives by `reference`, or None if that leads to no image."""
        if reference is None:
            return None
        texture = document.item("textures", reference["index"])
        owners = (texture, extension(texture, "EXT_texture_webp"), extension(texture, "EXT_texture_avif"))
        image = next((owner["source"] for owner in owners if "source" in owner), None)
        if image is None and not texture.get("extensions"):
            return None
        sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        settings = reference | extension(reference, "KHR_texture_transform")
        (u, v), (width, height) = settings.get("offset", (0, 0)), settings.get("scale", (1, 1))
        cos, sin = math.cos(settings.get("rotation", 0)), math.sin(settings.get("rotation", 0))
        return cls(
            image,
            f"TEXCOORD_{settings.get('texCoord', 0)}",
            (cos * width, sin * height, u, -sin * width, cos * height, v),
            (Wrap(sampler.get("wrapS", Wrap.REPEAT)), Wrap(sampler.get("wrapT", Wrap.REPEAT))),
            sampler.get("magFilter") == _NEAREST,
        )

    def transformed(self, uvs: NDArray[Any]) -> NDArray[np.float64]:
        """Where the stored (..., 2) coordinates `uvs` lie on the image."""
        matrix = np.reshape(self.uv_transform, (2, 3))
        return np.nan_to_num(uvs @ matrix[:, :2].T + matrix[:, 2], copy=False, posinf=0, neginf=0)

    def image_entry(self, document: GltfDocument) -> Json:
        """The map's entry in the "images" of `document`."""
        if self.image is None:
            names = [name for name in document.tree.get("extensionsUsed", []) if "_texture_" in name]
            name = next((name for name in names if not name.endswith(("_transform", "_webp", "_avif"))), KTX2)
            raise InputError(
                f"{document.path}: its texture needs the extension {name}, which is not read; "
                "export it with PNG, JPEG, WebP or AVIF textures"
            )
        return document.item("images", self.image)


@dataclass(frozen=True)
class GltfMaterial:
    """The parts of a material that decide a surface's colour. Factors are linear."""

    name: str  # as in the file
    base: tuple[float, ...] | None  # None if the file gives no factor
    base_map: TextureMap | None
    emissive: tuple[float, ...]  # the factor times its strength
    emissive_map: TextureMap | None
    alpha: float  # the factor on the alpha of the image and of the vertices
    alpha_cutoff: float  # the surface is left out where its alpha is lower; 0 if it is opaque
    is_blended: bool = False  # whether the file means it to be seen through, and not cut

    @classmethod
    def read(cls, document: GltfDocument, index: int | None) -> Self:
        """Material `index` of `document`, or the default material for None."""
        material = {} if index is None else document.item("materials", index)
        if diffuse := extension(material, "KHR_materials_pbrSpecularGlossiness"):
            factor, reference = diffuse.get("diffuseFactor"), diffuse.get("diffuseTexture")
        else:
            metallic = material.get("pbrMetallicRoughness", {})
            factor, reference = metallic.get("baseColorFactor"), metallic.get("baseColorTexture")
        *base, alpha = np.clip(factor or (1, 1, 1, 1), 0, 1).tolist() + [1.0] * (len(factor or ()) == 3)

        strength = extension(material, "KHR_materials_emissive_strength").get("emissiveStrength", 1)
        if "KHR_materials_unlit" in material.get("extensions", {}):
            strength = 0
        emissive = np.clip(np.multiply(material.get("emissiveFactor", (0, 0, 0)), strength), 0, 1).tolist()

        cutoffs = {"OPAQUE": 0, "MASK": material.get("alphaCutoff", 0.5), "BLEND": 0.5}
        cutoff = cutoffs[material.get("alphaMode", "OPAQUE")]
        is_blended = material.get("alphaMode") == "BLEND" and alpha > 0
        glass = extension(material, "KHR_materials_transmission")
        if glass.get("transmissionFactor", 0) > 0.5 and "transmissionTexture" not in glass:
            alpha, cutoff, is_blended = _GLASS_ALPHA, 0.5, True
        return cls(
            material.get("name", ""),
            None if factor is None else tuple(base),
            TextureMap.read(document, reference),
            tuple(emissive),
            TextureMap.read(document, material.get("emissiveTexture")) if any(emissive) else None,
            alpha,
            cutoff,
            is_blended,
        )

    @property
    def is_invisible(self) -> bool:
        """Whether the whole surface is transparent, whatever its image holds."""
        return self.alpha < self.alpha_cutoff

    @property
    def is_only_emissive(self) -> bool:
        """Whether the colour is all in the emission, as scans are saved so that viewers do not light them twice.

        The base colour is then black, or the plain grey that a modelling program gave it.
        """
        base = self.base or (1, 1, 1)
        plain = self.emissive_map is not None and self.base_map is None and min(base) == max(base)
        return any(self.emissive) and (plain or not any(base))

    @property
    def color_map(self) -> TextureMap | None:
        """The map whose coordinates the surface takes."""
        return self.emissive_map if self.is_only_emissive else self.base_map or self.emissive_map

    @property
    def added_map(self) -> TextureMap | None:
        """The emissive map, if it lies on the surface as `color_map` does, so that the two can be one image."""
        first, second = self.color_map, self.emissive_map
        if first and second and (first.uv_attribute, first.uv_transform) == (second.uv_attribute, second.uv_transform):
            return second
        return None

    @property
    def alpha_map(self) -> TextureMap | None:
        """The map whose alpha channel cuts the surface."""
        return self.base_map if self.alpha_cutoff > 0 else None
