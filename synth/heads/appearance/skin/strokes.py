"""Curved, tapering strokes, of which both patches of pigment and creases are made."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel
from facewright.core.lanes import WIDTH, greater, load, store, where
from facewright.synth.heads.appearance.skin.surface import Planes, Surface

# The columns of a stroke, in millimetres. It runs from one point to another, each an arc from the midline and a
# height, and bows to the left of that direction. It reaches as far as its two widths to the left and to the right.
START_ARC, START_Y, END_ARC, END_Y, BOW, LEFT_WIDTH, RIGHT_WIDTH = range(7)
WAVER = 7  # how far noise moves it sideways
SHARP = 8  # 1 for a furrow with a crisp bottom, and 0 for a smooth patch
SIDE = 9  # 1 on the face's left, and -1 for the mirror image on its right
COLUMNS = 10

F32 = np.float32

_FAINTEST, _FAINTEST_BLURRED = 0.005, 0.02  # the least gain that is worth drawing, and more for a blurred stroke
_ASYMMETRY = F32(0.45)  # how far the two sides differ, as a share of how far people do
_MOVES = np.zeros((7, COLUMNS), F32)  # a stroke shifts whole, each of its ends moves, and it bows
_MOVES[:5, :5], _MOVES[5, [START_ARC, END_ARC]], _MOVES[6, [START_Y, END_Y]] = 1.5 * np.eye(5), 2, 2


def add_strokes(
    planes: Planes, surface: Surface, waver: NDArray[np.float32], strokes: NDArray[np.float32], gains: NDArray[F32]
) -> None:
    """Add (S, `COLUMNS`) `strokes` to the `planes` of a `surface`, each with its (S, C) `gains`.

    `waver` is (N, N) noise that keeps them from looking ruled. A stroke that is thinner than a texel is made wider and
    fainter, so that it looks the same at every size of texture.
    """
    _add_strokes(planes, surface.arcs, surface.heights, waver, strokes, gains, F32(surface.texel_mm))


@kernel
def _add_strokes(
    planes: Planes,
    arcs: NDArray[np.float32],
    heights: NDArray[np.float32],
    waver: NDArray[np.float32],
    strokes: NDArray[np.float32],
    gains: NDArray[np.float32],
    texel_mm: np.float32,
) -> None:
    size = len(heights)
    for k in range(len(strokes)):
        stroke, strongest = strokes[k], F32(0)
        for plane in range(len(planes)):
            strongest = max(strongest, abs(gains[k, plane]))
        sharp, side, bow = stroke[SHARP] > 0, stroke[SIDE], stroke[BOW]
        blur = (texel_mm * (1.9 if sharp else 1.2)) ** 2
        left, right = np.sqrt(stroke[LEFT_WIDTH] ** 2 + blur), np.sqrt(stroke[RIGHT_WIDTH] ** 2 + blur)
        faint = (stroke[LEFT_WIDTH] + stroke[RIGHT_WIDTH]) / (left + right)
        if strongest * faint < _FAINTEST + _FAINTEST_BLURRED * (1 - faint):
            continue
        arc, y = (stroke[START_ARC] + stroke[END_ARC]) / 2, (stroke[START_Y] + stroke[END_Y]) / 2
        run, rise = stroke[END_ARC] - arc, stroke[END_Y] - y
        half = np.sqrt(run * run + rise * rise) + 1e-3
        cos, sin, reach = run / half, rise / half, max(left, right) + abs(bow) + 2 * stroke[WAVER]
        wide, high = abs(run) + reach * abs(sin), abs(rise) + reach * abs(cos)
        per_length, per_left, per_right, middle = F32(1 / half), F32(1 / left), F32(-1 / right), side * arc
        for row in range(size):
            up = heights[row] - y
            if abs(up) > high:
                continue
            for column in range(0, size, WIDTH):
                if arcs[row, column] > middle + wide:
                    break
                if arcs[row, column + WIDTH - 1] < middle - wide:
                    continue
                at = row * size + column
                out, noise = load(arcs, at) * side - arc, load(waver, at)
                along = (out * cos + up * sin) * per_length
                taper = greater(1 - along * along, 0)
                across = up * cos - out * sin - bow * taper + stroke[WAVER] * noise
                across = across * where(across > 0, across * 0 + per_left, per_right)
                if sharp:
                    inside = greater(1 - across, 0)
                    cover = inside * inside * taper * (faint + 0.17 * faint * load(waver, size * size - WIDTH - at))
                else:
                    inside = greater(taper - across * across, 0)
                    cover = inside * inside * faint
                for plane in range(len(planes)):
                    index = plane * size * size + at
                    store(planes, index, load(planes, index) + cover * gains[k, plane])


def mirrored(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the (2, S, `COLUMNS`) strokes on both sides of the face, given their `rows` without the column `SIDE`."""
    return np.array([np.column_stack([rows, np.full(len(rows), side)]) for side in (1, -1)], F32)


def varied(strokes: NDArray[np.float32], play_mm: NDArray[np.float32], rng: np.random.Generator) -> NDArray[F32]:
    """Draw from `rng` one person's version of `mirrored` `strokes`, each of which may move by about its `play_mm`.

    The two sides are nearly alike. Returns (2 S, `COLUMNS`).
    """
    draws = rng.random((3, strokes.shape[1], len(_MOVES)), F32) - F32(0.5)
    return (strokes + ((draws[0] + _ASYMMETRY * draws[1:]) * play_mm[:, None]) @ _MOVES).reshape(-1, COLUMNS)
