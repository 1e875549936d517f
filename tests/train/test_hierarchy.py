"""The machines and the combiners, against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.linear_model import Ridge as LeastSquares
from sklearn.svm import LinearSVC

from facewright.core.errors import InputError
from facewright.models.components.combiners import Mean, Product, Sum, Vote
from facewright.models.components.component import Component
from facewright.models.components.features import Grey
from facewright.models.components.windows import Windows
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.combiners import Stacked, Svm
from facewright.train.components.machines import LinearSvm, PolynomialSvm, Ridge
from facewright.train.components.splits import thinned

PARTS = Component(0, 3, 3, 3, 3), Component(1, 3, 3, 3, 3)


def clusters(count, size):
    rows, labels = np.random.default_rng(0).integers(60, 190, (count, size), dtype=np.uint8), np.arange(count) % 3
    rows[np.arange(count), labels] += 60
    centred = rows - rows.mean(axis=0)
    return rows, labels, centred / np.sqrt((centred**2).sum(axis=1).mean())


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize("distances", [False, True])
def test_the_polynomial_svm_is_a_linear_one_on_all_products(warm, distances):
    rows, labels, standard = clusters(300, 8)
    extended = np.column_stack([standard, np.ones(300)])
    products = (extended[:, :, None] * extended[:, None]).reshape(300, -1)
    svm = LinearSVC(C=2.0, fit_intercept=False).fit(products, labels)
    expected = svm.decision_function(products) / (np.linalg.norm(svm.coef_, axis=1) if distances else 1)
    machine = PolynomialSvm(2.0, distances)
    start = machine.fit(rows[:, :6], labels).duals if warm else None
    assert np.abs(machine.fit(rows, labels, start).classifier(rows) - expected).mean() < 0.03 * expected.std()


def test_a_linear_output_can_be_a_distance():
    rows, labels, standard = clusters(600, 20)
    plain, far = (LinearSvm(2.0, distances).fit(rows, labels).classifier(rows) for distances in (False, True))
    normals = np.linalg.lstsq(np.column_stack([standard, np.ones(600)]), far)[0][:-1]
    np.testing.assert_allclose(np.linalg.norm(normals, axis=0), 1, atol=0.01)
    np.testing.assert_array_equal(plain > 0, far > 0)


@pytest.mark.parametrize(("count", "size"), [(300, 20), (30, 200)])
def test_ridge_is_scikit_learns_with_more_rows_or_more_features(count, size):
    rows, labels, _ = clusters(count, size)
    targets, alpha = np.where(labels[:, None] == np.arange(3), 1, -1), 0.1 * rows.var(axis=0).mean() * count
    expected = LeastSquares(alpha).fit(rows.astype(float), targets).predict(rows)
    np.testing.assert_allclose(Ridge(0.1).fit(rows, labels).classifier(rows), expected, atol=0.01)


@given(st.lists(st.integers(-1, 4), min_size=1, max_size=80), st.integers(6, 90))
def test_thinning_keeps_every_label_and_spares_the_small_ones(labels, most):
    labels = np.array(labels)
    kept = thinned(labels, most)
    assert len(set(kept)) == len(kept) == min(most, len(labels))
    before, after = (np.unique(own, return_counts=True)[1] for own in (labels, labels[kept]))
    assert ((after == before) | (after >= after.max() - 1)).all()


@given(st.integers(0, 10**6), st.integers(2, 6), st.integers(1, 8))
def test_the_rules_are_the_papers(seed, classes, components):
    outputs = np.random.default_rng(seed).normal(size=(1, classes, components)).astype(np.float32)
    shares = softmax(outputs[0], axis=0)
    votes = np.bincount(outputs[0].argmax(axis=0), minlength=classes)
    assert Product()(outputs).argmax() == shares.prod(axis=1).argmax()
    assert Sum()(outputs).argmax() == shares.sum(axis=1).argmax()
    assert Vote()(outputs).argmax() == np.where(votes == votes.max(), shares.prod(axis=1), 0).argmax()


@pytest.fixture(scope="module")
def scattered():
    """Faces have two marks in their places, most non-faces have the same marks elsewhere, and the rest have none."""
    rng, points = np.random.default_rng(0), np.array([[8, 8], [22, 20]])
    images, labels = rng.integers(100, 130, (900, 30, 30), dtype=np.uint8), np.arange(900) % 2 - 1
    for index, image in enumerate(images):
        (x, y), (u, v) = points if labels[index] == 0 else rng.integers(3, 27, (2, 2))
        if index % 10:
            image[y - 1 : y + 1, x - 3 : x + 3] = image[v - 3 : v + 3, u - 1 : u + 1] = 255
    return Windows(images, np.tile(points, (900, 1, 1)).astype(np.float32)), labels


def test_places_tell_what_outputs_over_the_whole_window_cannot(scattered):
    windows, labels = scattered
    estimator = ComponentClassifier(PARTS, features=Grey(), whole=False, search="window", harden=False)
    estimator.fit(windows[:600], labels[:600])
    maps, points = Grey().maps(windows.images[600:]), windows.points[600:]

    def accuracy(hierarchy):
        return np.mean((hierarchy.scores(maps, points)[:, 0] > 0) == (labels[600:] == 0))

    assert estimator.hierarchy_.components == PARTS
    assert accuracy(estimator.hierarchy_) < 0.8
    assert accuracy(estimator.recombined(Svm(positions=True))) > 0.95
    places = estimator.recombined(Svm(outputs=False, positions=True))
    assert accuracy(places) > 0.95
    assert not places.combiner.linear.weights[0, :2].any()
    assert accuracy(estimator.set_params(search=1.0).fit(windows[:600], labels[:600]).hierarchy_) > 0.95


def test_what_cannot_be_fitted_is_refused(scattered):
    for settings in ({"machine": PolynomialSvm()}, {"combiner": Stacked()}):
        with pytest.raises(InputError, match="linear machine"):
            ComponentClassifier(PARTS, search=1.0, **settings).fit(*scattered)
    with pytest.raises(InputError, match="needs a component"):
        ComponentClassifier(whole=False).fit(*scattered)
    with pytest.raises(ValueError, match="held out"):
        ComponentClassifier(PARTS, features=Grey(), combiner=Mean()).fit(*scattered).recombined(Svm())
