"""SVMs with a second-degree polynomial kernel, by dual coordinate descent on one Gram matrix for all classes.

As for the linear ones, the loss is the squared hinge, and rows are centred and scaled to a mean squared length of 1.
The kernel is (1 + x · y)², whose constant term carries the bias.
"""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.models.components.polynomial import Polynomial, quadratic_kernel

_TOLERANCE = 0.05
_MAX_PASSES = 200
F = np.float32


def fit_polynomials(
    rows: NDArray, labels: NDArray[np.int64], cost: float, duals: NDArray[np.float32]
) -> tuple[Polynomial, NDArray[np.float32]]:
    """One SVM for each of the `labels` from 0 up, and the (K,) lengths of their normals.

    `rows` are (N, D), `cost` is C, and the (K, N) `duals` are the start and are updated in place.
    """
    rows = rows.reshape(len(rows), -1)
    mean = rows.mean(axis=0).astype(F)
    standard = rows.astype(F) - mean
    scale = max(float(np.vecdot(standard, standard).mean()), 1e-12) ** -0.5
    standard *= F(scale)
    gram = quadratic_kernel(standard @ standard.T)
    signs = np.where(labels == np.arange(len(duals))[:, None], F(1), F(-1))
    outputs = (duals * signs) @ gram
    for k in range(len(duals)):
        _descend(gram, signs[k], float(cost), duals[k], outputs[k])
    coefficients, used = duals * signs, duals.any(axis=0)
    fitted = Polynomial(rows[used], mean, scale, np.ascontiguousarray(coefficients[:, used]))
    return fitted, np.sqrt(np.maximum(np.vecdot(coefficients, outputs), 0))


@kernel
def _descend(gram: NDArray, signs: NDArray, cost: float, duals: NDArray, outputs: NDArray) -> None:
    """Each pass moves only the rows that are far from their optimum, beside the worst one so far."""
    ridge, order, state, least = 0.5 / cost, np.arange(len(signs)), 1, 0.5
    for _ in range(_MAX_PASSES):
        worst = 0.0
        for position in range(len(order)):
            state = (state * 1103515245 + 12345) % (1 << 31)
            pick = position + ((state * (len(order) - position)) >> 31)
            i = order[pick]
            order[pick], order[position] = order[position], i
            slope = signs[i] * outputs[i] - 1 + ridge * duals[i]
            if duals[i] > 0 or slope < 0:
                worst = max(worst, abs(slope))
                if abs(slope) > least:
                    change = max(-slope / (gram[i, i] + ridge), -duals[i])
                    duals[i] += change
                    row, amount = gram[i], F(change * signs[i])
                    for j in range(len(outputs)):
                        outputs[j] += amount * row[j]
        if worst < _TOLERANCE:
            return
        least = min(least, worst / 4)
