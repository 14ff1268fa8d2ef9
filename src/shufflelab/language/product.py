"""Comparing two hypotheses exactly, by the product of their automata."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.base import Hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.notation import Pattern
from shufflelab.language.recognisers import MAX_STATES, alike_symbols, explore, recogniser_of
from shufflelab.language.strings import Alphabet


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
    one, other = recogniser_of(first, alphabet), recogniser_of(second, alphabet)

    def successors(state: Any) -> Iterable[Hashable]:
        return zip(one.successors(state[0]), other.successors(state[1]), strict=True)

    rows, verdicts = [], []
    for (left, right), row in explore((one.start, other.start), successors, most):
        rows.append(row)
        verdicts.append((one.accepts(left), other.accepts(right)))
        if (verdicts[-1][0] != verdicts[-1][1]) == stop_at:
            break
    return np.array(rows, np.int64), np.array(verdicts)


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
