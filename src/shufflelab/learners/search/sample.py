"""A labelled sample, reduced to the symbols that the search may use."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import Alphabet, EncodedStrings
from shufflelab.learners.search.gaps import MAX_SYMBOLS, PackedStrings, Positions, Steps, index_text


@dataclass(frozen=True)
class IndexedSample:
    text: PackedStrings
    symbols: Alphabet

    def ideal(self, steps: Steps) -> ShuffleIdeal:
        return ShuffleIdeal(
            [symbol for bit, symbol in enumerate(self.symbols) if step >> bit & 1]
            for step in steps.tolist()
        )

    def steps(self, ideal: ShuffleIdeal) -> Steps:
        masks = [sum(1 << self.symbols.index(symbol) for symbol in step) for step in ideal.pattern]
        return np.array(masks, np.uint64)


def index_sample(
    strings: EncodedStrings, positive: NDArray[np.bool_], pattern: ShuffleIdeal
) -> IndexedSample:
    """Index the strings over the pattern's symbols and those most likely to improve it."""
    alphabet = strings.alphabet
    chosen = np.arange(len(alphabet))
    if len(alphabet) > MAX_SYMBOLS:
        accepted, used = pattern.accepts(strings), set().union(*pattern.pattern)
        ranks = _ranks(strings, positive)
        if len(pattern) and positive[accepted].any():
            ranks = np.minimum(ranks, _ranks(strings.take(accepted), positive[accepted]))
        ranks[[symbol in used for symbol in alphabet]] = -1
        chosen = np.sort(np.argsort(ranks, kind="stable")[:MAX_SYMBOLS])
    renamed = np.full(len(alphabet) + 1, -1)
    renamed[chosen] = np.arange(len(chosen))
    ahead, behind, offsets = index_text(strings.codes, strings.offsets, renamed)
    order = np.argsort(~positive, kind="stable")
    starts, stops = offsets[:-1][order], offsets[1:][order]
    text = PackedStrings(ahead, behind, int(offsets[-1]), starts, stops, int(positive.sum()))
    return IndexedSample(text, tuple(alphabet[code] for code in chosen))


def _ranks(strings: EncodedStrings, positive: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Each symbol's better place in two rankings.

    One is by how strongly its presence, count, first or last place goes with the positive label.
    The other is by the positives that hold it, since it may matter only beside another symbol.
    """
    sums, squares = _moments(strings.codes, strings.offsets, positive, len(strings.alphabet))
    size, share = len(positive), positive.mean()
    totals = sums.sum(axis=0)
    spread = (squares - totals**2 / size) * share * (1 - share)
    strength = ((sums[1] - share * totals) / np.sqrt(np.maximum(spread, 1e-9))).max(axis=1)
    orders = np.argsort(-strength, kind="stable"), np.lexsort((-strength, -sums[1, :, 0]))
    return np.argsort(orders, axis=1).min(axis=0)


@compiled
def _moments(
    codes: NDArray[Any], offsets: Positions, positive: NDArray[np.bool_], alphabet: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each symbol's four features, summed by label, and the sums of their squares."""
    sums, squares = np.zeros((2, alphabet, 4)), np.zeros((alphabet, 4))
    counts, last = np.zeros(alphabet, np.int64), np.zeros(alphabet, np.int64)
    for row in range(len(positive)):
        string = codes[offsets[row] : offsets[row + 1]]
        size = len(string)
        for index in range(size):
            counts[string[index]] += 1
            last[string[index]] = index + 1
        for index in range(size):
            code = string[index]
            if counts[code]:
                features = (1.0, np.log(1.0 + counts[code]), 1 - index / size, last[code] / size)
                for feature in range(4):
                    sums[int(positive[row]), code, feature] += features[feature]
                    squares[code, feature] += features[feature] ** 2
                counts[code] = 0
    return sums, squares
