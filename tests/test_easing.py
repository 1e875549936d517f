"""The shared curve and choices."""

import numpy as np
import pytest

from facewright.core.easing import ease, smoothstep
from facewright.core.streams import weighted
from facewright.synth.heads.look import Shape


@pytest.mark.parametrize(("low", "high", "expected"), [(1, 3, [0, 0.15625, 0.5, 1]), (3, 1, [1, 0.84375, 0.5, 0])])
def test_numbers_and_arrays_ease_alike_in_both_directions(low, high, expected):
    values = [0, 1.5, 2, 4]
    assert [ease(low, high, value) for value in values] == expected
    assert smoothstep(low, high, np.array(values)).tolist() == expected


def test_a_choice_is_made_as_often_as_its_weight_says():
    assert "".join(weighted({"a": 0, "b": 3, "c": 0, "d": 1}, k / 8) for k in range(8)) == "bbbbbbdd"


def test_ancestries_are_cubed_and_even_if_all_are_zero():
    assert Shape(african=1, asian=0.5, european=0).ancestry == pytest.approx((8 / 9, 1 / 9, 0), abs=1e-9)
    assert Shape(african=0, asian=0, european=0).ancestry == pytest.approx((1 / 3,) * 3)
