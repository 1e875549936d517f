import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facewright.synth.heads.builtin import anatomy
from facewright.synth.heads.face_sliders import ANCESTRY, MALE, SLIDERS
from facewright.synth.heads.look import Look, Shape
from facewright.synth.heads.sculpting import sculpt
from facewright.synth.heads.template import template

MIRRORED = [(36, 45), (48, 54), (31, 35), (4, 12), (17, 26), (8, 8), (30, 30)]


def landmarks_mm(seed=0, **shape):
    vertices = template().vertices.copy()
    sculpt(vertices, anatomy(), Look((seed,), shape=Shape(**shape)), np.zeros(len(SLIDERS)))
    return 1000 * template().landmarks.locate(vertices)


def unevenness_mm(points):
    return max(np.abs(points[left] * (-1, 1, 1) - points[right]).max() for right, left in MIRRORED)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.floats(1, 100))
def test_only_asymmetry_makes_the_sides_differ(seed, age):
    assert unevenness_mm(landmarks_mm(seed, age=age, asymmetry=0)) < 0.05
    assert 0.3 < unevenness_mm(landmarks_mm(seed, age=age)) < 12


def test_age_thins_the_lips_and_lowers_the_jowls():
    young, old = landmarks_mm(age=25, asymmetry=0), landmarks_mm(age=80, asymmetry=0)
    assert (young[51, 1] - young[57, 1]) - (old[51, 1] - old[57, 1]) > 2
    assert young[5, 1] - old[5, 1] > 1


def test_the_face_wanders_between_outfits_by_less_than_people_differ():
    def shaped(individual, **keys):
        vertices = template().vertices.copy()
        sculpt(vertices, anatomy(), Look(**keys), individual)
        return 1000 * template().landmarks.locate(vertices)

    typical, other = np.zeros(len(SLIDERS)), np.random.default_rng(0).standard_normal(len(SLIDERS))
    assert (shaped(typical, outfit=(1,)) == shaped(typical)).all()
    wandered = (shaped(typical, outfit=(1,), change=1) - shaped(typical)).std()
    assert 0.1 < wandered < 0.5 * (shaped(other) - shaped(typical)).std()


def test_the_tables_of_sex_and_ancestry_name_sliders_and_keep_the_mean_face():
    assert {*MALE, *ANCESTRY} <= set(SLIDERS)
    assert np.sum(list(ANCESTRY.values()), axis=1) == pytest.approx(0, abs=1e-9)
