import numpy as np
import pytest

import facewright
from facewright import Part
from facewright.core.face_points import MIRRORED_LANDMARKS, POINT_NAMES, mirrored_name
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Look, Shape
from facewright.synth.heads.template import ASSET, template

BARE = [
    f"{group}=none"
    for group in (
        "hair",
        "facial_hair",
        "glasses",
        "hats",
        "masks",
        "headphones",
        "earrings",
        "makeup",
        "occluders",
        "effects",
    )
]
CLOSE = ["pose=frontal", "camera=fixed", "camera.width=200", "camera.height=240", "labels=all", "heads.images=1"]


def test_the_asset_is_small():
    assert len(ASSET.read_bytes()) < 10_000_000


def test_the_mean_heads_points_are_symmetric():
    mean = template()
    points, landmarks = mean.points.locate(mean.vertices), mean.landmarks.locate(mean.vertices)
    swapped = [POINT_NAMES.index(mirrored_name(name)) for name in POINT_NAMES]
    assert points[swapped] * (-1, 1, 1) == pytest.approx(points, abs=3e-4)
    assert landmarks[list(MIRRORED_LANDMARKS)] * (-1, 1, 1) == pytest.approx(landmarks, abs=3e-4)


def test_people_differ_and_have_human_proportions():
    heads = [BuiltinPopulation().head(k, Look((0, k), 128)) for k in range(40)]
    eyes = np.array([head.points.locate(head.mesh.vertices)[:2] for head in heads])
    distances = 1000 * (eyes[:, 1, 0] - eyes[:, 0, 0])
    assert eyes.mean(1) == pytest.approx(0, abs=1e-6)
    assert 57 < distances.mean() < 65
    assert 1 < distances.std() < 4


def test_children_have_smaller_heads():
    child, adult = (BuiltinPopulation().head(0, Look(shape=Shape(age=age))) for age in (4, 30))
    chins = [head.landmarks.locate(head.mesh.vertices)[8, 1] for head in (child, adult)]
    assert 0.6 < chins[0] / chins[1] < 0.9


def test_points_lie_on_the_parts_that_they_name():
    parts = {"right_eye": Part.RIGHT_EYE, "left_eye": Part.LEFT_EYE, "nose": Part.NOSE, "right_cheek": Part.SKIN}
    parts |= {"left_eyebrow": Part.LEFT_EYEBROW, "upper_lip": Part.UPPER_LIP, "lower_lip": Part.LOWER_LIP}
    for sample in facewright.faces(*BARE, *CLOSE, "expression=none", "count=12"):
        points = sample["faces"][0]["points"]
        assert {name: sample["segmentation"][int(points[name][1]), int(points[name][0])] for name in parts} == parts


@pytest.mark.parametrize(
    ("override", "part"),
    [
        ("hair.chance=1", Part.HAIR),
        ("glasses.chance=1", Part.GLASSES),
        ("hats.chance=1", Part.HAT),
        ("facial_hair.chance=1", Part.FACIAL_HAIR),
        ("occluders.chance=1", Part.OCCLUDER),
        ("expression.mouth_open=1", Part.TEETH),
    ],
)
def test_each_kind_of_variety_can_be_switched_on_and_off(override, part):
    base = [*BARE, *CLOSE, "expression=none", "facial_hair.density=1", "count=3"]
    assert all((sample["segmentation"] == part).sum() < 15 for sample in facewright.faces(*base))
    assert all((sample["segmentation"] == part).sum() > 40 for sample in facewright.faces(*base, override))


def test_a_blink_shuts_the_eyes():
    opened, shut = facewright.faces(*BARE, *CLOSE, "expression=none", "expression.blink=[0,1]")
    assert (shut["segmentation"] == Part.LEFT_EYE).sum() < 0.15 * (opened["segmentation"] == Part.LEFT_EYE).sum()


def test_gaze_moves_the_pupils_the_way_that_it_says():
    def pupils_x(sample):
        eyes = np.isin(sample["segmentation"], (Part.RIGHT_EYE, Part.LEFT_EYE))
        return np.nonzero(eyes & (sample["albedo"].max(2) < 30))[1].mean()

    right, left = facewright.faces(*BARE, *CLOSE, "expression=none", "expression.gaze_yaw_deg=[-20,20]")
    assert pupils_x(left) - pupils_x(right) > 4


def test_nothing_shows_through_the_skin():
    """The mouth's lining, the teeth and the eyeballs appear only between the lips and the lids."""
    for sample in facewright.faces(*BARE, *CLOSE, "expression=lively", "count=120"):
        marks = np.array(sample["faces"][0]["landmarks"])
        for parts, around in (((Part.MOUTH, Part.TEETH), marks[48:]), ((Part.RIGHT_EYE,), marks[36:42])):
            pixels = np.argwhere(np.isin(sample["segmentation"], parts))[:, ::-1] + 0.5
            assert ((pixels > around.min(0) - 3) & (pixels < around.max(0) + 3)).all()


def test_skin_tone_runs_from_light_to_dark():
    samples = facewright.faces(*BARE, *CLOSE, "skin.tone=0..1/0.25")
    levels = [sample["albedo"][sample["segmentation"] == Part.SKIN].mean() for sample in samples]
    assert levels == sorted(levels, reverse=True)
    assert levels[0] > 170 and levels[-1] < 65
