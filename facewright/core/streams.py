"""Independent random streams, each of which depends on nothing but its name and keys, and choices by them."""

import hashlib
from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

import numpy as np
from numpy.random.bit_generator import ISeedSequence

Choice = TypeVar("Choice")


def stream(name: str, *keys: int) -> np.random.Generator:
    """Return a random generator that depends on nothing but its `name` and its `keys`."""
    return np.random.Generator(np.random.PCG64(_Seed(name, *keys)))  # type: ignore[arg-type]


def weighted(choices: Mapping[Choice, float], share: float) -> Choice:
    """Return one of the `choices`, each as often as its weight says, given a uniform `share` below 1."""
    totals = list(accumulate(choices.values()))
    return list(choices)[bisect(totals, share * totals[-1])]


def any_of(choices: Sequence[Choice], rng: np.random.Generator) -> Choice:
    """Draw one of the `choices` from `rng`, all equally often. It is many times quicker than `rng.choice`."""
    return choices[int(rng.integers(len(choices)))]


class HashedUniforms:
    """A number between 0 and 1 for each word, given a `name` and `keys`, without the cost of setting up a generator."""

    def __init__(self, name: str, *keys: int) -> None:
        self._text = " ".join([name, *map(str, keys)])

    def __getitem__(self, word: str) -> float:
        return (int.from_bytes(hashlib.blake2s(f"{self._text} {word}".encode()).digest()[:6]) + 0.5) / 2**48


class _Seed(HashedUniforms, ISeedSequence):
    def generate_state(self, n_words: int, dtype: type = np.uint32) -> np.ndarray:  # type: ignore[override]
        return np.frombuffer(hashlib.shake_128(self._text.encode()).digest(n_words * np.dtype(dtype).itemsize), dtype)
