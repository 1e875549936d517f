import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from facewright.synth.scene.pose import Pose

AHEAD, NOSE, CROWN, FACES_LEFT = np.array([0.0, 0, 1]), [0, 0, 1], [0, 1, 0], [1, 0, 0]
angles = st.floats(-80, 80)


@pytest.mark.parametrize(
    ("pose", "in_head", "in_camera"),
    [
        (Pose(), FACES_LEFT, [1, 0, 0]),
        (Pose(), NOSE, [0, 0, -1]),
        (Pose(yaw_deg=90), NOSE, [1, 0, 0]),
        (Pose(pitch_deg=90), NOSE, [0, -1, 0]),
        (Pose(roll_deg=90), CROWN, [1, 0, 0]),
    ],
)
def test_signs(pose, in_head, in_camera):
    assert pose.rotation(AHEAD) @ in_head == pytest.approx(in_camera)


@given(angles, angles, angles)
def test_yaw_is_applied_first_and_roll_last(yaw, pitch, roll):
    turn = Rotation.from_euler("yxz", [yaw, -pitch, -roll], degrees=True).as_matrix()
    assert Pose(yaw, pitch, roll).rotation(AHEAD) == pytest.approx(np.diag([1, -1, -1]) @ turn)


@given(st.floats(-1, 1), st.floats(-1, 1))
def test_a_frontal_head_faces_the_camera_from_anywhere(x, y):
    sight = np.array([x, y, 1]) / np.linalg.norm([x, y, 1])
    assert Pose().rotation(sight) @ NOSE == pytest.approx(-sight)
