"""The cascade's stages, and the detector as a model of landmarks."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from facewright.media.images import grey
from facewright.models.cascade import scanner
from facewright.models.cascade.detector import ComponentDetector
from facewright.models.cascade.frames import Shapes
from facewright.models.cascade.pyramid import Pyramid
from facewright.models.cascade.stages import SuppressionStage
from facewright.models.detector import Detector
from facewright.models.face import Face
from facewright.models.protocols import FaceDetector, LandmarkModel


@pytest.fixture(scope="module")
def detector(trained):
    return Detector.load(trained / "detector.npz")


@pytest.fixture(scope="module")
def samples(renders):
    return renders(24, "pose.roll_deg=-10..10", "light=soft", "hands=none", "camera.grey=true")


def true_face(sample):
    labels = sample["faces"][0]
    return Face(labels["box"], 0.5, labels["yaw_deg"], labels["pitch_deg"], labels["roll_deg"], labels["points"])


def haar_box(face):
    x, y, side, _ = face.box
    return Face((x - 0.15 * side, y - 0.25 * side, 1.3 * side, 1.3 * side), face.score)


def tall_box(face):
    (left, top), (right, bottom) = (f(list(face.points.values()), axis=0) for f in (np.min, np.max))
    side = face.box[2]
    return Face(
        (left - 0.2 * side, top - 0.4 * side, right - left + 0.4 * side, bottom - top + 0.65 * side), face.score
    )


def five_points(face):
    names = "right_eye", "left_eye", "nose", "right_mouth_corner", "left_mouth_corner"
    return replace(tall_box(face), points={name: face.points[name] for name in names})


def no_pose(face):
    return Face(face.box, face.score, points=face.points)


@pytest.mark.parametrize("style", [haar_box, tall_box, five_points, no_pose])
def test_landmarks_are_placed_on_another_detectors_faces(detector, samples, style):
    truth = [true_face(sample) for sample in samples]
    placed = [detector.place_landmarks(s["image"], [style(face)])[0] for s, face in zip(samples, truth, strict=True)]
    assert all(face.score == 0.5 and len(face.landmarks) == 68 for face in placed)
    found, true = Shapes.of_faces(placed), Shapes.of_faces(truth)
    errors = np.linalg.norm(found.points - true.points, axis=2).mean(axis=1) / true.sizes
    assert np.median(errors) < 0.03 and (errors < 0.08).sum() >= 22
    assert np.median(np.abs(found.poses - true.poses), axis=0).max() < 7


def test_true_faces_give_what_the_refiner_gives(detector, samples):
    images, faces = [sample["image"] for sample in samples] * 3, [true_face(sample) for sample in samples] * 3
    refined = detector.refiner([Pyramid(grey(image)) for image in images], Shapes.of_faces(faces))
    placed = detector.place_landmarks_batch(images, faces)
    np.testing.assert_array_equal([face.landmarks for face in placed], refined.landmarks)
    np.testing.assert_array_equal(Shapes.of_faces(placed).sizes, refined.sizes)
    np.testing.assert_allclose(detector.place_landmarks(images[5], faces[5:6])[0].landmarks, placed[5].landmarks, 1e-3)


def test_any_box_gets_an_answer(detector):
    assert isinstance(detector, FaceDetector) and isinstance(detector, LandmarkModel)
    blank, boxes = np.zeros((60, 60), np.uint8), [(5, 5, 50, 50), (900, -900, 40, 40), (9, 9, 0, 0), (0, 0, 1e4, 1e4)]
    assert detector.place_landmarks(blank, []) == []
    landmarks = np.array([face.landmarks for face in detector.place_landmarks(blank, [Face(b, 0) for b in boxes])])
    assert landmarks.shape == (4, 68, 2) and np.isfinite(landmarks).all()


def test_without_refinement_the_scores_stay(detector, samples):
    rough, image = detector.without_refinement(), samples[0]["image"]
    assert detector.has_landmarks and not rough.has_landmarks
    (face,) = rough.detect(image)
    assert face.score == detector.detect(image)[0].score and not face.landmarks


def test_the_thresholds_come_from_the_file(detector, samples, tmp_path):
    def saved(**changes):
        ComponentDetector(replace(detector.cascade, **changes)).save(tmp_path / "changed.npz")
        return Detector.load(tmp_path / "changed.npz").detect(samples[0]["image"])

    (face,) = saved()
    stages = [
        SuppressionStage(1) if isinstance(stage, SuppressionStage) else stage for stage in detector.cascade.stages
    ]
    assert len(saved(stages=tuple(stages))) > 2
    views = tuple(replace(view, zero=view.zero - view.unit / 4) for view in detector.cascade.views)
    assert saved(views=views)[0].score == pytest.approx(face.score + 0.25, abs=1e-4)


def test_the_scanners_tiles_leave_no_seams(detector, samples, monkeypatch):
    image = np.tile(samples[0]["image"], (3, 3))
    whole = detector.detect(image)
    monkeypatch.setattr(scanner, "_TILE", 11)
    assert len(detector.detect(image)) == len(whole) == 9


def test_running_a_model_loads_no_training_or_rendering_module():
    code = """
import sys, numpy
from facewright.models.detector import Detector
from facewright.models.stored import import_all_models
import_all_models()
Detector.load().detect(numpy.zeros((60, 60), "u1"))
print([name for name in sys.modules if name.startswith(("facewright.train", "facewright.synth", "sklearn"))])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
