"""Running work on threads, with progress on stderr."""

from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tqdm import tqdm

from facewright.core.cluster import connected
from facewright.core.parallel import cores, in_order, one_thread

Item = TypeVar("Item")
Result = TypeVar("Result")


def progress(items: Iterable[Item], title: str | None, total: int | None = None) -> Iterator[Item]:
    """Yield the `items`, of which there are `total`, showing a bar on a terminal unless the `title` is None."""
    return iter(tqdm(items, title, total, leave=False, disable=None) if title else items)


def in_threads(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None,
    title: str | None = None,
    *,
    portable: bool = False,
) -> Iterator[Result]:
    """Yield results in order, with only a few items in flight. It suits work on large arrays that releases the GIL.

    Args:
        function: What is called on each item.
        items: The items.
        jobs: How many threads work. With None, there is one for each core.
        title: The title of the progress bar, or None for no bar.
        portable: Whether the work pickles, and so goes to the cluster if one is connected.
    """
    total = len(items) if isinstance(items, Sized) else None
    cluster = connected.get() if portable else None
    return progress(cluster.map(function, items) if cluster else _ordered(function, items, cores(jobs)), title, total)


def _ordered(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    pool = ThreadPoolExecutor(workers, initializer=connected.set, initargs=(connected.get(),))
    with one_thread():
        try:
            yield from in_order(pool, function, items, ahead=4 * workers)
        finally:
            pool.shutdown(cancel_futures=True)
