"""The strings of any source, given where an automaton ends on them.

Chances are kept as logarithms, since a label can be rarer than the smallest float.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.distributions.paths import MAX_COUNTS, spell
from shufflelab.distributions.sources import Source
from shufflelab.language.recognisers import TooLargeError

_DRAWS_AT_ONCE = 1 << 20


class StateChances:
    """The chance of each state of an automaton after each number of a source's symbols.

    `table` has the next state by state and symbol, and state 0 starts. A *node* is a state together
    with the source's context, and a *move* is a node together with the symbol that is read there.
    """

    def __init__(self, source: Source, table: NDArray[np.int64]) -> None:
        self._source, self._contexts = source, source.steps.shape[1]
        nodes = len(table) * self._contexts
        if nodes * source.n > MAX_COUNTS:
            raise TooLargeError(
                f"{nodes:,} states times a length of {source.n:,} is over the limit of "
                f"{MAX_COUNTS:,}. Use shorter strings."
            )
        with np.errstate(divide="ignore"):
            self._steps = np.log(source.steps.astype(float))
        leads_to = np.repeat(table * self._contexts + source.contexts, self._contexts, axis=0)
        # The moves into node i are `moves[starts[i] : starts[i + 1]]`.
        moves = np.argsort(leads_to, axis=None, kind="stable")
        self._starts = np.searchsorted(leads_to.ravel()[moves], np.arange(nodes + 1))
        origins, symbols = np.divmod(moves, len(source.alphabet))
        self._moves = np.column_stack([origins, origins % self._contexts, symbols])
        self._logs = np.full((source.n + 1, nodes), -np.inf)
        self._logs[0, 0] = 0
        _forward(self._moves, self._starts, self._steps, self._logs)

    def log_chances(self, states: NDArray[np.bool_], lengths: NDArray[Any]) -> NDArray[np.float64]:
        """For each of these lengths, the log of the chance of ending in one of these states."""
        logs = self._logs[np.ix_(lengths, np.repeat(states, self._contexts))]
        return np.logaddexp.reduce(logs, axis=1, initial=-np.inf)

    def lengths_into(self, states: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The source's lengths at which some string ends in one of these states."""
        lengths = np.flatnonzero(self._source.lengths)
        return lengths[np.isfinite(self.log_chances(states, lengths))]

    def draw(
        self, accepting: NDArray[np.bool_], labels: NDArray[Any], rng: np.random.Generator
    ) -> list[Any]:
        """A string for each label, which must be possible. Fewer labels give the first strings.

        Its length follows the source, among those at which the label occurs. Its symbols follow
        the source, given that length and label.
        """
        source, strings = self._source, []
        ends = np.array([~accepting, accepting])
        possible = np.zeros((2, source.n + 1))
        for label, lengths in enumerate(map(self.lengths_into, ends)):
            possible[label, lengths] = source.lengths[lengths]
        totals, last_nodes = possible.cumsum(axis=1), np.repeat(ends, self._contexts, axis=1)
        rows = max(1, _DRAWS_AT_ONCE // (source.n + 2))
        for first in range(0, len(labels), rows):
            wanted = labels[first : first + rows].astype(np.int64)
            picks = rng.random((len(wanted), source.n + 2))
            by_label = [np.searchsorted(t, picks[:, -1] * t[-1], side="right") for t in totals]
            lengths = np.choose(wanted, by_label)
            codes = np.zeros((len(wanted), source.n), np.int64)
            graph = self._moves, self._starts, self._steps, self._logs
            _backward(*graph, last_nodes, wanted, lengths, picks, codes)
            strings += spell(codes, lengths, source.alphabet)
        return strings


@compiled
def _forward(
    moves: NDArray[np.int64],
    starts: NDArray[np.int64],
    steps: NDArray[np.float64],
    logs: NDArray[np.float64],
) -> None:
    """Fill in each length's row of `logs` from the one before."""
    for position in range(len(logs) - 1):
        step = steps[position % len(steps)]
        for node in range(logs.shape[1]):
            total = -np.inf
            for move in range(starts[node], starts[node + 1]):
                way = logs[position, moves[move, 0]] + step[moves[move, 1], moves[move, 2]]
                if way > -np.inf:
                    total = np.logaddexp(total, way)
            logs[position + 1, node] = total


@compiled
def _backward(
    moves: NDArray[np.int64],
    starts: NDArray[np.int64],
    steps: NDArray[np.float64],
    logs: NDArray[np.float64],
    last_nodes: NDArray[np.bool_],
    labels: NDArray[np.int64],
    lengths: NDArray[np.int64],
    picks: NDArray[np.float64],
    codes: NDArray[np.int64],
) -> None:
    """Choose each string's last node, and then the moves that led there, from last to first."""
    options = np.empty(max(len(moves), logs.shape[1]))
    for row in range(len(lengths)):
        for node in range(logs.shape[1]):
            options[node] = logs[lengths[row], node] if last_nodes[labels[row], node] else -np.inf
        node = _choose(options, logs.shape[1], picks[row, -2])
        for position in range(lengths[row] - 1, -1, -1):
            step, first = steps[position % len(steps)], starts[node]
            for move in range(first, starts[node + 1]):
                way = logs[position, moves[move, 0]] + step[moves[move, 1], moves[move, 2]]
                options[move - first] = way
            move = first + _choose(options, starts[node + 1] - first, picks[row, position])
            node, codes[row, position] = moves[move, 0], moves[move, 2]


@compiled
def _choose(logs: NDArray[np.float64], count: int, pick: float) -> int:
    """One of the first `count` options, in proportion to its chance. It overwrites `logs`."""
    largest, total = -np.inf, 0.0
    for option in range(count):
        largest = max(largest, logs[option])
    for option in range(count):
        total += np.exp(logs[option] - largest)
        logs[option] = total
    option = 0
    while logs[option] <= pick * total and logs[option] < total:
        option += 1
    return option
