"""PNG files that carry their own digest, for a folder of the user's in which no ledger belongs."""

import hashlib
import zlib
from pathlib import Path

_CHUNK_TYPE = b"fwRK"  # by its capitals: optional, private, and dropped by an editor
_END_BYTES, _CHUNK_BYTES = 12, 44  # of the IEND chunk, and of ours


def with_digest(png: bytes) -> bytes:
    """The file `png`, with a last chunk that holds its digest."""
    digest = hashlib.sha256(png).digest()
    chunk = len(digest).to_bytes(4) + _CHUNK_TYPE + digest + zlib.crc32(_CHUNK_TYPE + digest).to_bytes(4)
    return png[:-_END_BYTES] + chunk + png[-_END_BYTES:]


def is_unchanged(path: Path) -> bool:
    """Whether `path` is a plain file that still holds what `with_digest` gave."""
    if path.is_symlink() or not path.is_file():
        return False
    png = path.read_bytes()
    return png == with_digest(png[: -_END_BYTES - _CHUNK_BYTES] + png[-_END_BYTES:])
