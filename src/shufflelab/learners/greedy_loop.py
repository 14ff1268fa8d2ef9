"""The compiled loop of the greedy learner."""

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled, popcount
from shufflelab.learners.bitsets import BitStrings, advance


@compiled
def greedy_codes(
    positives: BitStrings, negatives: BitStrings, symbols: int, ratio: float
) -> NDArray[np.int64]:
    """The pattern's codes. A ratio of 0 asks for #(-)/#(+).

    A string has a bit in every row from the prefix's end to its own, and none once it is lost. So
    what a symbol consumes is the fall in the number of bits. All symbols start from the same
    number, so the best one follows from the bits that remain.
    """
    plus, minus = positives.empty_prefix.copy(), negatives.empty_prefix.copy()
    next_plus, next_minus = np.empty_like(plus), np.empty_like(minus)
    plus_bits = np.empty(len(positives.row_starts) - 1, np.int64)
    minus_bits = np.empty(len(negatives.row_starts) - 1, np.int64)
    all_positives, matched_negatives = _size(positives), _size(negatives)
    codes = np.empty(len(plus_bits), np.int64)
    length = 0
    while matched_negatives and symbols:
        # Whole weights keep ties exact.
        penalty = ratio if ratio else float(matched_negatives)
        reward = 1.0 if ratio else float(all_positives)
        best, best_gain = 0, -np.inf
        for code in range(symbols):
            advance(positives, plus, code, next_plus, plus_bits)
            advance(negatives, minus, code, next_minus, minus_bits)
            gain = penalty * plus_bits.sum() - reward * minus_bits.sum()
            if gain > best_gain:
                best, best_gain = code, gain
        if advance(positives, plus, best, next_plus, plus_bits) < all_positives:
            break
        matched_negatives = advance(negatives, minus, best, next_minus, minus_bits)
        plus, next_plus, minus, next_minus = next_plus, plus, next_minus, minus
        codes[length] = best
        length += 1
    return codes[:length]


@compiled
def _size(strings: BitStrings) -> int:
    size = 0
    for word in strings.empty_prefix[: strings.row_starts[1]]:
        size += popcount(word)
    return size
