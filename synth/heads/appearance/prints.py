"""What is printed on cloth, or woven into it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.core.streams import stream
from facewright.synth.heads.appearance.grain import smooth_noise
from facewright.synth.heads.appearance.lettering import word, write

Image = NDArray[np.uint8]

_LAYOUTS = 12  # of each design; colours are free
_INKS = (0, 1, 0), (0, 0, 1)


@dataclass(frozen=True, eq=False)
class Print:
    """A `design` of `DESIGNS`, the (3, 3) sRGB `colors` of its ground and two inks, and its layout's `seed`."""

    design: str
    colors: NDArray[np.floating]
    seed: int

    @property
    def has_text(self) -> bool:
        """Whether it shows letters or digits."""
        return self.design in ("lettering", "logo", "number")

    def texture(self, side: int) -> Image:
        """Return the print as a tile of `side` texels."""
        return np.asarray(
            cv2.transform(_layout(self.design, self.seed % _LAYOUTS, side), self.colors.T / 255), np.uint8
        )


@lru_cache(256)
def _layout(design: str, number: int, side: int) -> Image:
    """How much of the ground and of each ink shows. It is drawn at one size, so that all sizes agree."""
    inks = np.zeros((384, 384, 3), np.uint8)
    inks[..., 0] = 255
    DESIGNS[design](inks, stream(f"print {design}", number))
    return np.asarray(cv2.resize(inks, (side, side), interpolation=cv2.INTER_AREA), np.uint8)


def _ink(number: int) -> tuple[int, ...]:
    return tuple(255 * share for share in _INKS[number])


def _bands(side: int, count: int, duty: float, second: float) -> Image:
    """A row of `count` bands of the first ink, with bands of the second between them."""
    phase = np.arange(side) * count / side % 1
    first, other = phase < duty, np.abs(phase - (1 + duty) / 2) < second / 2
    return (255 * np.stack([~first & ~other, first & ~other, other], -1)).astype(np.uint8)


def _stripes(inks: Image, rng: np.random.Generator) -> None:
    inks[:] = _bands(len(inks), rng.choice([4, 8, 12, 16, 24]), rng.uniform(0.2, 0.5), rng.choice([0, 0, 0.2]))[:, None]


def _pinstripes(inks: Image, rng: np.random.Generator) -> None:
    inks[:] = inks // 3 * 2 + _bands(len(inks), rng.choice([32, 48]), rng.uniform(0.12, 0.3), 0) // 3


def _diagonals(inks: Image, rng: np.random.Generator) -> None:
    row, steps = _bands(len(inks), rng.choice([12, 16, 24]), rng.uniform(0.15, 0.4), 0.12), np.arange(len(inks))
    inks[:] = row.take(steps + steps[:, None], axis=0, mode="wrap")


def _checks(inks: Image, rng: np.random.Generator) -> None:
    row = _bands(len(inks), rng.choice([6, 8, 12, 24]), rng.uniform(0.25, 0.5), rng.choice([0, 0.1])) // 2
    inks[:] = row + row[:, None]


def _dots(inks: Image, rng: np.random.Generator, counts: tuple[int, ...] = (8, 12, 16)) -> None:
    count = rng.choice(counts)
    cell = inks[: len(inks) // count, : len(inks) // count].copy()
    radius = round(len(cell) * rng.uniform(0.1, 0.2))
    for place in (len(cell) // 4, 3 * len(cell) // 4):
        cv2.circle(cell, (place, place), radius, _ink(0), -1, cv2.LINE_AA)
    inks[:] = np.tile(cell, (count, count, 1))


def _flowers(inks: Image, rng: np.random.Generator) -> None:
    size = rng.uniform(5, 14)
    for x, y, angle, scale in rng.random((int(5000 / size**2), 4)).tolist():
        x, y, petal = x * len(inks), y * len(inks), size * (0.5 + 0.6 * scale)
        cv2.ellipse(inks, ((x + 2 * petal, y + petal), (3 * petal, petal), 360 * angle), _ink(1), -1)
        for turn in 6.3 * angle + np.arange(5) * 1.257:
            cv2.circle(
                inks, (int(x + petal * np.cos(turn)), int(y + petal * np.sin(turn))), int(0.6 * petal), _ink(0), -1
            )
        cv2.circle(inks, (int(x), int(y)), int(0.4 * petal), _ink(1), -1)


def _camouflage(inks: Image, rng: np.random.Generator) -> None:
    for ink in range(2):
        inks[smooth_noise(rng, (len(inks), len(inks)), (14, 22)) > 0.35] = _ink(ink)


def _lettering(inks: Image, rng: np.random.Generator) -> None:
    font, top = int(rng.integers(4)), rng.uniform(0.3, 0.38)
    for line in range(rng.integers(1, 4)):
        write(inks, word(rng), (0.5, top + 0.15 * line), rng.uniform(0.3, 0.48), _ink(line % 2), font)


def _logo(inks: Image, rng: np.random.Generator) -> None:
    x, y, radius = (0.5, 0.45, rng.uniform(0.1, 0.17)) if rng.random() < 0.5 else (0.68, 0.33, 0.05)
    turns = np.linspace(0, 2 * np.pi, rng.choice([4, 5, 7, 24]))
    outline = (len(inks) * (np.c_[np.sin(turns), np.cos(turns)] * radius + (x, y))).astype(np.int32)
    cv2.fillPoly(inks, [outline], _ink(1), cv2.LINE_AA)
    cv2.polylines(inks, [outline], True, _ink(0), 3, cv2.LINE_AA)
    write(inks, word(rng)[:3], (x, y), 1.3 * radius, _ink(0), 1)


def _number(inks: Image, rng: np.random.Generator) -> None:
    if rng.random() < 0.35:
        inks[:] = _bands(len(inks), 4, 0, 0.45)
    write(inks, word(rng), (0.5, 0.33), 0.34, _ink(0), 1)
    write(inks, str(rng.integers(10, 100)), (0.5, 0.58), 0.34, _ink(0), 1)


DESIGNS: dict[str, Callable[[Image, np.random.Generator], None]] = {
    "stripes": _stripes,
    "pinstripes": _pinstripes,
    "diagonals": _diagonals,
    "checks": _checks,
    "dots": _dots,
    "flowers": _flowers,
    "camouflage": _camouflage,
    "lettering": _lettering,
    "logo": _logo,
    "number": _number,
    "specks": partial(_dots, counts=(24, 32)),
}
