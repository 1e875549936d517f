"""PNG files that carry their own digest, so that they can be recognised in a user's folder that has no ledger."""

import hashlib
import zlib
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

_CHUNK_TYPE = b"fwRK"  # by its capitals: optional, private, and dropped by an editor
_END_BYTES, _CHUNK_BYTES = 12, 44  # of the IEND chunk, and of ours


def encode_png(image: NDArray[np.uint8]) -> bytes:
    """The file of an (H, W, 3) RGB `image`, with a last chunk that holds its digest."""
    return _with_digest(cv2.imencode(".png", image[..., ::-1])[1].tobytes())


def _with_digest(png: bytes) -> bytes:
    digest = hashlib.sha256(png).digest()
    chunk = len(digest).to_bytes(4) + _CHUNK_TYPE + digest + zlib.crc32(_CHUNK_TYPE + digest).to_bytes(4)
    return png[:-_END_BYTES] + chunk + png[-_END_BYTES:]


def is_unchanged(path: Path) -> bool:
    """Whether `path` is a plain file that still holds what `encode_png` gave."""
    if path.is_symlink() or not path.is_file():
        return False
    png = path.read_bytes()
    return png == _with_digest(png[: -_END_BYTES - _CHUNK_BYTES] + png[-_END_BYTES:])
