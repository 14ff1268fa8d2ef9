"""The automata of hypotheses: the smallest of one, and the product that compares two exactly."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import Any, Protocol, TypeGuard

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.automaton import Automaton
from shufflelab.language.base import Hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.notation import Pattern
from shufflelab.language.progress import Progress
from shufflelab.language.strings import Alphabet, symbol_text

MAX_STATES = 50_000

_State = tuple[int, ...] | bool
"""The progress of each motif of a hypothesis, or its verdict once that is settled."""


class TooLargeError(InputError):
    """The automaton of two hypotheses has too many states."""


def same_language(
    first: Hypothesis, second: Hypothesis, alphabet: Iterable[str], *, complement: bool = False
) -> bool:
    """Whether two hypotheses accept the same strings, of every length. The answer is exact.

    Parameters
    ----------
    first, second : Hypothesis
        Of any kinds. A rule list or a scorecard must have two classes.
    alphabet : iterable of str
        The symbols that strings are made of.
    complement : bool, default=False
        Ask instead whether `first` accepts just the strings that `second` rejects.

    Raises
    ------
    TooLargeError
        If the two agree on the first 50,000 states of their joint automaton, and there are more.

    Examples
    --------
    >>> from shufflelab.language.hypotheses import parse_hypothesis as parse
    >>> same_language(parse("ab"), parse("a:b"), "ab")
    True
    >>> same_language(parse("ab"), parse("a:b"), "abc")
    False
    """
    found = shortest_difference(
        first, second, alphabet, complement=complement, max_states=MAX_STATES
    )
    return found is None


def shortest_difference(
    first: Hypothesis,
    second: Hypothesis,
    alphabet: Iterable[str],
    *,
    complement: bool = False,
    max_states: int = MAX_STATES,
) -> tuple[str, ...] | None:
    """A shortest string that just one of two hypotheses accepts.

    Parameters
    ----------
    first, second : Hypothesis
        Of any kinds. A rule list or a scorecard must have two classes.
    alphabet : iterable of str
        The symbols that strings are made of.
    complement : bool, default=False
        Look instead for a string on which the two agree.
    max_states : int, default=50000
        The states of their joint automaton to try, before `TooLargeError` is raised.

    Returns
    -------
    tuple of str or None
        Its symbols, or None if there is no such string.

    Examples
    --------
    >>> from shufflelab.language.hypotheses import parse_hypothesis as parse
    >>> shortest_difference(parse("ab"), parse("a:b"), "abc")
    ('a', 'c', 'b')
    """
    symbols = tuple(group[0] for group in alike_symbols(alphabet, first, second))
    if _is_plain(first, symbols) and _is_plain(second, symbols) and not complement:
        return _between_plain(first.steps, second.steps)
    special = first.special_lengths | second.special_lengths
    beyond = max(special, default=-1) + 1
    for length in range(beyond + 1):
        pair = first.at_length(length), second.at_length(length)
        stop_at = None if special else not complement
        transitions, verdicts = joint_automaton(*pair, symbols, max_states, stop_at)
        goals = np.flatnonzero((verdicts[:, 0] != verdicts[:, 1]) != complement)
        if (path := _path_to(goals, transitions, length, length == beyond)) is not None:
            return tuple(symbols[code] for code in path)
    return None


def alike_symbols(alphabet: Iterable[str], *hypotheses: Hypothesis) -> list[list[str]]:
    """The sorted symbols, in groups whose members none of the hypotheses tells apart."""
    symbols = sorted(set(map(symbol_text, alphabet)))
    effects: list[list[Hashable]] = []
    for hypothesis in hypotheses:
        if isinstance(hypothesis, Automaton):
            effects.append([column.tobytes() for column in hypothesis.table(symbols)[0].T])
        else:
            named = hypothesis.symbols
            effects.append([symbol if symbol in named else None for symbol in symbols])
    groups = defaultdict(list)
    for symbol, *effect in zip(symbols, *effects, strict=True):
        groups[tuple(effect)].append(symbol)
    return list(groups.values())


def joint_automaton(
    first: Hypothesis,
    second: Hypothesis,
    alphabet: Alphabet,
    most: int,
    stop_at: bool | None = None,
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The next state by state and symbol, and for each state the verdicts of the two.

    State 0 starts. With `stop_at`, the work ends at the first state where they differ (True) or
    agree (False).
    """
    one, other = _recogniser(first, alphabet), _recogniser(second, alphabet)

    def successors(state: Any) -> Iterable[Hashable]:
        return zip(one.successors(state[0]), other.successors(state[1]), strict=True)

    rows, verdicts = [], []
    for (left, right), row in _explore((one.start, other.start), successors, most):
        rows.append(row)
        verdicts.append((one.accepts(left), other.accepts(right)))
        if (verdicts[-1][0] != verdicts[-1][1]) == stop_at:
            break
    return np.array(rows, np.int64), np.array(verdicts)


def smallest_table(
    hypothesis: Hypothesis, alphabet: Alphabet
) -> tuple[list[list[int]], list[bool]]:
    """The smallest automaton: the next state by state and symbol, and which states accept."""
    recogniser = _recogniser(hypothesis, alphabet)
    found = list(_explore(recogniser.start, recogniser.successors, MAX_STATES))
    table, accepts = [row for _, row in found], [recogniser.accepts(state) for state, _ in found]
    block_of = _blocks(table, accepts)
    rows = dict(zip(block_of, table, strict=True))
    verdicts = dict(zip(block_of, accepts, strict=True))
    merged = list(_explore(block_of[0], lambda at: [block_of[to] for to in rows[at]], MAX_STATES))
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


def _explore(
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


def _path_to(
    goals: NDArray[np.intp], transitions: NDArray[np.int64], length: int, or_longer: bool
) -> list[int] | None:
    """The codes of a shortest string of this length, or of more, that ends in one of the goals."""
    size = transitions.max(initial=0) + 1
    is_goal, is_new = np.isin(np.arange(size), goals), np.ones(size, np.bool_)
    reached, moves = np.zeros(1, np.int64), list[NDArray[np.intp]]()
    while len(goals) and len(reached):
        if len(moves) >= length:
            if is_goal[reached].any():
                at, codes = int(is_goal[reached].argmax()), []
                for arrivals in reversed(moves):
                    at, code = divmod(int(arrivals[at]), transitions.shape[1])
                    codes.append(code)
                return codes[::-1]
            if not or_longer:
                break
            is_new[reached] = False
        following, arrivals = np.unique(transitions[reached], return_index=True)
        reached = following[is_new[following]]
        moves.append(arrivals[is_new[following]])
    return None


def _is_plain(hypothesis: Hypothesis, symbols: Alphabet) -> TypeGuard[Motif]:
    return (
        isinstance(hypothesis, Motif) and hypothesis.is_plain and hypothesis.symbols <= {*symbols}
    )


def _between_plain(first: Pattern, second: Pattern) -> tuple[str, ...] | None:
    """Two long patterns have a large joint automaton, but differ on a string that spells one."""
    if len(first) != len(second):
        return tuple(step[0] for step in min(first, second, key=len))
    for at, (one, other) in enumerate(zip(first, second, strict=True)):
        if one != other:
            symbol = min(set(one) ^ set(other))
            spelt = [step[0] for step in (first if symbol in one else second)]
            return (*spelt[:at], symbol, *spelt[at + 1 :])
    return None


class _Recogniser(Protocol):
    """The deterministic automaton of a hypothesis, built as far as it is asked for."""

    start: Any

    def accepts(self, state: Any) -> bool: ...

    def successors(self, state: Any) -> list[Any]: ...


def _recogniser(hypothesis: Hypothesis, alphabet: Alphabet) -> _Recogniser:
    if isinstance(hypothesis, Automaton):
        return _OfAutomaton(hypothesis, alphabet)
    return (_ByLength if hypothesis.special_lengths else _OfPatterns)(hypothesis, alphabet)


class _OfAutomaton:
    def __init__(self, automaton: Automaton, alphabet: Alphabet) -> None:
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
        self._parts = [_recogniser(hypothesis.at_length(n), alphabet) for n in lengths]
        self.start = tuple(part.start for part in self._parts)

    def accepts(self, state: tuple[Any, ...]) -> bool:
        return self._parts[-len(state)].accepts(state[0])

    def successors(self, state: tuple[Any, ...]) -> list[tuple[Any, ...]]:
        state = state[1:] or state
        pairs = zip(self._parts[-len(state) :], state, strict=True)
        return list(zip(*(part.successors(own) for part, own in pairs), strict=True))


class _OfPatterns:
    def __init__(self, hypothesis: Hypothesis, alphabet: Alphabet) -> None:
        self._motifs = [Progress(motif, alphabet) for motif in hypothesis.motifs]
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
