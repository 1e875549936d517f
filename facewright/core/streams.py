"""Independent random streams, each of which depends on nothing but its name and keys."""

import hashlib

import numpy as np
from numpy.random.bit_generator import ISeedSequence


def stream(name: str, *keys: int) -> np.random.Generator:
    """Return a random generator that depends on nothing but its `name` and its `keys`."""
    return np.random.Generator(np.random.PCG64(_Seed(name, *keys)))  # type: ignore[arg-type]


class HashedUniforms:
    """A number between 0 and 1 for each word, given a `name` and `keys`, without the cost of setting up a generator."""

    def __init__(self, name: str, *keys: int) -> None:
        self._text = " ".join([name, *map(str, keys)])

    def __getitem__(self, word: str) -> float:
        return (int.from_bytes(hashlib.blake2s(f"{self._text} {word}".encode()).digest()[:6]) + 0.5) / 2**48


class _Seed(HashedUniforms, ISeedSequence):
    def generate_state(self, n_words: int, dtype: type = np.uint32) -> np.ndarray:  # type: ignore[override]
        return np.frombuffer(hashlib.shake_128(self._text.encode()).digest(n_words * np.dtype(dtype).itemsize), dtype)
