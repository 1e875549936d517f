import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facewright
from facewright import Part
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance.organs.teeth import Dentition
from facewright.synth.heads.builtin import BuiltinPopulation, anatomy
from facewright.synth.heads.head import Stance
from facewright.synth.heads.lips import lip_gaps_m
from facewright.synth.heads.look import Look, Shape, Teeth
from facewright.synth.heads.template import template
from facewright.synth.render.transform import Transform
from facewright.synth.scene.expression import Expression

GROUPS = "hair", "facial_hair", "glasses", "hats", "masks", "hands", "makeup", "occluders", "effects", "background"
BARE = [*(f"{group}=none" for group in GROUPS), "pose=frontal", "camera=fixed", "expression=none", "heads.images=1"]
STILL = Transform(np.eye(3), np.zeros(3))
BANDS = template().vertices[anatomy().teeth_bands]

shares = st.floats(0, 1)


def person(seed=0, age=30):
    return BuiltinPopulation().head(seed, Look((seed,), 128, Shape(age=age)))


def expressing(head, seed=0, **expression):
    return head.expressing(Expression(**expression).weights(np.random.default_rng(seed)))


def marks_mm(head):
    return 1000 * head.landmarks.locate(head.mesh.vertices)


def crowns_mm(**teeth):
    """The (row, side, tooth, vertex, 3) places of the crowns on the mean head."""
    mesh = Dentition(Look(teeth=Teeth(**teeth))).mesh(BANDS, np.ones(3, np.float32))
    return 1000 * mesh.vertices[np.unique(mesh.triangles[mesh.material_ids == 0])].reshape(2, 2, 6, -1, 3)


def test_a_broad_smile_has_human_proportions():
    changes = []
    for seed in range(12):
        head = person(seed)
        before, after = marks_mm(head), marks_mm(expressing(head, seed, smile=1))
        changes.append(after - before)
    mean = np.mean(changes, axis=0)
    assert 12 < mean[54, 0] - mean[48, 0] < 18  # wider
    assert 6 < mean[54, 1] < 11  # up
    assert -12 < mean[54, 2] < -7  # and back
    assert 1 < (mean[57, 1] - mean[66, 1]) < 3  # the lower lip thins
    assert 1 < mean[46, 1] < 3  # the lower lid rises
    assert np.std(np.array(changes)[:, 54, 0]) > 0.7  # and people differ


@given(st.integers(0, 999), st.floats(2, 90), shares, shares, shares)
def test_the_lips_never_cross(seed, age, strength, smile, mouth_open):
    head = expressing(person(seed, age), seed, strength=strength, smile=smile, mouth_open=mouth_open, blink=0.1)
    assert min(lip_gaps_m(head.mesh.vertices, head.landmarks)) > -1e-7


@pytest.mark.parametrize(
    ("mouth_open", "box_px", "bands", "separate"), [(0, 60, 0, 0), (0, 300, 0, 0), (1, 60, 1, 0), (1, 300, 0, 1)]
)
def test_a_view_gets_only_the_teeth_that_it_can_show(mouth_open, box_px, bands, separate):
    head = expressing(person(), mouth_open=mouth_open).completed(Stance({}, STILL, STILL, box_px))
    assert (head.mesh.material_ids == 3).sum() == bands * (template().tissues == Tissue.TEETH).sum()
    assert sum(mesh.materials[0].part is Part.TEETH for mesh in head.attire) == separate


def test_only_the_lower_teeth_follow_the_jaw_and_none_follow_the_lips():
    head, (upper, lower) = person(), anatomy().teeth_bands
    moved = head.expressing({"jawOpen": 0.5, "mouthSmileLeft": 1}).mesh.vertices - head.mesh.vertices
    assert not moved[upper].any()
    assert moved[lower, 1].min() == pytest.approx(-0.016, abs=0.003)
    assert not (head.expressing({"mouthPucker": 1}).mesh.vertices - head.mesh.vertices)[lower].any()


def test_teeth_have_human_sizes_and_the_gap_and_crookedness_asked_for():
    even, gapped, crooked = crowns_mm(), crowns_mm(gap=1), crowns_mm(crookedness=1)
    assert np.ptp(even[0, 1, 0, :, 0]) == pytest.approx(8.6, abs=0.6)
    assert np.ptp(even[1, 1, 0, :, 0]) == pytest.approx(5.3, abs=0.6)
    assert gapped[0, 1, 0, :, 0].min() - gapped[0, 0, 0, :, 0].max() == pytest.approx(2, abs=0.4)
    lopsided = [np.abs(each[:, 0].mean(2) * (-1, 1, 1) - each[:, 1].mean(2)).max() for each in (even, crooked)]
    assert lopsided[0] < 0.3 < 0.6 < lopsided[1]


def test_a_laugh_shows_bright_teeth_over_a_dark_mouth_even_on_a_small_face():
    laugh = "expression.smile=1", "expression.mouth_open=0.6", "labels.maps=[segmentation]", "count=6"
    for sample in facewright.faces(*BARE, *laugh, "light=plain", "skin.tone=0.5", "shape.age=30"):
        grey = sample["image"].mean(2)
        teeth, mouth, skin = (grey[sample["segmentation"] == part] for part in (Part.TEETH, Part.MOUTH, Part.SKIN))
        assert len(teeth) > 40
        assert np.percentile(teeth, 80) > 1.15 * np.median(skin)
        assert np.median(mouth) < 0.7 * np.median(skin)


def test_each_open_lip_keeps_its_own_label():
    close = "camera.width=300", "camera.height=300", "labels.maps=[segmentation]", "count=3"
    for sample in facewright.faces(*BARE, *close, "expression.mouth_open=0.8"):
        marks, parts = np.array(sample["faces"][0]["landmarks"]), sample["segmentation"]
        middle = parts[:, int(marks[61, 0]) : int(marks[63, 0])]
        between = marks[[62, 66], 1].mean()
        assert np.nonzero(middle == Part.UPPER_LIP)[0].max() < between < np.nonzero(middle == Part.LOWER_LIP)[0].min()
