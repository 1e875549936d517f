from dataclasses import replace

import cv2
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from skimage.feature import haar_like_feature, haar_like_feature_coord
from skimage.transform import integral_image

from facewright.core.errors import InputError
from facewright.train.papers.haar_cascade import HaarCascade, cascade_scores, feature_values, has_contrast
from facewright.train.papers.haar_training import HaarTrainer, _weighted_rectangles

TRAINER = HaarTrainer(stages=4, hit_rate=0.99, false_alarm_rate=0.4, stumps=20, samples=150, features=20)


def clutter(rng, count, side):
    noise = rng.integers(40, 256, (count, side + 4, side + 4), np.uint8)
    return np.array([cv2.blur(image, (3, 3))[2:-2, 2:-2] for image in noise])


def faces(rng, count):
    """Two eyes and a mouth, which are faint beside the clutter that they lie on."""
    windows = clutter(rng, count, 24)
    windows[:, 5:10, 3:9] -= 20
    windows[:, 5:10, 15:21] -= 20
    windows[:, 17:21, 7:17] -= 20
    return windows


@pytest.fixture(scope="module")
def cascade():
    rng = np.random.default_rng(0)
    return TRAINER.fit(faces(rng, 400), clutter(rng, 150, 24), list(clutter(rng, 3, 200)), 0, 1)


@pytest.mark.parametrize("kind", ["type-2-x", "type-2-y", "type-3-x", "type-3-y", "type-4"])
def test_the_features_are_scikit_images(kind):
    window = np.random.default_rng(0).integers(0, 256, (24, 24), np.uint8)
    corners, kinds = (each[::97] for each in haar_like_feature_coord(24, 24, kind))
    features = np.array([_weighted_rectangles(own) for own in corners])
    expected = haar_like_feature(integral_image(window), 0, 0, 24, 24, kinds, corners)
    if "3" in kind:  # OpenCV counts the middle twice, so that an even grey gives 0
        expected += [
            window[top : bottom + 1, left : right + 1].sum(dtype=int)
            for _, ((top, left), (bottom, right)), _ in corners
        ]
    values = feature_values(features, window[None])[0] * window[1:-1, 1:-1].std() * 22**2
    np.testing.assert_allclose(values, expected, atol=0.1)


def test_each_stage_drops_non_faces_and_keeps_faces(cascade):
    rng = np.random.default_rng(1)
    unseen, others = faces(rng, 1000), clutter(rng, 4000, 24)
    assert len(cascade.stages) == 4  # the 150 given non-faces would not have lasted so long
    for stage in cascade.stages:
        passed = stage.passing(others)
        assert len(passed) < 0.7 * len(others)
        unseen, others = stage.passing(unseen), passed
    assert len(unseen) > 850 and len(others) < 400


def test_opencv_gives_the_outputs_that_training_saw(cascade):
    image, first = clutter(np.random.default_rng(2), 1, 120)[0], HaarCascade(cascade.stages[:2])
    image[40:64, 60:84] = faces(np.random.default_rng(3), 1)[0]
    found = first.for_opencv().detectMultiScale3(image, 2, 0, maxSize=(24, 24), outputRejectLevels=True)
    (x, y), outputs = found[0][:, :2].T, found[2]
    windows = sliding_window_view(image, (24, 24))[y, x]
    assert len(windows) > 50 and has_contrast(windows).all() and len(first.stages[0].passing(windows)) == len(windows)
    np.testing.assert_allclose(outputs, first.stages[1].outputs(windows), atol=1e-4)


def test_a_face_is_found_at_another_size_and_a_blank_is_not(cascade):
    face = cv2.resize(np.pad(faces(np.random.default_rng(4), 1)[0], 4, "edge"), (80, 80))
    scores = cascade_scores(cascade.for_opencv(), np.array([face, np.zeros_like(face)]), np.geomspace(50, 80, 6))
    assert scores[0, 0] >= cascade.stages[-1].threshold - 1e-4 and scores[0, 1] > 3 and (scores[1] == -np.inf).all()


def test_the_depth_is_the_last_stage_that_a_window_reaches(cascade):
    face = cv2.resize(np.pad(faces(np.random.default_rng(4), 1)[0], 4, "edge"), (80, 80))
    images, sizes = np.array([face, np.zeros_like(face)]), np.geomspace(50, 80, 6)
    blocked = HaarCascade((*cascade.stages[:2], replace(cascade.stages[2], threshold=1e3), cascade.stages[3]))
    assert [each.depths(images, sizes).astype(int).tolist() for each in (cascade, blocked)] == [[4, 0], [2, 0]]


def test_training_ends_when_no_non_face_is_left_and_needs_some_to_start():
    rng, blank = np.random.default_rng(5), [np.zeros((50, 50), np.uint8)]
    assert len(replace(TRAINER, stages=9).fit(faces(rng, 50), clutter(rng, 40, 24), blank, 0, 1).stages) == 1
    with pytest.raises(InputError, match="nearly one grey"):
        TRAINER.fit(faces(rng, 50), np.zeros((50, 24, 24), np.uint8), blank, 0, 1)
