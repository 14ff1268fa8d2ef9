"""The compiled loop of the greedy learner."""

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled, popcount
from shufflelab.learners.bitsets import BitStrings, Words, advance

_BLOCK_WORDS = 128


@compiled
def greedy_codes(
    positives: BitStrings, negatives: BitStrings, symbols: int, ratio: float, room: Words
) -> NDArray[np.int64]:
    """The pattern's codes. A ratio of 0 asks for #(-)/#(+). `room` has two rows for the states.

    A string has a bit in every row from the prefix's end to its own, and none once it is lost. So
    what a symbol consumes is the fall in the number of bits. All symbols start from the same
    number, so the best one follows from the bits that remain.
    """
    plus, minus = positives.empty_prefix, negatives.empty_prefix
    plus_bits = np.empty(len(positives.row_starts) - 1, np.int64)
    minus_bits = np.empty(len(negatives.row_starts) - 1, np.int64)
    all_positives, matched_negatives = _size(positives), _size(negatives)
    codes = np.empty(len(plus_bits), np.int64)
    length = 0
    while matched_negatives and symbols:
        # Whole weights keep ties exact.
        penalty = ratio if ratio else float(matched_negatives)
        reward = 1.0 if ratio else float(all_positives)
        plus_left = _bits_left(positives, plus, symbols)
        minus_left = _bits_left(negatives, minus, symbols)
        best, best_gain = 0, -np.inf
        for code in range(symbols):
            gain = penalty * plus_left[code] - reward * minus_left[code]
            if gain > best_gain:
                best, best_gain = code, gain
        next_plus, next_minus = room[length % 2][: len(plus)], room[length % 2][len(plus) :]
        if advance(positives, plus, best, next_plus, plus_bits) < all_positives:
            break
        matched_negatives = advance(negatives, minus, best, next_minus, minus_bits)
        plus, minus = next_plus, next_minus
        codes[length] = best
        length += 1
    return codes[:length]


@compiled
def _bits_left(strings: BitStrings, state: Words, symbols: int) -> NDArray[np.int64]:
    """For each symbol, the bits of the state that `advance` would write.

    All symbols try one block of strings while it is in the cache, and no state is written.
    """
    starts, present, base = strings.row_starts, strings.empty_prefix, strings.base
    bits, matched = np.zeros(symbols, np.int64), np.empty(_BLOCK_WORDS, np.uint64)
    for first in range(0, starts[1], _BLOCK_WORDS):
        for code in range(symbols):
            high, low = strings.digits[code // base], strings.digits[base + code % base]
            matched[:] = 0
            count = 0
            for row in range(1, len(starts) - 1):
                width = min(starts[row + 1] - starts[row] - first, _BLOCK_WORDS)
                if width <= 0:
                    break
                above, here = np.uint64(starts[row - 1] + first), np.uint64(starts[row] + first)
                for word in range(np.uint64(width)):
                    matched[word] |= state[above + word] & high[here + word] & low[here + word]
                    count += popcount(matched[word] & present[here + word])
            bits[code] += count
    return bits


@compiled
def _size(strings: BitStrings) -> int:
    size = 0
    for word in strings.empty_prefix[: strings.row_starts[1]]:
        size += popcount(word)
    return size
