"""Work spread over processes."""

import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from typing import Any, TypeVar

import cv2

from facewright.core.cluster import connected
from facewright.core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
_ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"
_MOST_WITH_OWN_SHARE = 4  # jobs; more keep one process busy with taking in their results
_AHEAD_WHILE_STARTING = 8  # items that one process can finish before a new worker returns its first
_USUAL_THRESHOLDS = gc.get_threshold()


def cores(jobs: int | None) -> int:
    """How many workers `jobs` means: with None, one for each core that this process may use."""
    if jobs is not None:
        return jobs
    from joblib import cpu_count

    return cpu_count()


def one_thread() -> AbstractContextManager[object]:
    """Within this, the loaded BLAS libraries use one thread, as the last digits of a sum depend on how many."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Finding them takes milliseconds, so it is done again only when the number of imported `modules` changes."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None,
    *,
    portable: bool = False,
    takes_part: bool = False,
) -> Iterator[Result]:
    """Yield the results of `function` on the `items` in order, from `jobs` single-threaded processes.

    The processes stay for the next call. `portable` work goes to the cluster instead, if one is connected.
    If this process `takes_part`, it is one of a few `jobs`, and works while the others start. That suits many short
    items whose results need little done to them.
    """
    function = partial(_on_one_thread, function)
    if portable and (cluster := connected.get()):
        yield from cluster.map(function, items)
        return
    workers = cores(jobs)
    if workers == 1:
        yield from map(function, items)
        return
    from joblib.externals.loky import get_reusable_executor
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    # joblib replaces a worker that has grown since its first task, as happens when the kind of work changes.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    takes_part = takes_part and workers <= _MOST_WITH_OWN_SHARE
    others = workers - takes_part
    pool = get_reusable_executor(others, timeout=300, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        if takes_part:
            yield from _shared_with(pool, others, function, items)
        else:
            yield from in_order(pool, partial(_in_worker, function), items, ahead=3 * workers)
    except BaseException as error:
        pool.shutdown(kill_workers=True)  # or they would go on writing after the caller has given up
        if isinstance(error, TerminatedWorkerError):
            raise InputError("a worker process was killed, perhaps for want of memory; try fewer jobs") from error
        raise


def in_order(pool: Executor, function: Callable[[Item], Result], items: Iterable[Item], ahead: int) -> Iterator[Result]:
    """Map `function` over the `items` on a `pool`, with at most `ahead` results waiting, to bound the memory."""
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(pool.submit(function, item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _shared_with(
    pool: Executor, workers: int, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `in_order`, but this process takes the next item itself whenever each of the `workers` has one waiting."""
    pending: deque[Future[Result]] = deque()
    for item in items:
        if sum(not future.done() for future in pending) < 2 * workers:
            pending.append(pool.submit(_in_worker, function, item))
        else:
            pending.append(Future())
            pending[-1].set_result(function(item))
        while pending and (pending[0].done() or len(pending) > 3 * workers + _AHEAD_WHILE_STARTING):
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    gc.set_threshold(50_000)  # imports make many objects and little garbage
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere a process is not told that its parent has gone
        threading.Thread(target=watch, daemon=True).start()


def _in_worker(function: Callable[[Item], Result], item: Item) -> Result:
    """What the first item has imported is then set aside, or each of loky's collections would go through all of it."""
    result = function(item)
    if gc.get_threshold() != _USUAL_THRESHOLDS:
        gc.freeze()
        gc.set_threshold(*_USUAL_THRESHOLDS)
    return result


def _on_one_thread(function: Callable[[Item], Result], item: Item) -> Result:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with one_thread():
            return function(item)
    finally:
        cv2.setNumThreads(threads)
