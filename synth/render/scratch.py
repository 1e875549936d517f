"""Buffers that outlive a frame, because fresh memory costs more than filling it."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from facewright.core.lanes import WIDTH

Scalar = TypeVar("Scalar", np.float32, np.int32)


def padded(count: int) -> int:
    """Round a `count` up to a multiple of the lanes' width."""
    return -(-count // WIDTH) * WIDTH


def keep_freed_memory() -> None:
    """Have glibc reuse blocks of up to 32 MB, where it would hand them back to the system and fault them in again.

    It does so for any size that it has once seen freed. The block is never touched, so it costs nothing elsewhere.
    """
    np.empty(31 << 20, np.uint8)


class Scratch:
    """Named buffers that are reused from one image to the next."""

    def __init__(self) -> None:
        self._buffers: dict[str, NDArray] = {}
        self._latest: dict[str, NDArray] = {}
        self._parts: dict[str, Scratch] = {}

    def part(self, name: str) -> "Scratch":
        """Return the set of buffers that is kept apart under this `name`."""
        return self._parts.get(name) or self._parts.setdefault(name, Scratch())

    def get(self, name: str, shape: tuple[int, ...], dtype: type[Scalar]) -> NDArray[Scalar]:
        """Return an array of this `shape` and `dtype` with any content, valid until `name` is next asked for.

        It starts on a cache line, and two vectors' worth of lanes may be read or written past its end.
        """
        if (latest := self._latest.get(name)) is not None and latest.shape == shape:
            return latest
        size = math.prod(shape)
        if name not in self._buffers or len(self._buffers[name]) < size + 2 * WIDTH:
            buffer = np.zeros(size + size // 4 + 3 * WIDTH, dtype)
            self._buffers[name] = buffer[-buffer.ctypes.data % 64 // buffer.itemsize :]
        self._latest[name] = self._buffers[name][:size].reshape(shape)
        return self._latest[name]
