"""The greedy learner's bookkeeping, which visits each symbol of the sample twice in all.

A position's *gap* is its distance to the next copy of its symbol, or to the end of its string. The
gaps of a symbol's copies add up to the stretch from the first of them to the string's end, which is
what appending that symbol would leave. So one sum of gaps for each symbol gives its reward, and
consuming a position only takes that position's gap out of the sum.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.language.strings import EncodedStrings


@dataclass(slots=True)
class Remainders:
    """What follows the pattern's leftmost match, in the strings of one class that still match."""

    codes: NDArray[Any]
    gaps: NDArray[Any]
    spans: NDArray[np.uint64]
    """The start and end of each remainder in `codes`. The first `matched` rows are in use."""
    left_by: NDArray[np.int64]
    """For each symbol, how many of the `elements` would be left if it were appended."""
    matched: int
    elements: int
    """The symbols that remain, and one more for each string, as the paper counts to n + 1."""

    def consume(self, code: int) -> None:
        """Append a symbol to the pattern."""
        self.matched, self.elements = _consume(
            self.codes, self.gaps, self.spans, self.left_by, self.matched, code
        )

    def copy(self) -> Self:
        return replace(self, spans=self.spans[: self.matched].copy(), left_by=self.left_by.copy())


def whole_strings(strings: EncodedStrings, *classes: NDArray[np.bool_]) -> list[Remainders]:
    """The remainders of the empty pattern, for the strings that each mask picks."""
    is_short = strings.lengths.max(initial=0) < 2**16
    gaps = np.empty(len(strings.codes), np.uint16 if is_short else np.uint32)
    remainders = []
    for chosen in classes:
        spans = np.empty((np.count_nonzero(chosen), 2), np.uint64)
        left_by = np.zeros(len(strings.alphabet), np.int64)
        next_copy = np.full(len(left_by), len(gaps), np.uint64)
        elements = _start(strings.codes, strings.offsets, chosen, gaps, spans, left_by, next_copy)
        remainders.append(Remainders(strings.codes, gaps, spans, left_by, len(spans), elements))
    return remainders


@compiled
def _start(
    codes: NDArray[Any],
    offsets: NDArray[np.int64],
    chosen: NDArray[np.bool_],
    gaps: NDArray[Any],
    spans: NDArray[np.uint64],
    left_by: NDArray[np.int64],
    next_copy: NDArray[np.uint64],
) -> int:
    """Fill `gaps`, `spans` and `left_by`, and return the number of elements."""
    count, elements = len(spans), 0
    for row in range(len(chosen) - 1, -1, -1):
        if not chosen[row]:
            continue
        # Unsigned indices spare numba its test for negative ones.
        start, end = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
        count -= 1
        spans[count, 0], spans[count, 1] = start, end
        elements += offsets[row + 1] - offsets[row] + 1
        position = end
        while position > start:
            position -= np.uint64(1)
            code = codes[position]
            # A copy in a later string lies past `end`, so `next_copy` needs no reset.
            gap = min(next_copy[code], end) - position
            gaps[position], next_copy[code] = gap, position
            left_by[code] += np.int64(gap)
    return elements


@compiled
def _consume(
    codes: NDArray[Any],
    gaps: NDArray[Any],
    spans: NDArray[np.uint64],
    left_by: NDArray[np.int64],
    matched: int,
    wanted: int,
) -> tuple[int, int]:
    kept, elements = 0, left_by[wanted]
    for row in range(matched):
        position, end = spans[row, 0], spans[row, 1]
        while position < end:
            code = codes[position]
            left_by[code] -= gaps[position]
            position += np.uint64(1)
            if code == wanted:
                spans[kept, 0], spans[kept, 1] = position, end
                kept += 1
                break
    return kept, elements
