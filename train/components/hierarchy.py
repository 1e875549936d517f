"""The fitted two-layer hierarchy that both the detector and the identifier run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.train.components.component import Component
from facewright.train.components.features import Features
from facewright.train.components.linear import Linear
from facewright.train.components.units import Units

_UNITS_WEIGHT = 1 / 3  # of their log odds, beside the combiner's margin


@dataclass(frozen=True, eq=False)
class Expert:
    """A component and its SVMs, one for each class."""

    component: Component
    classifier: Linear
    region: NDArray[np.int64] | None = None  # (2, 2) the first and last corner to search; None stays at the point

    def locate(
        self, maps: NDArray[np.uint8], features: Features, points: NDArray
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """The (N, K) outputs, and the (N, 2) corners that gave them."""
        if self.region is not None:
            return self.component.search(maps, features, self.classifier, self.region)
        corners = self.component.corners(maps, features, points)
        return self.classifier(self.component.cut(maps, features, corners)), corners


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Component classifiers, then one combiner that all classes share. A detector has one class: the face."""

    features: Features
    experts: tuple[Expert, ...]
    combiner: Linear  # (1, E)
    floor: float  # outputs are raised to this, so that a covered component can only count so much against a face
    units: tuple[Units, ...] = ()  # for each expert, a second opinion on what it found

    def scores(self, maps: NDArray[np.uint8], points: NDArray) -> NDArray[np.float32]:
        """(N, K) scores of (N, h, w, C) maps with (N, P, 2) points."""
        outputs, corners = zip(*(expert.locate(maps, self.features, points) for expert in self.experts), strict=True)
        scores = np.maximum(np.stack(outputs, axis=-1), self.floor) @ self.combiner.weights[0] + self.combiner.bias
        for units, expert, found in zip(self.units, self.experts, corners, strict=False):
            scores += _UNITS_WEIGHT * units(expert.component.cut(maps, self.features, found))
        return scores
