"""Least-squares classifiers: one solve serves any number of classes."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve

from facewright.models.components.linear import Linear
from facewright.train.components.svm import BACKGROUND

_BLOCK = 2048
F = np.float32


def fit_ridge(rows: NDArray, labels: NDArray[np.int64], damping: float, background_weight: float) -> Linear:
    """Fit `rows` to give 1 for their own one of the `labels` from 0 up, and −1 for all others.

    Each class weighs the same, whatever its size, and the background weighs as `background_weight` classes. The mean of
    the background, if there is any, gives exactly −1, and `damping` is a share of its mean variance.
    """
    rows, background = rows.reshape(len(rows), -1), labels == BACKGROUND
    classes = np.arange(labels.max() + 1)
    means = np.array([rows[labels == k].mean(axis=0, dtype=F) for k in classes])
    usual = rows[background] if background.any() else rows
    centre = usual.mean(axis=0, dtype=F) if background.any() else means.mean(axis=0)
    ridge = damping * max(float(usual[:: len(usual) // 512 + 1].var(axis=0, dtype=F).mean()), 1e-6)
    share = 1 / (len(classes) + background_weight * background.any())
    roots = np.sqrt(share * np.where(background, background_weight, 1) / np.bincount(labels + 1)[labels + 1]).astype(F)

    def weighted(part: slice) -> NDArray[np.float32]:
        block = rows[part] - centre
        block *= roots[part, None]
        return block

    if len(rows) < rows.shape[1]:
        block = weighted(slice(None))
        weights = _solve(block @ block.T, ridge, roots[:, None] * (labels[:, None] == classes)) @ block
    else:
        moments = np.zeros((rows.shape[1],) * 2, F)
        for start in range(0, len(rows), _BLOCK):
            block = weighted(slice(start, start + _BLOCK))
            moments += block.T @ block
        weights = _solve(moments, ridge, F(share) * (means - centre).T)
    weights = np.ascontiguousarray(2 * weights, F)
    return Linear(weights, F(-1 if background.any() else 2 * share - 1) - weights @ centre)


def _solve(moments: NDArray[np.float32], ridge: float, targets: NDArray[np.float32]) -> NDArray[np.float32]:
    moments[np.diag_indices_from(moments)] += ridge
    return solve(moments.T, targets, assume_a="pos", overwrite_a=True, check_finite=False).T
