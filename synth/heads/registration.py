"""Non-rigid registration between the mean head and another mesh, which transfers the mean head's points to it."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from facewright.core.face_points import POINT_NAMES
from facewright.synth.heads.alignment import warp
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.anchoring import anchor
from facewright.synth.heads.morph import morphed
from facewright.synth.heads.points import JAW_POINTS, Anchors
from facewright.synth.heads.template import template
from facewright.synth.heads.voxels import voxel_subsample
from facewright.synth.render.normals import vertex_normals

_SPACING_M = 0.02  # of the samples that are fitted to the mean head's skin
_FACE_SPACING_M = 0.009  # of those of its face that are fitted to a scan
_KEYPOINT_ERROR_M, _SAMPLE_ERROR_M = 0.002, 0.003
_ITERATIONS = 8
_LEAST_COSINE = 0.85  # between the normals of two points that correspond
_MAX_DISTANCE_M = 0.04  # further than this from the other surface, a sample is taken for something that it lacks


def mean_points() -> NDArray[np.float64]:
    """The (14, 3) reference points of the mean head."""
    return template().points.locate(template().vertices)


def mean_landmarks() -> NDArray[np.float64]:
    """The (68, 3) landmarks of the mean head."""
    return template().landmarks.locate(template().vertices)


def mean_keypoints() -> NDArray[np.float64]:
    """The (14 + 68, 3) reference points and then landmarks of the mean head."""
    return np.vstack([mean_points(), mean_landmarks()])


@dataclass(frozen=True, eq=False)
class Registration:
    """The built-in topology in a scan's shape, in the scan's head axes.

    Attributes:
        vertices: The (V, 3) fitted vertices. What the scan lacks or hides follows the skin around it.
        on_mean: (N, 3) points on the mean head.
        on_scan: The (N, 3) corresponding points on the scan.
    """

    vertices: NDArray[np.float32]
    on_mean: NDArray[np.float64]
    on_scan: NDArray[np.float64]

    @classmethod
    def fit(
        cls, vertices: NDArray[np.float32], triangles: NDArray[np.int32], keypoints: NDArray, on_mean: NDArray
    ) -> Self:
        """Register a scan's `vertices` and `triangles`, given (M, 3) `keypoints` that the mean head has at `on_mean`.

        Warping alone cannot tell where along the surface a jaw or an ear lies, so the morphable head is fitted first.
        """
        mean, samples = template(), _template_samples()
        scan = _Surface(KDTree(vertices), vertex_normals(vertices, triangles), _FACE_SPACING_M)
        keypoint_vertices = KDTree(mean.vertices).query(on_mean)[1]  # the vertices that the keypoints move with
        fitted = _fit_morphable(scan, samples, keypoint_vertices, keypoints - on_mean)
        starts = on_mean + (fitted - mean.vertices)[keypoint_vertices]
        chosen, ends = scan.correspondences(fitted, mean.triangles, samples, starts, keypoints)
        warped = warp(fitted, np.vstack([starts, fitted[chosen]]), ends)
        return cls(warped, np.vstack([on_mean, mean.vertices[chosen]]), ends)

    def landmarks(self) -> NDArray[np.float64]:
        """The (68, 3) landmarks, on the scan's surface or near it."""
        return template().landmarks.locate(self.vertices)

    def canonical(self, vertices: NDArray[np.float32]) -> NDArray[np.float32]:
        """Where the scan's `vertices` lie on the mean head."""
        return warp(vertices, self.on_scan, self.on_mean)


def register_to_mean(
    vertices: NDArray[np.float32], skin: NDArray[np.int32], keypoints: NDArray[np.float64], targets: NDArray[np.float64]
) -> NDArray[np.float32]:
    """Warp `vertices` so that `keypoints` land on `targets`, and the `skin` triangles on the mean head's skin."""
    mean, outer = template(), _outer_skin()
    surface = _Surface(KDTree(mean.vertices[outer]), vertex_normals(mean.vertices, mean.triangles)[outer], _SPACING_M)
    chosen, ends = surface.correspondences(vertices, skin, np.unique(skin), keypoints, targets)
    return warp(vertices, np.vstack([keypoints, vertices[chosen]]), ends)


@dataclass(frozen=True, eq=False)
class _Surface:
    vertices: KDTree
    normals: NDArray[np.float32]  # (V, 3)
    spacing_m: float  # of the samples that are fitted to it

    def match(
        self, vertices: NDArray[np.float32], triangles: NDArray[np.int32], samples: NDArray
    ) -> tuple[NDArray, ...]:
        """The `samples` of a mesh that are near a point here with a similar normal, those points, and their normals."""
        distances, found = self.vertices.query(vertices[samples])
        nearest, normals = self.vertices.data[found], self.normals[found]
        projected = vertices[samples] + normals * np.vecdot(nearest - vertices[samples], normals)[:, None]
        cosines = np.vecdot(vertex_normals(vertices, triangles)[samples], normals)
        alike = (distances < _MAX_DISTANCE_M) & (cosines > _LEAST_COSINE)
        alike &= np.linalg.norm(projected - nearest, axis=1) < self.spacing_m  # not beyond the surface's edge
        return samples[alike], projected[alike], normals[alike]

    def correspondences(
        self,
        vertices: NDArray[np.float32],
        triangles: NDArray[np.int32],
        samples: NDArray,
        keypoints: NDArray,
        ends: NDArray,
    ) -> tuple[NDArray, NDArray[np.float64]]:
        """Some `samples`, and where the keypoints and then those must go for the mesh to lie on this surface."""
        samples = samples[KDTree(keypoints).query(vertices[samples])[0] > self.spacing_m / 2]
        chosen, targets = samples[:0], ends
        for _ in range(2):
            warped = warp(vertices, np.vstack([keypoints, vertices[chosen]]), targets)
            matched, projected, _normals = self.match(warped, triangles, samples)
            apart = voxel_subsample(projected, self.spacing_m)
            chosen, targets = matched[apart], np.vstack([ends, projected[apart]])
        return chosen, targets


def _fit_morphable(
    scan: _Surface, samples: NDArray, keypoint_vertices: NDArray, shifts: NDArray
) -> NDArray[np.float32]:
    """The likeliest built-in head whose `keypoint_vertices` moved by `shifts`, and whose `samples` lie on the scan."""
    mean, modes = template(), _modes()
    keypoint_terms = (
        modes[:, keypoint_vertices].reshape(len(modes), -1).T / _KEYPOINT_ERROR_M,
        shifts.ravel() / _KEYPOINT_ERROR_M,
    )
    rows, wanted = keypoint_terms
    for _ in range(_ITERATIONS):
        weights = np.linalg.solve(rows.T @ rows.astype(float) + np.eye(len(modes)), rows.T @ wanted)
        weights = weights.round(4)  # the last digits depend on the number of threads
        vertices = morphed(mean.vertices, zip(weights, modes, strict=True))
        matched, projected, normals = scan.match(vertices, mean.triangles, samples)
        gaps = np.linalg.norm(projected - vertices[matched], axis=1)
        # Hair and collars lie far off, and count for less.
        weighted_normals = normals / np.hypot(_SAMPLE_ERROR_M, gaps)[:, None]
        rows = np.vstack([keypoint_terms[0], np.einsum("knx,nx->nk", modes[:, matched], weighted_normals)])
        wanted = np.r_[keypoint_terms[1], np.vecdot(projected - mean.vertices[matched], weighted_normals)]
    return vertices


@cache
def _modes() -> NDArray[np.float32]:
    """(K, V, 3) ways in which heads differ, each about one standard deviation long, then shifts, turns and scale."""
    mean = template()
    kinds = [0.3 * offsets.reshape(-1, *mean.vertices.shape) for offsets in (mean.types, mean.builds)]
    axes = np.eye(3)[:, None].repeat(len(mean.vertices), axis=1)
    similarities = [0.02 * axes, 0.1 * np.cross(axes, mean.vertices), 0.1 * mean.vertices[None]]
    return np.concatenate([mean.features, *kinds, *similarities], dtype=np.float32)


def _outer_skin() -> NDArray[np.int32]:
    skin = np.unique(template().triangles[template().tissues == Tissue.SKIN])
    return skin[template().openness[skin] > 0.6]


@cache
def _template_samples() -> NDArray[np.int32]:
    """The mean head's vertices to fit to a scan: densest on the face, and none on the lids, ears or shoulders."""
    outer = _outer_skin()
    x, y, z = template().vertices[outer].T
    lids = np.hypot((np.abs(x) - 0.0315) / 0.018, y / 0.011) + (z < -0.03) < 1
    ears = (np.abs(x) > 0.072) & (np.abs(y + 0.018) < 0.035) & (np.abs(z + 0.09) < 0.028)
    face, usable = (z > -0.06) & (np.abs(y + 0.035) < 0.085), ~lids & ~ears & (y > -0.16)
    groups = (outer[usable & face], _FACE_SPACING_M), (outer[usable & ~face], 1.5 * _SPACING_M)
    return np.concatenate([own[voxel_subsample(template().vertices[own], spacing_m)] for own, spacing_m in groups])


def points_on(canonical: NDArray[np.float32], skin: NDArray[np.int32]) -> Anchors:
    """The 14 reference points on the `skin` triangles of a mesh whose vertices lie at `canonical` on the mean head.

    As on the mean head, each eye's lies between three vertices of its lids.
    """
    points, mean, vertices = anchor(canonical, skin, mean_points()), template(), np.unique(skin)
    eyes = [POINT_NAMES.index("right_eye"), POINT_NAMES.index("left_eye")]
    points.corners[eyes] = vertices[KDTree(canonical[vertices]).query(mean.vertices[mean.points.corners[eyes]])[1]]
    points.weights[eyes] = mean.points.weights[eyes]
    return points


def jaw_paths_on(canonical: NDArray[np.float32], skin: NDArray[np.int32], landmarks: Anchors) -> Anchors:
    """`Head.jaw_paths` on the `skin` triangles of a mesh whose vertices lie at `canonical` on the mean head.

    Each path starts at its own one of the `landmarks`.
    """
    paths = anchor(canonical, skin, template().jaw_paths.locate(template().vertices))
    steps = len(paths.corners) // JAW_POINTS
    paths.corners[::steps], paths.weights[::steps] = landmarks.corners[:JAW_POINTS], landmarks.weights[:JAW_POINTS]
    return paths
