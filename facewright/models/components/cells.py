"""The compiled code behind the `Gradients` features."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import kernel

CELL_PX = 4
TONE = (np.log1p(np.arange(256) / 48) * 138).astype(np.float32)  # still 0 to 255, with shadows opened up
F = np.float32
U = np.uint64  # Numba skips its check for negative indices on unsigned ones


@kernel
def describe(images: NDArray[np.uint8], orientations: int, ridges: int, floor: float, out: NDArray[np.uint8]) -> None:
    """Fill the (N, H / 4, W / 4, C) `out` with the cells of (N, H, W) `images`.

    `Gradients` explains `orientations`, `ridges` and `floor`.
    """
    height, width = out.shape[1], out.shape[2]
    tone = np.empty((height * 4 + 2, width * 4 + 2), F)
    half = np.empty((height * 2 + 2 * ridges, width * 2 + 2 * ridges), F)
    sums = np.empty((height, width, orientations + 8 * ridges + 2), F)
    for n in range(len(images)):
        _tones(images[n], tone, half, ridges)
        _pool(tone, half, orientations, ridges, sums)
        _normalise(sums, orientations, F(floor), out[n])


@kernel
def _tones(image: NDArray[np.uint8], tone: NDArray[np.float32], half: NDArray[np.float32], margin: int) -> None:
    """The image's tones at full and at half size, each with its border repeated."""
    for y in range(len(tone)):
        source, row = image[min(max(y - 1, 0), len(tone) - 3)], tone[y]
        for x in range(len(row) - 2):
            row[x + 1] = TONE[source[x]]
        row[0], row[-1] = row[1], row[-2]
    for y in range(len(half)):
        top = 2 * min(max(y - margin, 0), len(half) - 2 * margin - 1) + 1
        a, b, row = tone[top], tone[top + 1], half[y, margin:]
        for x in range(len(row) - margin):
            row[x] = F(0.25) * (a[2 * x + 1] + a[2 * x + 2] + b[2 * x + 1] + b[2 * x + 2])
        for x in range(margin):
            half[y, x], half[y, -1 - x] = half[y, margin], half[y, -1 - margin]


@kernel
def _pool(
    tone: NDArray[np.float32], half: NDArray[np.float32], orientations: int, ridges: int, sums: NDArray[np.float32]
) -> None:
    """Each cell's edges, ridges, tone and edge strength: sums over 2 × 2 pixels, blended by (1, 3, 3, 1)."""
    height, width, depth = sums.shape
    line = np.empty((width * 2, depth), F)
    columns = np.zeros((3, width * 2 * depth), F)
    bins, votes = np.empty((2, width * 4), np.uint32), np.empty((2, width * 4), F)
    flat = line.reshape(-1)
    for y in range(height * 2):
        flat[:] = 0
        for row in (2 * y, 2 * y + 1):
            _edges(tone[row], tone[row + 1], tone[row + 2], orientations, bins, votes)
            for x in range(width * 4):
                line[U(x >> 1), bins[0, x]] += votes[0, x]
                line[U(x >> 1), bins[1, x]] += votes[1, x]
        for reach in range(1, ridges + 1):
            _ridges(half, y + ridges, ridges, reach, line, orientations + 8 * (reach - 1))
        for x in range(width * 2):
            line[x, U(depth - 2)] = half[U(y + ridges), U(x + ridges)]
        cell = y // 2
        own, other = columns[cell % 3], columns[min(max(cell + 2 * (y % 2) - 1, 0), height - 1) % 3]
        for i in range(len(flat)):
            own[i] += F(3 / 64) * flat[i]
        for i in range(len(flat)):
            other[i] += F(1 / 64) * flat[i]
        if y % 2 == 0 and cell > 0:
            _blend(other.reshape(line.shape), orientations, sums[cell - 1])
    _blend(columns[(height - 1) % 3].reshape(line.shape), orientations, sums[height - 1])


@kernel
def _edges(
    above: NDArray[np.float32],
    row: NDArray[np.float32],
    below: NDArray[np.float32],
    orientations: int,
    bins: NDArray[np.uint32],
    votes: NDArray[np.float32],
) -> None:
    """Share each pixel's gradient between two orientations. The angle is measured along a diamond, from 0 to 4."""
    count = np.int32(orientations)
    for x in range(bins.shape[1]):
        dx, dy = row[x + 2] - row[x], below[x + 1] - above[x + 1]
        strength = F(0.25) * np.sqrt(dx * dx + dy * dy)
        slope = dy / (abs(dx) + abs(dy) + F(1e-6))
        angle = (F(2) - slope if dx < 0 else F(4) + slope) * F(orientations / 4)
        low = np.int32(angle)
        share = angle - F(low)
        bins[0, x] = low - count if low >= count else low
        bins[1, x] = low + 1 - count if low + 1 >= count else low + 1
        votes[0, x], votes[1, x] = strength - strength * share, strength * share


@kernel
def _ridges(half: NDArray[np.float32], y: int, margin: int, reach: int, line: NDArray[np.float32], first: int) -> None:
    """How much darker, and how much lighter, each spot is than both of its neighbours, in four directions."""
    for direction, (dy, dx) in enumerate(((0, 1), (1, 0), (1, 1), (1, -1))):
        centre = half[y, margin:]
        before, after = half[y - dy * reach, margin - dx * reach :], half[y + dy * reach, margin + dx * reach :]
        for x in range(len(line)):
            line[x, U(first + direction)] = max(min(before[x], after[x]) - centre[x], F(0))
            line[x, U(first + direction + 4)] = max(centre[x] - max(before[x], after[x]), F(0))


@kernel
def _blend(columns: NDArray[np.float32], orientations: int, out: NDArray[np.float32]) -> None:
    """Finish a row of cells, and clear its columns."""
    for x in range(len(out)):
        left, right = U(max(2 * x - 1, 0)), U(min(2 * x + 2, len(columns) - 1))
        for c in range(out.shape[1]):
            out[x, c] = columns[left, c] + F(3) * (columns[2 * x, c] + columns[2 * x + 1, c]) + columns[right, c]
        strength = F(0)
        for c in range(orientations):
            strength += out[x, c]
        out[x, -1] = strength
    columns[:] = 0


@kernel
def _smooth(plane: NDArray[np.float32]) -> NDArray[np.float32]:
    """The mean of each 3 × 3 neighbourhood."""
    height, width = plane.shape
    out, row = np.empty((height, width), F), np.empty(width + 2, F)
    for y in range(height):
        above, below = U(max(y - 1, 0)), U(min(y + 1, height - 1))
        for x in range(width):
            row[x + 1] = plane[above, x] + plane[y, x] + plane[below, x]
        row[0], row[-1] = row[1], row[-2]
        for x in range(width):
            out[y, x] = (row[x] + row[x + 1] + row[x + 2]) * F(1 / 9)
    return out


@kernel
def _normalise(sums: NDArray[np.float32], orientations: int, floor: np.float32, out: NDArray[np.uint8]) -> None:
    """Divide by the edge strength nearby, and store square roots."""
    height, width, depth = sums.shape
    near = _smooth(sums[:, :, -1].copy())
    wide, level = _smooth(near), _smooth(_smooth(sums[:, :, -2].copy()))
    shares = np.empty(out.shape[1:], F)
    opposite = orientations // 2
    for y in range(height):
        for x in range(width):
            gain, wide_gain = F(1) / (near[y, x] + floor), F(1) / (wide[y, x] + floor)
            for c in range(depth - 2):
                shares[x, c] = sums[y, x, c] * gain
            for c in range(opposite):
                shares[x, U(depth - 2 + c)] = (sums[y, x, c] + sums[y, x, U(c + opposite)]) * gain
            relief = (sums[y, x, -2] - level[y, x]) * wide_gain * F(0.25)
            shares[x, -3], shares[x, -2] = max(relief, F(0)), max(-relief, F(0))
            shares[x, -1] = sums[y, x, -1] * wide_gain * F(0.4)
        source, target = shares.reshape(-1), out[y].reshape(-1)
        for i in range(len(source)):
            target[i] = np.int32(min(np.sqrt(abs(source[i])) * F(300), F(255)))
