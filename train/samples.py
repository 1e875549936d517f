"""Reading a dataset's samples on all cores."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import Sample
from facewright.synth.errors import InputError
from facewright.synth.parallel import ordered_map
from facewright.train.work import progress

Result = TypeVar("Result")
_RUN = 256  # samples to a task; neighbours share a head, which is costly to build


def grey(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """(H, W) from a grey, RGB or RGBA image."""
    if isinstance(image, str | Path):
        raise InputError(f"{image}: that is a path; read_image gives its pixels")
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)) or not image.size:
        raise InputError(
            f"an image must be (H, W) or (H, W, 3) uint8, as read_image gives, not {image.shape} {image.dtype}"
        )
    if image.shape[2:] in ((), (1,)):
        return np.ascontiguousarray(image.reshape(image.shape[:2]))
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))


def map_samples(
    function: Callable[[Sample], Result], dataset: Sequence[Sample], jobs: int | None, title: str
) -> Iterator[Result]:
    """`function` of each sample, in order. Both it and the dataset are pickled for worker processes."""
    indices: Sequence[int] = range(len(dataset))
    if isinstance(dataset, RenderedDataset) and dataset.sweep.is_shuffled:
        visits = sorted(indices, key=dataset.sweep.slot)  # in the grid's own order, neighbours share a head and a view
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
