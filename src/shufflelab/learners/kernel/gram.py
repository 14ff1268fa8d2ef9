"""The subsequence kernel of Kontorovich, Cortes and Mohri."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from shufflelab.common.compiled import compiled
from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_GRAM_STRINGS
from shufflelab.language.strings import EncodedStrings, Strings, encode
from shufflelab.learners.base import is_count, require
from shufflelab.learners.kernel.counting import (
    MAX_LENGTH,
    UNIT,
    Floats,
    Integers,
    count_against_block,
    count_own,
)
from shufflelab.learners.kernel.lanes import VECTOR_BYTES

MAX_ENTRIES = MAX_GRAM_STRINGS**2


def subsequence_kernel(
    xs: Strings, ys: Strings | None = None, normalize: bool = False, max_length: int | None = None
) -> Floats:
    """For each x and y, the number of distinct subsequences in common, the empty one included.

    Counts are exact up to 2^53, and have float64's precision beyond. Strings may have 2,000
    symbols. The work is spread over numba's number of threads.

    Parameters
    ----------
    xs, ys
        The strings of the rows and of the columns; by default `ys` is `xs`.
    normalize
        Divide by √(K(x, x) K(y, y)).
    max_length
        Count only subsequences up to this length.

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
    caps = np.array([cap or 0 for cap in max_lengths], np.int64)
    _check_limits(xs, ys, longest, caps)
    grams = np.ones((len(caps), len(xs), len(ys)))
    if not grams.size or list(max_lengths) == [0]:
        return grams
    # On each side's own alphabet, where symbols that the other lacks are still distinct.
    own_x, own_y = (count_own(s.codes, s.offsets, len(s.alphabet), caps) for s in (xs, ys))
    # No pair shares more than either string has, and 32-bit counts fill twice the lanes.
    is_small = min(own_x.max(), own_y.max()) < 2**32 * UNIT
    _count(xs, ys, caps, np.uint32(1) if is_small else np.float64(UNIT), grams)
    if normalize:
        grams /= np.sqrt(own_x)[:, :, None]
        grams /= np.sqrt(own_y)[:, None, :]
        return np.minimum(grams, 1, out=grams)
    if grams.max() > np.finfo(float).max * UNIT:
        raise InputError("The counts are too large for float64. Pass normalize=True.")
    return np.divide(grams, UNIT, out=grams)


def check_gram_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_ENTRIES:
        raise InputError(
            f"A Gram matrix of {rows:,} × {columns:,} strings is over the limit of 2 GiB "
            f"({MAX_GRAM_STRINGS:,} strings). Use fewer strings, or a pattern learner."
        )


def _check_limits(xs: EncodedStrings, ys: EncodedStrings, longest: int, caps: Integers) -> None:
    check_gram_size(len(xs), len(ys))
    if longest > MAX_LENGTH:
        raise InputError(
            f"A string of {longest:,} symbols is over the subsequence kernel's limit of "
            f"{MAX_LENGTH:,}. Cut it, or use a pattern learner."
        )
    if min(len(xs.alphabet), longest) * caps.max() * longest * VECTOR_BYTES > 8 * MAX_ENTRIES:
        raise InputError(
            f"max_length = {caps.max()} is over the limit of 2 GiB for these strings. Lower it, "
            "or use None."
        )


def _count(
    xs: EncodedStrings, ys: EncodedStrings, caps: Integers, unit: np.number, grams: Floats
) -> None:
    ys, lanes = ys.over(xs.alphabet), VECTOR_BYTES // unit.itemsize
    is_symmetric = np.array_equal(xs.offsets, ys.offsets) and np.array_equal(xs.codes, ys.codes)
    # Strings of like length share a block, so that little of it is padding.
    lengths = ys.lengths
    order = np.argsort(lengths, kind="stable")

    def count_block(first: int) -> None:
        columns = order[first : first + lanes]
        rows = order[: first + lanes] if is_symmetric else np.arange(len(xs))
        block = np.full((lengths[columns[-1]] + 1, lanes), -1, np.int32)
        for lane, y in enumerate(columns):
            block[1 : lengths[y] + 1, lane] = ys.codes[ys.offsets[y] : ys.offsets[y + 1]]
        counts = count_against_block(
            xs.codes, xs.offsets, rows, len(xs.alphabet), block, caps, unit
        )
        _scatter(counts, rows, columns, is_symmetric, grams)

    with ThreadPoolExecutor(numba.get_num_threads()) as threads:
        list(threads.map(count_block, range(0, len(ys), lanes)[::-1]))


@compiled
def _scatter(
    counts: Floats, rows: Integers, columns: Integers, is_symmetric: bool, grams: Floats
) -> None:
    for which in range(len(counts)):
        for index, x in enumerate(rows):
            for lane, y in enumerate(columns):
                grams[which, x, y] = counts[which, index, lane]
                if is_symmetric:
                    grams[which, y, x] = counts[which, index, lane]
