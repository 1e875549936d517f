"""One person's head."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facewright.synth.heads.mesh import Mesh
from facewright.synth.heads.morph import morphed
from facewright.synth.heads.points import POINT_NAMES, Anchors


@dataclass(frozen=True, eq=False)
class Head:
    """A mesh with reference points, and what it wears.

    Head axes are glTF's: x to the face's left, y up, z out of the face, in metres from midway between the eyes.
    """

    name: str
    mesh: Mesh
    points: Anchors  # in the order of `point_names`
    point_names: tuple[str, ...] = POINT_NAMES  # the 14 reference points, then any that a config adds
    landmarks: Anchors | None = None  # the 68 iBUG landmarks
    jaw_paths: Anchors | None = None  # for each of the 17 jaw landmarks in turn, equally many steps towards the front
    attire: tuple[Mesh, ...] = ()  # hair, glasses, a hat
    expressions: Mapping[str, NDArray[np.float32]] = field(default_factory=dict)  # (V, 3) offsets, by ARKit name
    torso: NDArray[np.float32] | None = None  # (V,) how far each vertex belongs to the body rather than the skull
    identity: NDArray[np.float32] | None = None  # the weights that made this shape from its morphable model
    traits: Mapping[str, float] = field(default_factory=dict)  # age, skin tone and the like, where they are known

    def expressing(self, weights: Mapping[str, float]) -> Self:
        """This head with its expression shapes applied. Shapes that it lacks are passed over."""
        terms = [(weight, self.expressions[name]) for name, weight in weights.items() if name in self.expressions]
        return replace(self, mesh=replace(self.mesh, vertices=morphed(self.mesh.vertices, terms))) if terms else self
