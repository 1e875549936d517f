"""How functions are compiled and cached."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, InTreeCacheLocator
from numba.core.runtime import rtsys
from numba.core.types import unliteral

from facewright.core.compiled_files import CompiledFiles, sources_digest

Function = TypeVar("Function", bound=Callable[..., Any])

_compile: Callable[..., Any] = partial(
    numba.njit, fastmath=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True
)
_warn_once = cache(logging.getLogger(__name__).warning)


def kernel(function: Function) -> Function:
    """Compile a `function` on first use and cache it on disk. The result is single-threaded and releases the GIL."""
    compiled = _compile(function)
    compiled._cache, compiled.compile = _Cache(function), _collector_paused()(compiled.compile)
    return compiled


def inlined(function: Function) -> Function:
    """Compile a `function` into each kernel that calls it, for inner loops. It cannot be called from Python."""
    compiled = _compile(function, forceinline=True, no_cpython_wrapper=True)
    template_for = compiled.get_call_template
    # Numba would compile it anew for each constant argument, which LLVM folds in any case.
    compiled.get_call_template = lambda args, keywords: template_for(tuple(map(unliteral, args)), keywords)
    return compiled


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The compiler makes millions of objects, which the garbage collector would walk again and again."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


class _ReadOnlyLocator(InTreeCacheLocator):
    """With no folder to write in, Numba would fail at import. This reads what the installer may have compiled."""

    def ensure_cache_path(self) -> None:
        pass


class _Locators(CompileResultCacheImpl):
    _locator_classes = [*CompileResultCacheImpl._locator_classes, _ReadOnlyLocator]  # noqa: RUF012


class _Cache(FunctionCache):
    _impl_class = _Locators

    def __init__(self, function: Callable[..., Any]) -> None:
        """The source is read now, as it is imported: by the time of compiling, an upgrade may have replaced it."""
        super().__init__(function)
        sources = sources_digest(function.__module__)
        self._cache_file = CompiledFiles(Path(self._cache_path), self._impl.filename_base, sources)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _warn_once(f"compiled code cannot be kept ({error.strerror}); set NUMBA_CACHE_DIR to a writable folder")

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own first loads the whole compiler and SciPy, a third of a command's start-up, and uses neither."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)
