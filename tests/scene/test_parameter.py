from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facewright import InputError
from facewright.core.limits import Angle, Within
from facewright.synth.scene.parameter import GridAxis, parse_parameter

Count = Annotated[int, Within(0, 9)]


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (20, (20.0,)),
        ([0, -7.5], (0.0, -7.5)),
        ("-30..30/30", (-30.0, 0.0, 30.0)),
        ("0..0.3/0.1", (0.0, 0.1, 0.2, 0.3)),
        ("0..25/10", (0.0, 10.0, 20.0)),
        ("-10 .. 10 / 20", (-10.0, 10.0)),
    ],
)
def test_steps(written, values):
    assert parse_parameter("k", written, Angle) == GridAxis(values)


def test_distributions():
    assert parse_parameter("k", "-10..30", Angle).quantile(0.25) == 0
    assert parse_parameter("k", "5+-10", Angle).quantile(0.8413) == pytest.approx(15, abs=0.01)
    assert {parse_parameter("k", "1..3", Count).quantile(share / 10) for share in range(10)} == {1, 2, 3}


@given(st.floats(1e-9, 1 - 1e-9))
def test_normal_draws_stay_within_the_limits(share):
    assert parse_parameter("k", "4+-50", Count).quantile(share) in range(10)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ([], "empty"),
        ("30..-30", "empty"),
        ("0..10/0", "step"),
        ("0..10/1e-9", "at most"),
        ("0+--1", "negative"),
        (400, "from -360 to 360"),
        (float("nan"), "from -360 to 360"),
        ("left", "expected a number"),
        (True, "expected a number"),
        ([[1]], "expected a number"),
    ],
)
def test_refusals_name_the_key_and_the_cause(written, cause):
    with pytest.raises(InputError, match=rf"pose\.yaw_deg=.*{cause}"):
        parse_parameter("pose.yaw_deg", written, Angle)


@given(st.floats(1e-9, 1 - 1e-9))
@pytest.mark.parametrize(("plain", "signed"), [("0..1@10%", "-9..1"), ("0..4@4/7", "-3..4"), ("0..1@100%", "0..1")])
def test_a_chance_gives_the_values_of_a_range_that_starts_below_zero(plain, signed, share):
    value, expected = (parse_parameter("k", written, Angle).quantile(share) for written in (plain, signed))
    assert value == pytest.approx(max(expected, 0), abs=1e-9)


def test_constants_normal_draws_and_switches_take_a_chance():
    shares = [(k + 0.5) / 100 for k in range(100)]
    assert [parse_parameter("k", "3@25%", Count).quantile(share) for share in shares] == [0] * 75 + [3] * 25
    assert [parse_parameter("k", "true@1/5", bool).quantile(share) for share in shares] == [False] * 80 + [True] * 20
    assert {parse_parameter("k", "3@0%", Count).quantile(share) for share in shares} == {0}
    assert parse_parameter("k", "-50+-5@50%", Angle).quantile(0.75) == pytest.approx(-50)


def test_a_logarithmic_range_makes_each_doubling_equally_likely():
    parameter = parse_parameter("k", "2..32/log", Angle)
    assert [parameter.quantile(k / 4) for k in range(5)] == pytest.approx([2, 4, 8, 16, 32])
    assert {parse_parameter("k", "1..3/log", Count).quantile(k / 20) for k in range(20)} == {1, 2, 3}


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("1..2@10", "write a chance"),
        ("1..2@101%", "write a chance"),
        ("1..2@0/0", "write a chance"),
        ("1..9/2@10%", "steps of a grid"),
        ("1..2@10%", "cannot be 0"),
    ],
)
def test_a_bad_chance_is_refused(written, cause):
    with pytest.raises(InputError, match=f"k=.*{cause}"):
        parse_parameter("k", written, Annotated[float, Within(1, 9)])
