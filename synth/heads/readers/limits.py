"""How large a mesh file may be."""

from pathlib import Path

from facewright.core.errors import InputError

MAX_BYTES = 500_000_000
MAX_TRIANGLES = 5_000_000


def check_triangle_count(count: int, path: Path) -> None:
    """Refuse the file at `path` if `count`, the number of its triangles, is over the limit."""
    if count > MAX_TRIANGLES:
        raise InputError(f"{path}: {count:,} triangles are over the limit of {MAX_TRIANGLES:,}")
