from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facewright import InputError
from facewright.synth.scene.sweep import Sweep

grids = st.tuples(st.integers(1, 3), st.integers(2, 6), st.integers(1, 5))


def positions(sweep):
    return [sweep.position(index) for index in range(sweep.size)]


@given(grids, st.integers(1, 3), st.integers(0, 99))
def test_a_count_takes_each_cell_of_the_grid_once(cells, people, seed):
    whole = positions(Sweep(cells, people, 8, None, seed))
    assert len({position[:4] for position in whole}) == people * cells[0] * cells[1] * cells[2]
    assert sorted(positions(Sweep(cells, people, 8, len(whole), seed))) == sorted(whole)


def test_a_subset_depends_on_the_seed_and_spans_the_grid():
    one, other = (positions(Sweep((1, 40, 50), 1, 8, 200, seed)) for seed in (0, 1))
    assert len(set(one) & set(other)) < 50
    assert len({position.view_cell for position in one}) > 35


def test_a_count_beyond_the_grid_brings_new_people():
    assert Counter(position.person for position in positions(Sweep((1, 3, 1), None, 8, 12, 0))) == dict.fromkeys(
        range(4), 3
    )


@given(st.integers(1, 60), st.sampled_from([1, 2, 4, 8, 24]))
def test_a_limited_cast_appears_equally_often(people, each):
    counts = Counter(position.person for position in positions(Sweep((1, 1, 1), people, 8, people * each, 0)))
    assert counts == dict.fromkeys(range(people), each)


def test_a_vast_grid_is_refused_whole_but_can_be_sampled():
    with pytest.raises(InputError, match="limit"):
        Sweep((1, 10**10, 10**10), 1, 8, None, 0)
    assert len(set(positions(Sweep((1, 10**10, 10**10), 1, 8, 5, 0)))) == 5
