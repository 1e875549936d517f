"""The Numba settings that every compiled function shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. The result is single-threaded and releases the GIL."""
    return cast(Function, numba.njit(function, cache=True, fastmath=True, nogil=True, error_model="numpy"))
