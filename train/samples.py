"""Reading a dataset's samples on all cores."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.synth.dataset.sample import Sample
from facewright.synth.errors import InputError
from facewright.synth.parallel import ordered_map
from facewright.train.work import progress

Result = TypeVar("Result")
_RUN = 256  # samples to a task; neighbours share a head, which is costly to build


def grey(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """(H, W) from a grey, RGB or RGBA image."""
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
    runs = [range(start, min(start + _RUN, len(dataset))) for start in range(0, len(dataset), _RUN)]
    results = ordered_map(partial(_map_run, function, dataset), runs, jobs if len(runs) > 1 else 1)
    return progress(chain.from_iterable(results), title, len(dataset))


def _map_run(function: Callable[[Sample], Result], dataset: Sequence[Sample], run: range) -> list[Result]:
    return [function(dataset[index]) for index in run]
