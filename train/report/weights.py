"""A linear classifier's weights as a picture."""

import numpy as np
from numpy.typing import NDArray

from facewright.models.components.features import Features, Gradients

_GLYPH_PX = 11


def weights_picture(weights: NDArray[np.float32], features: Features) -> NDArray[np.uint8]:
    """A grey image of (h, w, channels) `weights` on these `features`.

    Weights on pixels are mid-grey at 0. On gradients, each cell shows the edges that count for the class.
    """
    if not isinstance(features, Gradients):
        values = weights.sum(axis=2)
        return _bytes(0.5 + 0.5 * values / (np.quantile(np.abs(values), 0.99) or 1)).repeat(3, 0).repeat(3, 1)
    half, first = features.orientations // 2, features.orientations + 8 * features.ridges
    signed = np.maximum(weights[..., :half], weights[..., half : 2 * half])
    edges = signed + weights[..., first : first + half]
    edges = np.maximum(edges - edges.mean(axis=2, keepdims=True), 0)
    cells = (edges[..., None, None] * _glyphs(half)).max(axis=2) / (np.quantile(edges, 0.99) or 1)
    return _bytes(cells.transpose(0, 2, 1, 3).reshape(len(cells) * _GLYPH_PX, -1))


def _glyphs(count: int) -> NDArray[np.float64]:
    """(count, S, S): for each direction of the gradient, a line across it."""
    angles = np.pi * np.arange(count)[:, None, None] / count
    y, x = np.mgrid[:_GLYPH_PX, :_GLYPH_PX] - _GLYPH_PX // 2
    return np.clip(1.2 - np.abs(x * np.cos(angles) + y * np.sin(angles)), 0, 1) * (np.hypot(x, y) <= _GLYPH_PX / 2)


def _bytes(shades: NDArray) -> NDArray[np.uint8]:
    return np.rint(255 * np.clip(shades, 0, 1)).astype(np.uint8)
