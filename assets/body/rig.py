"""MakeHuman's body with its bones, in head axes."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.assets.head.bust import ORIGIN_M
from facewright.assets.head.makehuman import MakeHuman


class Rig(MakeHuman):
    """The body in a `wheel`, with its `base` vertices in head axes, its `triangles`, and each bone's `weights`."""

    def __init__(self, wheel: Path) -> None:
        super().__init__(wheel)
        self.base = self.vertices - ORIGIN_M
        self.triangles = self.quads["body"][:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        listed = json.loads("".join(self._lines("mpfb2/rigs/standard/weights.game_engine.json")))["weights"]
        self.weights = {bone: np.zeros(len(self.base)) for bone in listed}
        for bone, pairs in listed.items():
            for vertex, weight in pairs:
                self.weights[bone][vertex] = weight

    def joint(self, name: str, values: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
        """Return the place of the joint of this `name`, or its mean of other `values` for each vertex."""
        return (self.base if values is None else values)[np.unique(self.quads[f"joint-{name}"])].mean(0)
