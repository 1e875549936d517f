"""Measuring a head, so that what is designed on the mean head fits it."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facewright.core.jit import kernel
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.appearance.shapes import Points, unit, xyz
from facewright.synth.heads.measures import TEXELS_PER_BOX_PX, TYPICAL_BOX_M, height_along_jaw
from facewright.synth.heads.template import template
from facewright.synth.heads.voxels import voxel_subsample
from facewright.synth.render.mesh import Mesh

Zone = Literal["skull", "skull_and_ears", "head", "face", "shoulders"]

# A point well inside each zone of the mean head.
CENTRES_M: dict[Zone, tuple[float, float, float]] = {
    "skull": (0, 0.02, -0.085),
    "skull_and_ears": (0, 0.02, -0.085),
    "head": (0, -0.01, -0.075),
    "face": (0, -0.05, -0.045),
    "shoulders": (0, -0.22, -0.115),
}
_PLANES = 640  # that bound a hull; they are 8 degrees apart
_CELL_M = 0.003  # one vertex in each cell of this size is enough to measure by


@dataclass(frozen=True, eq=False)
class Hull:
    """The convex surface that a taut cloth takes around some points.

    Attributes:
        centre: A point inside it.
        planes: (3, N) normals of the planes that touch it, each divided by the plane's distance from the centre.
    """

    centre: Points
    planes: NDArray[np.float32]

    @classmethod
    def around(cls, points: Points, centre: Points) -> Self:
        """Return the hull of (N, 3) `points`, as seen from a `centre` among them."""
        normals = _normals()
        distances = _greatest_dots(normals, np.ascontiguousarray((points - centre).T, np.float32))
        return cls(centre, np.divide(normals, np.maximum(distances, 0.005), dtype=np.float32))

    def radii(self, directions: Points) -> NDArray[np.floating]:
        """Return the (..., 1) distances from the centre to the surface along unit `directions`."""
        nearness = _greatest_dots(np.ascontiguousarray(directions.reshape(-1, 3).T, np.float32), self.planes)
        return 1 / nearness.reshape(*directions.shape[:-1], 1)

    def onto(self, points: Points, lift: ArrayLike = 0.0) -> Points:
        """Move `points` along their rays from the centre until they are `lift` metres outside the surface."""
        directions = unit(points - self.centre)
        return self.centre + directions * (self.radii(directions) + np.asarray(lift)[..., None])

    def outside(self, points: Points, lift: ArrayLike = 0.0) -> Points:
        """Move those `points` outwards that are less than `lift` metres outside the surface."""
        offsets = points - self.centre
        directions = unit(offsets)
        least = self.radii(directions) + np.asarray(lift)[..., None]
        return self.centre + directions * np.maximum(np.vecdot(offsets, directions)[..., None], least)


@dataclass(frozen=True, eq=False)
class Wearer:
    """A head to be fitted.

    Attributes:
        anatomy: Its topology, laid onto the mean head.
        vertices: Its shape.
        detail_px: See `Look.detail_px`.
        partial: Whether parts may be missing, as the back of a scan often is. The mean head's then stand in.
    """

    anatomy: Anatomy
    vertices: NDArray[np.float32]
    detail_px: int
    partial: bool = False

    @property
    def pixel_m(self) -> float:
        """About how much of the face one pixel spans."""
        return TYPICAL_BOX_M * TEXELS_PER_BOX_PX / self.detail_px

    def count(self, coarse: int, fine: int) -> int:
        """Return how many steps a curve gets: from `coarse` for the smallest faces to `fine` for close-ups."""
        return round(coarse + (fine - coarse) * min(max(self.detail_px - 128, 0) / 512, 1) ** 0.8)

    def carry(self, points: ArrayLike) -> Points:
        """Move `points` from near the mean head to their places near this one."""
        points = np.ascontiguousarray(points, np.float32)
        return self.anatomy.carry(points.reshape(-1, 3), self.vertices).reshape(points.shape).astype(np.float64)

    def skin(self, zone: Zone) -> Points:
        """Return (N, 3) points of the skin in a `zone`."""
        own = self.vertices[_zone_vertices(self.anatomy, zone)]
        return np.vstack([own, self.carry(_mean_skin(zone))]) if self.partial else own

    def hull(self, zone: Zone) -> Hull:
        """Return the hull of a `zone`."""
        return Hull.around(self.skin(zone), self.carry(CENTRES_M[zone]))

    def spot(self, x: float, y: float, z: float) -> Points:
        """Return the spot of skin that is nearest to `x`, `y` and `z` on the mean head."""
        if self.partial:
            return self.carry((x, y, z))
        return self.vertices[self.vertex(x, y, z)].astype(np.float64)

    def vertex(self, x: float, y: float, z: float) -> int:
        """Return the index of the vertex that is nearest to `x`, `y` and `z` on the mean head."""
        return _nearest_vertex(self.anatomy, (x, y, z))


def surface_anatomy(mesh: Mesh) -> Anatomy:
    """Return an anatomy that is all skin, for any head's `mesh` that corresponds to the mean head."""
    canonical = mesh.vertices if mesh.canonical is None else mesh.canonical
    return Anatomy(
        mesh.triangles, np.zeros(len(mesh.triangles), np.int32), canonical, np.ones(len(canonical), np.float32)
    )


@cache
def mean_hull(zone: Zone) -> Hull:
    """Return the hull of a `zone` of the mean head."""
    return Hull.around(_mean_skin(zone), np.array(CENTRES_M[zone]))


def _in_zone(points: Points, zone: Zone) -> NDArray[np.intp]:
    """Which `points` near the mean head lie in a `zone`. Of those that share a cell, the outermost is kept."""
    x, y, z = np.abs(points[:, 0]), points[:, 1], points[:, 2]
    above_neck = height_along_jaw(points) > -0.128
    features = (y < 0.008) & (z > -0.012)
    ears = (y < 0.02) & (y > -0.055) & (z < -0.068) & (z > -0.12) & (x > 0.0735 + 0.15 * np.minimum(y, 0))
    skull = (y > -0.07) & ((y > 0.008) | (z < -0.04))
    inside = {
        "skull": skull & ~ears,
        "skull_and_ears": skull,
        "head": above_neck & ~features,
        "face": above_neck & (y < 0.002) & (z > -0.07),
        "shoulders": (height_along_jaw(points) < -0.15) & (y > -0.29),
    }[zone]
    chosen = np.flatnonzero(inside)
    chosen = chosen[np.argsort(-np.linalg.norm(points[chosen] - CENTRES_M[zone], axis=1), kind="stable")]
    cell_m = _CELL_M if zone == "face" else 2 * _CELL_M
    return chosen[voxel_subsample(points[chosen], cell_m)]


@cache
def _mean_skin(zone: Zone) -> Points:
    return template().vertices[_in_zone(template().vertices, zone)]


@lru_cache(16)
def _zone_vertices(anatomy: Anatomy, zone: Zone) -> NDArray[np.intp]:
    skin = np.flatnonzero(anatomy.vertices_of(Tissue.SKIN))
    return skin[_in_zone(anatomy.canonical[skin], zone)]


@lru_cache(32)
def _nearest_vertex(anatomy: Anatomy, place: tuple[float, float, float]) -> int:
    return int(np.linalg.norm(anatomy.canonical - place, axis=1).argmin())


@cache
def _normals() -> NDArray[np.float32]:
    """(3, N) directions on a Fibonacci spiral about the x axis, whose two halves mirror each other."""
    k = np.arange(_PLANES // 2)
    x, angle = (k + 0.5) / len(k), k * np.pi * (3 - np.sqrt(5))
    half = xyz(x, np.sqrt(1 - x * x) * np.cos(angle), np.sqrt(1 - x * x) * np.sin(angle))
    return np.ascontiguousarray(np.vstack([half, half * (-1, 1, 1)]).T, np.float32)


@kernel
def _greatest_dots(vectors: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.float32]:
    """The greatest dot product of each of (3, N) `vectors` with any of (3, M) `others`."""
    greatest, xs, ys, zs = np.zeros(vectors.shape[1], np.float32), vectors[0], vectors[1], vectors[2]
    for k in range(others.shape[1]):
        x, y, z = others[0, k], others[1, k], others[2, k]
        for v in range(len(greatest)):
            greatest[v] = max(greatest[v], xs[v] * x + ys[v] * y + zs[v] * z)
    return greatest
