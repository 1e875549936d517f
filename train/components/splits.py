"""Setting samples aside."""

import numpy as np
from numpy.typing import NDArray


def held_out(labels: NDArray[np.int64], one_in: int) -> NDArray[np.bool_]:
    """Marks a share of each label's samples. They go in runs, because neighbours often show the same head."""
    marks = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        run = int(np.clip(len(members) // (4 * one_in), 1, 64))
        marks[members] = np.arange(len(members)) // run % one_in == 1
    return marks


def thinned(labels: NDArray[np.int64], most: int) -> NDArray[np.int64]:
    """The indices of at most so many samples, though one of each label. The largest labels lose theirs first."""
    groups = sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=len)
    chosen = []
    for left, members in zip(range(len(groups), 0, -1), groups, strict=True):
        count = min(len(members), max(most // left, 1))
        chosen.append(members[np.arange(count) * len(members) // count])
        most -= count
    return np.sort(np.concatenate(chosen))
