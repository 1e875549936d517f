import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut

from facewright.config.compose import compose
from facewright.config.training import build_plan
from facewright.core.face_points import POINT_NAMES, mirrored_name
from facewright.models.components.component import Component
from facewright.models.components.features import Grey
from facewright.models.components.windows import Windows
from facewright.train.components.growing import Grower


def striped(count, columns, strength=14, points=((16, 16),)):
    """Noise, with stripes whose phase tells the label."""
    images, labels = np.random.default_rng(0).integers(60, 190, (count, 32, 32), np.uint8), np.arange(count) % 4 // 2
    for label in (0, 1):
        images[labels == label, 14 + label : 18 : 2, columns] += strength
    return Windows(images, np.tile(np.array(points, np.float32), (count, 1, 1))), labels


@pytest.mark.parametrize("choice", [{"criterion": "bound"}, {"degree": 2}, {"criterion": "bound", "degree": 2}])
def test_every_criterion_grows_towards_the_evidence(choice):
    (growth,) = Grower(Grey(), 2, 6, 1.0, 600, **choice).grow_all(*striped(600, slice(18, 26), 25))
    assert growth.best.right >= 6 and growth.errors[-1] < growth.errors[0]


@pytest.mark.parametrize("degree", [1, 2])
def test_the_bound_holds_for_the_leave_one_out_error(degree):
    windows, labels = striped(60, slice(12, 20), 22)
    scorer = Grower(Grey(), 4, 0, 10.0, 60, degree, "bound").shape_scorer(windows, labels)
    rows = scorer.rows(shape := Component(0, 4, 4, 2, 2))
    wrong = [
        scorer.machine.fit(rows[rest], scorer.labels[rest]).classifier(rows[one]).argmax() != scorer.labels[one]
        for rest, one in LeaveOneOut().split(rows)
    ]
    assert 0 < np.mean(wrong) <= scorer(shape, None).error < 10


def test_mirrored_components_share_a_shape_that_either_side_can_teach():
    points = [(6 if name.startswith("right") else 26 if name.startswith("left") else 16, 16) for name in POINT_NAMES]
    windows, labels = striped(600, slice(16, 24), 40, points)  # only the face's left has evidence, towards the middle
    before = windows.images.copy()
    grown = dict(zip(POINT_NAMES, Grower(Grey(), 2, 5, 1.0, 600, mirror=True).grow_all(windows, labels), strict=True))
    for point, name in enumerate(POINT_NAMES):
        own, twin = grown[name].best, grown[mirrored_name(name)].best
        assert own.point == point
        assert name == mirrored_name(name) or (own.left, own.up, own.down) == (twin.right, twin.up, twin.down)
    assert grown["left_eye"].best.left >= 5
    np.testing.assert_array_equal(windows.images, before)


def test_given_windows_are_the_ones_that_are_tested():
    windows, labels = striped(400, slice(12, 20), 60)
    testing = np.arange(400) >= 200
    grower = Grower(Grey(), 4, 0, 1.0, 400)
    assert grower.grow_all(windows, labels, 1, testing)[0].errors[0] < 0.2
    assert grower.grow_all(windows, labels ^ testing, 1, testing)[0].errors[0] > 0.8


def test_table_1_skips_growing():
    plan = build_plan(compose("train", ["experiment=quick", "components=table1"]))
    growths = plan.detector.trainer.grow.grow_all(*striped(40, slice(0), points=[(16, 16)] * 14))
    assert [len(growth.shapes) for growth in growths] == [1] * 14
    assert growths[POINT_NAMES.index("right_eyebrow")].best == Component(2, left=2, right=31, up=5, down=22)
    assert plan.identifier.trainer.grow.steps == 0


@pytest.mark.parametrize("override", ["detector.grow.sizes=[[1,1,1,1]]", "identifier.grow.degree=3"])
def test_bad_choices_are_refused(tmp_path, refusal, override):
    assert override.split("=")[0].rpartition(".")[2] in refusal("train", f"out={tmp_path / 'run'}", override)
