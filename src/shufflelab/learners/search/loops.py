"""Decorators for loops that allocate nothing, and so compile in a fraction of the time."""

from typing import cast

import numpy as np

from shufflelab.common.compiled import compiled_with

_LEAN = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}

lean_loop = compiled_with(**_LEAN)
"""Without reference counts, so its caller makes and owns every array."""
inner_loop = compiled_with(**_LEAN, no_cpython_wrapper=True, forceinline=True)
"""A lean loop that only compiled code may call."""

ZERO = cast(int, np.int64(0))
"""numba gives a literal 0 a type of its own, and compiles a callee a second time for it."""
