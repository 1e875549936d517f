"""The global classifiers that the 2007 paper compares its own with."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances_argmin

from facewright.models.components.component import Component
from facewright.models.components.features import Grey
from facewright.models.components.linear import Linear

_SHRINKAGE = 0.01


def equalised(images: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """(N, S²) histogram-equalised rows from (N, S, S) `images`."""
    whole = Component(None, 0, images.shape[2], 0, images.shape[1])
    return whole.cut(Grey().maps(images), Grey(), np.zeros((len(images), 2), np.int64))


def fit_lda(rows: NDArray, labels: NDArray[np.int64]) -> Linear:
    """Fit linear discriminant analysis with equal priors to the `rows` and their `labels`.

    On whole faces, scikit-learn's solvers take ten times as long. Equalised values have a fixed sum, so their
    covariance is singular, and is shrunk a little.
    """
    centre = rows.mean(axis=0, dtype=np.float32)
    within = rows - centre
    means = np.array([within[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    within -= means[labels]
    covariance = within.T @ within / len(rows)
    covariance[np.diag_indices_from(covariance)] += _SHRINKAGE * (covariance.diagonal().mean() + 1)
    weights = np.ascontiguousarray(solve(covariance, means.T, assume_a="pos", overwrite_a=True).T)
    return Linear(weights, -np.vecdot(weights, means / 2 + centre))


def nearest_in_eigenspace(rows: NDArray, probes: NDArray, dimensions: int) -> NDArray[np.int64]:
    """For each of the `probes`, the index of the nearest of the `rows` along this many principal `dimensions`."""
    pca = PCA(min(dimensions, *rows.shape), svd_solver="randomized", random_state=0)
    known = pca.fit(rows.astype(np.float32)).transform(rows.astype(np.float32))
    return pairwise_distances_argmin(pca.transform(probes.astype(np.float32)), known)
