"""The systems that the 2007 paper compares its own with."""

from collections.abc import Sequence
from pathlib import Path

import cv2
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


def viola_jones(images: NDArray[np.uint8], sizes_px: Sequence[float]) -> NDArray[np.float32]:
    """Two scores for each of the `images` from OpenCV's default frontal cascade.

    They are its last stage's highest output and the number of detections, or −inf where it finds none. It tries faces
    of about `sizes_px`, which rise by a constant factor. The images' borders are repeated to hold the largest.
    """
    folder = Path(cv2.data.haarcascades)  # type: ignore[attr-defined]
    cascade = cv2.CascadeClassifier(str(folder / "haarcascade_frontalface_default.xml"))
    factor, least = (sizes_px[-1] / sizes_px[0]) ** (1 / (len(sizes_px) - 1)), int(sizes_px[0])
    margin = max(int(sizes_px[-1] - images.shape[1]) // 2 + 1, 0)
    scores = np.full((len(images), 2), -np.inf, np.float32)
    for image, own in zip(images, scores, strict=True):
        padded = np.pad(image, margin, "edge")
        _, _, outputs = cascade.detectMultiScale3(padded, factor, 0, minSize=(least, least), outputRejectLevels=True)
        if len(outputs):
            own[:] = np.max(outputs), len(outputs)
    return scores
