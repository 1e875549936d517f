"""The one matrix product behind a convolution and both of its gradients."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, floats, load, store

BLOCK = 2 * WIDTH  # outputs that are worked on together, so channels come in multiples of it
_RUN = 288  # rows of the right factor that stay in the cache

Offsets = NDArray[np.uint32]


@kernel
def add_product(
    left: NDArray[np.float32],
    rows: Offsets,
    columns: Offsets,
    right: NDArray[np.float32],
    out: NDArray[np.float32],
    out_rows: Offsets,
    out_columns: Offsets,
) -> None:
    """`out[out_rows[i] + out_columns[k]] += left[rows[i] + columns[j]] * right[j, k]`, over all i, j and k.

    `left` and `out` are flat, so patches need not be copied out of an image. `out_columns` must run on by one within
    each `BLOCK`.
    """
    last, width = len(rows) - 1, right.shape[1]
    for first in range(0, len(columns), _RUN):
        some = columns[first : first + _RUN]
        for k in range(0, width, BLOCK):
            for i in range(0, len(rows), 4):
                a, b = np.uint64(rows[i]), np.uint64(rows[min(i + 1, last)])
                c, d = np.uint64(rows[min(i + 2, last)]), np.uint64(rows[min(i + 3, last)])
                a0 = a1 = b0 = b1 = c0 = c1 = d0 = d1 = floats(0)
                at = first * width + k
                for j in range(len(some)):
                    low, high, column = load(right, at), load(right, at + WIDTH), np.uint64(some[j])
                    a0, a1 = a0 + low * left[a + column], a1 + high * left[a + column]
                    b0, b1 = b0 + low * left[b + column], b1 + high * left[b + column]
                    c0, c1 = c0 + low * left[c + column], c1 + high * left[c + column]
                    d0, d1 = d0 + low * left[d + column], d1 + high * left[d + column]
                    at += width
                _add(out, out_rows[i] + out_columns[k], a0, a1)
                if i + 1 <= last:
                    _add(out, out_rows[i + 1] + out_columns[k], b0, b1)
                if i + 2 <= last:
                    _add(out, out_rows[i + 2] + out_columns[k], c0, c1)
                if i + 3 <= last:
                    _add(out, out_rows[i + 3] + out_columns[k], d0, d1)


@inlined
def _add(out: NDArray[np.float32], at: int, low: Lanes, high: Lanes) -> None:
    store(out, at, load(out, at) + low)
    store(out, at + WIDTH, load(out, at + WIDTH) + high)
