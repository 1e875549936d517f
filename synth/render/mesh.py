"""Textured triangle meshes, as the renderers take them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.mipmap import Mipmap
from facewright.synth.render.normals import vertex_normals
from facewright.synth.render.raster import HOLE_BELOW
from facewright.synth.render.strands.curves import Strands

HIDING_OPACITY = 0.5
SOLID_FROM = 250  # of 255, which leaves room for lossy files

_Value = TypeVar("_Value")


class _lasting_property(cached_property[_Value]):
    """Of threads that race, all get the first one's value. Kernels hold only its address, so it must stay."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))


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
    HAND = 19  # with the bare arm
    MASK = 20
    HEADPHONES = 21
    EARRING = 22
    LEG = 23  # where it is bare


@dataclass(frozen=True, eq=False)
class Material:
    """How a surface looks. Texture coordinate (0, 0) is the image's top-left corner, and textures repeat."""

    texture: NDArray[np.uint8]  # (H, W, 3) sRGB, or (H, W, 4) where the last channel scales `specular`
    part: Part | NDArray[np.uint8] = Part.SKIN  # one part, or an (h, w) image of parts
    specular: float = 0.04  # the share of the light that is mirrored, seen head-on
    roughness: float = 0.5  # of the highlights, from 0 for a mirror to 1; GGX's alpha is its square
    two_sided: bool = True  # otherwise only the counter-clockwise side is drawn
    relief: NDArray[np.float32] | None = None  # (H, W) heights in metres, laid out like the texture
    scattering: float = 0.0  # how much light spreads under the surface; 1 is skin
    metallic: float = 0.0  # at 1, highlights take the texture's colour and nothing is matte
    sheen: float = 0.0  # the soft rim of cloth and of down on skin
    opacity: float | NDArray[np.uint8] = 1.0  # one value, or an (H, W) image; what is clear still mirrors

    @_lasting_property
    def mipmap(self) -> Mipmap:
        """The texture at every level of detail."""
        return Mipmap.of(self.texture)

    @_lasting_property
    def slopes(self) -> tuple[Mipmap, float] | None:
        """The relief's slopes, as `Mipmap.of_slopes` gives them."""
        return None if self.relief is None else Mipmap.of_slopes(self.relief)

    @_lasting_property
    def opacities(self) -> Mipmap | None:
        """The opacity at every level of detail, if it is an image."""
        return Mipmap.of(self.opacity) if isinstance(self.opacity, np.ndarray) else None

    @property
    def is_skin(self) -> bool:
        """Whether it is a head's skin, whose image of parts has many texels, or is labelled as skin throughout."""
        part = self.part
        return bool(part.size > 1 or part.item() == Part.SKIN) if isinstance(part, np.ndarray) else part == Part.SKIN

    @cached_property
    def is_cut_out(self) -> bool:
        """Whether its opacity has both holes and solid parts, as hair cards do. Each texel is then one or the other."""
        opacity = self.opacity
        return isinstance(opacity, np.ndarray) and bool(opacity.min() < HOLE_BELOW and opacity.max() >= SOLID_FROM)

    @property
    def is_see_through(self) -> bool:
        """Whether it is blended over what lies behind it. Only the nearest such surface is drawn."""
        return not self.is_cut_out if isinstance(self.opacity, np.ndarray) else self.opacity < 1

    @cached_property
    def hides(self) -> bool:
        """Whether a see-through surface is opaque enough to hide landmarks, appear in maps and cast shadows."""
        opacity = self.opacity
        return bool((opacity.mean() / 255 if isinstance(opacity, np.ndarray) else opacity) >= HIDING_OPACITY)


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
    strands: tuple[Strands, ...] = ()  # hairs that are placed with the mesh

    def __post_init__(self) -> None:
        """Check the arrays' lengths, because the renderer's kernels check no index."""
        vertices, triangles = len(self.vertices), len(self.triangles)
        per_vertex = (self.colors, vertices), (self.openness, vertices), (self.canonical, vertices)
        for array, rows in (*per_vertex, (self.uvs, triangles), (self.material_ids, triangles)):
            if array is not None and len(array) != rows:
                raise ValueError("a mesh's arrays need one row for each vertex or for each triangle")

    @property
    def is_teeth(self) -> bool:
        """Whether it is a set of teeth, which a large head has apart from its own mesh."""
        return self.materials[0].part is Part.TEETH

    @cached_property
    def normals(self) -> NDArray[np.float32]:
        """The (V, 3) smooth unit normals."""
        return vertex_normals(self.vertices, self.triangles)
