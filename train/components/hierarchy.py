"""The fitted two-layer hierarchy that both the detector and the identifier run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.train.components.component import Component
from facewright.train.components.features import Features
from facewright.train.components.linear import Linear


@dataclass(frozen=True, eq=False)
class Expert:
    """A component and its SVMs, one for each class."""

    component: Component
    classifier: Linear
    region: NDArray[np.int64] | None = None  # (2, 2) the first and last corner to search; None stays at the point

    def __call__(self, maps: NDArray[np.uint8], features: Features, points: NDArray) -> NDArray[np.float32]:
        """(N, K) outputs."""
        if self.region is not None:
            return self.component.search(maps, features, self.classifier, self.region)[0]
        return self.classifier(self.component.cut(maps, features, self.component.corners(maps, features, points)))


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Component classifiers, then one combiner that all classes share. A detector has one class: the face."""

    features: Features
    experts: tuple[Expert, ...]
    combiner: Linear  # (1, E)
    floor: float  # outputs are raised to this, so that a covered component can only count so much against a face

    def outputs(self, maps: NDArray[np.uint8], points: NDArray) -> NDArray[np.float32]:
        """The first layer's (N, K, E) outputs."""
        return np.stack([expert(maps, self.features, points) for expert in self.experts], axis=-1)

    def scores(self, maps: NDArray[np.uint8], points: NDArray) -> NDArray[np.float32]:
        """(N, K) scores of (N, h, w, C) maps with (N, P, 2) points."""
        return np.maximum(self.outputs(maps, points), self.floor) @ self.combiner.weights[0] + self.combiner.bias
