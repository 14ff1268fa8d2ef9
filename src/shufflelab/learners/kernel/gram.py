"""The subsequence kernel of Kontorovich, Cortes and Mohri."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled_with
from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_GRAM_STRINGS
from shufflelab.language.strings import EncodedStrings, Strings, encode
from shufflelab.learners.base import is_count, require
from shufflelab.learners.kernel.counting import (
    MAX_LENGTH,
    UNIT,
    Block,
    Floats,
    IndexedStrings,
    Integers,
    count_against_block,
    indexed,
    make_block,
    make_pool,
)
from shufflelab.learners.kernel.lanes import OVERFLOW, VECTOR_BYTES

MAX_ENTRIES = MAX_GRAM_STRINGS**2
# About a twentieth of a second. Compiled code does not see Ctrl-C, so it must return this often.
_CELLS_AT_ONCE = 50_000_000
_UINT32_LANES, _FLOAT64_LANES = VECTOR_BYTES // 4, VECTOR_BYTES // 8
# One row in this many shows whether uint32 is worth trying for the others.
_TRIAL_STRIDE = 32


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
    _check_limits(xs, ys, longest)
    shape = len(max_lengths), len(xs), len(ys)
    if not all(shape) or list(max_lengths) == [0]:
        return np.ones(shape)
    caps = np.array([cap or 0 for cap in max_lengths], np.int64)
    # On each side's own alphabet, where symbols that the other lacks are still distinct.
    rows = indexed(xs, caps)
    own_y = rows.own if ys is xs else indexed(ys, caps).own
    grams = np.empty(shape)
    _Counter(rows, ys.over(xs.alphabet), own_y, caps, bool(normalize), grams).fill()
    return grams


def check_gram_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_ENTRIES:
        raise InputError(
            f"A Gram matrix of {rows:,} × {columns:,} strings is over the limit of 2 GiB "
            f"({MAX_GRAM_STRINGS:,} strings). Use fewer strings, or a pattern learner."
        )


def _check_limits(xs: EncodedStrings, ys: EncodedStrings, longest: int) -> None:
    check_gram_size(len(xs), len(ys))
    if longest > MAX_LENGTH:
        raise InputError(
            f"A string of {longest:,} symbols is over the subsequence kernel's limit of "
            f"{MAX_LENGTH:,}. Cut it, or use a pattern learner."
        )


class _Counter:
    """Fills Gram matrices, a block of columns at a time. A block has a y in each vector lane."""

    def __init__(
        self,
        xs: IndexedStrings,
        ys: EncodedStrings,
        own_y: Floats,
        caps: Integers,
        normalize: bool,
        grams: Floats,
    ) -> None:
        self.xs, self.ys, self.caps, self.normalize, self.grams = xs, ys, caps, normalize, grams
        self.roots = np.sqrt(xs.own), np.sqrt(own_y)
        self.longest, self.levels = int(np.diff(xs.offsets).max()), max(int(caps.max()), 1)
        pairs = (xs.offsets, ys.offsets), (xs.codes, ys.codes)
        self.is_symmetric = all(np.array_equal(*pair) for pair in pairs)
        # Strings of like length share a block, so that little of it is padding.
        self.order = np.argsort(ys.lengths, kind="stable")
        self.is_abandoned = False

    def fill(self) -> None:
        firsts = range(0, len(self.ys), _UINT32_LANES)[::-1]
        with ThreadPoolExecutor(_thread_count()) as threads:
            try:
                list(threads.map(self._fill_block, firsts))
            finally:
                # After Ctrl-C, the blocks under way end with their current rows.
                self.is_abandoned = True

    def _fill_block(self, first: int) -> None:
        """Count in uint32, which fills twice the lanes, and again in float64 where it overflows."""
        end, (_, height, _) = first + _UINT32_LANES, self.grams.shape
        columns = self.order[first:end]
        rows = self.order[:end] if self.is_symmetric else np.arange(height)
        block, is_trial = make_block(self.ys, columns), np.arange(len(rows)) % _TRIAL_STRIDE == 0
        trial, rest = rows[is_trial], rows[~is_trial]
        large = self._count(trial, columns, block, np.uint32(1))
        if len(large) <= len(trial) / 3:
            rest = self._count(rest, columns, block, np.uint32(1))
        large = np.concatenate((large, rest))
        for half in np.split(columns, [_FLOAT64_LANES]):
            if len(large) and len(half):
                self._count(large, half, make_block(self.ys, half), np.float64(UNIT))

    def _count(self, rows: Integers, columns: Integers, block: Block, unit: np.number) -> Integers:
        """Fill in these entries, counting in the type of `unit`. Returns the rows that overflow."""
        pool, is_float = make_pool(self.longest, self.caps, unit), unit.dtype.kind == "f"
        at_once = 1 + _CELLS_AT_ONCE // (1 + self.longest * block.columns * self.levels)
        overflows = np.zeros(len(rows), bool)
        for start in range(0, len(rows), at_once):
            if self.is_abandoned:
                break
            some = rows[start : start + at_once]
            vectors = np.empty((len(self.caps), len(some), _FLOAT64_LANES))
            sizes = self.levels, self.longest
            count_against_block(self.xs, some, block, self.caps, *sizes, is_float, pool, vectors)
            counts: NDArray[Any] = vectors.view(unit.dtype)
            if not is_float:
                overflows[start : start + at_once] = (counts >= OVERFLOW).any(axis=(0, 2))
                counts = counts * UNIT
            elif not self.normalize and counts.max() > np.finfo(float).max * UNIT:
                raise InputError("The counts are too large for float64. Pass normalize=True.")
            layout = self.normalize, self.is_symmetric
            _scatter(counts, some, columns, *self.roots, *layout, self.grams)
        return rows[overflows]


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
    normalize: bool,
    is_symmetric: bool,
    grams: Floats,
) -> None:
    for which in range(len(counts)):
        for index in range(len(rows)):
            for lane in range(len(columns)):
                x, y, value = rows[index], columns[lane], counts[which, index, lane]
                if normalize:
                    value = min(value / (x_roots[which, x] * y_roots[which, y]), 1.0)
                else:
                    value *= 1 / UNIT
                grams[which, x, y] = value
                if is_symmetric:
                    grams[which, y, x] = value
