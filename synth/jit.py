"""The Numba settings that every compiled function shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"cache": True, "fastmath": True, "nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. The result is single-threaded and releases the GIL."""
    return cast(Function, numba.njit(function, **_OPTIONS))


def inlined(function: Function) -> Function:
    """A helper for kernels' inner loops: it becomes part of each caller, and cannot be called from Python."""
    return cast(
        Function,
        numba.njit(
            function, **_OPTIONS | {"cache": False}, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
        ),
    )
