"""Least-squares component classifiers: one solve for each component serves a gallery of any size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve

from facewright.synth.errors import InputError
from facewright.train.components.component import Component
from facewright.train.components.features import Features
from facewright.train.components.hierarchy import Expert, Hierarchy
from facewright.train.components.linear import Linear
from facewright.train.components.windows import Windows
from facewright.train.work import in_threads


def first_unseen(strangers: int) -> int:
    """The last quarter of the strangers is not learned from, but sets the scale and the threshold."""
    return strangers * 3 // 4


@dataclass(frozen=True)
class RidgeTrainer:
    """`conf/enroll.yaml` explains each setting."""

    features: Features
    reach_px: int
    global_reach_px: int
    strangers_weight: float
    damping: float

    def __post_init__(self) -> None:
        if min(self.reach_px, self.global_reach_px, self.strangers_weight, self.damping) <= 0:
            raise InputError("the reaches, strangers_weight and damping must be above 0")

    def fit(self, people: Sequence[Windows], strangers: Windows, jobs: int | None) -> Hierarchy:
        """Each person against all others and the strangers.

        An output's unit is the geometric mean of unseen strangers' standard deviation and the person's own mean.
        By the first alone, people with one photo draw more strangers; by the second alone, those with three.
        """
        groups = [strangers, *people]
        maps = list(in_threads(lambda windows: self.features.maps(windows.images), groups, jobs))
        components = [Component(None, *[self.global_reach_px] * 4)]
        components += [Component(point, *[self.reach_px] * 4) for point in range(strangers.points.shape[1])]

        def fit_expert(component: Component) -> Expert:
            rows = (
                component.cut(own, self.features, component.corners(own, self.features, windows.points)).astype(
                    np.float32
                )
                for own, windows in zip(maps, groups, strict=True)
            )
            return Expert(component, self._solve(next(rows), rows))

        experts = tuple(in_threads(fit_expert, components, jobs, "classifiers"))
        mean = Linear(np.full((1, len(experts)), 1 / len(experts), np.float32), np.zeros(1, np.float32))
        return Hierarchy(self.features, experts, mean, floor=-1.0)

    def _solve(self, strangers: NDArray[np.float32], people: Iterable[NDArray[np.float32]]) -> Linear:
        """Each person weighs the same, however many windows they have."""
        centre = strangers.mean(axis=0)
        strangers, unseen = np.split(strangers - centre, [first_unseen(len(strangers))])
        spread = strangers.T @ strangers / len(strangers)
        moments, means = self.strangers_weight * spread, []
        for rows in people:
            rows -= centre
            means.append(rows.mean(axis=0))
            rows /= np.float32(len(rows) ** 0.5)
            moments += rows.T @ rows
        moments /= self.strangers_weight + len(means)
        moments[np.diag_indices_from(moments)] += self.damping * spread.diagonal().mean()
        weights = solve(moments, np.transpose(means), assume_a="pos", overwrite_a=True).T
        scales = np.sqrt((unseen @ weights.T).std(axis=0) * np.vecdot(weights, np.array(means)))
        weights = np.ascontiguousarray(weights / scales[:, None])
        return Linear(weights, -weights @ centre)
