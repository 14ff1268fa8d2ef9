"""The automaton of any hypothesis, built as far as it is needed, and the smallest such one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.base import Hypothesis
from shufflelab.language.progress import MotifProgress
from shufflelab.language.strings import Alphabet, symbol_text

MAX_STATES = 50_000

_State = tuple[int, ...] | bool
"""The progress of each motif of a hypothesis, or its verdict once that is settled."""


class TooLargeError(InputError):
    """The automaton of two hypotheses has too many states."""


@runtime_checkable
class _HasTable(Protocol):
    """A hypothesis that is an automaton already."""

    def table(self, symbols: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]: ...


def alike_symbols(alphabet: Iterable[str], *hypotheses: Hypothesis) -> list[list[str]]:
    """The sorted symbols, in groups whose members none of the hypotheses tells apart."""
    symbols = sorted(set(map(symbol_text, alphabet)))
    effects: list[list[Hashable]] = []
    for hypothesis in hypotheses:
        if isinstance(hypothesis, _HasTable):
            effects.append([column.tobytes() for column in hypothesis.table(symbols)[0].T])
        else:
            named = hypothesis.symbols
            effects.append([symbol if symbol in named else None for symbol in symbols])
    groups = defaultdict(list)
    for symbol, *effect in zip(symbols, *effects, strict=True):
        groups[tuple(effect)].append(symbol)
    return list(groups.values())


def smallest_table(
    hypothesis: Hypothesis, alphabet: Alphabet
) -> tuple[list[list[int]], list[bool]]:
    """The smallest automaton: the next state by state and symbol, and which states accept."""
    recogniser = recogniser_of(hypothesis, alphabet)
    found = list(explore(recogniser.start, recogniser.successors, MAX_STATES))
    table, accepts = [row for _, row in found], [recogniser.accepts(state) for state, _ in found]
    block_of = _blocks(table, accepts)
    rows = dict(zip(block_of, table, strict=True))
    verdicts = dict(zip(block_of, accepts, strict=True))
    merged = list(explore(block_of[0], lambda at: [block_of[to] for to in rows[at]], MAX_STATES))
    return [row for _, row in merged], [verdicts[block] for block, _ in merged]


def _blocks(table: list[list[int]], accepts: list[bool]) -> list[int]:
    """Hopcroft's algorithm: the states that no string tells apart share a block's number."""
    sources: list[dict[int, list[int]]] = [defaultdict(list) for _ in table[0]]
    for state, row in enumerate(table):
        for by_target, following in zip(sources, row, strict=True):
            by_target[following].append(state)
    block_of = list(map(int, accepts))
    blocks = [{state for state, own in enumerate(block_of) if own == block} for block in (0, 1)]
    pending = [1]
    while pending:
        splitter = list(blocks[pending.pop()])
        for by_target in sources:
            entering = defaultdict(set)
            for target in splitter:
                for state in by_target.get(target, ()):
                    entering[block_of[state]].add(state)
            for block, part in entering.items():
                if len(part) < len(blocks[block]):
                    blocks[block] -= part
                    smaller, blocks[block] = sorted((part, blocks[block]), key=len)
                    for state in smaller:
                        block_of[state] = len(blocks)
                    pending.append(len(blocks))
                    blocks.append(smaller)
    return block_of


def explore(
    start: Hashable, successors: Callable[[Any], Iterable[Hashable]], most: int
) -> Iterator[tuple[Any, list[int]]]:
    """Each state in breadth-first order, with the numbers of those that follow it."""
    states, numbers = [start], {start: 0}
    for state in states:
        row = []
        for following in successors(state):
            if following not in numbers:
                numbers[following] = len(states)
                states.append(following)
            row.append(numbers[following])
        yield state, row
        if len(states) > most:
            raise TooLargeError(f"An exact answer needs over {most:,} states; use a test set.")


class Recogniser(Protocol):
    """The deterministic automaton of a hypothesis, built as far as it is asked for."""

    start: Any

    def accepts(self, state: Any) -> bool: ...

    def successors(self, state: Any) -> list[Any]: ...


def recogniser_of(hypothesis: Hypothesis, alphabet: Alphabet) -> Recogniser:
    if isinstance(hypothesis, _HasTable):
        return _OfAutomaton(hypothesis, alphabet)
    return (_ByLength if hypothesis.special_lengths else _OfPatterns)(hypothesis, alphabet)


class _OfAutomaton:
    def __init__(self, automaton: _HasTable, alphabet: Alphabet) -> None:
        self._table, self._accepting = automaton.table(alphabet)
        self.start = 0

    def accepts(self, state: int) -> bool:
        return bool(self._accepting[state])

    def successors(self, state: int) -> list[int]:
        return self._table[state].tolist()


class _ByLength:
    """A state has that of the hypothesis for each length to come. The last is for all longer."""

    def __init__(self, hypothesis: Hypothesis, alphabet: Alphabet) -> None:
        lengths = range(max(hypothesis.special_lengths) + 2)
        self._parts = [recogniser_of(hypothesis.at_length(n), alphabet) for n in lengths]
        self.start = tuple(part.start for part in self._parts)

    def accepts(self, state: tuple[Any, ...]) -> bool:
        return self._parts[-len(state)].accepts(state[0])

    def successors(self, state: tuple[Any, ...]) -> list[tuple[Any, ...]]:
        state = state[1:] or state
        pairs = zip(self._parts[-len(state) :], state, strict=True)
        return list(zip(*(part.successors(own) for part, own in pairs), strict=True))


class _OfPatterns:
    def __init__(self, hypothesis: Hypothesis, alphabet: Alphabet) -> None:
        self._motifs = [MotifProgress(motif, alphabet) for motif in hypothesis.motifs]
        self._width = len(alphabet)
        self._verdict, self._is_settled = cache(hypothesis.verdict), cache(hypothesis.is_settled)
        self.start = self._settle((1,) * len(self._motifs))

    def accepts(self, state: _State) -> bool:
        if isinstance(state, bool):
            return state
        pairs = zip(state, self._motifs, strict=True)
        return self._verdict(tuple(bits >= motif.complete for bits, motif in pairs))

    def successors(self, state: _State) -> list[_State]:
        if isinstance(state, bool) or not state:
            return [state] * self._width
        rows = [motif.successors(bits) for bits, motif in zip(state, self._motifs, strict=True)]
        return [
            state if after == state else self._settle(after) for after in zip(*rows, strict=True)
        ]

    def _settle(self, state: tuple[int, ...]) -> _State:
        pairs = zip(state, self._motifs, strict=True)
        for_good = tuple(bits == motif.for_good for bits, motif in pairs)
        return self._verdict(for_good) if self._is_settled(for_good) else state
