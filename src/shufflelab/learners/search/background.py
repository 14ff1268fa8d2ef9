"""How likely the strings of each class are, if a hypothesis is right.

The *background* draws symbols independently, each with its own frequency. The strings of a class
are taken to be background strings that the hypothesis puts in that class. A string is then likelier
the smaller its class is, which favours a hypothesis that fits closely around a rare class.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shufflelab.common.compiled import compiled
from shufflelab.language.motif import Motif, ShuffleIdeal
from shufflelab.language.progress import MotifProgress
from shufflelab.language.strings import EncodedStrings

# Longer strings are left out of the score, and a larger product automaton is not scored.
MAX_LENGTH = 4096
MAX_STATES = 1 << 14
_MAX_TRANSITIONS_TAKEN = 20_000_000
# Each place of a fixed gap doubles the states of a pattern.
_MAX_EXTRA_STATES = 512
_REFITS = 4
_LEAST_PROBABILITY = 1e-300


@dataclass(frozen=True)
class Partition:
    """A hypothesis that gives a string its class by which of some patterns the string contains."""

    patterns: Sequence[Motif]
    classify: Callable[[NDArray[np.bool_]], ArrayLike]
    """From a table with a row for each string and a column for each pattern, to classes from 0."""
    overrides: NDArray[np.bool_] | None = None
    """`overrides[i, j]` says that j is irrelevant to a string that has i. It only saves time."""
    ignored: frozenset[str] = frozenset()
    """The symbols that no pattern sees. The patterns must not ignore any of their own accord."""

    @classmethod
    def of_union(cls, members: Sequence[ShuffleIdeal]) -> "Partition":
        """Class 1 for the strings that contain any member, and 0 for the others."""
        return cls(members, lambda held: held.any(axis=1), np.ones((len(members),) * 2, np.bool_))


class Background:
    """Symbol frequencies estimated from a sample, and the score of a hypothesis under them.

    Parameters
    ----------
    strings : EncodedStrings
        The training strings.
    classes : int, default=2
        The number of classes.

    Attributes
    ----------
    frequencies : ndarray of shape (len(strings.alphabet),)

    Examples
    --------
    Both patterns tell the first string from the second. The longer one leaves less to chance.

    >>> from shufflelab.language.strings import encode
    >>> background, predicted = Background(encode(["abab", "bbaa"])), np.array([1, 0])
    >>> for pattern in ("aba", "abab"):
    ...     partition = Partition.of_union([ShuffleIdeal(pattern)])
    ...     print(round(background.score(partition, predicted), 2))
    -1.54
    -2.84
    """

    def __init__(self, strings: EncodedStrings, classes: int = 2) -> None:
        self._strings, self._classes = strings, classes
        self._codes = {symbol: code for code, symbol in enumerate(strings.alphabet)}
        self._scored = strings.lengths <= MAX_LENGTH
        self._lengths = strings.lengths[self._scored]
        self._longest = int(self._lengths.max(initial=0))
        self.frequencies = self._frequencies_in(np.ones(len(strings), np.bool_))

    def refit(self, partition: Partition, predicted: NDArray[Any]) -> None:
        """Estimate the frequencies again, given each training string's class under `partition`.

        A sample may hold far more of a class than the background would, and so too many of its
        symbols. Each class is therefore weighted by its probability, and not by its count.
        """
        present = np.unique(predicted).astype(np.intp)
        by_class = np.array([self._frequencies_in(predicted == label) for label in present])
        for _ in range(_REFITS):
            probabilities = self.class_probabilities(partition)
            if probabilities is None or not len(self._lengths):
                return
            weights = probabilities[self._lengths].mean(axis=0)[present] + _LEAST_PROBABILITY
            self.frequencies = weights @ by_class / weights.sum()

    def score(self, partition: Partition, predicted: NDArray[Any]) -> float:
        """The sum over the training strings of the log probability of their predicted class.

        It is in nats, lower is better, and it adds to a description length. It is infinite where
        the patterns are too many to compute it.
        """
        probabilities = self.class_probabilities(partition)
        if probabilities is None:
            return np.inf
        own = probabilities[self._lengths, predicted[self._scored].astype(np.intp)]
        return float(np.log(own + _LEAST_PROBABILITY).sum())

    def class_probabilities(self, partition: Partition) -> NDArray[np.float64] | None:
        """A row for each string length and a column for each class; None if it costs too much."""
        count = len(partition.patterns)
        tables = list(filter(None, map(_automaton, partition.patterns)))
        if len(tables) < count:
            return None
        sizes = np.array([len(holds) - 1 for _, _, holds in tables], np.int64)
        # The automaton has a column for each symbol in use, one for the others, and one for those
        # that are ignored.
        used = sorted(self._codes.keys() & {symbol for own, _, _ in tables for symbol in own})
        moves = np.concatenate(
            [np.empty((0, len(used) + 2), np.int64)]
            + [table[:, [*(own.get(s, -2) for s in used), -2, -1]] for own, table, _ in tables]
        )
        weights = self.frequencies[[self._codes[symbol] for symbol in used]]
        unseen = self.frequencies[sorted(map(self._codes.__getitem__, partition.ignored))].sum()
        are_others = len(used) + len(partition.ignored) < len(self._codes)
        weights = np.append(weights, max(1 - weights.sum() - unseen, 0) * are_others)
        weights = np.append(weights, unseen) if partition.ignored else weights
        overrides = partition.overrides
        most = min(MAX_STATES, _MAX_TRANSITIONS_TAKEN // (len(weights) * (self._longest + 1)) + 1)
        progress, transitions = _product_automaton(
            np.ascontiguousarray(moves[:, : len(weights)]),
            sizes,
            np.zeros((count, count), np.bool_) if overrides is None else overrides,
            most,
        )
        if not len(transitions):
            return None
        holds = np.concatenate([np.empty(0, np.bool_), *(holds for _, _, holds in tables)])
        held = holds[progress + np.cumsum(sizes + 1) - (sizes + 1)]
        classes = np.asarray(partition.classify(held), np.int64)
        return _class_masses(transitions, weights, classes, self._classes, self._longest)

    def _frequencies_in(self, rows: NDArray[np.bool_]) -> NDArray[np.float64]:
        counts = np.bincount(self._strings.take(rows).codes, minlength=len(self._codes)) + 0.5
        return counts / counts.sum()


@lru_cache(4096)
def _automaton(motif: Motif) -> tuple[dict[str, int], NDArray[np.int64], NDArray[np.bool_]] | None:
    """The columns of a pattern's symbols, its next state by state and column, and where it holds.

    Two more columns are for other symbols and for ignored ones. It never leaves the last state.
    """
    symbols = sorted(motif.symbols)
    progress = MotifProgress(motif, (*symbols, "?" + "".join(symbols)))
    states = [] if progress.for_good == 1 else [1]
    numbers: dict[int | None, int] = dict.fromkeys(states, 0)
    for state in states:
        for after in progress.successors(state):
            if after not in numbers and after != progress.for_good:
                numbers[after] = len(states)
                states.append(after)
        if len(states) > len(motif) + _MAX_EXTRA_STATES:
            return None
    numbers[progress.for_good] = len(states)
    rows = [[numbers[s] for s in (*progress.successors(state), state)] for state in states]
    rows.append([len(states)] * (len(symbols) + 2))
    holds = [*(state >= progress.complete for state in states), True]
    columns = {symbol: column for column, symbol in enumerate(symbols)}
    return columns, np.array(rows), np.array(holds)


@compiled
def _product_automaton(
    moves: NDArray[np.int64], sizes: NDArray[np.int64], overrides: NDArray[np.bool_], most: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each reachable state's state in each pattern, and its transitions; empty past `most`."""
    count, columns = len(sizes), moves.shape[1]
    progress = np.empty((most + 1, count), np.int64)
    transitions = np.empty((most, columns), np.int64)
    # An open hash table of state numbers. State 0 has none, and is met again as a new state.
    slots = np.zeros(2 * MAX_STATES, np.int32)
    for pattern in range(count):
        progress[0, pattern] = 0
    state, states = 0, 1
    while state < states:
        for column in range(columns):
            row, moved = 0, False
            for pattern in range(count):
                progress[states, pattern] = after = moves[row + progress[state, pattern], column]
                row, moved = row + sizes[pattern] + 1, moved or after != progress[state, pattern]
            if not moved:
                transitions[state, column] = state
                continue
            key = 0
            for pattern in range(count):
                if progress[states, pattern] == sizes[pattern]:
                    for other in range(count):
                        if overrides[pattern, other]:
                            progress[states, other] = sizes[other]
            for pattern in range(count):
                key = (key + progress[states, pattern]) * 2654435761 & 0x7FFFFFFF
            slot = key >> 16
            while slots[slot]:
                differences = 0
                for pattern in range(count):
                    differences |= progress[slots[slot], pattern] ^ progress[states, pattern]
                if not differences:
                    break
                slot = (slot + 1) % len(slots)
            if not slots[slot]:
                if states == most:
                    return progress[:0], transitions[:0]
                slots[slot], states = states, states + 1
            transitions[state, column] = slots[slot]
        state += 1
    return progress[:states], transitions[:states]


@compiled
def _class_masses(
    transitions: NDArray[np.int64],
    weights: NDArray[np.float64],
    classes: NDArray[np.int64],
    count: int,
    longest: int,
) -> NDArray[np.float64]:
    """For each length, the probability that the automaton ends in a state of each class."""
    masses = np.zeros((longest + 1, count))
    current, following = np.zeros(len(classes)), np.zeros(len(classes))
    current[0] = 1.0
    for length in range(longest + 1):
        for state in range(len(classes)):
            mass, current[state] = current[state], 0.0
            if mass > _LEAST_PROBABILITY:
                masses[length, classes[state]] += mass
                for column in range(len(weights)):
                    following[np.uint64(transitions[state, column])] += mass * weights[column]
        current, following = following, current
    return masses
