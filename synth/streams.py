"""Independent random streams."""

import hashlib

import numpy as np


def stream(name: str, *keys: int) -> np.random.Generator:
    """A generator that depends on nothing but its name and keys."""
    digest = hashlib.blake2b(repr((name, *map(int, keys))).encode(), digest_size=16).digest()
    return np.random.Generator(np.random.PCG64(np.frombuffer(digest, np.uint32)))
