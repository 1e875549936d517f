"""Textured triangle meshes, as the renderers take them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.mipmap import Mipmap
from facewright.synth.render.normals import vertex_normals


class Part(IntEnum):
    """The values of the `segmentation` label."""

    BACKGROUND = 0
    SKIN = 1
    NOSE = 2
    RIGHT_EYE = 3
    LEFT_EYE = 4
    RIGHT_EYEBROW = 5
    LEFT_EYEBROW = 6
    EAR = 7
    UPPER_LIP = 8
    LOWER_LIP = 9
    MOUTH = 10
    TEETH = 11
    NECK = 12
    HAIR = 13
    FACIAL_HAIR = 14
    GLASSES = 15
    HAT = 16
    CLOTHES = 17
    OCCLUDER = 18


@dataclass(frozen=True, eq=False)
class Material:
    """How a surface looks. Texture coordinate (0, 0) is the image's top-left corner, and textures repeat."""

    texture: NDArray[np.uint8]  # (H, W, 3) sRGB, or (H, W, 4) where the last channel scales `specular`
    part: Part | NDArray[np.uint8] = Part.SKIN  # one part, or an (h, w) image of parts
    specular: float = 0.04  # strength of highlights
    gloss: float = 24.0  # Blinn-Phong exponent
    two_sided: bool = True  # otherwise only the counter-clockwise side is drawn

    @cached_property
    def mipmap(self) -> Mipmap:
        """The texture at every level of detail."""
        return Mipmap.of(self.texture)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles over shared vertices. Normals are smoothed across every shared vertex.

    Texture coordinates belong to corners, so a seam in the texture is no seam in the surface.
    All arrays are C-contiguous.
    """

    vertices: NDArray[np.float32]  # (V, 3) metres
    triangles: NDArray[np.int32]  # (T, 3)
    uvs: NDArray[np.float32]  # (T, 3, 2)
    materials: tuple[Material, ...]
    material_ids: NDArray[np.int32] | None = None  # (T,) indices into `materials`; default 0
    colors: NDArray[np.float32] | None = None  # (V, 3) linear factors on the texture; default 1
    openness: NDArray[np.float32] | None = None  # (V,) share of the surroundings' light that arrives; default 1
    canonical: NDArray[np.float32] | None = None  # (V, 3) each vertex on the mean head: the dense correspondence

    def __post_init__(self) -> None:
        """Check the arrays' lengths, because the renderer's kernels check no index."""
        per_vertex, per_triangle = (self.colors, self.openness, self.canonical), (self.uvs, self.material_ids)
        for arrays, rows in ((per_vertex, self.vertices), (per_triangle, self.triangles)):
            if any(array is not None and len(array) != len(rows) for array in arrays):
                raise ValueError("a mesh's arrays need one row for each vertex or for each triangle")

    @cached_property
    def normals(self) -> NDArray[np.float32]:
        """The (V, 3) smooth unit normals."""
        return vertex_normals(self.vertices, self.triangles)
