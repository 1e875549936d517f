"""Work spread over processes."""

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
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None, *, portable: bool = False
) -> Iterator[Result]:
    """Yield the results of `function` on the `items` in order, from `jobs` single-threaded processes.

    The processes stay for the next call. `portable` work goes to the cluster instead, if one is connected.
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
    pool = get_reusable_executor(workers, timeout=300, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        yield from in_order(pool, function, items, ahead=3 * workers)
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


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere a process is not told that its parent has gone
        threading.Thread(target=watch, daemon=True).start()


def _on_one_thread(function: Callable[[Item], Result], item: Item) -> Result:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with one_thread():
            return function(item)
    finally:
        cv2.setNumThreads(threads)
