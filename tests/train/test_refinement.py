import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from facewright.config.compose import compose
from facewright.config.scenes import build_dataset
from facewright.core.errors import InputError
from facewright.core.face_points import MIRRORED_LANDMARKS, MIRRORED_POINTS
from facewright.core.validation import validate
from facewright.models import archive
from facewright.models.cascade.frames import Frames
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.cascade.refinement.marked import Marked
from facewright.models.cascade.refinement.refiner import Refiner
from facewright.models.cascade.refinement.reframing import reframed
from facewright.train.detection.refinement.estimator import PointRefiner, StageSchedule, disturbed

WIDTH, LEARNED, COPIES = 112, 420, 3
SMALL = PointRefiner(StageSchedule((28, 40), 60, 20, 2), StageSchedule((64,), 40, 24, 12), borders_deg=(30,), n_jobs=1)


@pytest.fixture(scope="module")
def renders():
    overrides = [f"count={LEARNED + 60}", "heads.images=6", "pose.yaw_deg=-75..75", "pose.roll_deg=-30..30"]
    overrides += [
        f"camera.width={WIDTH}",
        "camera.height=96",
        "camera.grey=true",
        "occluders=none",
        "hats=none",
        "masks=none",
        "headphones=none",
        "earrings=none",
    ]
    samples = build_dataset(compose("render", overrides))[:]
    return [Pyramid(sample["image"]) for sample in samples], Marked.of([sample["faces"][0] for sample in samples])


@pytest.fixture(scope="module")
def fitted(renders):
    images, truth = renders
    return clone(SMALL).fit(images[:LEARNED] * COPIES, Marked.join([truth[:LEARNED]] * COPIES))


@pytest.fixture(scope="module")
def unseen(renders):
    images, truth = renders
    return images[LEARNED:], truth[LEARNED:], disturbed(truth[LEARNED:], np.random.default_rng(0), 0.06)


def error(found, true, sizes):
    return (np.linalg.norm(found - true, axis=2) / sizes[:, None]).mean()


def test_unseen_heads_are_refined(fitted, unseen):
    images, truth, rough = unseen
    found = fitted.predict(images, rough)
    assert error(found.points, truth.points, truth.sizes) < 0.6 * error(rough.points, truth.points, truth.sizes)
    assert error(found.landmarks, truth.landmarks, truth.sizes) < 0.04
    assert (np.abs(found.poses - truth.poses).mean(axis=0) < (7, 8, 4)).all()
    assert -0.04 < fitted.score(images, truth) < 0


def test_a_mirrored_image_gives_mirrored_faces(fitted, unseen):
    def mirrored(faces):
        moved = faces.moved(np.ones((len(faces), 2)), (-WIDTH, 0))
        points, landmarks = moved.points[:, MIRRORED_POINTS], moved.landmarks[:, MIRRORED_LANDMARKS]
        return Marked(points * (-1, 1), faces.sizes, faces.poses * (-1, 1, -1), landmarks * (-1, 1))

    images, _, rough = unseen
    expected = mirrored(fitted.predict(images, rough))
    found = fitted.predict([Pyramid(cv2.flip(image.image, 1)) for image in images], mirrored(rough))
    assert error(found.landmarks, expected.landmarks, found.sizes) < 0.002
    assert np.abs(found.poses - expected.poses).mean() < 0.3


def test_the_size_of_the_image_does_not_matter(fitted, unseen):
    images, truth, rough = unseen
    large = [Pyramid(cv2.resize(image.image, None, fx=6, fy=6)) for image in images]
    found = fitted.predict(large, rough.moved(np.full((len(rough), 2), 6.0)))
    assert error(found.points / 6, fitted.predict(images, rough).points, truth.sizes) < 0.01


def test_no_faces_and_faces_off_the_image_do_no_harm(fitted, unseen):
    images, _, rough = unseen
    assert fitted.predict(images[0], rough[:0]).landmarks.shape == (0, 68, 2)
    lost = fitted.predict(images[0], rough[:3].moved(np.array([[0.05, 0.05], [1, 1], [40, 40]]), 500.0))
    assert np.isfinite(lost.landmarks).all()


@pytest.mark.parametrize("landmarks", [0, 68])
def test_reframing_is_decoding_and_encoding(renders, landmarks):
    rng, truth = np.random.default_rng(1), renders[1][:40]
    truth = replace(truth, landmarks=truth.landmarks[:, :landmarks])
    frames = disturbed(truth, rng, 0.1).frames(rng.random(40) < 0.5)
    expected = truth.frames(rng.random(40) < 0.5)
    moved, codes = reframed(frames, truth.encode(frames), expected.mirrored)
    assert isinstance(moved, Frames) and moved.axes == pytest.approx(expected.axes, abs=1e-3)
    assert codes == pytest.approx(truth.encode(expected), abs=1e-5)
    assert Marked.decode(moved, codes).landmarks == pytest.approx(truth.landmarks, abs=1e-3)


def test_heads_with_no_landmarks_teach_the_points_alone(renders, unseen):
    images, truth = renders[0][:LEARNED], renders[1][:LEARNED]
    model = clone(SMALL).fit(images, replace(truth, landmarks=truth.landmarks[:, :0]))
    images, truth, rough = unseen
    found = model.predict(images, rough)
    assert found.landmarks.shape == (len(truth), 0, 2) and not model.refiner_.has_landmarks
    assert error(found.points, truth.points, truth.sizes) < 0.7 * error(rough.points, truth.points, truth.sizes)


def test_a_saved_refiner_is_the_same_and_needs_no_scikit_learn(fitted, unseen, tmp_path):
    images, _, rough = unseen
    archive.save(fitted.refiner_, tmp_path / "refiner.npz")
    loaded = archive.load(Refiner, tmp_path / "refiner.npz")
    assert np.array_equal(loaded(images, rough).landmarks, fitted.predict(images, rough).landmarks)
    script = f"import sys, {Refiner.__module__}; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_bad_settings_are_refused(renders):
    images, truth = renders
    with pytest.raises(NotFittedError):
        clone(SMALL).predict(images, truth)
    with pytest.raises(InputError, match="30 faces or more"):
        clone(SMALL).fit(images[:5], truth[:5])
    with pytest.raises(InputError, match="borders_deg"):
        clone(SMALL).set_params(borders_deg=(50, 20)).fit(images, truth)
    with pytest.raises(InputError, match="boxes_px"):
        validate(StageSchedule, "whole", {"boxes_px": [4], "probes": 10, "rank": 10, "damping": 1})
