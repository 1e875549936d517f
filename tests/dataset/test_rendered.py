import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import facewright


def same(one, other):
    np.testing.assert_equal(one, other)


def test_a_sample_does_not_depend_on_what_was_read_before():
    dataset, other = facewright.faces("sweep=grid"), facewright.faces("seed=1", "camera.width=60")
    in_order = dataset[25:31]
    for index in (30, 25, 29, 26):
        other[index]
        same(dataset[index], in_order[index - 25])


def test_changing_a_sample_leaves_the_dataset_alone():
    dataset = facewright.faces("labels=all")
    first, before = dataset[0], pickle.loads(pickle.dumps(dataset[0]))
    first["faces"][0]["points"]["nose"][0] = first["depth"][:] = first["image"][:] = 0
    same(dataset[0], before)


def test_workers_and_threads_give_the_same_samples():
    dataset = facewright.faces("count=20")
    expected = list(dataset)
    assert len(pickle.dumps(dataset)) < 20_000
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes, ThreadPoolExecutor(3) as threads:
        same(list(processes.map(dataset.__getitem__, range(20), chunksize=5)), expected)
        same(list(threads.map(dataset.__getitem__, range(20))), expected)


def test_indexing():
    dataset = facewright.faces("count=3")
    same(dataset[-1], dataset[np.int64(2)])
    with pytest.raises(IndexError):
        dataset[3]


@pytest.mark.parametrize(
    "change", ["light=harsh", "light.azimuth_deg=10", "effects=rough", "background=none", "hats.chance=1"]
)
def test_one_group_leaves_the_others_draws_alone(change):
    for before, after in zip(facewright.faces("count=4"), facewright.faces("count=4", change), strict=True):
        assert (before["image"] != after["image"]).any()
        assert before["faces"][0]["points"] == after["faces"][0]["points"]


def test_a_grid_holds_every_combination():
    dataset = facewright.faces("pose.yaw_deg=-30..30/30", "light.azimuth_deg=[-50,50]", "heads.count=2")
    cells = [(s["faces"][0]["head"], s["faces"][0]["yaw_deg"], s["lights"][0]["azimuth_deg"]) for s in dataset]
    assert cells == [(f"builtin-000{h}", y, a) for h in (0, 1) for y in (-30, 0, 30) for a in (-50, 50)]


def test_random_draws_take_a_fresh_head_every_few_images():
    assert len({sample["faces"][0]["head"] for sample in facewright.faces("count=40")}) == 5


def test_chances_are_what_they_say():
    dataset = facewright.faces("count=300", "heads.images=1", "camera.width=16", "camera.height=16", "labels=points")
    traits = [sample["faces"][0]["traits"] for sample in dataset]
    for name, chance in {"glasses": 0.18, "hat": 0.1, "facial_hair": 0.2, "makeup": 0.2, "hair": 0.97}.items():
        assert np.mean([person[name] > 0 for person in traits]) == pytest.approx(chance, abs=0.07)


@pytest.mark.parametrize("people", ["heads.count=null", "heads.count=7"])
def test_splits_share_no_identity_even_in_a_crowd(people):
    overrides = "splits=standard", "count=40", "crowd.faces=2", "heads.images=1", people
    splits = [facewright.faces(*overrides, split=name) for name in ("train", "validation", "test")]
    assert [len(split) for split in splits] == [32, 4, 4]
    for label in ("head", "identity"):
        seen = [{str(face[label]) for sample in split for face in sample["faces"]} for split in splits]
        assert sum(map(len, seen)) == len(set.union(*seen))


def test_the_fingerprint_follows_the_settings():
    assert facewright.faces().fingerprint == facewright.faces("jobs=1").fingerprint
    changes = [], ["seed=1"], ["count=9"], ["hair.curl=0"], ["heads.seed=3"], ["labels=points"], ["heads.count=5"]
    assert len({facewright.faces(*change).fingerprint for change in changes}) == len(changes)
