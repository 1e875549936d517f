from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import facewright
from facewright import Part
from facewright.synth.heads.appearance.organs.eyeball import iris_darkness
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.eyes import gaze_rotation
from facewright.synth.heads.look import Eyes, Look, Shape, Skin
from facewright.synth.heads.model_preset import Preset
from facewright.synth.heads.morphable import MorphablePopulation
from facewright.synth.heads.template import template
from facewright.synth.render.transform import Transform
from facewright.synth.scene.expression import Expression

BARE = [
    f"{group}=none"
    for group in ("hair", "glasses", "hats", "masks", "headphones", "earrings", "occluders", "effects", "background")
]
UPPER_LIDS, LOWER_LIDS = [37, 38, 43, 44], [41, 40, 47, 46]

angles, shares = st.floats(-30, 30), st.floats(0, 1)
heads = st.builds(
    lambda seed, age: BuiltinPopulation().head(seed, Look((seed,), 128, Shape(age=age))),
    st.integers(0, 999),
    st.floats(1, 90),
)


def expressing(head, seed=0, **expression):
    return head.expressing(Expression(**expression).weights(np.random.default_rng(seed)))


def check_gaze(head, yaw, pitch, blink):
    turned = expressing(head, gaze_yaw_deg=yaw, gaze_pitch_deg=pitch, blink=blink)
    assert list(head.eyeballs) == ["Right", "Left"]
    for eyeball in head.eyeballs.values():
        after, before = (each.mesh.vertices[eyeball].astype(float) for each in (turned, head))
        rotation, misfit = Rotation.align_vectors(after - after.mean(0), before - before.mean(0))
        x, y, z = rotation.apply([0, 0, 1])
        assert np.degrees([np.arctan2(x, z), np.arcsin(y)]) == pytest.approx([yaw, pitch], abs=0.01)
        assert misfit < 1e-5


@given(heads, angles, angles, shares)
def test_the_eyeballs_turn_by_the_angles_asked_for(head, yaw, pitch, blink):
    check_gaze(head, yaw, pitch, blink)


def test_the_eyeballs_of_a_model_without_shapes_for_gaze_turn_too(head_files):
    mean = template()
    head_files.mesh("mean.obj", mean.vertices)
    head_files.mesh("id0.obj", mean.vertices + mean.features[0])
    landmarks = mean.landmarks.corners[np.arange(68), mean.landmarks.weights.argmax(axis=1)].tolist()
    preset = Preset("mean.obj", "id*.obj", landmarks=landmarks, materials={"tissue1": "eye"})
    head = MorphablePopulation(head_files.folder, preset).head(0, Look())
    check_gaze(head, 30, -30, 0)
    assert len(head.expression_names) == 8
    assert replace(head, eyeballs={}).expression_names == []


def test_the_label_of_gaze_is_the_share_of_30_degrees_even_in_a_blink():
    asked = "expression.gaze_yaw_deg=27", "expression.gaze_pitch_deg=-30", "expression.blink=0.5"
    weights = facewright.faces(*asked)[0]["faces"][0]["expression"]
    looks = {name: weight for name, weight in weights.items() if "Look" in name and weight}
    assert looks == {"eyeLookOutLeft": 0.9, "eyeLookInRight": 0.9, "eyeLookDownLeft": 1, "eyeLookDownRight": 1}


@given(heads, st.integers(0, 99), shares, shares, angles)
def test_the_lids_close_steadily_and_meet(head, seed, strength, smile, pitch):
    gaps = []
    for blink in np.linspace(0, 1, 6):
        blinking = expressing(head, seed, strength=strength, smile=smile, gaze_pitch_deg=pitch, blink=blink)
        marks = head.landmarks.locate(blinking.mesh.vertices)
        gaps.append(marks[UPPER_LIDS] - marks[LOWER_LIDS])
    assert np.diff(gaps, axis=0)[..., 1].max() < 1e-7
    assert np.abs(gaps[-1]).max() < 1e-7


def test_half_a_blink_halves_the_gap():
    samples = facewright.faces("expression=none", "expression.blink=[0,0.5]")
    opened, half = (np.array(sample["faces"][0]["landmarks_3d"])[:, 1] for sample in samples)
    assert half[UPPER_LIDS] - half[LOWER_LIDS] == pytest.approx((opened[UPPER_LIDS] - opened[LOWER_LIDS]) / 2, abs=1e-6)


def test_no_eyeball_shows_through_shut_lids():
    close = "pose=frontal", "camera=fixed", "camera.face_size=0.9", "camera.width=200", "camera.height=200"
    shut = "expression=lively", "expression.blink=1", "heads.images=1", "count=24", "labels.maps=[segmentation]"
    for sample in facewright.faces(*BARE, *close, *shut):
        assert np.isin(sample["segmentation"], (Part.RIGHT_EYE, Part.LEFT_EYE)).sum() < 25  # open eyes have about 400


def test_no_lids_or_lips_are_labelled_as_crossed():
    faces = facewright.faces(*BARE, "expression=lively", "count=100", "camera.width=16", "camera.height=16")
    heights = np.array([sample["faces"][0]["landmarks_3d"] for sample in faces])[..., 1]
    gaps = heights[:, [*UPPER_LIDS, 61, 62, 63]] - heights[:, [*LOWER_LIDS, 67, 66, 65]]
    assert gaps.min() == 0
    assert gaps[:, -2].max() > 0.01


@given(st.floats(-28, 28), st.floats(-28, 28), st.floats(-40, 40))
def test_full_eye_contact_aims_the_gaze_at_the_camera(yaw, pitch, roll):
    toward = Rotation.from_euler("xy", (-pitch, yaw), degrees=True)
    rotation = (
        np.diag([1, -1, -1]) @ Rotation.from_euler("z", roll, degrees=True).as_matrix() @ toward.inv().as_matrix()
    )
    looking = Expression(gaze_yaw_deg=9, eye_contact=1).seen_from(Transform(rotation, np.array([0, 0, 1.0])))
    sight = gaze_rotation(looking.weights(np.random.default_rng(0)), "Left")[:, 2]
    assert rotation @ sight == pytest.approx([0, 0, -1], abs=1e-3)


def test_most_eyes_are_brown_and_light_ones_go_with_light_skin():
    colors = np.linspace(0, 1, 21)
    darkness = np.array([[iris_darkness(Look(skin=Skin(t), eyes=Eyes(c))) for c in colors] for t in colors])
    assert 0.75 < (darkness >= 0.4).mean() < 0.9
    assert darkness[0].tolist() == colors.tolist()
    assert darkness[10:].min() >= 0.4


def test_the_eyeballs_stay_inside_the_corners_of_old_squinting_eyes():
    close = "pose=frontal", "camera=fixed", "camera.face_size=0.9", "camera.width=300", "camera.height=300"
    old = "shape.age=75", "expression.smile=0..1", "heads.images=1", "count=12", "labels.maps=[segmentation]"
    for sample in facewright.faces(*BARE, *close, *old):
        marks = np.array(sample["faces"][0]["landmarks"])
        columns = np.nonzero(np.isin(sample["segmentation"], (Part.RIGHT_EYE, Part.LEFT_EYE)))[1] + 0.5
        assert marks[36, 0] - 5 < columns.min(initial=150) and columns.max(initial=150) < marks[45, 0] + 5
