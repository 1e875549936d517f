"""Where a trained detector's score of 0 lies."""

import numpy as np
import pytest

from facewright.config.compose import compose
from facewright.config.training import build_plan
from facewright.models.detector import Detector
from facewright.train.detection.calibration import FaceScores, calibrated, with_recall
from facewright.train.detection.hard_negative_mining import mine


@pytest.fixture(scope="module")
def cascade(trained):
    return Detector.load(trained / "detector.npz").without_refinement().cascade


def test_a_short_calibration_gives_its_rate_on_other_images(cascade):
    sources = build_plan(compose("train", ["experiment=quick"])).detector.negatives
    negatives = sources.sampler(sources.read_photos())
    mined = mine(calibrated(cascade, negatives, 2, 1), negatives, "a check", 60, 300, 1)
    rate = np.mean([(alarms.scores >= 0).sum() for alarms in mined.alarms]) / mined.megapixels
    assert 1 / 3 < rate < 3


@pytest.mark.parametrize(
    ("lowest", "recall", "lowering"), [(0.1, 0.9, 0), (-0.5, 0.75, 0.25), (-0.5, 1, 0.5), (-0.5, 0, 0), (-5, 0.9, 1)]
)
def test_the_threshold_falls_only_as_far_as_the_recall_needs(cascade, lowest, recall, lowering):
    lowered, factor = with_recall(cascade, FaceScores(lowest + np.linspace(0, 1, 101)), recall)
    falls = [(old.zero - new.zero) / old.unit for old, new in zip(cascade.views, lowered.views, strict=True)]
    assert falls == pytest.approx([lowering] * 2) and np.log10(factor) == pytest.approx(2.5 * lowering)


def test_the_faces_that_set_it_are_of_other_heads_and_no_test_key_moves_them():
    plan, other = (build_plan(compose("train", ["experiment=quick", *keys])) for keys in ([], ["test.hair.chance=0"]))
    roles = plan.detector.unseen, plan.training.faces, plan.test.faces
    assert len({role[0]["faces"][0]["head"] for role in roles}) == 3
    assert plan.detector.unseen.fingerprint == other.detector.unseen.fingerprint
