import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score

import facewright
from facewright.estimators import Component, LinearSvm, Marked, Mean, Pyramid, Ridge, Windows


@pytest.fixture(scope="module")
def samples():
    scene = "camera.grey=true", "camera.width=64", "camera.height=64", "pose=frontal", "occluders=none", "light=plain"
    return list(facewright.faces("count=96", "heads.count=3", *scene))


def test_the_classifier_in_a_grid_search(samples):
    faces = [sample["faces"][0] for sample in samples]
    windows = Windows(np.stack([sample["image"] for sample in samples]), Marked.of(faces).points)
    classifier = facewright.ComponentClassifier([Component(point, 8, 8, 8, 8) for point in (0, 1)], combiner=Mean())
    search = GridSearchCV(classifier, {"machine": [Ridge(), LinearSvm()]}, cv=2, error_score="raise")
    assert search.fit(windows, [face["head"] for face in faces]).best_score_ > 0.8
    assert not hasattr(clone(search.best_estimator_), "hierarchy_")


def test_the_point_refiner_in_cross_validation(samples):
    images, truth = (
        [Pyramid(sample["image"]) for sample in samples],
        Marked.of([s["faces"][0] for s in samples]),
    )
    scores = cross_val_score(facewright.PointRefiner(borders_deg=()), images, truth, cv=2, error_score="raise")
    assert (scores > -0.06).all()
