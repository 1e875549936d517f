"""The check of people's folders, on vectors whose likeness is known. `test_enroll.py` has it on photos."""

import numpy as np
import pytest

from facewright.core.vectors import normalised
from facewright.models.identification.lighting import evenness
from facewright.train.identification.discriminant import Discriminant, StrangerStatistics
from facewright.train.identification.misfiled import Findings, Portraits, check_folders

RNG = np.random.default_rng(0)
STRANGERS, FACES = normalised(RNG.normal(size=(2, 200, 128)).astype(np.float32))


def folder(*people, cosine=0.7, yaws=None, light=None):
    """A photo of each of the `people`. Two of one person have this `cosine`, and two of others one near 0.15."""
    noise = normalised(np.random.default_rng(people).normal(size=(len(people), 128)))
    vectors = 0.15**0.5 * FACES[-1] + (cosine - 0.15) ** 0.5 * FACES[list(people)] + (1 - cosine) ** 0.5 * noise
    return Portraits(normalised(vectors), np.array(yaws or [0] * len(people)), np.array(light or [1] * len(people)))


def check(ada, others=6, cosine=0.7):
    people = {"Ada": ada} | {f"p{n}": folder(n, n, n, cosine=cosine) for n in range(1, others + 1)}
    found = check_folders(people, STRANGERS)
    assert not any(found.misfiled[name] for name in people if name != "Ada")
    return found.misfiled["Ada"], found.disagreeing, found.duplicates + found.alike


@pytest.mark.parametrize("others", [0, 1, 6])
def test_a_stranger_is_found_in_a_gallery_of_any_size(others):
    assert check(folder(0, 0, 0), others) == ({}, [], [])
    assert check(folder(0, 50, 0, 0), others) == ({1: None}, [], [])


def test_several_photos_can_be_misfiled_and_an_enrolled_person_is_named():
    assert check(folder(0, 0, 3, 0, 0, 50)) == ({2: "p3", 5: None}, [], [])


def test_of_two_photos_one_is_left_out_only_if_someone_claims_it():
    assert check(folder(0, 50)) == ({}, ["Ada"], [])
    assert check(folder(0, 50, 51)) == ({}, ["Ada"], [])
    assert check(folder(0, 0, 50, 50))[0] == {}
    assert check(folder(2, 0)) == ({0: "p2"}, [], [])
    assert check(folder(0, 0)) == check(folder(0)) == ({}, [], [])


def test_a_profile_or_a_dark_photo_may_look_like_nobody():
    assert check(folder(0, 0, 50, yaws=[0, 30, 85])) == check(folder(0, 50, yaws=[0, 85])) == ({}, [], [])
    assert check(folder(0, 0, 50, light=[1, 1, 0.1])) == ({}, [], [])


def test_everyday_photos_may_differ_more_than_a_studios():
    assert check(folder(0, 0, 0, cosine=0.4), others=30, cosine=0.4) == ({}, [], [])


def test_one_person_in_two_folders():
    assert check(folder(4, 4)) == ({}, [], [("Ada", "p4")])
    assert check_folders({}, STRANGERS) == Findings({}, [], [], [])


def test_a_face_that_is_half_black_is_not_evenly_lit():
    points = np.array([[38, 52], [74, 52], [36, 42], [76, 42], [56, 52], [56, 72], [48, 76], [64, 76], [42, 92],
                       [70, 92], [56, 88], [56, 98], [34, 74], [78, 74]], float)  # fmt: skip
    image = np.full((112, 112), 40, np.uint8)
    assert evenness(image, points) == 1
    image[:, :56] = 3
    assert evenness(image, points) == pytest.approx(4 / 41 / 0.6, abs=0.03)


def test_the_discriminant_is_the_damped_least_squares_solution():
    strangers, ada, grace = (RNG.normal(mean, 1, (300, 6)).astype(np.float32) for mean in (0, 1, [-1, 1] * 3))
    discriminant = Discriminant(StrangerStatistics.of(strangers), 6, 0.5)
    discriminant.add([(ada[:100], 0.25), (ada[100:], 0.5)])
    discriminant.add([(grace, 1)])
    rows = [own - strangers.mean(axis=0) for own in (strangers, ada, grace)]
    moments = sum(weight * own.T @ own / 300 for own, weight in zip(rows, (6, 1, 1), strict=True)) / 8
    moments += 0.5 * strangers.var(axis=0).mean() * np.eye(6)
    expected = np.linalg.solve(moments, np.transpose([own.mean(axis=0) for own in rows[1:]])).T
    classifier, whitening = discriminant.classifier(), discriminant.whitening()
    np.testing.assert_allclose(normalised(classifier.weights), normalised(expected), atol=1e-4)
    np.testing.assert_allclose(whitening.T @ moments @ whitening, np.eye(6), atol=1e-4)
    assert classifier(strangers)[:, 0].std() * classifier(ada)[:, 0].mean() == pytest.approx(1, abs=1e-3)
