"""The stages of fitting a rule list, and the plain patterns that `search` contributes to it."""

from collections.abc import Callable

import numpy as np

from shufflelab.learners.rules.chains import FIRST_SYMBOL, LATER
from shufflelab.learners.rules.list_cost import Rules
from shufflelab.learners.rules.list_search import ListSearch
from shufflelab.learners.search.estimator import SearchLearner

_GLANCE = 0.02
# A list must beat the empty one by this many nats, which keeps chance findings rare.
_SURCHARGE = 3.0
_NEARLY = 0.8


def fit_rules(
    search: ListSearch, effort: float, seed: int, progress: Callable[[str], object]
) -> Rules:
    """The cheapest list found."""
    sample, cost = search.pool.sample, search.cost
    if np.count_nonzero(sample.class_weights) < 2 or not sample.symbols:
        return ()
    singles = []
    if sample.classes == 2:
        for label in (1, 0):
            singles.append(_plain_rules(search, label, 1, effort * _GLANCE, seed))
            if _is_flawless(search, singles[-1]):
                return singles[-1]
    rules = search.run((), effort)
    if singles:
        label = 1 - int(cost(singles[1]) < cost(singles[0]))
        if cost(()) - cost(singles[1 - label]) >= _NEARLY * (cost(()) - cost(rules)):
            single = _plain_rules(search, label, 1, effort, seed)
            if _is_flawless(search, single):
                return single
            if cost(single) < cost(singles[1 - label]):
                rules = min(rules, search.run(single, effort), key=cost)
            rules = min(single, rules, key=cost)
    return rules if cost(rules) < cost(()) - _SURCHARGE else ()


def _plain_rules(search: ListSearch, label: int, most: int, effort: float, seed: int) -> Rules:
    """A rule for each plain pattern that `SearchLearner` finds in the strings of one class."""
    sample = search.pool.sample
    learner = SearchLearner(max_patterns=most, effort=effort, random_state=seed)
    found = learner.fit(sample.strings, sample.labels == label).hypothesis_
    codes = {symbol: code for code, symbol in enumerate(sample.symbols, FIRST_SYMBOL)}
    chains = [
        tuple((LATER, codes[symbol]) for [symbol] in motif.steps)
        for motif in found.motifs
        if motif.steps and motif.symbols <= codes.keys()
    ]
    rules = tuple(((search.pool.add(chain), True),) for chain in chains)
    search.cost.refresh()
    return rules


def _is_flawless(search: ListSearch, rules: Rules) -> bool:
    return bool((np.count_nonzero(search.cost.counts(rules), axis=1) <= 1).all())
