"""Exact comparison of two hypotheses, on the automaton that follows both at once."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.base import Hypothesis
from shufflelab.language.progress import Progress
from shufflelab.language.strings import Alphabet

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
    named, given = first.symbols | second.symbols, set(alphabet)
    # The symbols that neither names all behave alike.
    symbols = (*sorted(given & named), *sorted(given - named)[:1])
    special = first.special_lengths | second.special_lengths
    if not special:
        _, differ = disagreement(first, second, symbols, MAX_STATES, stop_at=not complement)
        return bool((differ == complement).all())
    beyond = max(special) + 1
    for length in range(beyond + 1):
        pair = first.at_length(length), second.at_length(length)
        transitions, differ = disagreement(*pair, symbols, MAX_STATES)
        reached = np.zeros(1, np.intp)
        for _ in range(length):
            reached = np.unique(transitions[reached])
        while length == beyond and len(more := np.setdiff1d(transitions[reached], reached)):
            reached = np.append(reached, more)
        if (differ[reached] != complement).any():
            return False
    return True


def disagreement(
    first: Hypothesis,
    second: Hypothesis,
    alphabet: Alphabet,
    most: int,
    stop_at: bool | None = None,
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The joint automaton's next state by state and symbol, and the states where just one accepts.

    State 0 starts. The work ends, with no transitions, at a state whose flag equals `stop_at`.
    """
    one, other = _Recogniser(first, alphabet), _Recogniser(second, alphabet)
    states = [(one.start, other.start)]
    numbers, transitions, differ = {states[0]: 0}, [], []
    for left, right in states:
        differ.append(one.accepts(left) != other.accepts(right))
        if differ[-1] == stop_at:
            return np.empty((0, len(alphabet)), np.intp), np.array(differ)
        for following in zip(one.successors(left), other.successors(right), strict=True):
            if following not in numbers:
                numbers[following] = len(states)
                states.append(following)
            transitions.append(numbers[following])
        if len(states) > most:
            raise TooLargeError(f"An exact answer needs over {most:,} states; use a test set.")
    return np.array(transitions, np.intp).reshape(len(states), len(alphabet)), np.array(differ)


class _Recogniser:
    """The deterministic automaton of a hypothesis, built as far as it is asked for."""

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
