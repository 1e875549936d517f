"""Grids and audits show pairs: images that differ in one thing, and in nothing else."""

import pickle
from dataclasses import asdict

import numpy as np
import pytest

import facewright
from facewright import InputError

SMALL = "camera.width=48", "camera.height=48"
AUDIT = "task=audit", *SMALL


def drawn(dataset, index):
    """Every key's value for one sample, with the seeds of all the details that have no key."""
    at, seed = dataset.sweep.position(index), dataset.sweep.seed
    groups = dataset.scene.draw("head", at.look_cell, seed, at.person)
    groups |= dataset.scene.draw("view", at.view_cell, seed, 0, at.view)
    groups |= dataset.scene.draw("image", at.image_cell, seed, 0, *at.image_keys)
    values = {f"{name}.{key}": value for name, group in groups.items() for key, value in asdict(group).items()}
    return values | {"seeds": (at.person, at.view, at.appearance, at.image_keys)}


@pytest.mark.parametrize(
    ("key", "steps"),
    [
        ("light.intensity", (0.2, 0.9)),
        ("effects.blur_px", (0, 2)),
        ("pose.yaw_deg", (0, 40)),
        ("skin.tone", (0.1, 0.9)),
    ],
)
def test_a_cell_of_a_grid_is_the_image_that_its_constant_gives(key, steps):
    """Only the second axis makes the datasets grids, in which each step is the first cell of its own."""
    common = *SMALL, "heads.count=2", "redraw.look=[clothes]", "pose.roll_deg=[0,9]"
    grid = facewright.faces(*common, f"{key}={list(steps)}")
    cells = {drawn(grid, n)[key]: grid[n] for n in range(4, 8) if drawn(grid, n)["pose.roll_deg"] == 0}
    for step in steps:
        alone = facewright.faces(*common, f"{key}={step}")[2]
        np.testing.assert_array_equal(cells[step].pop("image"), alone.pop("image"))
        assert cells[step] == alone


def test_without_pairing_each_cell_has_its_own_draws():
    for paired, count in (("true", 1), ("false", 4)):
        grid = facewright.faces("light.intensity=[0.2,0.9]", "pose.yaw_deg=[0,40]", f"paired={paired}")
        assert len({drawn(grid, index)["light.azimuth_deg"] for index in range(4)}) == count


def test_each_image_of_an_audit_differs_from_its_baseline_only_in_its_factor():
    audit = facewright.faces("task=audit")
    size, factors = len(audit.sweep.conditions), set()
    assert len(audit) == 40 * 2 * size
    for scene in (0, 1, 5):
        baseline = drawn(audit, scene * size)
        assert baseline["seeds"][0] == scene // 2
        for index in range(scene * size + 1, (scene + 1) * size):
            labels = audit.sweep.labels(index)["audit"]
            changes = dict(zip(labels["factor"].split(","), map(float, labels["level"].split(",")), strict=True))
            assert labels["scene"] == scene and drawn(audit, index) == baseline | changes
            factors.add(labels["factor"])
    assert factors >= {
        *("skin.tone", "shape.age", "shape.sex", "light.intensity", "light.azimuth_deg", "pose.yaw_deg"),
        *("camera.face_size", "glasses.chance", "masks.chance", "effects.blur_px", "skin.tone,light.intensity"),
    }


def test_a_pair_shares_the_pixels_and_the_labels_that_its_factor_does_not_touch():
    keys = "skin.tone", "glasses.chance", "masks.chance", "light.intensity", "pose.yaw_deg"
    levels = zip(keys, (1, 1, 1, 0.1, 30), strict=True)
    chosen = f"audit.only=[{','.join(keys)}]", *(f"audit.factors.{key}=[{level}]" for key, level in levels)
    audit = facewright.faces(*AUDIT, *chosen, "audit.crossed=[]", "effects=none", "labels.maps=[instances]")
    baseline, *changed = audit[6:12]
    assert [sample["audit"] for sample in (baseline, changed[3])] == [
        {"scene": 1, "factor": "baseline", "level": ""},
        {"scene": 1, "factor": "light.intensity", "level": "0.1"},
    ]
    for key, sample in zip(keys, changed, strict=True):
        face, before = sample["faces"][0], baseline["faces"][0]
        assert (sample["camera"], face["head"]) == (baseline["camera"], before["head"])
        assert sample["lights"][1:] == baseline["lights"][1:]
        assert (sample["lights"][0] == baseline["lights"][0]) == (key != "light.intensity")
        assert (face["landmarks"] == before["landmarks"]) == (key != "pose.yaw_deg")
        differs = (sample["image"] != baseline["image"]).any(axis=2)
        people = np.pad(sample["instances"] + baseline["instances"] > 0, 3)
        near = np.lib.stride_tricks.sliding_window_view(people, (7, 7)).any(axis=(2, 3))
        assert (~near).sum() > 200 and not differs[~near].any(), key
        assert differs.any()


def test_any_key_can_be_a_factor_and_the_dataset_pickles():
    own = (
        "audit.factors.light.shadows=[false]",
        "audit.factors.hair.length=0..1/0.5",
        "audit.crossed=[hair.length,light.shadows]",
    )
    audit = facewright.faces(*SMALL, *own, "heads.count=2", "heads.images=1")
    levels = [audit.sweep.labels(index)["audit"]["level"] for index in range(len(audit))]
    assert levels == ["", "false", "0", "0.5", "1", "0,false", "0.5,false", "1,false"] * 2
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(audit))[13]["image"], audit[13]["image"])
    assert drawn(audit, 13)["hair.length"] == 0


def test_a_dropped_factor_takes_its_grid_along():
    factors = {each.factor for each in facewright.faces(*AUDIT, "audit.factors.skin.tone=null").sweep.conditions}
    assert "light.intensity" in factors and not any("skin" in factor for factor in factors)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("pose.yaw_deg=[0,30]", "give these steps as audit.factors.pose.yaw_deg"),
        ("audit.factors.pose.yaw_deg=0..30", "write its levels as"),
        ("audit.factors.pose.yaw=[1]", "audit.factors.pose.yaw is not a setting"),
        ("audit.factors.skn.tone=[1]", "no such group"),
        ("audit.factors.skin.tone=[7]", r"audit.factors.skin.tone=\[7\]"),
        ("audit.only=[hair.length]", "hair.length is no factor"),
        ("audit.only=[]", "no factor left"),
        ("audit.crossed=[skin.tone]", "expected pairs"),
        ("audit.factors.skin.tone=0..1/0.0001", "the limit is 10,000"),
    ],
)
def test_a_bad_factor_is_refused(override, message):
    with pytest.raises(InputError, match=message):
        facewright.faces(*AUDIT, override)


def test_an_audit_changes_the_face_size_of_a_scattered_crowd():
    scene = "crowd.layout=scattered", "camera.face_size=0.5..0.7", "camera.width=64", "camera.height=64"
    _, small, large = facewright.faces(*scene, "audit.factors.camera.face_size=[0.2,0.4]", "count=3")
    assert [sample["faces"][0]["box"][2] / 64 for sample in (small, large)] == pytest.approx([0.2, 0.4], rel=0.05)
