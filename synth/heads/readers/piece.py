"""What every mesh reader gives: triangles that share one material."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.mesh import Material


@dataclass(frozen=True, eq=False)
class Piece:
    """The triangles of a mesh file that share one material, in the file's world coordinates.

    Attributes:
        vertices: (V, 3) positions, in double precision because a survey's coordinates are far from the origin.
        triangles: (T, 3) indices into `vertices`.
        material: The texture or plain colour, or None if the file gives neither.
        has_image: Whether the material's texture is an image, and not a plain colour.
        uvs: (T, 3, 2) texture coordinates, with (0, 0) at the image's top-left corner.
        colors: (V, 3) linear factors on the material.
        material_name: The file's name for the material.
        face_colors: (T, 3) sRGB colours, which count only if there is no `material` and there are no `colors`.
    """

    vertices: NDArray[np.float64]
    triangles: NDArray[np.int32]
    material: Material | None = None
    has_image: bool = False
    uvs: NDArray[np.floating] | None = None
    colors: NDArray[np.float32] | None = None
    material_name: str = ""
    face_colors: NDArray[np.uint8] | None = None
