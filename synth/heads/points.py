"""How reference points and landmarks are fixed to a mesh."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.face_points import FACING_PAIRS

_JAW_SIDES = np.sign(np.arange(-8, 9))[:, None]
_JAW = np.arange(17)
_EVEN_SHARES = np.maximum(1 - np.abs(_JAW[:, None] / 8 - (0, 1, 2)), 0)  # of the curve's start, the chin and its end
_SPLINE_STEPS = 64


def _catmull_rom(places: NDArray[np.float64]) -> NDArray[np.float64]:
    """The weights of the 17 points for each of the `places` between 0 and 16. The curve ends straight."""
    t = np.abs(places[:, None] - np.arange(-1, 18))
    weights = np.where(t < 1, (1.5 * t - 2.5) * t * t + 1, np.where(t < 2, ((2.5 - 0.5 * t) * t - 4) * t + 2, 0))
    own = np.eye(17)
    return weights @ np.vstack([2 * own[0] - own[1], own, 2 * own[-1] - own[-2]])


_SPLINE = _catmull_rom(np.arange(16 * _SPLINE_STEPS + 1) / _SPLINE_STEPS)


def uncrossed(landmarks: NDArray[np.float64]) -> NDArray[np.float64]:
    """The (68, 3) `landmarks` in head axes, with each pair that has crossed put on the seam midway between the two.

    Lips that are pressed together pass through each other in a mesh, where real ones would flatten.
    """
    met, heights = landmarks.copy(), landmarks[:, 1].tolist()
    for upper, lower in FACING_PAIRS:
        if heights[upper] < heights[lower]:
            met[upper] = met[lower] = (landmarks[upper] + landmarks[lower]) / 2
    return met


def outermost_steps(pixels: NDArray[np.floating], rotation: NDArray[np.float64]) -> NDArray[np.intp]:
    """Given the pixels of all `Head.jaw_paths` and the head's rotation, the row in each path that lies furthest out."""
    across = (pixels @ (-rotation[1, 1], rotation[0, 1])).reshape(len(_JAW_SIDES), -1)
    return np.arange(0, len(pixels), across.shape[1]) + (across * _JAW_SIDES).argmax(1)


def even_spacing(pixels: NDArray[np.floating]) -> NDArray[np.float64]:
    """The (17, 17) matrix that slides the outline's points, now at these `pixels`, along the curve through them.

    Afterwards they are evenly spaced in the image on each side of the chin, which is how iBUG's labellers put them.
    """
    steps = pixels[1:] - pixels[:-1]
    lengths = np.zeros(len(pixels))
    np.hypot(steps[:, 0], steps[:, 1]).cumsum(out=lengths[1:])
    places = np.interp(_EVEN_SHARES @ lengths[::8], lengths, _JAW)
    return _SPLINE[(places * _SPLINE_STEPS + 0.5).astype(np.intp)]


@dataclass(frozen=True, eq=False)
class Anchors:
    """Points as barycentric weights on triangles, so that they follow every morph."""

    corners: NDArray[np.int32]  # (N, 3) vertex indices
    weights: NDArray[np.float64]  # (N, 3)

    @classmethod
    def join(cls, groups: Sequence[Self]) -> Self:
        return cls(np.concatenate([g.corners for g in groups]), np.concatenate([g.weights for g in groups]))

    def __getitem__(self, rows: NDArray[np.intp]) -> Self:
        return type(self)(self.corners[rows], self.weights[rows])

    def locate(self, vertices: NDArray[np.floating]) -> NDArray[np.float64]:
        """The (N, 3) positions on a mesh with these vertices."""
        return (self.weights[:, None] @ vertices.take(self.corners, axis=0))[:, 0]
