import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from facewright.models.cascade.pyramid import Window
from facewright.models.components.combiners import Mean
from facewright.models.components.component import Component
from facewright.models.components.features import Grey
from facewright.models.components.hierarchy import Expert, Hierarchy
from facewright.models.components.linear import Linear
from facewright.models.components.sliding import slide
from facewright.train.papers.baselines import equalised, fit_lda
from facewright.train.papers.comparing import rankings
from facewright.train.papers.crops import Crops
from facewright.train.papers.locating import WindowSearch
from facewright.train.papers.non_faces import face_like
from facewright.train.papers.scanning import Scan

seeds, sides = st.integers(0, 10**6), st.integers(1, 21)


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)


def template(pattern):
    return Linear(equalised(pattern[None]).astype(np.float32) / 127 - 1, np.zeros(1, np.float32))


@given(seeds, sides, sides, sides, st.integers(1, 40), st.sampled_from([1, 64]))
def test_sliding_gives_the_product_with_each_equalised_cut(seed, height, width, down, across, coarseness):
    images = noise(seed, 2, height + down - 1, width + across - 1) // coarseness
    weights = np.random.default_rng(seed).normal(size=(height, width)).astype(np.float32)
    cuts = np.lib.stride_tricks.sliding_window_view(images, (height, width), (1, 2))
    expected = equalised(cuts.reshape(-1, height, width)) @ weights.ravel()
    np.testing.assert_allclose(slide(images, weights), expected.reshape(2, down, across), atol=0.05)


def test_a_scan_gives_what_the_hierarchy_gives_for_each_window():
    shapes = Component(0, 2, 3, 4, 3), Component(1, 4, 3, 1, 2)
    machines = [template(noise(k, own.up + own.down, own.left + own.right)) for k, own in enumerate(shapes)]
    wide, narrow = (
        tuple(Expert(*own, np.array(region)) for own in zip(shapes, machines, strict=True))
        for region in ([(0, 1), (9, 8)], [(2, 3), (6, 4)])
    )
    images = noise(5, 3, 19, 23)
    windows = np.lib.stride_tricks.sliding_window_view(images, (16, 16), (1, 2)).reshape(-1, 16, 16)
    for experts in (wide, narrow):
        outputs, corners = Hierarchy(Grey(), experts, Mean(), -np.inf).outputs(Grey().maps(windows), np.empty(0))
        scanned, found = Scan(images, 16, wide).outputs(experts)
        np.testing.assert_allclose(scanned, outputs, atol=0.01)
        np.testing.assert_array_equal(found, corners)
    with pytest.raises(ValueError, match="beyond"):
        Scan(images, 16, narrow).outputs(wide)


@pytest.mark.parametrize("second", [False, True])
def test_a_pattern_is_found_at_its_own_scale_and_place(second):
    pattern, images = cv2.GaussianBlur(noise(0, 20, 20), (0, 0), 1.2), noise(1, 2, 60, 60)
    images[0, 6:46, 16:56], images[1, 21:51, 3:33] = cv2.resize(pattern, (40, 40)), cv2.resize(pattern, (30, 30))
    hierarchy = Hierarchy(Grey(), (Expert(Component(None, *[10] * 4), template(pattern)),), Mean(), -np.inf)
    places = WindowSearch(hierarchy, 20, hierarchy if second else None, 2).locate(images, [20, 30, 40], 1)
    assert places.sides_px.tolist() == [30, 40] and places.corners.tolist() == [[8, 3], [2, 14]]
    assert np.abs(places.cut(images, 20).images.astype(int) - pattern).mean() < 2


def test_the_most_face_like_pattern_is_cut_out():
    pattern, images = cv2.GaussianBlur(noise(0, 20, 20), (0, 0), 1), noise(1, 3, 90, 120)
    images[1, 20:60, 70:110] = cv2.resize(pattern, (40, 40))
    (found,) = face_like(images, template(pattern).weights.reshape(20, 20), 1, 20, Window(20, 20), 1)
    assert np.corrcoef(found.ravel(), pattern.ravel())[0, 1] > 0.95


def test_lda_is_scikit_learns():
    rows, labels = noise(0, 900, 12) // 2, np.arange(900) % 3
    rows[np.arange(900), labels] += 40
    expected = LinearDiscriminantAnalysis().fit(rows, labels).predict(rows)
    assert np.mean(fit_lda(rows, labels)(rows).argmax(axis=1) == expected) > 0.99


def test_a_patch_is_one_grey_and_covers_a_tenth_to_three_tenths_of_each_side():
    crops = Crops(np.full((50, 100, 100), 7, np.uint8), np.zeros((50, 14, 2)), np.zeros(50, str), np.zeros(50))
    for image in crops.occluded(0).images:
        y, x = np.nonzero(image != 7)
        assert len(np.unique(image)) == 2 and 10 <= np.ptp(x) + 1 <= 30 and 10 <= np.ptp(y) + 1 <= 30
    assert (crops.images == 7).all()


def test_a_ranking_needs_more_than_one_persons_luck():
    people = np.arange(200) // 20
    outcomes = {"all": people >= 0, "half": np.arange(200) % 2 == 0, "but one": people > 0}
    table = rankings("", [("all", "half"), ("half", "all"), ("all", "but one")], outcomes, people, "")
    assert [[row[2].value, row[3]] for row in table.rows] == [
        [0.5, "holds"],
        [-0.5, "reversed"],
        [0.1, "no clear difference"],
    ]
