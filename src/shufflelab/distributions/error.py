"""The exact generalisation error of a hypothesis."""

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.distributions.chains import (
    Transitions,
    progress,
    stopping_weights,
    total_weight,
    walk,
)
from shufflelab.distributions.sources import Number, Source
from shufflelab.language.hypotheses import Hypothesis, IdealUnion, PatternPerLength
from shufflelab.language.ideal import ShuffleIdeal
from shufflelab.language.strings import Alphabet

MAX_STATES = 50_000
MAX_UPDATES = 200_000_000

_Ideals = tuple[ShuffleIdeal, ...]
_Progress = tuple[int, ...] | None
"""The steps matched of each ideal of a union; None once the union accepts."""


class TooLargeError(InputError):
    """The automaton of the hypothesis and the target is past the limits above."""


def exact_error(source: Source, hypothesis: Hypothesis, target: Hypothesis) -> Number:
    """The probability that the two disagree on a string from the source.

    >>> a, b = ShuffleIdeal("a"), ShuffleIdeal("b")
    >>> exact_error(Source.uniform("ab", 3, exact=True), a, b)
    Fraction(1, 4)
    """
    stopping = stopping_weights(source)
    lengths = np.flatnonzero(source.lengths).tolist()
    groups = [lengths]
    if isinstance(hypothesis, PatternPerLength) or isinstance(target, PatternPerLength):
        groups = [[length] for length in lengths]
    wrong = 0
    for group in groups:
        longest = group[-1]
        most = min(MAX_STATES, MAX_UPDATES // (longest * len(source.alphabet)))
        pair = _ideals(hypothesis, longest), _ideals(target, longest)
        transitions, differ = _disagreement(pair, source.alphabet, most)
        for length, weights in enumerate(walk(source, transitions, longest)):
            if length >= group[0]:
                wrong += weights[differ].sum() * stopping[length]
    return source.ratio(wrong, total_weight(source))


def positive_rate(source: Source, target: Hypothesis) -> Number:
    """The probability that the target accepts a string from the source."""
    return exact_error(source, IdealUnion(), target)


def _ideals(hypothesis: Hypothesis, length: int) -> _Ideals:
    if isinstance(hypothesis, PatternPerLength):
        hypothesis = hypothesis.by_length.get(length, IdealUnion())
    return hypothesis.ideals if isinstance(hypothesis, IdealUnion) else (hypothesis,)


def _disagreement(
    unions: tuple[_Ideals, _Ideals], alphabet: Alphabet, most: int
) -> tuple[Transitions, NDArray[np.bool_]]:
    """The reachable part of the two unions' product automaton, and where only one accepts."""
    tables = [[progress(ideal.pattern, alphabet).tolist() for ideal in union] for union in unions]

    def settled(side: int, matched: list[int]) -> _Progress:
        pairs = zip(matched, tables[side], strict=True)
        return None if any(state == len(table) - 1 for state, table in pairs) else tuple(matched)

    def after(side: int, matched: _Progress, code: int) -> _Progress:
        if matched is None:
            return None
        pairs = zip(matched, tables[side], strict=True)
        return settled(side, [table[state][code] for state, table in pairs])

    states = [(settled(0, [0] * len(unions[0])), settled(1, [0] * len(unions[1])))]
    numbers, transitions = {states[0]: 0}, []
    for first, second in states:
        for code in range(len(alphabet)):
            following = after(0, first, code), after(1, second, code)
            if following not in numbers:
                numbers[following] = len(states)
                states.append(following)
            transitions.append(numbers[following])
        if len(states) > most:
            raise TooLargeError(f"The exact error needs over {most:,} states; use a test set.")
    differ = np.array([(first is None) != (second is None) for first, second in states])
    return np.array(transitions, np.intp).reshape(len(states), -1), differ
