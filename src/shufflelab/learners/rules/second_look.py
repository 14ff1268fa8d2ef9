"""Rules that are too rare to show in the part of a large sample that was searched.

A rare rule's strings are among the errors of the list, along with the noise. So patterns are sought
again, in the strings whose labels surprise the list most. That choice of strings is biased, and so
it only proposes patterns. Whether one earns a rule is decided on the whole sample.
"""

from math import ceil

import numpy as np

from shufflelab.language.motif import match_all
from shufflelab.language.rule_list import Rule, RuleList
from shufflelab.learners.rules.chains import Chain, as_chain, as_motif
from shufflelab.learners.rules.list_fit import discount_if_exact, is_clearly_cheaper
from shufflelab.learners.rules.list_search import ListSearch
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.weights import inclusion_chances

_PROPOSALS = 30


def second_look(
    model: RuleList,
    sample: WeightedSample,
    like: ListSearch,
    most_strings: int,
    effort: float,
    rng: np.random.Generator,
) -> tuple[Rule, ...] | None:
    """Rules that explain the sample clearly better than the model's, within the limits of `like`.

    They have no counts yet. None if no such rules were found.
    """
    if (model.classify(sample.strings) == sample.labels).all():
        return None
    part = _surprising(model, sample, most_strings, rng)
    symbols = symbols_with(model, part)
    if not symbols:
        return None
    chains = _proposals(like.in_sample(part.with_symbols(symbols)), model, effort)
    like.progress("checking on all strings")
    # Matching the few patterns directly spares an index of the whole sample.
    pool = Pool(sample.with_symbols(symbols), like.pool.ties)
    for chain in chains:
        [held] = match_all([as_motif(chain, pool.sample.symbols)], sample.strings)
        pool.add(chain, rows=np.flatnonzero(held).astype(np.int32))
    judge = like.in_pool(pool)
    before = judge.rules_of(model)
    discount_if_exact(judge, before)
    after = judge.settle(before, judge.most_rules)
    return judge.as_rules(after) if is_clearly_cheaper(judge, after, before) else None


def symbols_with(model: RuleList, sample: WeightedSample) -> set[str]:
    """The symbols that patterns may have in the sample, and those that the model has."""
    return set(sample.symbols).union(*(motif.symbols for motif in model.motifs))


def _surprising(
    model: RuleList, sample: WeightedSample, count: int, rng: np.random.Generator
) -> WeightedSample:
    """About `count` strings, each drawn in proportion to the nats that its label costs."""
    takers = model.first_rules(match_all(model.motifs, sample.strings))
    probabilities = np.array([rule.probabilities for rule in model.rules])
    nats = -np.log(probabilities[takers, sample.labels]) * sample.weights
    drawn = rng.random(len(sample)) < inclusion_chances(nats, count)
    return sample.with_weights(sample.weights * drawn)


def _proposals(search: ListSearch, model: RuleList, effort: float) -> list[Chain]:
    """The model's own patterns, and those that would do most for it in the strings searched."""
    rules = search.rules_of(model)
    own = [as_chain(motif, search.pool.sample.symbols) for motif in model.motifs]
    search.seek(rules)
    indices = []
    # What a new rule with two or three tests needs, and then the best single tests.
    for longer in search.with_new_rule(rules):
        indices += [index for tests in longer for index, _ in tests]
    for longer, place in search.cost.insertions(rules, (), ceil(_PROPOSALS * effort)):
        indices += [index for index, _ in longer[place]]
    return list(dict.fromkeys(own + [search.pool.chains[index] for index in indices]))
