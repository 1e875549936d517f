"""Which person, grid cell and random draws each sample gets."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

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
    frame: int = 0
    time_s: float | None = None  # of that frame, if the sample belongs to a sequence

    @property
    def image_keys(self) -> tuple[int, int]:
        """What seeds the draws that are made for each image."""
        return self.view, 0 if self.paired else self.image_cell

    @property
    def first_frame(self) -> "SweepPosition":
        """The position at which this frame's sequence starts."""
        return self._replace(frame=0, time_s=0.0)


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
        frames: Above 1, a sequence of so many samples takes the place of each still. Only `count` counts frames.
        fps: The frames in a second.
        numbering: The first sequence's number, and the step to the next, so that no two splits share a number.
    """

    cells: tuple[int, int, int]
    people: int | None
    images_per_head: int
    count: int | None
    seed: int
    paired: bool = False
    frames: int = 1
    fps: float = 30.0
    numbering: tuple[int, int] = (0, 1)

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
        return self._whole * self.frames if self.count is None else self.count

    def position(self, index: int) -> SweepPosition:
        """Return the position of sample `index`."""
        if self.frames == 1:
            return self._position(index)
        sequence, frame = divmod(index, self.frames)
        return self._position(sequence)._replace(frame=frame, time_s=frame / self.fps)

    def labels(self, index: int) -> dict[str, Any]:
        """Return the labels that say where sample `index` stands: any `sequence`, with its `frame` and `time_s`."""
        if self.frames == 1:
            return {}
        (sequence, frame), (first, step) = divmod(index, self.frames), self.numbering
        return {"sequence": first + step * sequence, "frame": frame, "time_s": round(frame / self.fps, 6)}

    def counts(self, shares: Mapping[str, float]) -> dict[str, int | None]:
        """Divide the samples among splits with these `shares`, so that none shrinks when the count grows."""
        if self.count is None and self.is_grid:
            return dict.fromkeys(shares)
        counts: dict[str, int | None] = {}
        if self.frames == 1:
            left, share_left = self.size, 1.0
            for name, share in shares.items():
                counts[name] = count = math.ceil(left * share / share_left - 1e-6)
                left, share_left = left - count, share_left - share
            return counts
        sequences = math.ceil(self.size / self.frames)
        if sequences < len(shares):
            raise InputError(
                f"count={self.size} is too few to give each of {len(shares)} splits a sequence of {self.frames} frames;"
                f" set count={len(shares) * self.frames} or more, or a smaller sequence.frames"
            )
        dealt, before = _dealt(sequences, shares), _dealt(sequences - 1, shares)
        missing = sequences * self.frames - self.size  # from the last sequence, in whichever split that went to
        return {name: dealt[name] * self.frames - (dealt[name] - before[name]) * missing for name in shares}

    @property
    def _whole(self) -> int:
        """The number of stills or sequences, if no count is given."""
        return (self.people or 1) * math.prod(self.cells) if self.is_grid else math.ceil(RANDOM_COUNT / self.frames)

    def _position(self, index: int) -> SweepPosition:
        """The position of the still or the sequence that has this `index`."""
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
        run = 1
        if self.people > _FEW_PEOPLE:  # runs double in length whenever everyone's number of images has doubled
            run = min(1 << max((index // self.people).bit_length() - 1, 0), self.images_per_head)
        lap, person = divmod(index // run, self.people)
        return SweepPosition(person, 0, 0, 0, index, lap * run + index % run)


class StrangerSweep(Sweep):
    """A new person every few images, even on a grid, which otherwise shows one person in all its cells."""

    def position(self, index: int) -> SweepPosition:
        """Return the position of sample `index`."""
        return super().position(index)._replace(person=index // self.images_per_head, view=index)


def _dealt(sequences: int, shares: Mapping[str, float]) -> dict[str, int]:
    """Whole sequences for each split. Each gets one at least, if there are enough, and the first takes the rest."""
    (first, *held_out), counts, share_left = shares, {}, 1.0
    for waiting, name in reversed(list(enumerate(held_out, 1))):
        counts[name] = max(min(math.floor(sequences * shares[name] / share_left + 1e-6), sequences - waiting), 1)
        sequences, share_left = sequences - counts[name], share_left - shares[name]
    return {first: sequences} | counts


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
