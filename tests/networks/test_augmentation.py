"""The changes to training examples that the shipped recipes switch on."""

from dataclasses import fields

import numpy as np

from facewright.train.networks.augmentation import Augmentation

TEXTURES = np.full((1, 320, 320, 3), 90, np.uint8)
STRIPES = np.tile(np.array([0, 255], np.uint8)[:, None], (64, 32, 3))


def only(name):
    return Augmentation(**{field.name: float(field.name == name) for field in fields(Augmentation)})


def test_a_cover_mostly_hides_the_mouth_and_leaves_the_eyes():
    black, rng = np.zeros((64, 64, 3), np.uint8), np.random.default_rng(0)
    images = [only("cover").occluded(black, np.full(2, 32), 40, TEXTURES, rng) for _ in range(200)]
    hidden = np.mean([image.any(axis=2) for image in images], axis=0)
    assert hidden[44, 32] > 0.7
    assert hidden[23, 24] < 0.25


def test_a_dim_example_loses_contrast_and_a_tiny_one_its_detail():
    rng = np.random.default_rng(0)
    assert 50 <= np.ptp(only("dim").degraded(STRIPES, 48, TEXTURES, rng)) <= 167
    assert only("tiny").degraded(STRIPES, 48, TEXTURES, rng).std() < STRIPES.std() / 3
