"""Long hair, which stays on the shoulders when the head turns."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import s_curve
from facewright.core.frozen import replace
from facewright.core.jit import kernel
from facewright.synth.render.mesh import Mesh
from facewright.synth.render.raster import F32
from facewright.synth.render.transform import Transform

_FREE_M, _RESTING_M = -0.05, -0.17  # the heights at which hair begins to follow the body, and wholly does


def swung(mesh: Mesh, head_from_torso: Transform) -> Mesh:
    """Return a `mesh` of hair, with its strands, whose lower part has moved with the body by `head_from_torso`."""
    matrix = np.empty((3, 4), F32)
    matrix[:, :3], matrix[:, 3] = head_from_torso.rotation - np.eye(3), head_from_torso.translation
    strands = tuple(
        replace(each, points=_swing(each.points.reshape(3, -1), matrix).reshape(each.points.shape))
        for each in mesh.strands
    )
    return replace(mesh, vertices=_swing(mesh.vertices.T.copy(), matrix).T.copy(), strands=strands)


@kernel
def _swing(points: NDArray[np.float32], shift: NDArray[np.float32]) -> NDArray[np.float32]:
    """Add to (3, N) `points` their share of what the (3, 4) matrix `shift` gives."""
    moved = np.empty_like(points)
    for axis in range(3):
        a, b, c, d = shift[axis]
        for n in range(points.shape[1]):
            x, y, z = points[0, n], points[1, n], points[2, n]
            share = min(max((y - F32(_FREE_M)) * F32(1 / (_RESTING_M - _FREE_M)), F32(0)), F32(1))
            moved[axis, n] = points[axis, n] + s_curve(share) * (a * x + b * y + c * z + d)
    return moved
