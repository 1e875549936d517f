"""Several systems' results on the same images, and which system did better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facewright.train.evaluation.exhibits import VERDICT, Cell, Table
from facewright.train.evaluation.intervals import Estimate, average


@dataclass(frozen=True, eq=False)
class SystemResults:
    """The names of some `systems`, and their `values` with the shape (systems, images, ...)."""

    systems: tuple[str, ...]
    values: NDArray

    @classmethod
    def of(cls, values: Mapping[str, NDArray]) -> "SystemResults":
        """Stack the `values` of each named system."""
        return cls(tuple(values), np.array(list(values.values())))

    def by_name(self) -> dict[str, NDArray]:
        """Each system's values."""
        return dict(zip(self.systems, self.values, strict=True))


def rankings(
    title: str, claims: Sequence[tuple[str, str]], outcomes: Mapping[str, NDArray], groups: NDArray, note: str
) -> Table:
    """A table with this `title` and `note`, which tests `claims` that the first of two systems beats the second.

    `outcomes` say on which images each system was right, and `groups` whom each image shows.
    """
    rows: list[list[Cell]] = []
    for better, worse in claims:
        gains = outcomes[better].astype(float) - outcomes[worse]
        shifted = average(gains + 1, groups)  # which takes no negative values
        low, high = (shifted.low or 0) - 1, 1 if shifted.high is None else min(shifted.high - 1, 1)
        verdict = "holds" if low > 0 else "reversed" if high < 0 else "no clear difference"
        rows.append([better, worse, Estimate(*np.round([gains.mean(), low, high], 4).tolist()), verdict])
    note = f"{note} A ranking holds if the 95% interval of the paired difference, between people, is above 0."
    return Table(title, ["Better in the paper", "Than", "Difference here", VERDICT], rows, note, ["", "", "+.1%", ""])
