"""Classifiers that apply the statistical-query algorithms' ideas to samples of ordinary size."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.hypotheses import Hypothesis, IdealUnion, PatternPerLength
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import Alphabet, EncodedStrings
from shufflelab.learners.base import PatternLearner, is_positive, require
from shufflelab.learners.statistical.frontier import Frontier

Step = NDArray[np.intp]
Rule = Callable[[Frontier], Step]
"""Chooses a pattern's next step from a sample."""

_ROUNDING = 1e-9


class UniformLearner(PatternLearner):
    """Learn a principal ideal from uniform strings, by the query of Angluin et al. (2013).

    Parameters
    ----------
    positive_label : object, default=None
        The label of the strings that contain the pattern. By default both classes are tried.

    Attributes
    ----------
    hypothesis_ : Hypothesis
        The pattern learned. It is the empty union if rejecting every string errs least.
    positive_label_ : label
        The label of the strings that `hypothesis_` accepts.
    classes_ : ndarray
        The labels seen in `fit`, sorted.

    Examples
    --------
    >>> from itertools import product
    >>> strings = list(product("abc", repeat=6))
    >>> print(UniformLearner().fit(strings, ShuffleIdeal("cab").accepts(strings)).hypothesis_)
    cab
    """

    def __init__(self, *, positive_label: Any = None) -> None:
        self.positive_label = positive_label

    def _learn(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> Hypothesis:
        steps, _ = _best_prefix(Frontier(strings, positive, by_position=False), _uniform_step)
        return _ideal(steps, strings.alphabet)


class MarkovLearner(PatternLearner):
    """Learn a principal ideal from the strings of a Markov chain (Chen, section 4).

    Parameters
    ----------
    positive_label : object, default=None
        The label of the strings that contain the pattern. By default both classes are tried.

    Attributes
    ----------
    hypothesis_ : Hypothesis
        The pattern learned. It is the empty union if rejecting every string errs least.
    positive_label_ : label
        The label of the strings that `hypothesis_` accepts.
    classes_ : ndarray
        The labels seen in `fit`, sorted.

    Examples
    --------
    >>> from itertools import product
    >>> strings = list(product("abc", repeat=6))
    >>> print(MarkovLearner().fit(strings, ShuffleIdeal("cab").accepts(strings)).hypothesis_)
    cab
    """

    def __init__(self, *, positive_label: Any = None) -> None:
        self.positive_label = positive_label

    def _learn(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> Hypothesis:
        steps, _ = _best_prefix(Frontier(strings, positive, by_position=False), _markov_step)
        return _ideal(steps, strings.alphabet)


class _SetLearner(PatternLearner):
    min_z: float

    def _check_parameters(self) -> None:
        require(is_positive(self.min_z), "min_z", self.min_z, "a positive number")

    def _extended_ideal(
        self, strings: EncodedStrings, positive: NDArray[np.bool_], by_position: bool
    ) -> ShuffleIdeal | IdealUnion:
        def grown(min_z: float) -> tuple[list[Step] | None, int]:
            frontier = Frontier(strings, positive, by_position)
            return _best_prefix(frontier, partial(_set_step, min_z=min_z))

        steps, errors = grown(self.min_z)
        if errors:
            # A small sample reaches min_z nowhere, and would only ever skip.
            bolder, fewer = grown(0)
            steps = bolder if fewer < errors else steps
        return _ideal(steps, strings.alphabet)


class IIDLearner(_SetLearner):
    """Learn an extended ideal from strings of independent, identically distributed symbols.

    This follows sections 3.1 and 3.3 of Chen (2014).

    Parameters
    ----------
    min_z : float, default=3.0
        The z-score that a set of symbols needs; with less, the step is the whole alphabet.
    per_length : bool, default=False
        Learn a pattern for each length, as section 3.3 does, and reject lengths not seen. One
        pattern for all lengths needs fewer strings.
    positive_label : object, default=None
        The label of the strings that contain the pattern. By default both classes are tried.

    Attributes
    ----------
    hypothesis_ : Hypothesis
        The pattern learned. It is the empty union if rejecting every string errs least.
    positive_label_ : label
        The label of the strings that `hypothesis_` accepts.
    classes_ : ndarray
        The labels seen in `fit`, sorted.

    Examples
    --------
    >>> from itertools import product
    >>> strings, target = list(product("abc", repeat=6)), ShuffleIdeal.parse("c(a|b)c")
    >>> print(IIDLearner().fit(strings, target.accepts(strings)).hypothesis_)
    c(a|b)c
    """

    def __init__(
        self, *, min_z: float = 3.0, per_length: bool = False, positive_label: Any = None
    ) -> None:
        self.min_z = min_z
        self.per_length = per_length
        self.positive_label = positive_label

    def _check_parameters(self) -> None:
        super()._check_parameters()
        self._require_flags("per_length")

    def _learn(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> Hypothesis:
        if not self.per_length:
            return self._extended_ideal(strings, positive, by_position=False)
        order = np.argsort(strings.lengths, kind="stable")
        lengths, firsts = np.unique(strings.lengths[order], return_index=True)
        return PatternPerLength(
            {
                length: self._extended_ideal(strings.take(rows), positive[rows], by_position=False)
                for length, rows in zip(lengths.tolist(), np.split(order, firsts[1:]), strict=True)
            }
        )


class ProductLearner(_SetLearner):
    """Learn an extended ideal from independent symbols with a distribution for each position.

    This follows section 3.4 of Chen (2014).

    Parameters
    ----------
    min_z : float, default=3.0
        The z-score that a set of symbols needs; with less, the step is the whole alphabet.
    positive_label : object, default=None
        The label of the strings that contain the pattern. By default both classes are tried.

    Attributes
    ----------
    hypothesis_ : Hypothesis
        The pattern learned. It is the empty union if rejecting every string errs least.
    positive_label_ : label
        The label of the strings that `hypothesis_` accepts.
    classes_ : ndarray
        The labels seen in `fit`, sorted.

    Examples
    --------
    >>> from itertools import product
    >>> strings, target = list(product("abc", repeat=6)), ShuffleIdeal.parse("c(a|b)c")
    >>> print(ProductLearner().fit(strings, target.accepts(strings)).hypothesis_)
    c(a|b)c
    """

    def __init__(self, *, min_z: float = 3.0, positive_label: Any = None) -> None:
        self.min_z = min_z
        self.positive_label = positive_label

    def _learn(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> Hypothesis:
        return self._extended_ideal(strings, positive, by_position=True)


def _best_prefix(frontier: Frontier, rule: Rule) -> tuple[list[Step] | None, int]:
    """Grow a pattern; return its shortest prefix with the fewest training errors, and those.

    None stands for rejecting every string.
    """
    positives = frontier.positives
    steps: list[Step] = []
    length, fewest = None, positives
    # A positive once lost stays lost, so no longer prefix can win after this.
    while (lost := positives - frontier.positives) < fewest:
        errors = lost + frontier.count - frontier.positives
        if errors < fewest:
            length, fewest = len(steps), errors
        if errors == lost or not frontier.size:
            break
        steps.append(rule(frontier))
        frontier.advance(steps[-1])
    return None if length is None else steps[:length], fewest


def _uniform_step(frontier: Frontier) -> Step:
    """The symbol whose query of Angluin et al. has the largest mean over the sample."""
    evidence = frontier.evidence()
    # That mean is an increasing function of the sum of the labels ±1 that follow the symbol.
    return np.array([np.argmax(2 * evidence.positives - evidence.strings)])


def _markov_step(frontier: Frontier) -> Step:
    """The symbol that raises the odds of a positive most, less one standard error.

    A z-score would not do: under a chain wrong symbols differ, and a common one can outscore a
    rare right one.
    """
    evidence = frontier.evidence()
    helpful = np.flatnonzero(evidence.excess > _ROUNDING)
    if not len(helpful):
        return np.array([np.argmax(evidence.positives)])
    excess, information = evidence.excess[helpful], evidence.information[helpful]
    return helpful[[np.argmax((excess - np.sqrt(information)) / information)]]


def _set_step(frontier: Frontier, min_z: float) -> Step:
    """The set with the largest Cochran-Mantel-Haenszel z-score, or below `min_z` every symbol.

    The sets tried are the best one, two, … symbols by their effect on the odds of a positive.
    """
    evidence = frontier.evidence()
    helpful = int((evidence.excess > _ROUNDING).sum())
    if helpful:
        effects = evidence.excess / np.maximum(evidence.information, _ROUNDING)
        effects[evidence.excess <= _ROUNDING] = 0
        ranking = np.argsort(-effects, kind="stable")
        variances = frontier.variances(evidence, ranking)[:helpful]
        scores = evidence.excess[ranking[:helpful]].cumsum() / np.sqrt(variances)
        if scores.max() >= min_z:
            return ranking[: scores.argmax() + 1]
    return frontier.everything


def _ideal(steps: list[Step] | None, alphabet: Alphabet) -> ShuffleIdeal | IdealUnion:
    if steps is None:
        return IdealUnion()
    return ShuffleIdeal([alphabet[code] for code in step] for step in steps)
