"""The decorator for compiled loops."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import intrinsic
from platformdirs import user_cache_path

from shufflelab.common.fingerprint import code_digest

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled_with(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit` with a cache on disk that notices edits to imported modules."""

    def decorate(function: Function) -> Function:
        # numba checks only a function's own file, and reads this setting while it decorates.
        configured = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = _cache_folder(function.__module__, configured)
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        finally:
            numba.config.CACHE_DIR = configured

    return decorate


def compiled(function: Function) -> Function:
    return compiled_with()(function)


@cache
def _cache_folder(module: str, configured: str) -> str:
    return str(Path(configured or user_cache_path("shufflelab"), code_digest([module])))


@intrinsic
def popcount(_context: Any, word: Any) -> Any:
    """The number of set bits of a uint64, for use in compiled code."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate
