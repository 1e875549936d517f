"""Setting samples aside."""

import numpy as np
from numpy.typing import NDArray


def held_out(labels: NDArray[np.int64], one_in: int) -> NDArray[np.bool_]:
    """A mask of one in `one_in` of the samples with each of the `labels`.

    They are taken in runs, because neighbours often show the same head.
    """
    mask = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        run = int(np.clip(len(members) // (4 * one_in), 1, 64))
        mask[members] = np.arange(len(members)) // run % one_in == 1
    return mask


def thinned(labels: NDArray[np.int64], most: int) -> NDArray[np.int64]:
    """The indices of at `most` so many samples, but one of each of the `labels`. The commonest lose theirs first."""
    groups = sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=len)
    chosen = []
    for left, members in zip(range(len(groups), 0, -1), groups, strict=True):
        count = min(len(members), max(most // left, 1))
        chosen.append(members[np.arange(count) * len(members) // count])
        most -= count
    return np.sort(np.concatenate(chosen))
