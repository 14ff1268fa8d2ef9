"""A rule list for many classes, put together from lists for a few classes each.

One search for all classes weighs every pattern at every place of the list, for every rule. All
three grow with the classes. So each group of classes gets a search of its own, in which a draw from
the other strings stands as one more class. The rules are then ordered and judged on all strings.
"""

from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from shufflelab.learners.rules.list_cost import Rules, Tests
from shufflelab.learners.rules.list_fit import is_clearly_cheaper
from shufflelab.learners.rules.list_search import ListSearch, without
from shufflelab.learners.rules.sample import WeightedSample

MOST_CLASSES_AT_ONCE = 20
_GROUP_SIZE = 10
# A group meets about this many other strings for each of its own, and at least so many in all.
_OTHERS_PER_STRING, _FEWEST_OTHERS = 2, 1000
# Beyond its share of the rules, a group may have a few that set other strings aside.
_SPARE_RULES = 2
_TINY = 1e-9


def fit_in_groups(search: ListSearch, effort: float, seed: int) -> Rules:
    """A list for the strings of the search, whose pool gains the list's patterns."""
    sample, rng = search.pool.sample, np.random.default_rng(seed)
    present = np.flatnonzero(sample.class_weights)
    if len(present) < 2 or not sample.symbols:
        return ()
    groups = np.array_split(present, ceil(len(present) / _GROUP_SIZE))
    candidates: list[Tests] = []
    for group in groups:
        part = search.in_sample(_against_the_rest(sample, group, rng))
        part.most_rules = ceil(search.most_rules / len(groups)) + _SPARE_RULES
        for tests in part.with_wide_gaps(part.run((), effort), effort):
            chains = [(part.pool.chains[index], has) for index, has in tests]
            candidates.append(tuple((search.pool.add(chain), has) for chain, has in chains))
    if not candidates:
        return ()
    search.cost.refresh()
    rules = _worth_keeping(search, _purest_first(search, candidates))
    rules = _worth_keeping(search, search.mended(rules))
    return rules if is_clearly_cheaper(search, rules, ()) else ()


def _against_the_rest(
    sample: WeightedSample, group: NDArray[np.intp], rng: np.random.Generator
) -> WeightedSample:
    """The strings of the group's classes, and as a last class some that stand for all others."""
    new_labels = np.full(sample.classes, len(group))
    new_labels[group] = np.arange(len(group))
    labels = new_labels[sample.labels]
    is_other = labels == len(group)
    others = int(is_other.sum())
    wanted = max(_OTHERS_PER_STRING * (len(sample) - others), _FEWEST_OTHERS)
    chances = np.where(is_other, wanted / max(others, wanted), 1)
    rows = np.flatnonzero(rng.random(len(sample)) < chances)
    weights = (sample.weights / chances)[rows]
    part = WeightedSample(sample.strings.take(rows), labels[rows], weights, len(group) + 1)
    return part.with_symbols(sample.symbols)


def _purest_first(search: ListSearch, candidates: list[Tests]) -> Rules:
    """The rules in order: each is the surest of one class, in the strings that are still left."""
    sample = search.pool.sample
    held = np.array([search.cost.holds(tests) for tests in candidates]).T
    by_class = csr_matrix((sample.weights, (np.arange(len(sample)), sample.labels)))
    counts = (by_class.T @ csr_matrix(held)).toarray()
    left, waiting, rules = np.ones(len(sample), np.bool_), list(range(len(candidates))), []
    while waiting:
        purities = counts.max(axis=0) / (counts.sum(axis=0) + 1)
        best = waiting.pop(int(purities[waiting].argmax()))
        taken = np.flatnonzero(left & held[:, best])
        if len(taken):
            rules.append(candidates[best])
            left[taken] = False
            counts -= by_class[taken].T @ held[taken]
    return tuple(rules)


def _worth_keeping(search: ListSearch, rules: Rules) -> Rules:
    """Without the rules that prevent no error, nor those that prevent fewest if too many are left.

    A rule has paid its price in its group. It is not charged again, since at the end of a long list
    so few classes are left that telling them apart seems worth little.
    """
    current = search.errors(rules)
    gains: list[float] = []
    for place in reversed(range(len(rules))):
        shorter = without(rules, place)
        gain = search.errors(shorter) - current
        if gain < _TINY:
            rules, current = shorter, current + gain
        else:
            gains.insert(0, gain)
    best = np.argsort(np.negative(gains), kind="stable")[: search.most_rules]
    return tuple(rules[place] for place in sorted(best))
