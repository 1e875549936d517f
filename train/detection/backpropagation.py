"""The gradients of a loss in the critic's convolutional network."""

import numpy as np
from numpy.typing import NDArray

from facewright.models.cascade.convnet.layer import Layer, Maps, matrix_offsets
from facewright.models.cascade.convnet.network import Network
from facewright.models.cascade.convnet.product import add_product
from facewright.models.components.linear import Linear


def network_gradients(network: Network, maps: list[Maps], slopes: NDArray[np.float32]) -> list[Linear]:
    """The gradient in each layer of a `network` and then in its head.

    `maps` are what `Network.maps` gave, and `slopes` are the loss's (N, K) derivatives in the outputs.
    """
    gradients = [Linear(slopes.T @ maps[-1].reshape(len(slopes), -1), slopes.sum(axis=0))]
    slopes = (slopes @ network.head.weights).reshape(maps[-1].shape)
    for depth, layer in reversed(list(enumerate(network.layers))):
        slopes *= maps[depth + 1] > 0
        gradients.append(filter_gradient(layer, maps[depth], slopes))
        if depth:
            slopes = input_gradient(layer, maps[depth], slopes)
    return gradients[::-1]


def filter_gradient(layer: Layer, maps: Maps, slopes: Maps) -> Linear:
    """The gradient in a `layer`'s filters, from its input `maps` and the `slopes` in its sums before rectifying."""
    (patches, within), slopes = layer.patch_offsets(maps), slopes.reshape(-1, slopes.shape[3])
    out = np.zeros(layer.filters.weights.shape[::-1], np.float32)
    add_product(maps.ravel(), within, patches, slopes, out.ravel(), *matrix_offsets(*out.shape))
    return Linear(out.T, np.ones(len(slopes), np.float32) @ slopes)


def input_gradient(layer: Layer, maps: Maps, slopes: Maps) -> Maps:
    """The gradient in the input `maps` of any `layer` but the first, from the same `slopes`."""
    (patches, within), out = layer.patch_offsets(maps), np.zeros_like(maps)
    rows, columns = matrix_offsets(len(patches), slopes.shape[3])
    add_product(slopes.ravel(), rows, columns, layer.filters.weights, out.ravel(), patches, within)
    return out
