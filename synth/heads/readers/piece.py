"""What every mesh reader gives: triangles that share one material."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.synth.render.mesh import Material


@dataclass(frozen=True, eq=False)
class Piece:
    """The triangles of a mesh file that share one material, in the file's world coordinates."""

    vertices: NDArray[np.float64]  # (V, 3); double precision, because a survey's coordinates are far from the origin
    triangles: NDArray[np.int32]  # (T, 3)
    material: Material | None = None  # None if the file gives no colour but that of `colors`
    has_image: bool = False  # whether the material's texture is an image that the file holds or names
    uvs: NDArray[np.floating] | None = None  # (T, 3, 2), with (0, 0) at the image's top-left corner
    colors: NDArray[np.float32] | None = None  # (V, 3) linear factors on the material
    material_name: str = ""
    face_colors: NDArray[np.uint8] | None = None  # (T, 3) sRGB, for a piece with no `material` and no `colors`
