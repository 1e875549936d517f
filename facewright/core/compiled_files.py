"""Compiled code on disk, keyed by the contents of all the source that it may have been made from."""

import hashlib
import pickle
import re
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.caching import _cache_log
from numba.core.serialize import dumps

from facewright.core.drafts import clear_drafts
from facewright.core.files import replacing

_IMPORT = re.compile(r"^(?:from (\S+) )?import (\([^)]*\)|.*)", re.MULTILINE)
_CHECKSUM_BYTES = 32


class CompiledFiles:
    """One function's machine code in `folder`, in a file named `<prefix>.*` for each signature and processor.

    Numba's own index and data files can fall out of step. Here each file stands alone, appears whole, and opens with a
    checksum of the `sources`' digest and its own contents, so that a stale file and a damaged one are both passed over.
    """

    def __init__(self, folder: Path, prefix: str, sources: bytes) -> None:
        self._folder, self._prefix, self._sources = folder, prefix, sources

    def load(self, key: Any) -> Any:
        """Return the compiled code that was saved under `key`, or None."""
        try:
            contents = memoryview((path := self._path(key)).read_bytes())
        except OSError:
            return None
        if contents[:_CHECKSUM_BYTES] != self._checksum(contents[_CHECKSUM_BYTES:]):
            return None
        saved_key, compiled = pickle.loads(contents[_CHECKSUM_BYTES:])
        if saved_key != key:  # two types may print alike
            return None
        _cache_log("[cache] data loaded from %r", str(path))
        return compiled

    def save(self, key: Any, compiled: Any) -> None:
        """Store the `compiled` code under `key`. Of several writers at once, any one may win."""
        pickled = dumps((key, compiled))
        clear_drafts(self._folder)
        with replacing(path := self._path(key)) as file:
            file.write(self._checksum(pickled) + pickled)
        _cache_log("[cache] data saved to %r", str(path))

    def flush(self) -> None:
        """Numba calls this before it compiles the function anew."""
        self._sources += b"anew"

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._prefix}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"

    def _checksum(self, pickled: bytes | memoryview) -> bytes:
        checksum = hashlib.sha256(self._sources)
        checksum.update(pickled)
        return checksum.digest()


@cache
def sources_digest(module: str) -> bytes:
    """A hash of the compiler's version, and of a loaded `module` with all that it imports, however indirectly."""
    digests, waiting = {}, [module]
    while waiting:
        if (name := waiting.pop()) not in digests:
            digests[name], imported = _read(name)
            waiting += imported
    return hashlib.sha256(repr((numba.__version__, np.__version__, sorted(digests.items()))).encode()).digest()


@cache
def _read(module: str) -> tuple[str, list[str]]:
    """A module's digest, and the modules that it imports at its top level, from its own package or from its folder."""
    path, package = _file(module), sys.modules[module].__package__
    source = path.read_bytes()
    names: list[str] = []
    for origin, imported in _IMPORT.findall(source.decode(errors="replace")):
        words = re.findall(r"[\w.]+", imported)
        origin = origin and resolve_name(origin, package)
        names += [origin, *(f"{origin}.{word}" for word in words)] if origin else words
    packages = "facewright", module.partition(".")[0]
    loaded = [name for name in names if getattr(sys.modules.get(name), "__file__", None)]
    own = [name for name in loaded if name.partition(".")[0] in packages or _file(name).parent == path.parent]
    return hashlib.sha256(source).hexdigest(), own


def _file(module: str) -> Path:
    return Path(str(sys.modules[module].__file__))
