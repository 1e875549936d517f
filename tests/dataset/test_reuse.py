"""What is kept between samples, and how they are dealt out to workers."""

import os
import time
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

import facewright
from facewright.core.parallel import ordered_map
from facewright.synth.dataset.writer import _runs
from facewright.synth.scene.cast import Cast


@pytest.fixture
def built(monkeypatch):
    """Weak references to the heads that have been built."""
    heads, build = [], Cast.head

    def recorded(*arguments):
        heads.append(weakref.ref(head := build(*arguments)))
        return head

    monkeypatch.setattr(Cast, "head", recorded)
    return heads


def test_heads_that_never_return_are_built_once_and_let_go(built):
    faces = facewright.faces("count=12", "heads.images=2")
    faces[:]
    assert [head() is not None for head in built] == [False] * 4 + [True] * 2
    del faces
    assert not any(head() for head in built)


def test_a_few_people_who_take_turns_are_each_built_once(built):
    facewright.faces("count=12", "heads.count=4")[:]
    assert len(built) == 4


@given(st.sets(st.integers(0, 99)), st.integers(1, 20), st.integers(1, 9), st.integers(1, 4))
def test_tasks_hold_each_index_once(indices, longest, images_per_head, workers):
    tasks = list(_runs(sorted(indices), longest, images_per_head, workers))
    assert [index for task in tasks for index in task] == sorted(indices)
    assert all(0 < len(task) <= longest for task in tasks)


def test_tasks_share_no_head_and_shrink_towards_the_end():
    tasks = list(_runs(list(range(4000)), 250, 8, 2))
    assert all(task.start % 8 == 0 for task in tasks)
    assert (len(tasks[0]), len(tasks[-2])) == (248, 24)


def test_a_process_that_takes_part_is_one_of_the_jobs_and_keeps_the_order():
    def work(item):
        time.sleep(0.01)
        return item, os.getpid()

    items, pids = zip(*ordered_map(work, range(30), 2, takes_part=True), strict=True)
    assert items == tuple(range(30))
    assert len(set(pids)) == 2
    assert os.getpid() in pids
