"""Which way up a face's texture goes.

glTF counts texture rows from the top and most other formats from the bottom, so an image that comes
separately from a glTF file may have been made for either.
"""

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.head import Head

_MARGIN = 0.2  # by which the face must look more like a face before its texture is turned over
_SAMPLES = 8  # triangles around each point


def is_upside_down(head: Head) -> bool:
    """Whether flipping the texture of `head` would clearly make its brows darker and its lips redder."""
    mesh = head.mesh
    centres = mesh.vertices[mesh.triangles].mean(axis=1)
    points = dict(zip(head.point_names, head.points.locate(mesh.vertices), strict=True))

    def colors(*names: str) -> NDArray[np.float64]:
        """The mean colour around these points: (2, 3), as it is and turned over."""
        found = []
        for name in names:
            for triangle in np.argpartition(np.square(centres - points[name]).sum(axis=1), _SAMPLES)[:_SAMPLES]:
                texture = mesh.materials[0 if mesh.material_ids is None else mesh.material_ids[triangle]].texture
                size = texture.shape[1::-1]
                column, row = (mesh.uvs[triangle].mean(axis=0) * size).astype(int) % size
                found.append(texture[[row, -1 - row], column, :3])
        return np.mean(found, axis=0) + 10.0  # so that noise in black does not count

    cheeks = colors("right_cheek", "left_cheek")
    brows = np.log(colors("right_eyebrow", "left_eyebrow") / cheeks)
    lips = np.log(colors("upper_lip", "lower_lip") / cheeks)
    as_it_is, turned = lips[:, 0] - lips[:, 1] - brows.mean(axis=1)
    return bool(turned > max(as_it_is, 0) + _MARGIN)
