from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from facewright.core.errors import InputError
from facewright.models.cascade.convnet.layer import Layer
from facewright.models.components.linear import Linear
from facewright.train.detection.backpropagation import filter_gradient, input_gradient
from facewright.train.detection.convnet_training import NetworkTrainer

TRAINER = NetworkTrainer(((4, 2, 32), (3, 2, 32)), steps=60, rate=0.02, decay=0.01)


def random_layer(rng, side, stride, channels, filters):
    weights = rng.normal(size=(filters, side * side * channels)).astype(np.float32)
    return Layer(Linear(weights, rng.normal(size=filters).astype(np.float32)), side, stride)


def patches_of(maps, layer):
    windows = sliding_window_view(maps, (layer.side, layer.side), axis=(1, 2))[:, :: layer.stride, :: layer.stride]
    return windows.transpose(0, 1, 2, 4, 5, 3).reshape(*windows.shape[:3], -1)


@given(st.integers(1, 4), st.integers(1, 3), st.integers(4, 11), st.integers(1, 5), st.sampled_from([32, 64]))
def test_a_layer_and_its_gradients_are_the_plain_products(side, stride, size, count, channels):
    rng = np.random.default_rng([side, stride, size])
    layer = random_layer(rng, side, stride, channels, 96 - channels)
    maps, change = rng.normal(size=(2, count, size, size, channels)).astype(np.float32)
    patches, weights = patches_of(maps, layer), layer.filters.weights
    assert np.allclose(layer(maps), np.maximum(patches @ weights.T + layer.filters.bias, 0), atol=1e-3)

    slopes = rng.normal(size=layer(maps).shape).astype(np.float32)
    assert np.allclose(
        filter_gradient(layer, maps, slopes).weights, np.einsum("nyxk,nyxd->kd", slopes, patches), atol=1e-3
    )
    moved = (patches_of(change, layer) @ weights.T * slopes).sum(dtype=float)
    assert (input_gradient(layer, maps, slopes) * change).sum(dtype=float) == pytest.approx(moved, abs=0.1)


def test_filters_that_do_not_fit_are_refused_before_the_kernel_runs():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="do not fit"):
        random_layer(rng, 3, 1, 32, 32)(np.zeros((1, 8, 8, 2), np.float32))
    with pytest.raises(ValueError, match="20 filters"):
        random_layer(rng, 3, 1, 32, 20)
    with pytest.raises(InputError, match="multiple of 32"):
        replace(TRAINER, layers=((3, 1, 20),))


def spots(number):
    rng = np.random.default_rng(number)
    places = rng.uniform(-1, 1, (16, 2))
    distances = np.linalg.norm(np.indices((16, 16)).T - (7.5 + 5 * places[:, None, None]), axis=-1)
    return (200 * np.exp(-(distances**2) / 6) + rng.uniform(0, 30, distances.shape)).astype(np.uint8), places


def test_it_learns_where_a_spot_is_and_the_same_on_any_number_of_cores():
    def examples(number):
        windows, places = spots(number)
        return windows, lambda outputs: outputs - places

    alone, together = (TRAINER.fit(examples, 16, 2, jobs) for jobs in (1, 2))
    windows, places = spots(10**6)
    assert np.abs(alone(windows) - places).mean() < 0.15  # guessing gives 0.5
    assert np.array_equal(alone(windows), together(windows))
