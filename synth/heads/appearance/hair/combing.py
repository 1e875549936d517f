"""Kernels that lay strands over an envelope.

A strand is first a path on the map of the scalp as seen from above the crown: a place lies its arc away from the
map's centre, in the direction of its azimuth. The map's axes point to the face's left and to the front.
"""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.synth.heads.appearance.hair.scalp_grid import COLUMNS, DOME_M, F32, ROW_M, ROWS

# The rows of the array that describes the strands to `trace`.
ROOT_X, ROOT_Y, COMB_X, COMB_Y, WEIGHT, LENGTH, SHORTFALL, MARGIN, SIDE, PATH_ROWS = range(10)
# The rows of the array that describes them to `lift`.
LAYER, RISE, CURL, PHASE, WAVE, FRIZZ, FRIZZ_PHASE, SHAPE_ROWS = range(8)
# The channels of the grid that `lift` reads: base and normal come first.
INNER, OUTER, SHOWN, FREE, CHANNELS = range(6, 11)
# The rows of what `lift` returns. Each of the first two starts a vector.
PLACE, NORMAL, OPACITY, OPENNESS, ALONG, LIFTED_ROWS = 0, 3, 6, 7, 8, 9

_STEPS = 20  # in which a path is traced


@inlined
def _column(x: np.float32, y: np.float32) -> np.float32:
    """The grid's column at a place on the map, by a polynomial for the arc tangent that is good to 0.1 degrees."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y), F32(1e-9))
    angle = ratio * (F32(np.pi / 4) + (F32(1) - ratio) * (F32(0.2447) + F32(0.0663) * ratio))
    angle = F32(np.pi / 2) - angle if abs(x) > abs(y) else angle
    angle = F32(np.pi) - angle if y < 0 else angle
    column = F32((COLUMNS - 1) / 2) + (-angle if x < 0 else angle) * F32((COLUMNS - 1) / (2 * np.pi))
    return min(max(column, F32(0)), F32(COLUMNS - 1.001))


@inlined
def _sine(turns: np.float32) -> np.float32:
    """A pair of parabolas that is close to the sine."""
    phase = F32(2) * (turns - np.floor(turns)) - F32(1)
    return F32(4) * phase * (abs(phase) - F32(1))


@kernel
def trace(
    strands: NDArray[np.float32], hem: NDArray[np.float32], barrier: NDArray[np.float32], tie_m: float, points: int
) -> NDArray[np.float32]:
    """Return the (N, `points`, 2) paths of the (PATH_ROWS, N) `strands`.

    Each goes the way it is combed, turns downwards by its weight, slides towards its side along the `barrier`, and
    ends short of the `hem`. If `tie_m` is above 0, it is also drawn to the place at that arc at the back of the head.
    """
    count = strands.shape[1]
    xs, ys, ends = np.empty((_STEPS + 1, count), F32), np.empty((_STEPS + 1, count), F32), np.zeros(count, F32)
    xs[0], ys[0] = strands[ROOT_X], strands[ROOT_Y]
    for step in range(_STEPS):  # strands are the inner loop, so that the processor can overlap them
        for n in range(count):
            x, y = xs[step, n], ys[step, n]
            xs[step + 1, n], ys[step + 1, n] = x, y
            if ends[n] < step:
                continue
            arc, stride = np.sqrt(x * x + y * y) + F32(1e-6), strands[LENGTH, n] * F32(1 / _STEPS)
            down_x, down_y, column = x / arc, y / arc, _column(x, y)
            left = int(column)
            share = column - F32(left)
            fall = strands[WEIGHT, n] * min(max((arc - F32(0.05)) * F32(9), F32(0)), F32(1))
            keep = max(F32(1) - fall, F32(0))
            dx, dy = strands[COMB_X, n] * keep + down_x * fall, strands[COMB_Y, n] * keep + down_y * fall
            if tie_m > 0:
                to_tie = np.sqrt(x * x + (y + F32(tie_m)) ** 2) + F32(1e-6)
                dx, dy = dx - x / to_tie, dy - (y + F32(tie_m)) / to_tie
                stride = min(stride, to_tie)
            limit = barrier[left] + share * (barrier[left + 1] - barrier[left]) - strands[MARGIN, n]
            outward, most = dx * down_x + dy * down_y, max((limit - arc) / (F32(2) * stride), F32(-0.3))
            if outward > most:
                around = strands[SIDE, n] * (outward - most)
                dx, dy = (
                    dx + (most - outward) * down_x + around * down_y,
                    dy + (most - outward) * down_y - around * down_x,
                )
            scale = stride / np.sqrt(dx * dx + dy * dy + F32(1e-9))
            x, y = x + dx * scale, y + dy * scale
            xs[step + 1, n], ys[step + 1, n] = x, y
            last = hem[left] + share * (hem[left + 1] - hem[left])
            last -= strands[SHORTFALL, n] * min(max(last * F32(8) - F32(1.2), F32(0.12)), F32(1))
            reached = np.sqrt(x * x + y * y)
            is_cut = reached > last and reached > arc and limit > last
            ends[n] = F32(step) + (max((last - arc) / (reached - arc), F32(0)) * F32(0.99) if is_cut else F32(1))
    paths = np.empty((count, points, 2), F32)
    for n in range(count):
        for k in range(points):
            at = min(max(ends[n], F32(0.3)), F32(_STEPS - 0.001)) * F32(k / (points - 1))
            step = int(at)
            share = at - F32(step)
            paths[n, k, 0] = xs[step, n] + share * (xs[step + 1, n] - xs[step, n])
            paths[n, k, 1] = ys[step, n] + share * (ys[step + 1, n] - ys[step, n])
    return paths


@kernel
def nearest_guides(xs: NDArray[np.float32], ys: NDArray[np.float32], guides: int) -> tuple[NDArray, NDArray]:
    """Return, for each root at `xs` and `ys`, the nearest of the first so many `guides` and its squared distance."""
    nearest, least = np.zeros(len(xs), np.int32), np.full(len(xs), 1e9, F32)
    for guide in range(min(guides, len(xs))):
        x, y = xs[guide], ys[guide]
        for n in range(len(xs)):
            square = (xs[n] - x) * (xs[n] - x) + (ys[n] - y) * (ys[n] - y)
            nearest[n] = np.int32(guide) if square < least[n] else nearest[n]
            least[n] = min(least[n], square)
    return nearest, least


@kernel
def clump(paths: NDArray[np.float32], guides: NDArray[np.int32], shares: NDArray[np.float32]) -> None:
    """Draw the tips of `paths` towards those of their `guides` by these `shares`, except across a parting."""
    points = paths.shape[1]
    for n in range(len(paths)):
        guide = guides[n]
        apart = abs(paths[guide, -1, 0] - paths[n, -1, 0]) + abs(paths[guide, -1, 1] - paths[n, -1, 1])
        share = shares[n] * min(max(F32(2.5) - apart * F32(14), F32(0)), F32(1))
        for k in range(points):
            pull = share * np.sqrt(F32(k / (points - 1)))
            for axis in range(2):
                paths[n, k, axis] += pull * (paths[guide, k, axis] - paths[n, k, axis])


@kernel
def lift(
    paths: NDArray[np.float32], shapes: NDArray[np.float32], grid: NDArray[np.float32], order: NDArray[np.int64]
) -> NDArray[np.float32]:
    """Curl `paths` by their (SHAPE_ROWS, N) `shapes`, and raise them onto a (ROWS, COLUMNS, CHANNELS) `grid`.

    Returns (LIFTED_ROWS, N, K) values for the strands in this `order`: place, normal, how far the point is shown, its
    openness, and its distance from the root.
    """
    points = paths.shape[1]
    out, at = np.empty((LIFTED_ROWS, len(order), points), F32), np.empty(CHANNELS, F32)
    for row, n in enumerate(order):
        line, layer = paths[n], shapes[LAYER, n]
        along = F32(0)
        for k in range(points):
            before, after, t = max(k - 1, 0), min(k + 1, points - 1), F32(k / (points - 1))
            dx, dy = line[after, 0] - line[before, 0], line[after, 1] - line[before, 1]
            step = np.sqrt(dx * dx + dy * dy + F32(1e-12))
            x, y = line[k, 0], line[k, 1]
            along += step / F32(after - before) if k else F32(0)
            turns = shapes[PHASE, n] + along * shapes[WAVE, n]
            curl = shapes[CURL, n] * min(along * shapes[WAVE, n] + F32(0.15), F32(1))
            frizz, stray = shapes[FRIZZ, n] * t, shapes[FRIZZ_PHASE, n] + F32(1.3) * t
            aside = (curl * _sine(turns) + frizz * _sine(stray)) / step
            aside *= max(np.sqrt(x * x + y * y) * F32(1 / DOME_M), F32(1))  # the map stretches what is far down
            x, y = x + aside * dy, y - aside * dx
            column, arc = _column(x, y), min(np.sqrt(x * x + y * y) * F32(1 / ROW_M), F32(ROWS - 1.001))
            i, j = np.uint64(arc), np.uint64(column)
            down, across, below, beside = arc - F32(i), column - F32(j), i + np.uint64(1), j + np.uint64(1)
            for c in range(CHANNELS):
                upper = grid[i, j, c] + across * (grid[i, beside, c] - grid[i, j, c])
                at[c] = upper + down * (
                    grid[below, j, c] + across * (grid[below, beside, c] - grid[below, j, c]) - upper
                )
            floor, crest = max(at[INNER], F32(0)) + F32(0.001), _sine(turns + F32(0.25))
            grown = min(along * F32(70), F32(1))
            loose = shapes[RISE, n] * along + F32(0.6) * curl * (F32(1) + crest)
            loose += frizz * (F32(0.5) + F32(0.5) * _sine(F32(1.7) * stray))
            height = floor + max(at[OUTER] - floor, F32(0)) * layer * grown + loose * at[FREE]
            for axis in range(3):
                normal = at[NORMAL + axis]
                out[PLACE + axis, row, k], out[NORMAL + axis, row, k] = at[PLACE + axis] + height * normal, normal
            trough = min(curl * shapes[WAVE, n] * F32(2), F32(0.3)) * (F32(1) - crest)
            out[OPACITY, row, k], out[ALONG, row, k] = at[SHOWN], along
            out[OPENNESS, row, k] = (F32(0.3) + F32(0.85) * layer * (F32(0.6) + F32(0.4) * grown)) * (F32(1) - trough)
    return out
