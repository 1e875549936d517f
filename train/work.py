"""Running work on all cores, with progress on stderr."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores(jobs: int | None) -> int:
    """How many workers `jobs` means."""
    return jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def progress(items: Iterable[Item], title: str | None, total: int | None = None) -> Iterator[Item]:
    """A bar on a terminal, and nothing in a log or without a title."""
    return iter(tqdm(items, title, total, leave=False, disable=None) if title else items)


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None, title: str | None = None
) -> Iterator[Result]:
    """Results in order, with only a few items in flight. For work that shares large arrays and releases the GIL."""
    total = len(items) if isinstance(items, Sized) else None
    return progress(_ordered(function, items, cores(jobs)), title, total)


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()


def _ordered(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    with _pools().limit(limits=1), ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
