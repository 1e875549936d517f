"""Work spread over processes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import cv2

from facewright.synth.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None) -> Iterator[Result]:
    """`map` on `jobs` single-threaded processes (None: one for each core), reading only a little ahead."""
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs={jobs}: give a whole number of at least 1")
    if jobs == 1:
        return (_on_one_thread(function, item) for item in items)

    from joblib import Parallel, delayed, parallel_config

    with parallel_config("loky", inner_max_num_threads=1):
        run = Parallel(jobs or -1, return_as="generator", batch_size=1)
        return run(delayed(_on_one_thread)(function, item) for item in items)


def _on_one_thread(function: Callable[[Item], Result], item: Item) -> Result:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        return function(item)
    finally:
        cv2.setNumThreads(threads)
