import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC

from facewright.models.components.component import SIDES, Component
from facewright.models.components.features import Gradients, Grey
from facewright.models.components.linear import Linear
from facewright.models.components.windows import Windows
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.growing import Grower
from facewright.train.components.mlp import MlpTrainer
from facewright.train.components.svm import INTERCEPT, fit_svms

seeds = st.integers(0, 10**6)


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(60, 190, shape, dtype=np.uint8)


def at_centre(images):
    return Windows(images, np.full((len(images), 1, 2), images.shape[1] / 2, np.float32))


@given(seeds, st.sampled_from([4, 8, 12]), st.integers(0, 2), st.integers(1, 6), st.integers(1, 6), st.booleans())
def test_features_of_a_mirrored_image_are_the_mirrored_features(seed, orientations, ridges, rows, columns, smooth):
    features, images = Gradients(orientations, ridges, smooth=smooth), noise(seed, 2, 4 * rows, 4 * columns)
    assert np.abs(features.mirror(features.maps(images)).astype(int) - features.maps(images[:, :, ::-1])).max() <= 2


def test_gradients_change_little_with_contrast():
    image, other = (cv2.GaussianBlur(noise(seed, 48, 64), (0, 0), 0.8) for seed in (0, 1))
    bright, dim, different = Gradients().maps(np.stack([image, image // 2, other])).astype(float)
    assert np.abs(bright - dim).mean() < 0.3 * np.abs(bright - different).mean()


@given(seeds, st.integers(1, 9), st.integers(1, 9))
def test_grey_components_are_equalised_crops(seed, right, down):
    maps, component = Grey().maps(noise(seed, 1, 30, 24)), Component(0, 3, right, 2, down)
    row = component.cut(maps, Grey(), component.corners(maps, Grey(), np.array([[[10.0, 12.0]]])))[0]
    crop = maps[0, 10 : 12 + down, 7 : 10 + right].ravel()
    assert np.abs(row - (rankdata(crop) - 0.5) / len(crop) * 255).max() <= 1.1


@pytest.mark.parametrize("features", [Grey(), Gradients()])
def test_a_search_gives_the_best_place_in_its_region(features):
    maps, component = features.maps(noise(0, 5, 32, 40)), Component(0, 4, 8, 4, 4)
    corners = np.array([(x, y) for y in range(1, 4) for x in range(2, 6)])
    rows = [component.cut(maps, features, np.tile(corner, (5, 1))) for corner in corners]
    weights = np.random.default_rng(0).normal(size=(1, rows[0].shape[1])).astype(np.float32)
    classifier = Linear(weights, np.ones(1, np.float32))
    outputs = np.array([classifier(row)[:, 0] for row in rows])
    best, found = component.search(maps, features, classifier, corners[[0, -1]])
    np.testing.assert_allclose(best[:, 0], outputs.max(axis=0), atol=0.05)
    np.testing.assert_array_equal(found, corners[outputs.argmax(axis=0)])


@pytest.mark.parametrize("warm", [False, True])
def test_the_svm_is_scikit_learns(warm):
    rows, labels = noise(0, 600, 40), np.arange(600) % 3
    rows[np.arange(600), labels] += 60
    start = fit_svms(rows[:, :30], labels, 2.0).duals if warm else None
    centred = rows - rows.mean(axis=0)
    centred /= np.sqrt((centred**2).sum(axis=1).mean())
    expected = LinearSVC(C=2.0, intercept_scaling=INTERCEPT).fit(centred, labels).decision_function(centred)
    assert np.abs(fit_svms(rows, labels, 2.0, start).classifier(rows) - expected).mean() < 0.04


@pytest.mark.parametrize(("turns", "side"), list(enumerate(["right", "up", "left", "down"])))
def test_a_component_grows_a_pixel_at_a_time_towards_the_evidence(turns, side):
    images, labels = noise(0, 900, 32, 32), np.arange(900) % 2 - 1
    images[labels == 0, 14:18, 18:26] += np.array([[14], [0], [14], [0]], np.uint8)
    images[labels == -1, 14:18, 18:26] += np.array([[0], [14], [0], [14]], np.uint8)
    (growth,) = Grower(Grey(), 2, 6, 1.0, 900).grow_all(at_centre(np.rot90(images, turns, (1, 2))), labels)
    assert [sum(getattr(shape, s) for s in SIDES) for shape in growth.shapes] == list(range(8, 15))
    assert getattr(growth.best, side) >= 6
    assert min(growth.errors) < growth.errors[0] - 0.15


def test_the_estimator_works_in_model_selection():
    images, labels = noise(0, 180, 24, 24), np.arange(180) % 3 * 5
    for k in range(3):
        images[labels == 5 * k, 6 + 4 * k : 9 + 4 * k, 6:18] = 255
    estimator = clone(ComponentClassifier([Component(0, 6, 6, 6, 6)], features=Grey()))
    assert cross_val_score(estimator, at_centre(images), labels, cv=3).min() > 0.95


def test_mlps_learn_what_no_hyperplane_can():
    bits = np.random.default_rng(0).integers(2, size=(2000, 2))
    rows, labels = noise(0, 2000, 6), (bits[:, 0] ^ bits[:, 1]) - 1
    rows[:, :2] = 255 * bits
    (units,) = MlpTrainer(16, 40, 0, 0).fit(lambda batch: [rows[batch]], labels)
    assert np.mean((units(rows)[:, 0] > 0) == (labels == 0)) > 0.98
    assert np.mean((fit_svms(rows, labels, 1.0).classifier(rows)[:, 0] > 0) == (labels == 0)) < 0.8
