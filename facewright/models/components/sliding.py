"""A linear classifier of equalised grey values, at every position in an image.

Each position has an equalisation of its own, so this is no plain correlation. Sixteen neighbouring positions share
one pass over their pixels, each with a histogram and a table of ranks in its own lane.
"""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, floats, floor, load, store

F = np.float32
U = np.uint64
_UNROLL = 4


def slide(images: NDArray[np.uint8], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """The (N, H − h + 1, W − w + 1) products of (h, w) `weights` with each equalised patch of the `images`."""
    (count, image_height, image_width), (height, width) = images.shape, weights.shape
    if height > image_height or width > image_width:
        raise ValueError(f"weights of shape {weights.shape} do not fit in images of shape {images.shape[1:]}")
    reach = -(-(width + WIDTH - 1) // _UNROLL) * _UNROLL  # the columns that sixteen windows cover
    # Read from `reach - 1 - column`, a row holds each lane's weight for that column. The last row marks the window.
    backwards = np.zeros((height + 1, reach + WIDTH), F)
    backwards[:height, reach - width : reach], backwards[height, reach - width : reach] = weights[:, ::-1], 1
    across = image_width - width + 1
    out = np.empty((count, image_height - height + 1, -(-across // WIDTH) * WIDTH), F)
    _slide(np.ascontiguousarray(images), backwards, F(((255 << 15) // weights.size) / 65536), out)
    return out[:, :, :across]


@kernel
def _slide(images: NDArray[np.uint8], backwards: NDArray[np.float32], gain: np.float32, out: NDArray) -> None:
    height, reach = len(backwards) - 1, backwards.shape[1] - WIDTH
    places = np.zeros((images.shape[1], out.shape[2] + reach), np.uint16)  # of each pixel's value in the tables
    counts, ranks = _table(), _table()
    for n in range(len(images)):
        for y in range(images.shape[1]):
            for x in range(images.shape[2]):
                places[y, x] = images[n, y, x] * WIDTH
        for left in range(0, out.shape[2], WIDTH):
            counts[:] = 0
            for y in range(height - 1):
                _count(places, y, left, backwards, F(1), counts)
            for top in range(out.shape[1]):
                _count(places, top + height - 1, left, backwards, F(1), counts)
                below = floats(0)
                for place in range(0, 256 * WIDTH, WIDTH):
                    through = below + load(counts, place)
                    store(ranks, place, floor((below + through) * gain))
                    below = through
                a = b = c = d = floats(0)
                for y in range(height):
                    row, first = U(top + y), y * backwards.shape[1] + reach - 1
                    for x in range(0, reach, _UNROLL):
                        a = a + load(ranks, places[row, U(left + x)]) * load(backwards, first - x)
                        b = b + load(ranks, places[row, U(left + x + 1)]) * load(backwards, first - x - 1)
                        c = c + load(ranks, places[row, U(left + x + 2)]) * load(backwards, first - x - 2)
                        d = d + load(ranks, places[row, U(left + x + 3)]) * load(backwards, first - x - 3)
                store(out, (n * out.shape[1] + top) * out.shape[2] + left, (a + b) + (c + d))
                _count(places, top, left, backwards, F(-1), counts)


@inlined
def _table() -> NDArray[np.float32]:
    """A vector for each grey value, none of which straddles two cache lines."""
    spare = np.empty(257 * WIDTH, F)
    start = -(np.int64(spare.ctypes.data) // spare.itemsize) % WIDTH
    return spare[start : start + 256 * WIDTH]


@inlined
def _count(places: NDArray, y: int, left: int, backwards: NDArray, sign: np.float32, counts: NDArray) -> None:
    """Add a row of pixels to the histograms, or take it away."""
    reach = backwards.shape[1] - WIDTH
    for x in range(reach):
        place = places[U(y), U(left + x)]
        store(counts, place, load(counts, place) + load(backwards, backwards.size - WIDTH - 1 - x) * sign)
