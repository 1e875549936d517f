import numpy as np
import pytest

import facewright
from facewright import Part

GROUPS = "hair", "glasses", "hats", "masks", "hands", "makeup", "occluders", "effects", "background"
CLOSE = [*(f"{group}=none" for group in GROUPS), "camera=fixed", "expression=none", "heads.images=1", "shape.age=30"]
CLOSE += ["camera.width=400", "camera.height=400", "camera.face_size=1", "labels.maps=[albedo,segmentation]"]
CLOSE += ["pose=frontal", "eyes.color=0", "eyes.pupil=0.3", "skin.tone=0", "shape.asian=0", "shape.spread=0"]
EYES = Part.RIGHT_EYE, Part.LEFT_EYE


def test_the_iris_points_lie_on_the_rendered_pupil_and_on_the_iris_edge():
    turned = "pose.yaw_deg=-12..12", "pose.roll_deg=-5..5", "expression.gaze_yaw_deg=-8..8", "count=5"
    for sample in facewright.faces(*CLOSE, *turned):
        red, _, blue = np.moveaxis(sample["albedo"].astype(int), -1, 0)
        for part, (pupil, left, _, right, _) in zip(EYES, np.array(sample["faces"][0]["iris"]), strict=True):
            on_eye = sample["segmentation"] == part
            assert np.argwhere(on_eye & (blue < 25))[:, ::-1].mean(0) + 0.5 == pytest.approx(pupil, abs=0.8)
            columns = np.flatnonzero((on_eye & (blue > red + 6)).any(0))
            assert [columns.min(), columns.max() + 1] == pytest.approx([right[0], left[0]], abs=1.5)


def test_gaze_is_the_way_that_the_iris_faces_in_camera_axes():
    (face,) = facewright.faces(*CLOSE, "expression.gaze_yaw_deg=20", "expression.gaze_pitch_deg=10")[0]["faces"]
    in_head = np.array(face["gaze"]) @ face["rotation"]
    assert np.linalg.norm(face["gaze"], axis=1) == pytest.approx(1, abs=1e-6)
    assert (
        pytest.approx(np.array([[20, 10]] * 2), abs=0.01)
        == np.degrees([np.arctan2(in_head[:, 0], in_head[:, 2]), np.arcsin(in_head[:, 1])]).T
    )
    # The cornea's apex stands out of the iris's ring along the line of sight: to the image's right, and up.
    iris = np.array(face["iris"])
    assert (np.sign(iris[:, 0] - iris[:, 1:].mean(1)) == np.sign(face["gaze"])[:, :2]).all()


def test_eye_openness_is_the_rendered_gap_between_the_lids():
    for sample in facewright.faces(*CLOSE, "expression.blink=[0,0.5,1]"):
        (face,) = sample["faces"]
        metres_per_px = face["translation"][2] / sample["camera"]["matrix"][0][0]
        for part, openness, iris in zip(EYES, face["eye_openness"], face["iris"], strict=True):
            rendered = (sample["segmentation"][:, int(iris[0][0])] == part).sum() * metres_per_px
            assert openness == pytest.approx(rendered, abs=0.0011)
    assert face["eye_openness"] == [0, 0]
