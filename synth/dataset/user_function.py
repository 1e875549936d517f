"""A function that a config names, in a form that can be sent to a worker."""

import hashlib
import importlib
import importlib.util
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from facewright.core.errors import InputError

_LOADING = threading.RLock()


@dataclass(frozen=True)
class UserFunction:
    """A function of the user's. A module of one file travels as its source, so a worker need not have the file.

    Attributes:
        written: Its name in the config.
        name: Its name in its module.
        path: The module's file, for messages.
        source: What that file holds.
        package_module: The module's dotted name, if it belongs to a package, which each process then imports.
    """

    written: str
    name: str
    path: str
    source: bytes = field(repr=False)
    package_module: str | None = None

    @classmethod
    def find(cls, written: str) -> Self:
        """Find what is `written` as `file.py:function`, `module:function` or `module.function`."""
        place, _, name = written.rpartition(":" if ":" in written else ".")
        if not (place and name.isidentifier()) or name == "py":
            raise InputError(f"{written}: expected FILE.py:FUNCTION or MODULE.FUNCTION")
        if place.endswith(".py") and ":" in written:
            if not (path := Path(place).expanduser()).is_file():
                raise InputError(f"{written}: there is no file {path.absolute()}")
            return cls(written, name, str(path.absolute()), path.read_bytes())
        if place == "__main__":
            raise InputError(f"{written}: workers cannot run the main script; put the function in a file of its own")
        try:
            spec = importlib.util.find_spec(place)
        except Exception as error:  # a parent package is imported, and may raise anything
            raise InputError(f"{written}: it cannot be imported: {type(error).__name__}: {error}") from error
        if spec is None:
            raise InputError(f"{written}: no module {place} is installed; name a file as {place}.py:{name}")
        is_single = not spec.parent and str(spec.origin).endswith(".py")
        return cls(written, name, str(spec.origin), _contents(spec.origin), None if is_single else place)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of its name and of its module's file, whatever ends the lines there."""
        return hashlib.sha256(self.name.encode() + b"\0" + self.source.replace(b"\r\n", b"\n")).hexdigest()

    def load(self) -> Callable[..., Any]:
        """Return the function. Its module is run once in each process."""
        try:
            with _LOADING:
                module = _module(self.path, self.source, self.package_module)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.written}: loading it {self.describe(error)}") from error
        if not callable(function := getattr(module, self.name, None)):
            raise InputError(f"{self.written}: {self.path} has no function {self.name}")
        return function

    def describe(self, error: BaseException) -> str:
        """Say what `error` the user's code raised, and where in its file."""
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.path]
        where = f" at line {lines[-1]} of {self.path}" if lines else ""
        return f"raised {type(error).__name__}{where}: {error}"


def _contents(origin: str | None) -> bytes:
    return Path(origin).read_bytes() if origin and Path(origin).is_file() else b""


@lru_cache(64)
def _module(path: str, source: bytes, package_module: str | None) -> ModuleType:
    if package_module:
        module = importlib.import_module(package_module)
        if _contents(getattr(module, "__file__", None)) != source:
            raise ImportError(f"this process has another version of {package_module}; install the same everywhere")
        return module
    module = ModuleType(f"facewright_hooks_{hashlib.sha256(path.encode() + source).hexdigest()[:16]}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses and pickle look a class's module up there
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module
