import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facewright.core.streams import stream
from facewright.media.augment import geometric, occlusion, photometric
from facewright.media.augment.alignment import alignment

PHOTO = cv2.GaussianBlur(stream("photo").integers(256, size=(48, 64, 3), dtype=np.uint8), (0, 0), 1)


def centre_of_light(image):
    rows, columns = np.indices(image.shape) + 0.5
    return np.array([(columns * image).sum(), (rows * image).sum()]) / image.sum()


@given(st.floats(0.15, 2), st.floats(-3, 3), st.floats(0.8, 1.25), st.booleans())
def test_a_point_stays_on_its_pixels_under_any_warp(scale, angle, stretch, mirror):
    point = np.array([131.3, 88.8])
    rows, columns = np.indices((200, 260)) + 0.5
    spot = np.rint(255 * np.exp(-((columns - point[0]) ** 2 + (rows - point[1]) ** 2) * scale**2 / 18)).astype(np.uint8)
    matrix = geometric.similarity(point + 9 / scale, scale, angle, 64, stretch=stretch, mirror=mirror)
    crop, moved = geometric.warp(spot, point, matrix, 64)
    assert centre_of_light(crop) == pytest.approx(moved, abs=0.1)


def test_a_tilted_line_comes_out_level():
    matrix = geometric.similarity((50, 50), 2, np.radians(30), 100)
    assert geometric.transformed(50 + 10 * np.array([np.sqrt(3) / 2, 0.5]), matrix) == pytest.approx([70, 50])


def test_fine_stripes_shrink_to_grey_and_not_to_other_stripes():
    stripes = np.tile(np.array([0, 255], np.uint8), (400, 200))
    crop, _ = geometric.warp(stripes, np.zeros(2), geometric.similarity((200, 200), 0.13, 0.1, 32), 32)
    assert np.abs(crop - 127.5).max() < 12


def test_alignment_undoes_a_similarity():
    points = stream("points").uniform(0, 100, (14, 2))
    turned = geometric.transformed(points, geometric.similarity((5, 9), 3, 1, 50))
    assert geometric.transformed(turned, alignment(turned)) == pytest.approx(
        geometric.transformed(points, alignment(points))
    )


@pytest.mark.parametrize(
    "neutral",
    [
        lambda image: photometric.tone_curve(image, 1),
        lambda image: photometric.contrast(image, 1, 90, 90),
        lambda image: photometric.color_balance(image, 1),
        lambda image: photometric.uneven_gain(image, np.ones((3, 3))),
        lambda image: photometric.modulate(image, image[::-1].copy(), 0),
        lambda image: photometric.unsharp_mask(image, 0, 1),
        lambda image: photometric.gaussian_noise(image, 0, stream("noise")),
    ],
)
def test_a_change_of_no_strength_changes_nothing(neutral):
    assert np.abs(neutral(PHOTO).astype(int) - PHOTO).max() <= 1


def test_strengths_mean_what_they_say():
    grey = np.full((200, 200), 100, np.uint8)
    assert photometric.gaussian_noise(grey, 7, stream("noise")).std() == pytest.approx(7, rel=0.03)
    assert (photometric.uneven_gain(grey, np.full((2, 2), 1.5)) == 150).all()
    assert (photometric.modulate(grey, np.zeros_like(grey), 0.25) == 75).all()
    assert (photometric.tone_curve(grey, 2, white=200) == 63).all()
    assert np.ptp(photometric.color_balance(PHOTO, 0), axis=2).max() == 0


def test_a_cover_is_clipped_to_the_image_and_leaves_the_original():
    before = PHOTO.copy()
    changed = (occlusion.cover(PHOTO, (-5, 40), (15, 100), 0) != PHOTO).any(axis=2)
    assert changed[40:, :10].all() and changed.sum() == 80
    assert (before == PHOTO).all()
