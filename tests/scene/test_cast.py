from collections import Counter

import pytest

import facewright

TINY = "camera.width=16", "camera.height=16", "labels=points", "hair=none", "background=none"


def crowds(*overrides, **options):
    return [[face["head"] for face in sample["faces"]] for sample in facewright.faces(*TINY, *overrides, **options)]


@pytest.mark.parametrize("people", ["null", "60"])
@pytest.mark.parametrize("faces", ["10", "0..10"])
def test_nobody_returns_in_a_crowd_while_there_are_people_left(people, faces):
    seen = Counter(
        head
        for crowd in crowds("count=6", "heads.images=1", f"crowd.faces={faces}", f"heads.count={people}")
        for head in crowd
    )
    assert set(seen.values()) == {1}
    assert len(seen) == 60 if faces == "10" else 10 < len(seen) < 60


def test_a_crowd_stays_for_as_many_images_as_one_head_does():
    first, second, third, _ = crowds("count=4", "heads.images=2", "crowd.faces=3")
    assert first == second
    assert not set(first) & set(third)


def test_a_limited_cast_appears_equally_often_and_once_in_an_image():
    images = crowds("count=7", "heads.count=7", "crowd.faces=3")
    assert {len(set(crowd)) for crowd in images} == {3}
    assert list(Counter(head for crowd in images for head in crowd).values()) == [3] * 7


def test_a_crowd_larger_than_the_cast_shows_everyone():
    assert sorted(Counter(crowds("count=1", "heads.count=3", "crowd.faces=6")[0]).values()) == [2, 2, 2]


@pytest.mark.parametrize("axis", ["shape.age=[10,30,50,70]", "glasses.chance=[0,0.3,0.6,1]"])
def test_an_unpaired_grid_over_a_heads_keys_draws_each_view_afresh_and_shares_it_among_the_lights(axis):
    samples = list(facewright.faces("paired=false", *TINY, axis, "light.azimuth_deg=[-40,40]"))
    yaws = [sample["faces"][0]["yaw_deg"] for sample in samples]
    assert yaws[::2] == yaws[1::2]
    assert len(set(yaws)) == len({str(sample["camera"]) for sample in samples}) == 4
    assert len({sample["lights"][0]["intensity"] for sample in samples}) == 8
    assert len({sample["faces"][0]["head"] for sample in samples}) == 1
