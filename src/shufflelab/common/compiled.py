"""The decorators for compiled loops, and the cache that keeps their machine code."""

import hashlib
import logging
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps
from numba.extending import intrinsic, is_jitted

from shufflelab.common.files import atomic_path
from shufflelab.common.fingerprint import code_cache, code_digest, digest

Function = TypeVar("Function", bound=Callable[..., Any])

_CHECKSUM_BYTES = 32


def compiled_with(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, with the machine code kept on disk for later processes."""

    def decorate(function: Function) -> Function:
        dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **options)(function)
        if is_jitted(dispatcher):
            dispatcher.__class__ = _Interruptible
            dispatcher._cache = _MachineCode(function)
        return dispatcher

    return decorate


def compiled(function: Function) -> Function:
    return compiled_with()(function)


lean_loop = compiled_with(_nrt=False, error_model="numpy")
"""Compiles in a fraction of the time, but cannot allocate: its caller makes every array."""
inner_loop = compiled_with(
    _nrt=False, error_model="numpy", no_cpython_wrapper=True, forceinline=True
)
"""A lean loop that only compiled code may call."""

ZERO = cast(int, np.int64(0))
"""numba gives a literal 0 a type of its own, and compiles a callee a second time for it."""


class _Interruptible(CPUDispatcher):
    """A compiled function that Ctrl-C ends with `KeyboardInterrupt`, as it would any other.

    The signal is noticed while numba builds the result. If that is a tuple with an array, numba
    turns it into a `SystemError`. With a named tuple it crashes, so no loop may return one.
    """

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            return super().__call__(*arguments, **keywords)
        except SystemError as error:
            first: BaseException = error
            while first.__cause__:
                first = first.__cause__
            raise first from None


class _MachineCode(NullCache):
    """One checked file for each signature, named by all that shapes it.

    numba's own cache misses edits to imported modules, fails on a damaged or unwritable folder, and
    numbers its files through an index that two processes can garble.
    """

    def __init__(self, function: Any) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        captured = [repr(cell.cell_contents) for cell in function.__closure__ or ()]
        code = code_digest([function.__module__]), function.__code__.co_code.hex(), captured
        checks = numba.config.BOUNDSCHECK
        self._key = [self._name, code, sys.version, numba.__version__, checks]

    def _entry(self, signature: Any, codegen: Any) -> tuple[Path, bytes]:
        """The file, and the key that its checksum covers too."""
        key = digest([self._key, repr(signature), codegen.magic_tuple()])
        return code_cache() / "compiled" / f"{self._name}-{key}", key.encode()

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path, key = self._entry(signature, context.codegen())
        with suppress(OSError):
            stored = path.read_bytes()
            checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(key + content).digest() == checksum:
                return CompileResult._rebuild(context, *pickle.loads(content))
        logging.getLogger(__name__).info("Compiling %s", self._name)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        # Such code holds addresses that are valid in this process alone.
        if result.library.has_dynamic_globals:
            return
        path, key = self._entry(signature, result.codegen)
        content = dumps(result._reduce())
        with suppress(OSError), atomic_path(path) as scratch:
            scratch.write_bytes(hashlib.sha256(key + content).digest() + content)


@intrinsic
def popcount(_context: Any, word: Any) -> Any:
    """The number of set bits of a uint64, for use in compiled code."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate
