"""Independent random streams, each of which depends on nothing but its name and keys."""

import hashlib
import struct
from collections.abc import Sequence

import numpy as np
from numpy.random.bit_generator import ISeedSequence


def stream(name: str, *keys: int) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(_Hashed(name, keys)))  # type: ignore[arg-type]


def shares(name: str, keys: Sequence[int], count: int) -> list[float]:
    """A few numbers between 0 and 1, without the cost of setting up a generator."""
    return [(word + 0.5) / 2**32 for word in struct.unpack(f"<{count}I", _Hashed(name, keys).digest(4 * count))]


class _Hashed(ISeedSequence):
    def __init__(self, name: str, keys: Sequence[int]) -> None:
        self._text = " ".join([name, *map(str, keys)]).encode()

    def digest(self, length: int) -> bytes:
        return hashlib.shake_128(self._text).digest(length)

    def generate_state(self, n_words: int, dtype: type = np.uint32) -> np.ndarray:  # type: ignore[override]
        return np.frombuffer(self.digest(n_words * np.dtype(dtype).itemsize), dtype)
