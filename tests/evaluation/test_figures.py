import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score

from facewright.train.evaluation.curves import (
    average_precision,
    precision_recall,
    roc,
    threshold_allowing,
    weighted_precision,
)
from facewright.train.evaluation.exhibits import Axis, Chart, Curve
from facewright.train.evaluation.intervals import Estimate, average, rate, share
from facewright.train.evaluation.paired import mean_difference
from facewright.train.evaluation.pairing import FALSE_ALARM, IGNORED, pair
from facewright.train.report.charts import save_charts
from facewright.train.report.text import people_text


@given(st.integers(0, 60), st.integers(0, 60))
def test_independent_outcomes_get_about_the_exact_interval(hits, misses):
    found = share([True] * hits + [False] * misses)
    if not hits + misses:
        assert found == Estimate(None)
        return
    exact = binomtest(hits, hits + misses).proportion_ci()
    assert found.low <= exact.low + 1e-4 and found.high >= exact.high - 1e-4
    assert found.high - found.low < 1.1 * (exact.high - exact.low)


@pytest.mark.parametrize(("people", "each", "true"), [(10, 60, 0.97), (30, 5, 0.7), (4, 20, 0.02)])
def test_intervals_cover_the_truth_when_people_differ(people, each, true):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(people), each)
    sets = [rng.random(len(groups)) < rng.beta(6 * true, 6 * (1 - true), people)[groups] for _ in range(300)]
    grouped, naive = ([share(outcomes, by) for outcomes in sets] for by in (groups, None))
    covered = [np.mean([e.low <= true <= e.high for e in estimates]) for estimates in (grouped, naive)]
    assert covered[0] > 0.93 and covered[1] < covered[0]


@pytest.mark.parametrize("estimate", [share, average, rate])
def test_copies_of_an_image_add_no_certainty(estimate):
    values = np.arange(200) % 10 == 0
    once, copied = estimate(values), estimate(values.repeat(10), np.arange(200).repeat(10))
    assert copied.value == once.value
    assert copied.high - copied.low == pytest.approx(once.high - once.low, rel=0.12)


def test_no_event_still_leaves_doubt():
    assert rate(np.zeros(100)).high == pytest.approx(0.0369)
    assert share(np.zeros(60), np.arange(60) % 3).high > 5 * share(np.zeros(60)).high


def test_average_precision_counts_missed_faces():
    rng = np.random.default_rng(0)
    hits, false = rng.normal(1, 1, 50), rng.normal(0, 1, 80)
    expected = average_precision_score([1] * 50 + [0] * 80, [*hits, *false])
    found = average_precision(np.r_[hits, [-np.inf] * 50], false, np.arange(100), np.arange(80))
    assert found.value == pytest.approx(expected / 2, abs=1e-4)
    assert found.value - 0.2 < found.low < found.value < found.high < found.value + 0.2


def test_interpolation_raises_a_precision_to_the_best_at_any_greater_recall():
    hits, errors, weights = np.array([3.0, 1, 0, -np.inf]), np.array([2.0]), np.ones(5)
    assert weighted_precision(hits, errors)(weights) == pytest.approx((1 + 2 / 3 + 3 / 4) / 4)
    assert weighted_precision(hits, errors, interpolated=True)(weights) == pytest.approx((1 + 3 / 4 + 3 / 4) / 4)


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["builtin-0003", "builtin-s7-0001"], "2 built-in heads"),
        (["Ada"], "1 person (Ada)"),
        (["Ada", "builtin-0003", "Grace"], "3 people (Ada, builtin-0003 and Grace)"),
        (list("abcdefgh"), "8 people (a, b, c and 5 more)"),
    ],
)
def test_a_report_names_real_people_and_counts_built_in_ones(names, text):
    assert people_text({"count": len(names), "names": names}) == text


def test_on_equal_scores_errors_come_first():
    hits, errors = np.array([2.0, 1, -np.inf, 0]), np.array([1.0, -1])
    assert precision_recall("", hits, errors).y == [1, 1, 0.6667, 0.75]
    assert [threshold_allowing(errors, count) for count in range(3)] == [1, -1, -np.inf]
    curve = roc("", hits, errors, np.arange(4), trials=4)
    assert (curve.x, curve.y) == ([0, 0.25, 0.5, 1], [0.25, 0.75, 0.75, 0.75])


def test_a_thinned_curve_keeps_its_shape():
    x = np.linspace(0, 1, 50_000)
    curve = Curve.of("", x, x**0.1)
    assert len(curve.x) <= 121 and (curve.x[0], curve.x[-1]) == (0, 1)
    np.testing.assert_allclose(np.interp(x, curve.x, curve.y), x**0.1, atol=0.02)


def test_pairing():
    faces = [(20, 20, 48, 48), (32, 20, 48, 48), (0, 150, 14, 48)]  # two that overlap, and one cut by the edge
    found = [
        (31, 20, 48, 48),
        (30, 20, 48, 48),
        (21, 20, 48, 48),
        (-34, 150, 48, 48),
        (210, 10, 30, 30),
        (0, 0, 99, 99),
    ]
    assert pair(found, faces, [(200, 0, 100, 100)], (300, 200)).tolist() == [1, 0, FALSE_ALARM, 2, IGNORED, FALSE_ALARM]
    assert pair([], faces, [], (300, 200)).tolist() == []
    assert pair(found[:1], [], [], (300, 200)).tolist() == [FALSE_ALARM]


def test_a_tight_box_in_profile_is_of_its_face():
    face, tight, found = [(100, 100, 48, 48)], [(122, 96, 48, 56)], [(124, 95, 46, 58)]
    assert pair(found, face, [], (300, 200)).tolist() == [FALSE_ALARM]
    assert pair(found, face, [], (300, 200), tight=tight).tolist() == [0]


def test_two_people_get_the_interval_of_their_images():
    assert share(np.ones(40), np.arange(40) % 2) == share(np.ones(40)) == Estimate(1, 0.9119, 1)


@pytest.mark.parametrize(("people", "each", "loss"), [(40, 2, 0.03), (40, 2, 0.3), (8, 10, 0.2)])
def test_paired_intervals_cover_the_truth_when_people_differ(people, each, loss):
    rng, groups = np.random.default_rng(0), np.arange(people).repeat(each)
    sets = (rng.random(len(groups)) < rng.beta(2 * loss, 2 * (1 - loss), people)[groups] for _ in range(200))
    found = [mean_difference(-1.0 * lost, groups, is_share=True) for lost in sets]
    assert np.mean([each.low <= -loss <= each.high for each in found]) > 0.9
    assert np.mean([each.high - each.low for each in found]) < 0.55


def test_a_legend_covers_no_part_of_its_chart(monkeypatch):
    saved = []
    monkeypatch.setattr(
        Figure, "savefig", lambda figure, *_, **__: (figure.draw_without_rendering(), saved.append(figure))
    )
    curves = [Curve(f"light.intensity={n}, pose.yaw_deg=30", [0, 1], [n, n], [0, 0], [9, 9]) for n in range(8)]
    save_charts([Chart("a", Axis("x"), Axis("y"), curves, dots=True)] * 4, None)
    legends = [legend.get_window_extent() for panel in saved[0].subfigs for legend in panel.legends]
    assert len(legends) == 4
    assert not any(legend.overlaps(axes.get_tightbbox()) for legend in legends for axes in saved[0].axes)
