"""The subsequence kernel of Kontorovich, Cortes and Mohri."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numba
import numpy as np

from shufflelab.common.compiled import compiled_with
from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_GRAM_STRINGS
from shufflelab.language.strings import EncodedStrings, Strings, encode
from shufflelab.learners.base import is_count, require
from shufflelab.learners.kernel.counting import (
    BLOCK_STRINGS,
    MAX_LENGTH,
    Floats,
    IndexedStrings,
    Integers,
    count_against_block,
    indexed,
    make_block,
    make_pool,
)
from shufflelab.learners.kernel.lanes import UNIT

MAX_ENTRIES = MAX_GRAM_STRINGS**2
# About a twentieth of a second. Compiled code does not see Ctrl-C, so it must return this often.
_CELLS_AT_ONCE = 30_000_000


def subsequence_kernel(
    xs: Strings, ys: Strings | None = None, normalize: bool = False, max_length: int | None = None
) -> Floats:
    """For each x and y, the number of distinct subsequences in common, the empty one included.

    Counts are exact up to 2^53, and have float64's precision beyond. Strings may have 2,000
    symbols. The work is spread over numba's number of threads.

    Parameters
    ----------
    xs : iterable of str or of token sequences
        The strings of the rows.
    ys : iterable of str or of token sequences, default=None
        The strings of the columns; by default `xs`.
    normalize : bool, default=False
        Divide by √(K(x, x) K(y, y)).
    max_length : int or None, default=None
        Count only subsequences up to this length.

    Returns
    -------
    ndarray of shape (len(xs), len(ys))
        The counts, as float64.

    Examples
    --------
    >>> subsequence_kernel(["abc", "aa"], ["acb"])
    array([[6.],
           [2.]])
    """
    valid = max_length is None or is_count(max_length, 0)
    require(valid, "max_length", max_length, "a whole number or None")
    rows = encode(xs)
    columns = rows if ys is None or ys is xs else encode(ys)
    return gram_matrices(rows, columns, [max_length], normalize)[0]


def gram_matrices(
    xs: EncodedStrings, ys: EncodedStrings, max_lengths: Sequence[int | None], normalize: bool
) -> Floats:
    """A matrix for each cap, from one pass. None, for no cap, stands alone."""
    longest = max(xs.lengths.max(initial=0), ys.lengths.max(initial=0))
    if len(max_lengths) == 1 and (max_lengths[0] or 0) >= longest:
        max_lengths = [None]
    check_gram_size(len(xs), len(ys))
    if longest > MAX_LENGTH:
        raise InputError(
            f"A string of {longest:,} symbols is over the subsequence kernel's limit of "
            f"{MAX_LENGTH:,}. Cut it, or use a pattern learner."
        )
    shape = len(max_lengths), len(xs), len(ys)
    if not all(shape) or list(max_lengths) == [0]:
        return np.ones(shape)
    caps = np.array([cap or 0 for cap in max_lengths], np.int64)
    # On each side's own alphabet, where symbols that the other lacks are still distinct.
    rows = indexed(xs, caps)
    own_y = rows.own if ys is xs else indexed(ys, caps).own
    roots = (np.sqrt(rows.own), np.sqrt(own_y)) if normalize else None
    return _count(rows, ys.over(xs.alphabet), caps, roots)


def check_gram_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_ENTRIES:
        raise InputError(
            f"A Gram matrix of {rows:,} × {columns:,} strings is over the limit of 2 GiB "
            f"({MAX_GRAM_STRINGS:,} strings). Use fewer strings, or a pattern learner."
        )


def _count(
    xs: IndexedStrings, ys: EncodedStrings, caps: Integers, roots: tuple[Floats, Floats] | None
) -> Floats:
    """The matrices, a block of columns at a time. Counts are divided by the `roots` of x and y."""
    height, longest = len(xs.offsets) - 1, int(np.diff(xs.offsets).max())
    grams = np.empty((len(caps), height, len(ys)))
    is_symmetric = np.array_equal(xs.offsets, ys.offsets) and np.array_equal(xs.codes, ys.codes)
    x_roots, y_roots = roots or (np.full((len(caps), n), UNIT**0.5) for n in grams.shape[1:])
    # Strings of like length share a block, so that little of it is padding.
    order, abandoned = np.argsort(ys.lengths, kind="stable"), Event()

    def count_block(first: int) -> None:
        columns = order[first : first + BLOCK_STRINGS]
        rows = order[: first + BLOCK_STRINGS] if is_symmetric else np.arange(height)
        block, pool = make_block(ys, columns), make_pool(longest, caps)
        at_once = 1 + _CELLS_AT_ONCE // (1 + pool.terms_size * block.columns)
        for start in range(0, len(rows), at_once):
            if abandoned.is_set():
                return
            some = rows[start : start + at_once]
            counts = np.empty((len(caps), len(some), BLOCK_STRINGS))
            count_against_block(xs, some, block, caps, pool, counts)
            if not roots and counts.max() > np.finfo(float).max * UNIT:
                raise InputError("The counts are too large for float64. Pass normalize=True.")
            ceiling = 1.0 if roots else np.inf
            _scatter(counts, some, columns, x_roots, y_roots, ceiling, is_symmetric, grams)

    with ThreadPoolExecutor(_thread_count()) as threads:
        try:
            list(threads.map(count_block, range(0, len(ys), BLOCK_STRINGS)[::-1]))
        finally:
            # After Ctrl-C, the blocks under way end with their current rows.
            abandoned.set()
    return grams


def _thread_count() -> int:
    """numba's number of threads, without starting them: that fixes multiprocessing's method."""
    try:
        numba.threading_layer()
    except ValueError:
        return numba.config.NUMBA_NUM_THREADS
    return numba.get_num_threads()


@compiled_with(error_model="numpy")
def _scatter(
    counts: Floats,
    rows: Integers,
    columns: Integers,
    x_roots: Floats,
    y_roots: Floats,
    ceiling: float,
    is_symmetric: bool,
    grams: Floats,
) -> None:
    for which in range(len(counts)):
        for index in range(len(rows)):
            for lane in range(len(columns)):
                x, y = rows[index], columns[lane]
                scale = x_roots[which, x] * y_roots[which, y]
                value = min(counts[which, index, lane] / scale, ceiling)
                grams[which, x, y] = counts[which, index, lane] = value
        # Row by row again, as writing down a column would thrash the cache.
        for lane in range(len(columns) if is_symmetric else 0):
            for index in range(len(rows)):
                grams[which, columns[lane], rows[index]] = counts[which, index, lane]
