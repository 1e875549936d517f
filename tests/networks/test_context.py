"""The support that clear faces give to doubtful ones, and the tight box at an image's edge."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facewright
from facewright.core.boxes import clipped
from facewright.models.face import Face
from facewright.models.loading import load_detector
from facewright.models.networks.context import MOST_SUPPORT, support

DOUBTFUL = Face((0, 0, 20, 20), -0.2)
SIDES, PLACES = st.floats(4, 400), st.floats(-500, 500)
FACES = st.lists(
    st.builds(lambda x, y, side, score: Face((x, y, side, side), score), PLACES, PLACES, SIDES, st.floats(-2, 2))
)


@pytest.mark.parametrize(
    ("other", "gain"),
    [
        (Face((100, 0, 20, 20), 1), 0.25),
        (Face((100, 0, 20, 20), -0.1), 0),  # it is no face itself
        (Face((2, 2, 20, 20), 1), 0),  # it is the same face
        (Face((100, -30, 80, 80), 1), 0),
        (Face((100, 200, 20, 20), 1), 0),
    ],
)
def test_only_a_clear_neighbour_of_like_size_and_height_supports_a_face(other, gain):
    assert support([DOUBTFUL], [other]) == pytest.approx([gain], abs=1e-3)


@given(FACES, FACES)
def test_support_is_bounded(faces, others):
    gains = support(faces, others)
    assert gains.shape == (len(faces),)
    assert ((gains >= 0) & (gains < MOST_SUPPORT)).all()


def test_a_threshold_only_cuts_the_curve_of_a_crowd():
    image = facewright.faces("crowd.faces=12", "camera.width=256", "camera.height=192", "effects=rough")[0]["image"]
    detector = load_detector(None)
    curve = np.array([face.score for face in detector.detect(image, min_face=14, threshold=-1)])
    for threshold in (-0.6, 0, 0.6):
        scores = [face.score for face in detector.detect(image, min_face=14, threshold=threshold)]
        assert len(scores) >= 4
        assert scores == pytest.approx(curve[curve >= threshold].tolist(), abs=0.1)  # the voting cells differ


def test_a_box_is_clipped_to_the_image():
    assert clipped(np.array([[-5.0, 90, 20, 30]]), (100, 200, 3)).tolist() == [[0, 90, 15, 10]]
