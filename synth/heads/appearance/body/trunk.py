"""A person's trunk, as a grid that clothes are laid on.

A place on it has an azimuth, in radians from the front towards the person's left, and a level, in metres down the skin
from the base of the neck.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.look import Shape
from facewright.synth.heads.measures import height_along_jaw
from facewright.synth.heads.morph import morphed
from facewright.synth.heads.template import AGES

AXIS_Z_M = -0.105
AZIMUTHS = np.linspace(-np.pi, np.pi, 33)
LEVELS_M = np.r_[-45, -30, -15, 0, 15, 30, 45, 60, 80, 100, 120, 140, 160, 180, 200, 240:640:70, 900] / 1000
CHEST_LEVEL_M = 0.2  # at the armpits. Below it, a level's ring is horizontal.
GRID = len(LEVELS_M), len(AZIMUTHS)
_FITTED_LEVELS_M = 0.08, 0.15  # over which the grid stops following the head's own skin
_SHOULDER_DROP = (0.12, 0.2), (0, 0.014)  # by distance from the midline: MakeHuman's shoulders are held up


@cache
def stored() -> dict[str, NDArray[np.float32]]:
    """Return the arrays that `assets/body/build.py` stores."""
    return dict(np.load(str(files("facewright.assets") / "body" / "body.npz")))


@cache
def mean_grid() -> NDArray[np.float32]:
    """Return the (levels, azimuths, 3) points of the mean trunk."""
    return stored()["mean"][: GRID[0] * GRID[1]].reshape(*GRID, 3)


@cache
def grid_normals() -> NDArray[np.float32]:
    """Return the (levels, azimuths, 3) unit normals of the mean trunk."""
    ring = mean_grid()[:, :-1]
    normals = np.cross(np.gradient(ring, axis=0), np.roll(ring, -1, 1) - np.roll(ring, 1, 1))
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    return np.concatenate([normals, normals[:, :1]], axis=1)


@dataclass(frozen=True, eq=False)
class Trunk:
    """One person's trunk and limbs, at rest in head axes.

    Attributes:
        grid: The (levels, azimuths, 4) points, each with how far it belongs to the body rather than the skull.
        joints: The (6, 3) left shoulder, elbow, wrist, hip, knee and ankle.
        size: The length of the arm, as a share of the mean one.
        girth: The thickness of the limbs, likewise.
    """

    grid: NDArray[np.float32]
    joints: NDArray[np.float32]
    size: float
    girth: float

    @classmethod
    def of(cls, shape: Shape, anatomy: Anatomy, vertices: NDArray[np.float32]) -> "Trunk":
        """Return the trunk of a `shape`, fitted to the neck of a head that has this `anatomy` and these `vertices`."""
        arrays, sexes = stored(), (1 - shape.maleness, shape.maleness)
        older, share = divmod(min(float(np.interp(shape.age, AGES, range(len(AGES)))), len(AGES) - 1.001), 1)
        terms = []
        for sex, weight in enumerate(sexes):
            types, build = arrays["types"][sex, int(older) :], arrays["builds"][sex, int(shape.build > 0.5)]
            terms += [(weight * (1 - share), types[0]), (weight * share, types[1])]
            terms += [(weight * abs(2 * shape.build - 1), build)]
        points = morphed(_relaxed(), terms)
        grid = _fit(points, _relaxed(), vertices, anatomy.canonical, anatomy.torso, *_anchors(anatomy))
        joints = points[len(grid) :]
        size = float((joints[0, 1] - joints[2, 1]) / (_relaxed()[-6, 1] - _relaxed()[-4, 1]))
        return cls(grid.reshape(*GRID, 4), joints, size, size**0.7 * (0.8 + 0.12 * shape.sex + 0.24 * shape.build))


@cache
def _relaxed() -> NDArray[np.float32]:
    points = stored()["mean"].copy()
    points[:, 1] -= np.interp(np.abs(points[:, 0]), *_SHOULDER_DROP) * (points[:, 1] > -0.5)
    return points


@lru_cache(4)
def skin_places(anatomy: Anatomy) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.float64]]:
    """Return the vertices of an `anatomy` that belong to the neck and the trunk, with their azimuths and levels."""
    chosen = np.flatnonzero(anatomy.torso > 0)
    points, grid = anatomy.canonical[chosen], mean_grid()
    azimuths = np.arctan2(points[:, 0], points[:, 2] - AXIS_Z_M)
    columns = np.rint(np.interp(azimuths, AZIMUTHS, range(GRID[1]))).astype(int)
    rows = np.square(grid[:, columns] - points).sum(2).argmin(0)
    return chosen, azimuths, LEVELS_M[rows]


@lru_cache(4)
def _anchors(anatomy: Anatomy) -> tuple[NDArray[np.intp], NDArray[np.float32], NDArray[np.float32]]:
    """For the grid's upper points: the nearest vertices of the skin, their weights, and how far they are followed."""
    skin = np.flatnonzero(anatomy.vertices_of(Tissue.SKIN))
    heights = height_along_jaw(anatomy.canonical[skin])
    skin = skin[np.argsort(heights, kind="stable")[:900]]
    followed = np.repeat(np.interp(LEVELS_M[_FITTED_LEVELS_M[1] > LEVELS_M], _FITTED_LEVELS_M, (1, 0)), GRID[1])
    points = mean_grid().reshape(-1, 3)[: len(followed)]
    squared = sum(np.square(points[:, None, axis] - anatomy.canonical[skin, axis]) for axis in range(3))
    nearest = np.argpartition(squared, 2, axis=1)[:, :3]
    squared = np.take_along_axis(np.asarray(squared), nearest, 1)
    weights = 1 / (squared + 1e-6)
    followed *= np.interp(np.sqrt(squared.min(1)), (0.02, 0.06), (1, 0))  # some models end above the chest
    return skin[nearest], (weights / weights.sum(1, keepdims=True)).astype(np.float32), followed.astype(np.float32)


@kernel
def _fit(
    points: NDArray[np.float32],
    mean: NDArray[np.float32],
    vertices: NDArray[np.float32],
    canonical: NDArray[np.float32],
    torso: NDArray[np.float32],
    nearest: NDArray[np.intp],
    weights: NDArray[np.float32],
    followed: NDArray[np.float32],
) -> NDArray[np.float32]:
    grid = np.ones((len(points) - 6, 4), np.float32)
    for p in range(len(grid)):
        for axis in range(3):
            grid[p, axis] = points[p, axis]
    for p in range(len(nearest)):
        for k in range(3):
            v, weight = nearest[p, k], weights[p, k] * followed[p]
            grid[p, 3] += weight * (torso[v] - 1)
            for axis in range(3):
                grid[p, axis] += weight * (mean[p, axis] + vertices[v, axis] - canonical[v, axis] - points[p, axis])
    return grid
