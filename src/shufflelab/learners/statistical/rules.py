"""Practical rules that choose a pattern's next step from a sample, and the loop that uses them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from shufflelab.learners.statistical.frontier import Frontier

Step = NDArray[np.intp]
Rule = Callable[[Frontier], Step]

_ROUNDING = 1e-9


def best_prefix(frontier: Frontier, rule: Rule) -> tuple[list[Step] | None, int]:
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


def uniform_step(frontier: Frontier) -> Step:
    """The symbol whose query of Angluin et al. has the largest mean over the sample."""
    evidence = frontier.evidence()
    # That mean is an increasing function of the sum of the labels ±1 that follow the symbol.
    return np.array([np.argmax(2 * evidence.positives - evidence.strings)])


def markov_step(frontier: Frontier) -> Step:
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


def set_step(frontier: Frontier, min_z: float) -> Step:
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
