"""The exact generalisation error of a hypothesis."""

import numpy as np

from shufflelab.distributions.chains import stopping_weights, total_weight, walk
from shufflelab.distributions.sources import Number, Source
from shufflelab.language.hypotheses import Hypothesis, IdealUnion
from shufflelab.language.product import MAX_STATES, TooLargeError, joint_automaton

__all__ = ["TooLargeError", "exact_error", "positive_rate"]

MAX_UPDATES = 200_000_000


def exact_error(source: Source, hypothesis: Hypothesis, target: Hypothesis) -> Number:
    """The probability that the two disagree on a string from the source.

    Parameters
    ----------
    source : Source
        The distribution of strings.
    hypothesis, target : Hypothesis
        Of any kinds. A rule list or a scorecard must have two classes.

    Raises
    ------
    TooLargeError
        If their joint automaton has over 50,000 states, or takes over 200 million updates.

    Examples
    --------
    >>> from shufflelab import ShuffleIdeal
    >>> a, b = ShuffleIdeal("a"), ShuffleIdeal("b")
    >>> exact_error(Source.uniform("ab", 3, exact=True), a, b)
    Fraction(1, 4)
    """
    stopping = stopping_weights(source)
    lengths = np.flatnonzero(source.lengths).tolist()
    groups = [lengths]
    if hypothesis.special_lengths or target.special_lengths:
        groups = [[length] for length in lengths]
    wrong = 0
    for group in groups:
        longest = group[-1]
        most = min(MAX_STATES, MAX_UPDATES // (longest * len(source.alphabet)))
        pair = hypothesis.at_length(longest), target.at_length(longest)
        transitions, verdicts = joint_automaton(*pair, source.alphabet, most)
        differ = verdicts[:, 0] != verdicts[:, 1]
        for length, weights in enumerate(walk(source, transitions, longest)):
            if length >= group[0]:
                wrong += weights[differ].sum() * stopping[length]
    return source.ratio(wrong, total_weight(source))


def positive_rate(source: Source, target: Hypothesis) -> Number:
    """The probability that the target accepts a string from the source.

    Parameters
    ----------
    source : Source
        The distribution of strings.
    target : Hypothesis
        A pattern, or a model of two classes.

    Examples
    --------
    >>> from shufflelab import ShuffleIdeal
    >>> positive_rate(Source.uniform("ab", 3, exact=True), ShuffleIdeal("ab"))
    Fraction(1, 2)
    """
    return exact_error(source, IdealUnion(), target)
