"""Counting the strings that an automaton accepts and rejects, and drawing them uniformly."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.common.errors import InputError
from shufflelab.language.recognisers import TooLargeError

MAX_COUNTS = 10_000_000
"""For the states times the greatest length."""


class PathCounts:
    """How many strings of each length lead from each state into each of some sets of states.

    `table` has the next state by state and column, `weights` the symbols that each column stands
    for, and `ends` a row of flags for each set. State 0 starts, and reaches every state.
    """

    def __init__(
        self, table: NDArray[np.int64], weights: Sequence[int], ends: Any, longest: int
    ) -> None:
        if len(table) * longest > MAX_COUNTS:
            raise TooLargeError(
                f"{len(table):,} states times a length of {longest:,} is over the limit of "
                f"{MAX_COUNTS:,}. Use shorter strings."
            )
        # The count by length, set and state is `scaled` times a power of two, which cannot round.
        self.scaled = np.zeros((longest + 1, len(ends), len(table)))
        self._exponents = np.zeros((longest + 1, len(ends)), np.int64)
        self.scaled[0] = ends
        for length in range(1, longest + 1):
            counts = self.scaled[length - 1].take(table, axis=1) @ np.array(weights, float)
            _, exponents = np.frexp(counts.max(axis=1))
            self.scaled[length] = np.ldexp(counts, -exponents[:, None])
            self._exponents[length] = self._exponents[length - 1] + exponents

    def exists(self, end: int) -> NDArray[np.bool_]:
        """For each length, whether some string leads from the start into this set."""
        return self.scaled[:, end, 0] > 0

    def ratio(self, end: int, other: int, lengths: NDArray[Any]) -> NDArray[np.float64]:
        """For each length, the strings from the start into one set over those into another."""
        scaled, exponents = self.scaled[lengths, :, 0].T, self._exponents[lengths].T
        with np.errstate(divide="ignore", over="ignore"):
            return np.ldexp(scaled[end] / scaled[other], exponents[end] - exponents[other])


class LabelSampler:
    """Draws strings of a given length and label, however rare they are.

    `table` has the next state by state and symbol. State 0 starts, and reaches every state.
    """

    def __init__(
        self,
        table: NDArray[np.int64],
        accepting: NDArray[np.bool_],
        alphabet: Sequence[str],
        longest: int,
    ) -> None:
        # Symbols that act alike share a column, and one of them is chosen afterwards.
        alike = defaultdict(list)
        for code, column in enumerate(table.T):
            alike[column.tobytes()].append(code)
        self._groups, self._alphabet = list(alike.values()), alphabet
        self._table = table.take([group[0] for group in self._groups], axis=1)
        sizes = list(map(len, self._groups))
        self._weights = np.array(sizes, float)
        self.counts = PathCounts(self._table, sizes, (~accepting, accepting), longest)

    def draw(
        self, lengths: NDArray[np.int64], labels: NDArray[np.int64], rng: np.random.Generator
    ) -> list[Any]:
        """For each length and label, a uniform draw from the strings that have both."""
        for row in np.flatnonzero(self.counts.scaled[lengths, labels, 0] == 0):
            raise InputError(f"No string of length {lengths[row]} has the label {labels[row]}.")
        columns = np.empty((len(lengths), lengths.max()), np.int64)
        picks = rng.random(columns.shape[::-1])
        _walk(self._table, self._weights, self.counts.scaled, lengths, labels, picks, columns)
        codes = np.array([group[0] for group in self._groups])[columns]
        for column, group in enumerate(self._groups):
            if len(group) > 1:
                places = columns == column
                codes[places] = np.array(group)[rng.integers(len(group), size=places.sum())]
        return spell(codes, lengths, self._alphabet)


def spell(codes: NDArray[Any], lengths: NDArray[Any], alphabet: Sequence[str]) -> list[Any]:
    """The start of each row: a `str`, or a tuple where some symbols are words."""
    symbols = np.array(list(alphabet))[codes]
    if all(len(symbol) == 1 for symbol in alphabet):
        rows = symbols.view(f"U{codes.shape[1]}")[:, 0].tolist()
    else:
        rows = list(map(tuple, symbols.tolist()))
    return [row[:length] for row, length in zip(rows, lengths.tolist(), strict=True)]


@compiled
def _walk(
    transitions: NDArray[np.int64],
    weights: NDArray[np.float64],
    paths: NDArray[np.float64],
    lengths: NDArray[np.int64],
    labels: NDArray[np.int64],
    picks: NDArray[np.float64],
    codes: NDArray[np.int64],
) -> None:
    """Choose each symbol in proportion to the strings that go on from it to the wanted label."""
    totals = np.empty(len(weights))
    for row in range(len(lengths)):
        state = 0
        for place in range(len(picks)):
            left, total = max(lengths[row] - place - 1, 0), 0.0
            for code in range(len(weights)):
                total += paths[left, labels[row], transitions[state, code]] * weights[code]
                totals[code] = total
            code = 0
            # Past a string's end there may be no way on, and then any symbol will do.
            for option in range(len(weights) - 1 if total else 0):
                code += totals[option] <= picks[place, row] * total
            codes[row, place], state = code, transitions[state, code]
