"""Laying another topology onto the mean head, and taking the mean head's marks from there."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from facewright.synth.heads.alignment import warp
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.attach import anchor
from facewright.synth.heads.points import POINT_NAMES, Anchors
from facewright.synth.heads.template import template
from facewright.synth.heads.normals import vertex_normals

_SPACING_M = 0.02  # of the spots that are drawn onto the mean head's skin
_REACH_M = 0.04  # further than this from it, a spot is taken for something that the mean head lacks


def mean_points() -> NDArray[np.float64]:
    """The (14, 3) reference points of the mean head."""
    return template().points.locate(template().vertices)


def mean_landmarks() -> NDArray[np.float64]:
    """The (68, 3) landmarks of the mean head."""
    return template().landmarks.locate(template().vertices)


def lay_onto_mean(
    vertices: NDArray[np.float32], skin: NDArray[np.int32], marks: NDArray[np.float64], targets: NDArray[np.float64]
) -> NDArray[np.float32]:
    """Like `warp`, but the `skin` triangles away from the marks land on the mean head's skin as well."""
    mean = template()
    outer = np.unique(mean.triangles[mean.tissues == Tissue.SKIN])
    outer = outer[mean.openness[outer] > 0.6]
    surface, mean_normals = KDTree(mean.vertices[outer]), vertex_normals(mean.vertices, mean.triangles)
    spots = np.unique(skin)
    spots = spots[KDTree(marks).query(vertices[spots])[0] > _SPACING_M / 2]

    laid = warp(vertices, marks, targets)
    for _ in range(2):
        distances, found = surface.query(laid[spots])
        normals = mean_normals[outer[found]]
        landed = laid[spots] + normals * np.vecdot(mean.vertices[outer[found]] - laid[spots], normals)[:, None]
        alike = np.flatnonzero((distances < _REACH_M) & (np.vecdot(vertex_normals(laid, skin)[spots], normals) > 0.85))
        cells = np.floor(landed[alike] / _SPACING_M) @ (1, 1e3, 1e6)
        chosen = alike[np.unique(cells, return_index=True)[1]]
        laid = warp(vertices, np.vstack([marks, vertices[spots[chosen]]]), np.vstack([targets, landed[chosen]]))
    return laid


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
