from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facewright import InputError
from facewright.core.limits import Count, Positive, Share, Within
from facewright.core.validation import InvalidValue, check_fields, convert, validate


@dataclass(frozen=True)
class Ridge:
    damping: Positive = 1.0

    __post_init__ = check_fields


@dataclass(frozen=True)
class Tree:
    depth: Annotated[int, Within(1, 12)]


@dataclass(frozen=True)
class Job:
    model: Ridge | Tree = Ridge()
    folds: tuple[Count, ...] = (5,)
    pair: tuple[Share, bool] = (0.5, True)
    shares: Mapping[str, Share] = field(default_factory=dict)
    path: Path | None = None
    mode: Literal["fast", "exact"] = "fast"
    offset: float = 0.0


def test_values_become_their_types():
    written = {"model": {"kind": "tree", "depth": "3"}, "folds": [2.0], "pair": [1, False], "path": 7, "other": 1}
    assert repr(validate(Job, "job", written)) == repr(Job(Tree(3), (2,), (1.0, False), path=Path("7")))


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"model": {"kind": "tree", "depth": 13}}, "job.model.depth=13: expected a whole number from 1 to 12"),
        ({"model": {"kind": "tree"}}, "job.model.depth is missing"),
        ({"model": {"kind": "ridge", "damping": 0}}, "job.model.damping=0: expected a number above 0"),
        ({"model": {"kind": "net"}}, "job.model.kind=net: choose from ridge, tree"),
        ({"model": 3}, "job.model=3: this is a group of settings; --config lists its keys"),
        ({"folds": [2.5]}, "job.folds=2.5: expected a whole number from 1 up"),
        ({"folds": [True]}, "job.folds=True: expected a whole number from 1 up"),
        ({"folds": []}, "job.folds=[]: expected a list"),
        ({"pair": [0.5]}, "job.pair=[0.5]: expected a list of 2"),
        ({"pair": [0.5, 1]}, "job.pair=1: expected true or false"),
        ({"shares": {"a": 2}}, "job.shares.a=2: expected a number from 0 to 1"),
        ({"path": ["a"]}, "job.path=['a']: expected a path"),
        ({"mode": "slow"}, "job.mode=slow: choose from fast, exact"),
        ({"offset": "inf"}, "job.offset=inf: expected a number"),
    ],
)
def test_a_message_names_the_key_the_value_and_the_limits(written, message):
    with pytest.raises(InputError) as caught:
        validate(Job, "job", written)
    assert str(caught.value) == message


@given(st.floats())
def test_a_number_passes_exactly_when_it_is_within_its_limits(value):
    if 0 <= value <= 1:
        assert convert(Share, value) == value
    else:
        with pytest.raises(InvalidValue):
            convert(Share, value)


def test_a_class_built_in_python_checks_itself():
    assert Ridge(np.float32(0.5)) == Ridge(0.5)
    with pytest.raises(InputError, match="damping=-1: expected a number above 0"):
        Ridge(-1)
