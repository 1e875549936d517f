"""Headwear whose lower part moves with the jaw and the body."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.core.easing import smoothstep
from facewright.core.frozen import replace
from facewright.synth.heads.appearance.accessories.fit import Wearer
from facewright.synth.heads.head import Head, Stance
from facewright.synth.heads.measures import height_along_jaw
from facewright.synth.render.mesh import Mesh

# The skin along the mean head's jaw and cheeks, whose movement nearby cloth shares.
_JAW_M = [(0.0, -0.11, -0.005), (0.0, -0.113, -0.035)] + [
    (side * x, y, z)
    for side in (-1, 1)
    for x, y, z in ((0.03, -0.099, -0.02), (0.048, -0.083, -0.036), (0.061, -0.055, -0.04), (0.068, -0.02, -0.045))
]
_REACH_M = 0.035  # from the jaw, at which cloth has half of its movement


@dataclass(frozen=True, eq=False)
class JawFollower:
    """The follower that puts headwear on a posed head, and moves its lower part with the jaw and the body.

    Attributes:
        mesh: The headwear at rest.
        jaw: Some of the head's vertices along the jaw.
        rest: (J, 3) their places at rest.
        pull: (V, J) the share of each one's movement that each vertex of the mesh gets.
        torso: (V, 1) how far each vertex of the mesh belongs to the body.
    """

    mesh: Mesh
    jaw: list[int]
    rest: NDArray[np.float32]
    pull: NDArray[np.floating]
    torso: NDArray[np.floating]

    @classmethod
    def of(cls, mesh: Mesh, head: Head, wearer: Wearer) -> Self:
        """Tie a `mesh` to a `head`, which `wearer` measures."""
        jaw = [wearer.vertex(*place) for place in _JAW_M]
        rest, vertices = wearer.vertices[jaw], mesh.vertices
        offsets = vertices[:, None] - rest
        nearness = (_REACH_M**2 / (np.vecdot(offsets, offsets) + 1e-6)) ** 2
        size = rest[0, 1] / _JAW_M[0][1]
        torso = smoothstep(-0.138, -0.205, height_along_jaw(vertices)[:, None] / size) * (head.torso is not None)
        return cls(mesh, jaw, rest, nearness / (1 + nearness.sum(1, keepdims=True)), torso)

    def __call__(self, head: Head, stance: Stance) -> Head:
        """Return the `head`, which already has its `stance`, wearing the mesh."""
        vertices = self.mesh.vertices + self.pull @ (head.mesh.vertices[self.jaw] - self.rest)
        vertices = vertices + self.torso * (stance.head_from_torso(self.mesh.vertices) - vertices)
        return head.wearing(replace(self.mesh, vertices=vertices.astype(np.float32)))
