"""The compiled core of the pattern learners: 64 strings advance in each machine word.

Strings are sorted longest first, and row j has a bit for each string of length j or more. Rows
shrink as strings end, so one long string costs one word a row and pads nothing.

A *state* describes a prefix v: its row j marks the strings whose first j symbols contain v.
"""

from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled, popcount
from shufflelab.language.strings import EncodedStrings

Words = NDArray[np.uint64]


class BitStrings(NamedTuple):
    """A symbol's code is two digits in base `base`, and `digits` has a bitset for each value.

    The strings with code c at position j are `digits[c // base] & digits[base + c % base]` in row
    j. That keeps 2√s bitsets for s symbols, which matters with thousands of tokens.
    """

    digits: Words
    base: int
    row_starts: NDArray[np.int64]
    empty_prefix: Words
    """The state of the empty prefix: every string, in every row that it reaches."""


def pack(strings: EncodedStrings, chosen: NDArray[np.bool_]) -> BitStrings:
    """The chosen strings as bitsets. All their symbols must be in the alphabet."""
    lengths = strings.lengths[chosen]
    order = np.argsort(-lengths, kind="stable")
    base = isqrt(max(len(strings.alphabet) - 1, 0)) + 1
    reaching = np.cumsum(np.bincount(lengths, minlength=1)[::-1])[::-1]
    row_starts = np.concatenate(([0], np.cumsum((reaching + 63) // 64)))
    starts = strings.offsets[:-1][chosen][order]
    # numpy asks for huge pages and numba does not, so large arrays are made out here.
    bits = np.empty((2 * base + 1, row_starts[-1]), np.uint64)
    packed = BitStrings(bits[:-1], base, row_starts, bits[-1])
    _fill(packed, strings.codes, starts, lengths[order])
    return packed


@compiled
def _fill(
    packed: BitStrings, codes: NDArray[Any], starts: NDArray[np.int64], lengths: NDArray[np.int64]
) -> None:
    digits, base, row_starts, empty_prefix = packed
    high = (np.arange(base * base) // base).astype(np.uint32)
    low = (np.arange(base * base) % base + base).astype(np.uint32)
    column = np.zeros(2 * base, np.uint64)
    for word in range(row_starts[1]):
        first, last = 64 * word, min(64 * word + 64, len(starts))
        block = starts[first:last]
        for row in range(lengths[first] + 1):
            while lengths[last - 1] < row:
                last -= 1
            cell = row_starts[row] + word
            empty_prefix[cell] = ~np.uint64(0) >> np.uint64(64 - (last - first))
            for lane in range(last - first if row else 0):
                code = codes[np.uint64(block[lane] + row - 1)]
                bit = np.uint64(1) << np.uint64(lane)
                column[high[code]] |= bit
                column[low[code]] |= bit
            for digit in range(2 * base):
                digits[digit, cell] = column[digit]
                column[digit] = 0


@compiled
def advance(
    strings: BitStrings, state: Words, code: int, extended: Words, counts: NDArray[np.int64]
) -> int:
    """Write the state of prefix + symbol to `extended`, and its bits per row to `counts`.

    Returns the number of strings that contain the longer prefix.
    """
    high = strings.digits[code // strings.base]
    low = strings.digits[strings.base + code % strings.base]
    starts, present = strings.row_starts, strings.empty_prefix
    extended[: starts[1]] = 0
    counts[0] = 0
    matched = 0
    for row in range(1, len(starts) - 1):
        # Unsigned indices spare numba its test for negative ones, so the loop vectorises.
        above, here = np.uint64(starts[row - 1]), np.uint64(starts[row])
        count = 0
        for word in range(np.uint64(starts[row + 1] - starts[row])):
            before = extended[above + word]
            arriving = state[above + word] & high[here + word] & low[here + word] & ~before
            now = (before | arriving) & present[here + word]
            extended[here + word] = now
            matched += popcount(arriving)
            count += popcount(now)
        counts[row] = count
    return matched
