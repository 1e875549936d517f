"""What scikit-learn expects of an estimator, for every one of ours."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from facewright.media.images import grey
from facewright.models import archive
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.cascade.refinement.marked import Marked
from facewright.models.components.combiners import Mean, Product, Sum, Vote
from facewright.models.components.component import Component
from facewright.models.components.features import Grey
from facewright.models.components.hierarchy import Hierarchy
from facewright.models.components.windows import Windows
from facewright.train.components.classifier import ComponentClassifier
from facewright.train.components.combiners import Stacked, Svm
from facewright.train.components.machines import LinearSvm, PolynomialSvm, Ridge
from facewright.train.components.mlp import MlpTrainer
from facewright.train.detection.refinement.estimator import PointRefiner, StageSchedule

PARTS = Component(0, 6, 6, 6, 6), Component(0, 4, 2, 7, 7)
MACHINES = Ridge(0.3, 1), LinearSvm(), PolynomialSvm(distances=True, samples=100)
COMBINERS = Mean(), Vote(), Product(), Sum(), Svm(knock_out=0.2), Stacked()
SETTINGS = [{"machine": machine, "combiner": combiner} for machine in MACHINES for combiner in COMBINERS]
SETTINGS += [
    {"components": ()},
    {"whole": False, "search": 1.0},
    {"search": "window", "harden": False, "combiner": Svm(positions=True, signed=True)},
    {"units": MlpTrainer(4, 1, 0.2, 0)},
]
CLASSIFIERS = [ComponentClassifier(**{"components": PARTS, "features": Grey(), "n_jobs": 1} | own) for own in SETTINGS]
REFINER = PointRefiner(
    StageSchedule((28, 40), 30, 12, 2), StageSchedule((), 30, 12, 2), borders_deg=(), error=0.1, n_jobs=1
)
ESTIMATORS = [*CLASSIFIERS, REFINER]


def named(estimator):
    parts = [estimator, *(getattr(estimator, key) for key in ("machine", "combiner") if hasattr(estimator, key))]
    return "-".join(type(part).__name__ for part in parts)


def stripes(labels):
    images, labels = np.random.default_rng(0).integers(60, 190, (150, 20, 20), dtype=np.uint8), np.resize(labels, 150)
    for k, label in enumerate(np.unique(labels)):
        images[labels == label, 4 + 4 * k : 7 + 4 * k, 4:16] = 255
    return Windows(images, np.full((150, 1, 2), 10, np.float32)), labels


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=named)
def test_a_constructor_only_stores(estimator):
    settings = estimator.get_params()
    assert vars(estimator) == settings == clone(estimator).get_params()
    assert clone(estimator).set_params(n_jobs=2).get_params() == settings | {"n_jobs": 2}


@pytest.mark.parametrize("labels", [["Ada", "Grace", "Ida"], [-1, 5, 10], [-1, 3]], ids=["names", "open", "lone"])
@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=named)
def test_a_classifier_cross_validates(estimator, labels):
    assert cross_val_score(estimator, *stripes(labels), cv=2, error_score="raise").min() > 0.95


@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=named)
def test_a_fit_is_repeatable_and_can_be_saved(estimator, tmp_path):
    (windows, labels), fitted = stripes([0, 1, 2]), clone(estimator)
    with pytest.raises(NotFittedError):
        fitted.decision_function(windows)
    assert fitted.fit(windows, labels) is fitted
    assert fitted.get_params() == estimator.get_params()
    scores = fitted.decision_function(windows)
    assert fitted.decision_function(windows[:0]).shape == (0, 3)
    np.testing.assert_array_equal(clone(fitted).fit(windows, labels).decision_function(windows), scores)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).decision_function(windows), scores)
    archive.save(fitted.hierarchy_, tmp_path / "saved.npz")
    saved = archive.load(Hierarchy, tmp_path / "saved.npz").scores(Grey().maps(windows.images), windows.points)
    np.testing.assert_array_equal(saved.argmax(axis=1), labels)
    assert np.median(np.abs(saved - scores)) < 0.02


def test_a_grid_search_chooses_among_machines():
    grid = {"machine": [Ridge(1e6), LinearSvm()], "combiner": [Mean()]}
    assert GridSearchCV(CLASSIFIERS[0], grid, cv=2).fit(*stripes([-1, 3])).best_params_["machine"] == LinearSvm()


def test_the_refiner_cross_validates(renders):
    samples = renders(240, "heads.images=8")
    images, truth = (
        [Pyramid(grey(own["image"])) for own in samples],
        Marked.of([own["faces"][0] for own in samples]),
    )
    with pytest.raises(NotFittedError):
        REFINER.predict(images, truth)
    assert cross_val_score(REFINER, images, truth, cv=2, error_score="raise").min() > -0.06
