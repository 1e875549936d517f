"""Which person, grid cell and random draws each sample gets."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from facewright.core.errors import InputError
from facewright.core.streams import stream

RANDOM_COUNT = 1000  # images, when there is neither a grid nor a count
MOST_IMAGES = 100_000_000
_FEW_PEOPLE = 16  # so few that all their heads stay in memory


class SweepPosition(NamedTuple):
    """One sample's place in a sweep: its person, and its cell in the grid of each level."""

    person: int  # counted within the sweep's own people
    look_cell: int
    view_cell: int
    image_cell: int
    view: int  # seeds the draws; samples that share this and their person differ only in their cells
    appearance: int = 0  # counts a person's views, and so decides their outfit
    paired: bool = False  # see `Sweep.paired`

    @property
    def image_keys(self) -> tuple[int, int]:
        """What seeds the draws that are made for each image."""
        return self.view, 0 if self.paired else self.image_cell


@dataclass(frozen=True)
class Sweep:
    """A grid of people × looks × views × images, or random draws when it has no axis but people.

    Positions do not depend on how large `count` is, so a larger one extends a sweep.

    Attributes:
        cells: The grid sizes of the groups that are drawn for each head, each view and each image.
        people: How many there are, or None if they never run out.
        images_per_head: How many random draws in a row show one person.
        count: The number of samples, or None for the whole grid.
        seed: The seed of the draws, and of the order in which a count takes the cells.
        paired: Whether all cells of one person's grid share their random draws, so that they differ only in the axes.
    """

    cells: tuple[int, int, int]
    people: int | None
    images_per_head: int
    count: int | None
    seed: int
    paired: bool = False

    def __post_init__(self) -> None:
        if self.size > MOST_IMAGES:
            raise InputError(
                f"the sweep has {self.size:,} images, and the limit is {MOST_IMAGES:,}: set a smaller count"
            )

    @property
    def is_grid(self) -> bool:
        """Whether any parameter has several steps."""
        return math.prod(self.cells) > 1

    @property
    def is_shuffled(self) -> bool:
        """A count takes a grid's cells in a seeded order, and goes round again, with fresh draws, after the last."""
        return self.is_grid and self.count is not None

    @property
    def size(self) -> int:
        """The number of samples."""
        if self.count is not None:
            return self.count
        return (self.people or 1) * math.prod(self.cells) if self.is_grid else RANDOM_COUNT

    def position(self, index: int) -> SweepPosition:
        """Return the position of sample `index`."""
        if not self.is_grid:
            return self._random_position(index)
        (looks, views, images), people = self.cells, self.people or 1
        lap, cell = divmod(index, people * looks * views * images)
        if self.is_shuffled:
            cell = _shuffled(cell, people * looks * views * images, self.seed, lap)
        cell, image_cell = divmod(cell, images)
        cell, view_cell = divmod(cell, views)
        person, look_cell = divmod(cell, looks)
        view, appearance = lap * people + person, lap
        if not self.paired:
            view = appearance = (view * looks + look_cell) * views + view_cell
        person = person if self.people else lap
        return SweepPosition(person, look_cell, view_cell, image_cell, view, appearance, self.paired)

    def _random_position(self, index: int) -> SweepPosition:
        """Runs of one head save building it again. With a limited cast they start short, so that all appear early."""
        if self.people is None:
            person, appearance = divmod(index, self.images_per_head)
            return SweepPosition(person, 0, 0, 0, index, appearance)
        run = (
            1
            if self.people <= _FEW_PEOPLE
            else min(1 << max((index // self.people).bit_length() - 1, 0), self.images_per_head)
        )
        lap, person = divmod(index // run, self.people)
        return SweepPosition(person, 0, 0, 0, index, lap * run + index % run)


class StrangerSweep(Sweep):
    """A new person every few images, even on a grid, which otherwise shows one person in all its cells."""

    def position(self, index: int) -> SweepPosition:
        """Return the position of sample `index`."""
        return super().position(index)._replace(person=index // self.images_per_head, view=index)


def _shuffled(index: int, size: int, *keys: int) -> int:
    """A seeded permutation of `range(size)` that needs no table: a Feistel network, walked until it lands inside."""
    bits = ((size - 1).bit_length() + 1) // 2 + 1
    mask, salts = (1 << bits) - 1, stream("order", *keys).integers(1 << 62, size=6).tolist()
    while True:
        left, right = index >> bits, index & mask
        for salt in salts:
            mixed = (right ^ salt) * 0x9E3779B97F4A7C15
            left, right = right, left ^ ((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 >> 48) & mask
        if (index := left << bits | right) < size:
            return index
