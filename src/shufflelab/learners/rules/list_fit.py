"""The stages of fitting a rule list, and the plain patterns that `search` contributes to it."""

from typing import Any

import numpy as np
from scipy.special import xlogy

from shufflelab.learners.rules.chains import as_chain, is_plain
from shufflelab.learners.rules.list_cost import Rules
from shufflelab.learners.rules.list_search import ListSearch
from shufflelab.learners.search.estimator import SearchLearner

# The share of the effort that goes to a first look for a single pattern, and to unions.
_FIRST_LOOK_EFFORT, _UNION_EFFORT = 0.02, 0.3
_UNION_MEMBERS = 8
# `SearchLearner` takes no weights, so it sees up to this many copies of a string.
_MOST_COPIES = 3
# Its work grows with the square of the length, so past this it must have shown some promise.
_SHORT = 100
# A list must beat the empty one by this many nats, or fewer in a tiny sample. That keeps chance
# findings rare.
_SURCHARGE = 3.0
# A single pattern gets the whole effort if it saves this share of what the list saves.
_NEARLY = 0.8
# With under this share of errors, labels are taken to be exact, and patterns get a discount.
_FEW_ERRORS, _DISCOUNT = 0.02, 0.7


def fit_rules(search: ListSearch, effort: float, seed: int) -> tuple[Rules, bool]:
    """The cheapest list found, and whether it leaves only noise or a few strings to explain."""
    sample, cost = search.pool.sample, search.cost
    if np.count_nonzero(sample.class_weights) < 2 or not sample.symbols:
        return (), True
    singles, thrift = {}, min(1, _SHORT * len(sample) / len(sample.strings.codes)) ** 2
    rules = search.run((), effort) if thrift < 1 else None
    is_explained = (
        rules is not None and _is_nearly_exact(search, rules) and _has_ties(search, rules)
    )
    for label in (1, 0) if sample.classes == 2 and not is_explained else ():
        singles[label] = _plain_rules(search, label, 1, effort * _FIRST_LOOK_EFFORT, seed)
        if search.is_flawless(singles[label]):
            return singles[label], True
    rules = search.run((), effort) if rules is None else rules
    if singles:
        label = min(singles, key=lambda label: cost(singles[label]))
        if cost(()) - cost(singles[label]) >= _NEARLY * (cost(()) - cost(rules)):
            share = 1 if cost(singles[label]) < cost(()) else thrift
            single = _plain_rules(search, label, 1, effort * share, seed)
            if search.is_flawless(single):
                return single, True
            rules = min(search.run(single, effort), rules, key=cost)
    options = [rules]
    if singles and _looks_like_a_union(search, rules):
        most = min(search.most_rules, _UNION_MEMBERS)
        for label in singles:
            union = _plain_rules(search, label, most, effort * _UNION_EFFORT * thrift, seed)
            options.append(search.run(union, effort))
        rules = min(options, key=cost)
    rules = search.with_wide_gaps(rules, effort)
    options.append(rules)
    if not is_clearly_cheaper(search, rules, ()):
        return (), True
    if sum(map(len, rules)) > 1 and discount_if_exact(search, rules):
        return search.run(min(options, key=cost), effort), True
    return rules, is_complete(search, rules)


def is_clearly_cheaper(search: ListSearch, rules: Rules, other: Rules) -> bool:
    """Whether `rules` beats `other` by more than chance would."""
    surcharge = min(_SURCHARGE, search.pool.sample.entropy / 10)
    return search.cost(rules) <= search.cost(other) - surcharge


def discount_if_exact(search: ListSearch, rules: Rules) -> bool:
    """Lower the prices of patterns if the list shows the labels to be exact. Whether it does."""
    if not _is_nearly_exact(search, rules):
        return False
    search.cost.price_share = _DISCOUNT
    search.cost.refresh()
    return True


def is_complete(search: ListSearch, rules: Rules) -> bool:
    """Whether the list leaves only noise or a few strings to explain."""
    return _is_nearly_exact(search, rules) or _leaves_only_noise(search, rules)


def _plain_rules(search: ListSearch, label: int, most: int, effort: float, seed: int) -> Rules:
    """A rule for each plain pattern that `SearchLearner` finds in the strings of one class."""
    sample = search.pool.sample
    search.progress("seeking plain patterns")
    learner = SearchLearner(
        max_patterns=most, effort=effort, random_state=seed, positive_label=True
    )
    rows = np.repeat(np.arange(len(sample)), np.minimum(sample.repeats, _MOST_COPIES).astype(int))
    found = learner.fit(sample.strings.take(rows), sample.labels[rows] == label).hypothesis_
    chains = [
        as_chain(motif, sample.symbols)
        for motif in found.motifs
        if motif.steps and motif.symbols <= set(sample.symbols)
    ]
    rules = tuple(((search.pool.add(chain), True),) for chain in chains)
    search.cost.refresh()
    return rules


def _looks_like_a_union(search: ListSearch, rules: Rules) -> bool:
    """Whether most tests are of plain patterns of several steps, perhaps parts of longer ones."""
    chains = [search.pool.chains[index] for rule in rules for index, _ in rule]
    return 2 * sum(is_plain(chain) and len(chain) > 1 for chain in chains) >= len(chains) > 0


def _leaves_only_noise(search: ListSearch, rules: Rules) -> bool:
    """Whether each class has a rule, and one error rate for all rules fits as well as one each."""
    counts = search.cost.counts(rules)
    if set(counts.argmax(axis=1)) != set(np.flatnonzero(search.pool.sample.class_weights)):
        return False
    right = counts.max(axis=1)
    wrong = np.maximum(counts.sum(axis=1) - right, 0)
    excess = _entropy(right.sum(), wrong.sum()) - _entropy(right, wrong).sum()
    return sum(map(len, rules)) == 1 or bool(excess <= len(counts))


def _entropy(some: Any, others: Any) -> Any:
    """The entropy of a two-way split, in nats, times its size."""
    return xlogy(some + others, some + others) - xlogy(some, some) - xlogy(others, others)


def _has_ties(search: ListSearch, rules: Rules) -> bool:
    return not all(is_plain(search.pool.chains[index]) for rule in rules for index, _ in rule)


def _is_nearly_exact(search: ListSearch, rules: Rules) -> bool:
    counts = search.cost.counts(rules)
    return bool(counts.max(axis=1).sum() >= (1 - _FEW_ERRORS) * counts.sum())
