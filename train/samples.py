"""Reading a dataset's samples on all cores."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

from facewright.core.parallel import ordered_map
from facewright.core.threads import progress
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import Sample

Result = TypeVar("Result")
_RUN = 256  # samples to a task; neighbours share a head, which is costly to build


def map_samples(
    function: Callable[[Sample], Result], dataset: Sequence[Sample], jobs: int | None, title: str
) -> Iterator[Result]:
    """The `function` of each sample of the `dataset`, in order, under a progress bar with this `title`.

    Both the function and the dataset are pickled for the `jobs` worker processes.
    """
    indices: Sequence[int] = range(len(dataset))
    if isinstance(dataset, RenderedDataset) and dataset.sweep.is_shuffled:
        # In the grid's own order, neighbours share a head and a view.
        visits = sorted(indices, key=dataset.sweep.position)
        results = dict(zip(visits, _visit(function, dataset, visits, jobs, title), strict=True))
        return map(results.pop, indices)
    return _visit(function, dataset, indices, jobs, title)


def _visit(
    function: Callable[[Sample], Result],
    dataset: Sequence[Sample],
    indices: Sequence[int],
    jobs: int | None,
    title: str,
) -> Iterator[Result]:
    runs = [indices[start : start + _RUN] for start in range(0, len(indices), _RUN)]
    work, rendered = partial(_map_run, function, dataset), isinstance(dataset, RenderedDataset)
    results = ordered_map(work, runs, jobs if len(runs) > 1 else 1, portable=rendered)
    return progress(chain.from_iterable(results), title, len(indices))


def _map_run(function: Callable[[Sample], Result], dataset: Sequence[Sample], run: Sequence[int]) -> list[Result]:
    return [function(dataset[index]) for index in run]
