"""A hand, in one of several shapes."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.synth.heads.appearance.body.materials import bare
from facewright.synth.heads.appearance.body.trunk import stored
from facewright.synth.render.mesh import Mesh, Part

_PALM = np.array([0.6, 0.36, 0.28], np.float32)  # linear; palms and nails have little pigment in any skin
_PALM_SHARE = 0.45


@dataclass(frozen=True, eq=False)
class Hand:
    """A hand and its place.

    Attributes:
        shape: One of open, flat, relaxed, grip, fist, point and vee.
        axes: A (3, 3) matrix whose columns point to the little finger's side, along the fingers and out of the palm.
            Their length is the hand's scale. They are mirrored for a right hand.
        wrist: The (3,) place of the wrist.
        is_right: Whether it is a right hand.
    """

    shape: str
    axes: NDArray[np.float64]
    wrist: NDArray[np.float64]
    is_right: bool

    def vertices(self, detail: int) -> NDArray[np.float32]:
        """Return its (V, 3) vertices at a level of `detail` from 0 to 2."""
        return (_shape(self.shape, detail)[0] @ self.axes.T + self.wrist).astype(np.float32)

    def mesh(self, detail: int, color: NDArray[np.float32], part: Part = Part.HAND) -> Mesh:
        """Return its mesh at a level of `detail`, in skin of a linear `color`, labelled as a `part`."""
        triangles, mirrored, uvs, pale = _topology(detail)
        return Mesh(
            self.vertices(detail),
            mirrored if self.is_right else triangles,
            uvs,
            (bare(part),),
            colors=color + pale * (_PALM_SHARE * (np.minimum(_PALM, 4 * color) - color)),
            openness=_shape(self.shape, detail)[1],
        )


def hand_axes(fingers: ArrayLike, palm: ArrayLike) -> NDArray[np.float64]:
    """Return the `Hand.axes` of a left hand whose `fingers` point one way and whose `palm` faces about another."""
    y, z = np.array(fingers, float), np.array(palm, float)
    y /= np.sqrt(y @ y)
    z -= y * (y @ z)
    z /= np.sqrt(z @ z)
    return np.array([y[[1, 2, 0]] * z[[2, 0, 1]] - y[[2, 0, 1]] * z[[1, 2, 0]], y, z]).T


@cache
def _shape(name: str, detail: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    index = stored()["hand_shapes"].tolist().index(name)
    return stored()[f"hand{detail}_vertices"][index], stored()[f"hand{detail}_openness"][index]


@cache
def _topology(detail: int) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    triangles = stored()[f"hand{detail}_triangles"].astype(np.int32)
    uvs = np.zeros((len(triangles), 3, 2), np.float32)
    return triangles, triangles[:, ::-1].copy(), uvs, stored()[f"hand{detail}_pale"][:, None]
