"""The strings that contain a growing pattern, and what their next symbols say about the label.

Memory follows the total length of the sample: no table is indexed by both stratum and symbol.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.language.strings import EncodedStrings

Counts = NDArray[np.int64]
Sums = NDArray[np.float64]

_EXACT_ROOM = 32
_BANDS_PER_DOUBLING = 4


class Evidence(NamedTuple):
    """Sums over the strings in which each symbol follows the pattern's leftmost embedding."""

    strings: Counts
    positives: Counts
    excess: Sums
    """Positives beyond what their strata's rates predict."""
    information: Sums
    """The variance of the label within their strata."""


class Frontier:
    """Starts at the empty pattern. A stratum holds the strings that are fair to compare.

    With `by_position` those agree in length and in where the embedding ends. Otherwise they have
    about as many symbols left, which is all that matters where every position is alike.
    """

    def __init__(
        self, strings: EncodedStrings, positive: NDArray[np.bool_], by_position: bool
    ) -> None:
        lengths = strings.lengths
        self.size = len(strings.alphabet)
        self.everything = np.arange(self.size)
        self._codes, self._positive = strings.codes, positive.copy()
        self._cursors, self._ends = strings.offsets[:-1].copy(), strings.offsets[1:].copy()
        self._bands = np.arange(lengths.max() + 1)
        self._bases = np.zeros_like(lengths)
        if by_position:
            widths = (np.bincount(lengths) > 0) * (self._bands + 1)
            self._bases = (widths.cumsum() - widths)[lengths]
        else:
            doublings = np.log2(self._bands[_EXACT_ROOM:] / _EXACT_ROOM)
            self._bands[_EXACT_ROOM:] = _EXACT_ROOM + _BANDS_PER_DOUBLING * doublings
        # For each stratum: its strings, its positives, and a running count for `variances`.
        self._tallies = np.zeros((self._bases.max() + self._bands[-1] + 1, 3), np.int64)
        self._strata, self._symbols = np.empty_like(lengths), np.empty_like(lengths)
        self.count, self.positives = len(strings), int(positive.sum())

    def evidence(self) -> Evidence:
        live = slice(self.count)
        strata, symbols, positive = self._strata[live], self._symbols[live], self._positive[live]
        _look(self._codes, self._cursors, self._ends, self._bases, self._bands, strata, symbols)
        sums: Any = _weigh(strata, symbols, positive, self._tallies, self.size + 1)
        return Evidence(*(column[: self.size] for column in sums))

    def variances(self, evidence: Evidence, ranking: NDArray[np.intp]) -> Sums:
        """The variance of the excess of the first 1, 2, … symbols, if labels ignore the symbol.

        `evidence` must be the latest, and `ranking` must list every symbol that it saw.
        """
        ends = evidence.strings[ranking].cumsum()
        starts = np.zeros(self.size, np.int64)
        starts[ranking] = ends - evidence.strings[ranking]
        live = slice(self.count)
        return _variances(self._strata[live], self._symbols[live], self._tallies, starts, ends)

    def advance(self, step: NDArray[np.intp]) -> None:
        """Append a step to the pattern, and drop the strings that do not contain the result."""
        is_member = np.zeros(self.size + 1, np.bool_)
        is_member[step] = True
        self.count, self.positives = _advance(
            self._codes, self._cursors, self._ends, self._bases, self._positive[: self.count],
            is_member,
        )  # fmt: skip


@compiled
def _look(
    codes: NDArray[Any],
    cursors: Counts,
    ends: Counts,
    bases: Counts,
    bands: Counts,
    strata: Counts,
    symbols: Counts,
) -> None:
    """Each string's stratum and next symbol, which is -1 at its end."""
    for row in range(len(strata)):
        remaining = ends[row] - cursors[row]
        strata[row] = bases[row] + bands[remaining]
        symbols[row] = np.int64(codes[cursors[row]]) if remaining else -1


@compiled
def _weigh(
    strata: Counts, symbols: Counts, positive: NDArray[np.bool_], tallies: Counts, size: int
) -> tuple[Counts, Counts, Sums, Sums]:
    # Only strata in use are cleared, so one long string adds nothing to the cost of a step.
    for stratum in strata:
        tallies[stratum, 0] = tallies[stratum, 1] = tallies[stratum, 2] = 0
    for row in range(len(strata)):
        tallies[strata[row], 0] += 1
        tallies[strata[row], 1] += positive[row]
    strings, positives = np.zeros(size, np.int64), np.zeros(size, np.int64)
    excess, information = np.zeros(size), np.zeros(size)
    for row in range(len(strata)):
        symbol, rate = symbols[row], tallies[strata[row], 1] / tallies[strata[row], 0]
        strings[symbol] += 1
        positives[symbol] += positive[row]
        excess[symbol] += positive[row] - rate
        information[symbol] += rate * (1 - rate)
    return strings, positives, excess, information


@compiled
def _variances(
    strata: Counts, symbols: Counts, tallies: Counts, starts: Counts, ends: Counts
) -> Sums:
    ordered = np.empty(len(strata), np.int64)
    for row in range(len(strata)):
        if symbols[row] >= 0:
            ordered[starts[symbols[row]]] = strata[row]
            starts[symbols[row]] += 1
    variances, variance, first = np.empty(len(ends)), 0.0, 0
    for rank in range(len(ends)):
        for stratum in ordered[first : ends[rank]]:
            size, positives, taken = tallies[stratum, 0], tallies[stratum, 1], tallies[stratum, 2]
            if size > 1:
                # The hypergeometric variance is proportional to taken * (size - taken).
                spread = positives / size * (1 - positives / size) / (size - 1)
                variance += spread * (size - 2 * taken - 1)
            tallies[stratum, 2] += 1
        variances[rank], first = variance, ends[rank]
    return variances


@compiled
def _advance(
    codes: NDArray[Any],
    cursors: Counts,
    ends: Counts,
    bases: Counts,
    positive: NDArray[np.bool_],
    is_member: NDArray[np.bool_],
) -> tuple[int, int]:
    kept = positives = 0
    for row in range(len(positive)):
        cursor, end = cursors[row], ends[row]
        while cursor < end and not is_member[codes[cursor]]:
            cursor += 1
        if cursor < end:
            cursors[kept], ends[kept], bases[kept] = cursor + 1, end, bases[row]
            positive[kept] = positive[row]
            positives += positive[row]
            kept += 1
    return kept, positives
