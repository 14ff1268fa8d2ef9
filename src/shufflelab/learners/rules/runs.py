"""Every run of adjacent symbols that several strings hold, found in one pass for each length.

A beam reaches a long run only through its shorter parts, and in a small alphabet those are in
nearly every string, where they tell nothing.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.learners.rules.chains import END, LATER, RARE, Chain, with_times
from shufflelab.learners.rules.text import Indices, SymbolIndex

_LONGEST = 10
_LEAST_HOLDERS = 3
MOST_TIMES = 5


class Runs:
    """A column for each run and each number of times, with the strings that hold it so often.

    A run may begin or close with an end of the string. Column c has the strings
    `rows[offsets[c]:offsets[c + 1]]`, a run of `lengths[c]` cells, and the count `times[c]`.
    """

    def __init__(self, text: SymbolIndex, most_times: int = 1) -> None:
        self._codes = text.codes
        runs, holders = np.zeros(len(text.codes), np.int32), np.array([len(text.ends) + 1])
        parts = []
        for length in range(1, _LONGEST + 1):
            runs, parents, places, offsets, rows, counts = _longer(text, runs, len(holders))
            sizes, before = np.diff(offsets), holders[parents]
            holders, owners = sizes, np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
            for times in range(1, most_times + 1):
                if times > 1:
                    often = counts >= times
                    rows, counts, owners = rows[often], counts[often], owners[often]
                    sizes, before = np.bincount(owners, minlength=len(sizes)), sizes
                # A column with the strings of a simpler one adds nothing.
                new = (sizes >= _LEAST_HOLDERS) & (sizes < np.minimum(before, len(text.ends)))
                marks = np.full((2, np.count_nonzero(new)), [[length], [times]])
                parts.append((rows[new[owners]], sizes[new], places[new], *marks))
            if not len(holders):
                break
        self.rows, sizes, self._places, self.lengths, self.times = map(
            np.concatenate, zip(*parts, strict=True)
        )
        self.offsets = np.append(0, np.cumsum(sizes))

    def holders(self, column: int) -> Indices:
        return self.rows[self.offsets[column] : self.offsets[column + 1]]

    def sums(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """For each column, the sum of its strings' values."""
        return np.add.reduceat(values[self.rows], self.offsets[:-1], dtype=np.float64)

    def chain(self, column: int) -> Chain:
        stop = self._places[column] + 1
        first, *rest = self._codes[stop - self.lengths[column] : stop].tolist()
        steps = tuple((1, code) for code in rest)
        chain = steps if first == END else ((LATER, first), *steps)
        return with_times(chain, int(self.times[column]))


def _longer(
    text: SymbolIndex, runs: Indices, count: int
) -> tuple[Indices, Indices, Indices, NDArray[np.int64], Indices, Indices]:
    """The common runs of one more cell, from the number of the run that ends at each position.

    Returns those numbers for the longer runs. Then for each run: its parent, where one match ends,
    and the offsets of its strings. Last come those strings, and how often each holds it.
    """
    longer = np.full(len(runs), -1, np.int32)
    table = np.empty((4, np.count_nonzero(runs >= 0)), np.int32)
    found = _number_runs(text, runs, longer, np.full(count, -1, np.int32), table)
    parents, places, sizes, _ = table[:, :found]
    kept = sizes >= _LEAST_HOLDERS
    numbers = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)
    offsets = np.append(0, np.cumsum(sizes[kept]))
    rows, counts = np.empty((2, offsets[-1]), np.int32)
    _list_holders(text.rows, longer, numbers, offsets, offsets[:-1].copy(), rows, counts)
    longer[text.ends] = -1
    return longer, parents[kept], places[kept], offsets, rows, counts


@lean_loop
def _number_runs(
    text: SymbolIndex, runs: Indices, longer: Indices, children: Indices, table: Indices
) -> int:
    """The rows of `table` get each run's parent, place, number of strings and latest string."""
    found = 0
    for code in range(len(text.code_starts) - 1):
        if code == RARE:
            continue
        first = found
        for index in range(text.code_starts[code], text.code_starts[code + 1]):
            position = text.occurrences[index]
            parent, row = runs[position - 1], text.rows[position]
            if parent >= 0:
                if children[parent] < first:
                    children[parent], table[0, found], table[1, found] = found, parent, position
                    table[2, found], table[3, found] = 0, -1
                    found += 1
                longer[position] = run = children[parent]
                table[2, run] += table[3, run] != row
                table[3, run] = row
    return found


@lean_loop
def _list_holders(
    owners: Indices,
    runs: Indices,
    numbers: Indices,
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    rows: Indices,
    counts: Indices,
) -> None:
    for position in range(len(runs)):
        if runs[position] >= 0:
            runs[position] = run = numbers[runs[position]]
            if run >= 0:
                if stops[run] == starts[run] or rows[stops[run] - 1] != owners[position]:
                    rows[stops[run]], counts[stops[run]] = owners[position], 0
                    stops[run] += 1
                counts[stops[run] - 1] += 1
