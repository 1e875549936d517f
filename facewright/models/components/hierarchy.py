"""The fitted two-layer hierarchy that both the detector and the identifier run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.models.components.combiners import Geometric, Mean, Product, Sum, Vote
from facewright.models.components.component import Component
from facewright.models.components.features import Features
from facewright.models.components.linear import Linear
from facewright.models.components.mlp import Mlp
from facewright.models.components.polynomial import Polynomial
from facewright.models.stored import stored


@stored("expert", "component", "classifier", "region")
@dataclass(frozen=True, eq=False)
class Expert:
    """A `component` and its `classifier`, which has one output for each class."""

    component: Component
    classifier: Linear | Polynomial
    region: NDArray[np.int64] | None = None  # (2, 2) the first and last corner to search; None stays at the point

    def locate(
        self, maps: NDArray[np.uint8], features: Features, points: NDArray
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """The (N, K) outputs on `maps` of these `features`, and the (N, 2) corners that gave them.

        Without a search region, the component is cut at the windows' (N, P, 2) `points`.
        """
        if self.region is None:
            corners = self.component.corners(maps, features, points)
            return self.classifier(self.component.cut(maps, features, corners)), corners
        if not isinstance(self.classifier, Linear):
            raise ValueError("only a linear classifier can search")
        return self.component.search(maps, features, self.classifier, self.region)


def stacked(
    components: Sequence[Component], maps: NDArray[np.uint8], features: Features, points: NDArray
) -> NDArray[np.uint8]:
    """The (N, D) vectors of all `components` side by side, cut at the `points` from `maps` of these `features`."""
    return np.hstack([each.cut(maps, features, each.corners(maps, features, points)) for each in components])


@stored("stack", "components", "classifier")
@dataclass(frozen=True, eq=False)
class Stack:
    """One `classifier` on the features of all the `components` side by side, in place of both layers."""

    components: tuple[Component, ...]
    classifier: Linear | Polynomial


@stored("hierarchy", "features", "experts", "combiner", "floor", "mlps", "mlp_weight")
@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Component classifiers, then one combiner that all classes share. A detector has one class: the face."""

    features: Features
    experts: tuple[Expert, ...]  # none under a `Stack`
    combiner: Linear | Geometric | Mean | Vote | Product | Sum | Stack  # a `Linear` is (1, E)
    floor: float  # outputs are raised to this, so that a covered component can only count so much against a face
    mlps: tuple[Mlp, ...] = ()  # for each expert, a small network that scores the place that it found
    mlp_weight: float = 1 / 3  # of the networks' log odds, beside the combiner's margin

    @property
    def components(self) -> tuple[Component, ...]:
        """The rectangles that it reads, in the order of its outputs."""
        if isinstance(self.combiner, Stack):
            return self.combiner.components
        return tuple(expert.component for expert in self.experts)

    def outputs(self, maps: NDArray[np.uint8], points: NDArray) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """The first layer's (N, K, E) outputs, and the (N, E, 2) corners that gave them.

        `maps` and `points` are as for `scores`. A stack has one output.
        """
        if isinstance(self.combiner, Stack):
            rows = stacked(self.components, maps, self.features, points)
            return self.combiner.classifier(rows)[..., None], np.zeros((len(maps), 1, 2), np.int64)
        outputs, corners = zip(*(expert.locate(maps, self.features, points) for expert in self.experts), strict=True)
        return np.stack(outputs, axis=-1), np.stack(corners, axis=1)

    def combine(self, outputs: NDArray[np.float32], corners: NDArray[np.int64]) -> NDArray[np.float32]:
        """The combiner's (N, K) scores for the first layer's `outputs` and `corners`, without the MLPs."""
        if isinstance(self.combiner, Stack):
            return outputs[..., 0]
        outputs = np.maximum(outputs, self.floor)
        if isinstance(self.combiner, Linear):
            return outputs @ self.combiner.weights[0] + self.combiner.bias
        return self.combiner(outputs, corners) if isinstance(self.combiner, Geometric) else self.combiner(outputs)

    def scores(self, maps: NDArray[np.uint8], points: NDArray) -> NDArray[np.float32]:
        """The (N, K) scores of N windows, from their (N, h, w, C) feature `maps` and (N, P, 2) `points`."""
        outputs, corners = self.outputs(maps, points)
        scores = self.combine(outputs, corners)
        for index, (mlp, expert) in enumerate(zip(self.mlps, self.experts, strict=False)):
            scores += self.mlp_weight * mlp(expert.component.cut(maps, self.features, corners[:, index]))
        return scores
