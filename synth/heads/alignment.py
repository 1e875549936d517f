"""Bringing a head onto the mean head by corresponding points."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator
from threadpoolctl import ThreadpoolController

from facewright.core.face_points import POINT_NAMES, mirrored_name

MAX_RESIDUAL_M = 0.035  # of a reference point from the mean head's, once the two are aligned


@dataclass(frozen=True, eq=False)
class Similarity:
    """A similarity transform. Calling it multiplies points by `linear` and then adds `offset`."""

    linear: NDArray[np.float64]  # (3, 3) a rotation times a scale
    offset: NDArray[np.float64]  # (3,)

    @classmethod
    def fit(cls, source: NDArray[np.float64], target: NDArray[np.float64]) -> Self:
        """The rotation and translation that best take the (N, 3) `source` onto `target`, scaled to the same spread."""
        a, b = source - source.mean(axis=0), target - target.mean(axis=0)
        u, _, vt = np.linalg.svd(b.T @ a)
        u[:, 2] *= np.sign(np.linalg.det(u @ vt))  # never a mirror image
        linear = u @ vt * (np.linalg.norm(b) / np.linalg.norm(a))
        return cls(linear, target.mean(axis=0) - linear @ source.mean(axis=0))

    def __call__(self, points: NDArray[np.floating]) -> NDArray[np.float64]:
        return points @ self.linear.T + self.offset

    def inverse(self, points: NDArray[np.floating]) -> NDArray[np.float64]:
        """The points that this transform takes to the given `points`."""
        return (points - self.offset) @ np.linalg.inv(self.linear).T


def head_from_file(points: NDArray[np.float64], mean_points: NDArray[np.float64]) -> Similarity:
    """The transform into head axes from the coordinates in which a head has its (14, 3) reference `points`.

    `mean_points` are the mean head's. The origin lands midway between the eyes.
    """
    linear = Similarity.fit(points, mean_points).linear
    return Similarity(linear, -linear @ points[:2].mean(axis=0))


def residuals(points: NDArray[np.float64], mean_points: NDArray[np.float64]) -> NDArray[np.float64]:
    """How far each of the `points` lies from its place in `mean_points` once the two are aligned, in metres."""
    return np.linalg.norm(Similarity.fit(points, mean_points)(points) - mean_points, axis=1)


def layout_problem(points: NDArray[np.float64], mean_points: NDArray[np.float64]) -> str | None:
    """Why the (14, 3) reference `points` cannot be a face's, given the mean head's `mean_points`; None if they can."""
    if len(np.unique(points, axis=0)) < len(points) - 1:  # shut lips may share one spot
        return "several points are at the same spot"
    rights = [name for name in POINT_NAMES if name.startswith("right_")]
    errors = {}
    for choice in product((False, True), repeat=len(rights)):
        swapped = tuple(name for name, chosen in zip(rights, choice, strict=True) if chosen)
        order = [mirrored_name(n) if {n, mirrored_name(n)} & set(swapped) else n for n in POINT_NAMES]
        errors[swapped] = np.linalg.norm(residuals(points[[POINT_NAMES.index(n) for n in order]], mean_points))
    best = min(errors, key=errors.__getitem__)
    if errors[best] < 0.7 * errors[()]:
        pairs = "right and left" if len(best) == len(rights) else ", ".join(f"{n} and {mirrored_name(n)}" for n in best)
        return f"{pairs} are swapped; they are the face's own, so right_eye is on your left as you look at it"

    if residuals(points, mean_points).max() > MAX_RESIDUAL_M:  # blame the point without which the rest fit best
        rest = [residuals(np.delete(points, i, 0), np.delete(mean_points, i, 0)).max() for i in range(len(points))]
        if min(rest) < MAX_RESIDUAL_M:
            return f"{POINT_NAMES[np.argmin(rest)]} is far from where a face has it"
        return "the points are not laid out like a face's"
    return None


def warp(
    vertices: NDArray[np.floating], source: NDArray[np.float64], target: NDArray[np.float64]
) -> NDArray[np.float32]:
    """Bend `vertices` smoothly so that the (N, 3) `source` points land on `target`. Both are in head axes.

    The shift levels off far from the points, so the face's points do not move the back of the head far.
    """
    with _thread_pools().limit(limits=1):  # the last bits of a solution depend on the number of threads
        shift = RBFInterpolator(source, target - source, kernel="linear", degree=0, smoothing=2e-4)
        return (vertices + shift(vertices)).astype(np.float32)


_thread_pools = cache(ThreadpoolController)
