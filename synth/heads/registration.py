"""Laying the mean head and another mesh onto each other, and taking the mean head's marks from there."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from facewright.core.face_points import POINT_NAMES
from facewright.synth.heads.alignment import warp
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.attach import anchor
from facewright.synth.heads.morph import morphed
from facewright.synth.heads.points import Anchors
from facewright.synth.heads.template import template
from facewright.synth.render.normals import vertex_normals

_SPACING_M = 0.02  # of the spots that are drawn onto the mean head's skin
_FACE_SPACING_M = 0.009  # of those of its face that are drawn onto a scan
_MARK_ERROR_M, _SPOT_ERROR_M = 0.002, 0.003
_FITS = 8
_REACH_M = 0.04  # further than this from the other surface, a spot is taken for something that it lacks


def mean_points() -> NDArray[np.float64]:
    """The (14, 3) reference points of the mean head."""
    return template().points.locate(template().vertices)


def mean_landmarks() -> NDArray[np.float64]:
    """The (68, 3) landmarks of the mean head."""
    return template().landmarks.locate(template().vertices)


def mean_marks() -> NDArray[np.float64]:
    """The (14 + 68, 3) reference points and then landmarks of the mean head."""
    return np.vstack([mean_points(), mean_landmarks()])


@dataclass(frozen=True, eq=False)
class Registration:
    """The built-in topology in a scan's shape, in the scan's head axes."""

    vertices: NDArray[np.float32]  # (V, 3) what the scan lacks or hides follows the skin around it
    on_mean: NDArray[np.float64]  # (N, 3) spots on the mean head
    on_scan: NDArray[np.float64]  # (N, 3) and the same spots on the scan

    @classmethod
    def fit(cls, vertices: NDArray[np.float32], triangles: NDArray[np.int32], marks: NDArray, on_mean: NDArray) -> Self:
        """For a scan with (M, 3) marks, which the mean head has at `on_mean`.

        Bending alone cannot tell where along the surface a jaw or an ear lies, so the morphable head is fitted first.
        """
        mean, spots = template(), _telling_spots()
        scan = _Surface(KDTree(vertices), vertex_normals(vertices, triangles), _FACE_SPACING_M)
        carriers = KDTree(mean.vertices).query(on_mean)[1]  # the vertices that the marks move with
        fitted = _morphed_onto(scan, spots, carriers, marks - on_mean)
        starts = on_mean + (fitted - mean.vertices)[carriers]
        chosen, ends = scan.attract(fitted, mean.triangles, spots, starts, marks)
        bent = warp(fitted, np.vstack([starts, fitted[chosen]]), ends)
        return cls(bent, np.vstack([on_mean, mean.vertices[chosen]]), ends)

    def landmarks(self) -> NDArray[np.float64]:
        """(68, 3), on the scan's surface or near it."""
        return template().landmarks.locate(self.vertices)

    def canonical(self, vertices: NDArray[np.float32]) -> NDArray[np.float32]:
        """Where the scan's vertices lie on the mean head."""
        return warp(vertices, self.on_scan, self.on_mean)


def lay_onto_mean(
    vertices: NDArray[np.float32], skin: NDArray[np.int32], marks: NDArray[np.float64], targets: NDArray[np.float64]
) -> NDArray[np.float32]:
    """Like `warp`, but the `skin` triangles away from the marks land on the mean head's skin as well."""
    mean, outer = template(), _outer_skin()
    surface = _Surface(KDTree(mean.vertices[outer]), vertex_normals(mean.vertices, mean.triangles)[outer], _SPACING_M)
    chosen, ends = surface.attract(vertices, skin, np.unique(skin), marks, targets)
    return warp(vertices, np.vstack([marks, vertices[chosen]]), ends)


@dataclass(frozen=True, eq=False)
class _Surface:
    vertices: KDTree
    normals: NDArray[np.float32]  # (V, 3)
    spacing_m: float  # of the spots that are drawn onto it

    def match(self, vertices: NDArray[np.float32], triangles: NDArray[np.int32], spots: NDArray) -> tuple[NDArray, ...]:
        """Those of a mesh's `spots` that have a like place near them here, those places, and their normals."""
        distances, found = self.vertices.query(vertices[spots])
        nearest, normals = self.vertices.data[found], self.normals[found]
        landed = vertices[spots] + normals * np.vecdot(nearest - vertices[spots], normals)[:, None]
        alike = (distances < _REACH_M) & (np.vecdot(vertex_normals(vertices, triangles)[spots], normals) > 0.85)
        alike &= np.linalg.norm(landed - nearest, axis=1) < self.spacing_m  # not beyond the surface's edge
        return spots[alike], landed[alike], normals[alike]

    def attract(
        self, vertices: NDArray[np.float32], triangles: NDArray[np.int32], spots: NDArray, marks: NDArray, ends: NDArray
    ) -> tuple[NDArray, NDArray[np.float64]]:
        """Some of the `spots`, and where the marks and then those must go for the mesh to lie on this surface."""
        spots = spots[KDTree(marks).query(vertices[spots])[0] > self.spacing_m / 2]
        chosen, targets = spots[:0], ends
        for _ in range(2):
            laid = warp(vertices, np.vstack([marks, vertices[chosen]]), targets)
            matched, landed, _normals = self.match(laid, triangles, spots)
            apart = _thinned(landed, self.spacing_m)
            chosen, targets = matched[apart], np.vstack([ends, landed[apart]])
        return chosen, targets


def _morphed_onto(scan: _Surface, spots: NDArray, carriers: NDArray, shifts: NDArray) -> NDArray[np.float32]:
    """The likeliest built-in head whose `carriers` have moved by (M, 3) shifts, and whose spots lie on the scan."""
    mean, modes = template(), _modes()
    marked = modes[:, carriers].reshape(len(modes), -1).T / _MARK_ERROR_M, shifts.ravel() / _MARK_ERROR_M
    rows, wanted = marked
    for _ in range(_FITS):
        weights = np.linalg.solve(rows.T @ rows.astype(float) + np.eye(len(modes)), rows.T @ wanted)
        weights = weights.round(4)  # the last digits depend on the number of threads
        vertices = morphed(mean.vertices, zip(weights, modes, strict=True))
        matched, landed, normals = scan.match(vertices, mean.triangles, spots)
        gaps = np.linalg.norm(landed - vertices[matched], axis=1)
        trust = normals / np.hypot(_SPOT_ERROR_M, gaps)[:, None]  # hair and collars lie far off, and count for less
        rows = np.vstack([marked[0], np.einsum("knx,nx->nk", modes[:, matched], trust)])
        wanted = np.r_[marked[1], np.vecdot(landed - mean.vertices[matched], trust)]
    return vertices


@cache
def _modes() -> NDArray[np.float32]:
    """(K, V, 3) ways in which heads differ, each about one standard deviation long, then shifts, turns and scale."""
    mean = template()
    kinds = [0.3 * offsets.reshape(-1, *mean.vertices.shape) for offsets in (mean.types, mean.builds)]
    axes = np.eye(3)[:, None].repeat(len(mean.vertices), axis=1)
    placings = [0.02 * axes, 0.1 * np.cross(axes, mean.vertices), 0.1 * mean.vertices[None]]
    return np.concatenate([mean.features, *kinds, *placings], dtype=np.float32)


def _thinned(positions: NDArray, spacing_m: float) -> NDArray[np.intp]:
    """The indices of one position in each cube of a grid."""
    return np.unique(np.floor(positions / spacing_m) @ (1, 1e3, 1e6), return_index=True)[1]


def _outer_skin() -> NDArray[np.int32]:
    skin = np.unique(template().triangles[template().tissues == Tissue.SKIN])
    return skin[template().openness[skin] > 0.6]


@cache
def _telling_spots() -> NDArray[np.int32]:
    """The mean head's vertices to lay on a scan: densest on the face, and none on the lids, ears or shoulders."""
    outer = _outer_skin()
    x, y, z = template().vertices[outer].T
    lids = np.hypot((np.abs(x) - 0.0315) / 0.018, y / 0.011) + (z < -0.03) < 1
    ears = (np.abs(x) > 0.072) & (np.abs(y + 0.018) < 0.035) & (np.abs(z + 0.09) < 0.028)
    face, kept = (z > -0.06) & (np.abs(y + 0.035) < 0.085), ~lids & ~ears & (y > -0.16)
    groups = (outer[kept & face], _FACE_SPACING_M), (outer[kept & ~face], 1.5 * _SPACING_M)
    return np.concatenate([own[_thinned(template().vertices[own], spacing_m)] for own, spacing_m in groups])


def points_on(canonical: NDArray[np.float32], skin: NDArray[np.int32]) -> Anchors:
    """The 14 reference points. As on the mean head, each eye's lies between three vertices of its lids."""
    points, mean, vertices = anchor(canonical, skin, mean_points()), template(), np.unique(skin)
    eyes = [POINT_NAMES.index("right_eye"), POINT_NAMES.index("left_eye")]
    points.corners[eyes] = vertices[KDTree(canonical[vertices]).query(mean.vertices[mean.points.corners[eyes]])[1]]
    points.weights[eyes] = mean.points.weights[eyes]
    return points


def jaw_paths_on(canonical: NDArray[np.float32], skin: NDArray[np.int32], landmarks: Anchors) -> Anchors:
    """See `Head.jaw_paths`. Each starts at its own landmark."""
    paths = anchor(canonical, skin, template().jaw_paths.locate(template().vertices))
    steps = len(paths.corners) // 17
    paths.corners[::steps], paths.weights[::steps] = landmarks.corners[:17], landmarks.weights[:17]
    return paths
