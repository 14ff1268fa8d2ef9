"""The exact generalisation error of a hypothesis."""

import numpy as np

from shufflelab.distributions.conditional import StateChances
from shufflelab.distributions.paths import PathCounts
from shufflelab.distributions.sources import Number, Source
from shufflelab.language.hypotheses import Hypothesis, IdealUnion
from shufflelab.language.product import joint_automaton
from shufflelab.language.recognisers import MAX_STATES, TooLargeError, alike_symbols

__all__ = ["TooLargeError", "balanced_error", "exact_error", "positive_rate"]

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
    stopping = source.stopping_weights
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
        for length, weights in enumerate(source.walk(transitions, longest)):
            if length >= group[0]:
                wrong += weights[differ].sum() * stopping[length]
    return source.ratio(wrong, source.total_weight)


def balanced_error(source: Source, hypothesis: Hypothesis, target: Hypothesis) -> float:
    """The mean of the errors on the target's strings and on the others.

    Lengths follow the source, among those at which the label occurs. Within a length and label,
    strings follow the source too.
    """
    is_uniform = (source.steps == source.steps.flat[0]).all()
    errors = (_counted_errors if is_uniform else _weighted_errors)(source, hypothesis, target)
    return float(np.mean(errors))


def _weighted_errors(source: Source, hypothesis: Hypothesis, target: Hypothesis) -> list[float]:
    """The error on each label's strings."""
    moves = source.steps[0].size
    most = min(MAX_STATES, MAX_UPDATES // (4 * source.n * moves))
    table, verdicts = joint_automaton(hypothesis, target, source.alphabet, most)
    said, truth = verdicts.T
    chances, errors = StateChances(source, table), []
    for labelled in (~truth, truth):
        lengths = chances.lengths_into(labelled)
        wrong = chances.log_chances(labelled & (said != truth), lengths)
        shares = np.exp(wrong - chances.log_chances(labelled, lengths))
        errors.append(float(np.average(shares, weights=source.lengths[lengths])))
    return errors


def _counted_errors(source: Source, hypothesis: Hypothesis, target: Hypothesis) -> list[float]:
    """The same for uniform strings, where counting is quicker, and alike symbols count as one."""
    groups = alike_symbols(source.alphabet, hypothesis, target)
    most = min(MAX_STATES, MAX_UPDATES // (4 * source.n * len(groups)))
    table, verdicts = joint_automaton(hypothesis, target, tuple(g[0] for g in groups), most)
    said, truth = verdicts.T
    ends = (~truth, truth, ~truth & said, truth & ~said)
    counts, errors = PathCounts(table, list(map(len, groups)), ends, source.n), []
    for label in (0, 1):
        lengths = np.flatnonzero(source.lengths * counts.exists(label))
        shares = counts.ratio(label + 2, label, lengths)
        errors.append(float(np.average(shares, weights=source.lengths[lengths])))
    return errors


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
