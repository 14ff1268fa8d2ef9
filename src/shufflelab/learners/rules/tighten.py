"""Among the rule lists with no more training errors, the one that makes the strings likeliest.

The score is that of `SearchLearner(tighten=True)`: the nats that it takes to write down the
patterns and the errors, plus the log-probability of each string's class under a background model.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from math import log

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.rule_list import RuleList
from shufflelab.learners.rules.chains import (
    FIRST_SYMBOL,
    TIE_PRICES,
    Chain,
    as_chain,
    as_motif,
    is_plain,
    split_times,
)
from shufflelab.learners.rules.drafts import Clause, Draft, Flags, near
from shufflelab.learners.rules.list_search import ListSearch
from shufflelab.learners.rules.sample import nats
from shufflelab.learners.rules.tiers import MOST_SYMBOLS, TierSearch, tier_price
from shufflelab.learners.search.background import Background, Partition
from shufflelab.learners.search.estimator import SearchLearner
from shufflelab.learners.search.tightening import Descent, Edits

# Lists that may be scored at effort 1, from each start.
_BUDGET = 1000
_STARTS = 5
# A start may err on this much more of the sample than the best one does.
_MENDABLE = 0.02
_UNION_MEMBERS, _UNION_EFFORT = 8, 0.3
# Edits bring in only the symbols that the list uses most.
_EDIT_SYMBOLS = 6
_SPLITS, _PARTS = 3, 3
# The runs that are tried in place of a pattern, or as one more test.
_RUNS = 12
_TINY = 1e-9


def tighten(model: RuleList, search: ListSearch, effort: float, seed: int) -> RuleList:
    """A list within the limits of the search. Its counts and probabilities are still to be set."""
    sample = search.pool.sample
    if np.count_nonzero(sample.class_weights) < 2 or not sample.symbols:
        return model
    tightening, fitted = _Tightening(search), Draft.of(model, sample.symbols)
    starts = [fitted]
    if sample.classes == 2 and 2 * sum(map(is_plain, fitted.chains)) >= len(fitted.chains) > 0:
        starts += tightening.unions(fitted, effort * _UNION_EFFORT, seed)
    if search.pool.ties:
        tiers = TierSearch(sample, search.most_rules, search.most_tests, search.progress)
        starts += tiers.drafts(effort)
        if len(sample.symbols) <= MOST_SYMBOLS:
            starts += [each for draft in starts for each in draft.on_own_tier(sample.symbols)]
    best = tightening.run(starts, _BUDGET * effort)
    if best == fitted:
        return model
    return replace(model, rules=best.as_rules(sample.symbols, sample.classes))


class _Tightening:
    def __init__(self, search: ListSearch) -> None:
        self._search, self._sample = search, search.pool.sample
        self._background = Background(self._sample.strings, self._sample.classes)
        self._motif = cache(partial(as_motif, symbols=self._sample.symbols))
        self._tier = lru_cache(4)(self._sample.ignoring)
        self._holders = cache(self._match)
        self._errors = cache(self._count_errors)

    def run(self, starts: list[Draft], budget: float) -> Draft:
        """The best draft that edits make of any start, with no more errors than the first has."""
        fitted, fewest = starts[0], min(map(self._errors, starts))
        most = fewest + _MENDABLE * self._sample.weights.sum()
        starts = [start for start in dict.fromkeys(starts) if self._errors(start) <= most]
        self._refit(min(starts, key=self._errors))
        starts = sorted(starts, key=self._score)[:_STARTS]
        ends = [self._descend(start, budget) for start in starts]
        ends = [end for end in ends if self._errors(end) <= self._errors(fitted) + _TINY]
        best = min([fitted, *ends], key=self._score)
        self._refit(best)
        return self._descend(best, budget)

    def unions(self, draft: Draft, effort: float, seed: int) -> list[Draft]:
        """Unions sought anew: in place of the whole list, and of its last rules for one class."""
        labels = [label for _, label in draft.clauses[:-1]]
        run = max((i + 1 for i, label in enumerate(labels) if label != labels[-1]), default=0)
        # A class can be a union only if a string with every pattern is in it, and a bare one not.
        bare, full = draft.classify(lambda _: np.array([False, True]), 2).tolist()
        options = [(0, full), (run, labels[-1])] if bare != full else [(run, labels[-1])]
        return [
            self._ending_in_union(draft, *each, effort, seed) for each in dict.fromkeys(options)
        ]

    def _ending_in_union(
        self, draft: Draft, kept: int, label: int, effort: float, seed: int
    ) -> Draft:
        """The first `kept` clauses, and then a tightened union of patterns for the strings left."""
        self._search.progress("tightening")
        sample = self._sample
        left = draft.first_clauses(partial(self._holders, draft.ignored), len(sample)) >= kept
        if not left.any():
            return draft
        most = min(self._search.most_rules - kept, _UNION_MEMBERS)
        learner = SearchLearner(
            max_patterns=most, tighten=True, effort=effort, random_state=seed, positive_label=True
        )
        union = learner.fit(sample.strings.take(left), sample.labels[left] == label).hypothesis_
        members = (
            Clause(((as_chain(motif, sample.symbols), True),), label)
            for motif in union.motifs
            if motif.steps and motif.symbols <= set(sample.symbols)
        )
        return Draft((*draft.clauses[:kept], *members, Clause((), 1 - label)))

    def _descend(self, start: Draft, budget: float) -> Draft:
        descent = Descent(self._score, budget)
        if np.isinf(descent.score(start)):
            return start

        def harmless(edits: Edits[Draft]) -> Edits[Draft]:
            return lambda draft: (each for each in edits(draft) if self._may_follow(draft, each))

        def pruning(draft: Draft) -> Iterable[Edits[Draft]]:
            return [harmless(Draft.shorter)] * len(draft.clauses)

        def editing(draft: Draft) -> Iterable[Edits[Draft]]:
            return [harmless(partial(self._edited, chain)) for chain in draft.chains]

        def ignoring(draft: Draft) -> Iterable[Edits[Draft]]:
            symbols = self._sample.symbols
            if len(symbols) > MOST_SYMBOLS or all(map(is_plain, draft.chains)):
                return []
            return [harmless(partial(self._toggled, symbol)) for symbol in symbols]

        def restricting(draft: Draft) -> Iterable[Edits[Draft]]:
            places = range(len(draft.clauses) if self._search.pool.ties else 0)
            return [harmless(partial(self._restricted, place)) for place in places]

        return descent.run(
            descent.run(start, pruning, ignoring, editing), pruning, ignoring, editing, restricting
        )

    def _restricted(self, place: int, draft: Draft) -> Iterator[Draft]:
        """With a test of a run that all of a clause's strings have, or that all lack."""
        sample, runs = self._sample, self._tier(draft.ignored).counted_runs
        takers = draft.first_clauses(partial(self._holders, draft.ignored), len(sample))
        if len({label for _, label in draft.clauses}) < 2:
            return
        needed = (takers == place) & (sample.labels == draft.clauses[place].label)
        inside, sizes = runs.sums(needed), np.diff(runs.offsets)
        shared = np.flatnonzero(inside == needed.sum())
        absent = np.flatnonzero(inside == 0)
        for has, columns, ranks in (
            (True, shared, runs.lengths * runs.times),
            (False, absent, sizes),
        ):
            for column in columns[np.argsort(-ranks[columns], kind="stable")[:_RUNS]]:
                yield draft.restricted(place, runs.chain(column), has)

    def _may_follow(self, draft: Draft, edited: Draft) -> bool:
        """Whether an edit keeps to the limits on size, and makes no more errors."""
        return (
            len(edited.clauses) - 1 <= self._search.most_rules
            and all(len(tests) <= self._search.most_tests for tests, _ in edited.clauses)
            and self._errors(edited) <= self._errors(draft) + _TINY
        )

    def _toggled(self, symbol: str, draft: Draft) -> Iterator[Draft]:
        symbols, ignored = self._sample.symbols, draft.ignored ^ {symbol}
        if symbols.index(symbol) + FIRST_SYMBOL not in draft.codes and len(ignored) < len(symbols):
            yield draft._replace(ignored=ignored)

    def _edited(self, chain: Chain, draft: Draft) -> Iterator[Draft]:
        """With the chain edited, or split into several that are narrower, or replaced by a run."""
        if chain not in draft.chains:
            return
        self._search.progress("tightening")
        codes = sorted(code for code, _ in Counter(draft.codes).most_common(_EDIT_SYMBOLS))
        edits = near(chain, codes, self._search.pool.ties)
        if not edits:
            return
        held = partial(self._holders, draft.ignored)
        table, size = np.array([held(edit) for edit in edits]), len(self._sample)

        def right_if(holds: bool) -> Flags:
            labels = draft.classify(lambda c: np.full(size, holds) if c == chain else held(c), size)
            return labels == self._sample.labels

        # Each string's label depends on this chain in one way, so all edits are judged at once.
        lacks, has = right_if(False), right_if(True)
        worth = self._sample.weights * (has * 1.0 - lacks)
        gains = table @ worth - held(chain) @ worth
        yield from (draft.replaced(chain, edits[i]) for i in np.flatnonzero(gains > -_TINY))
        needed = held(chain) & has & ~lacks
        partial_ones = np.flatnonzero(~(table & ~held(chain)).any(axis=1) & (gains < -_TINY))
        for cover in _covers(table[partial_ones][:, needed]):
            yield draft.replaced(chain, *(edits[i] for i in partial_ones[cover]))
        if self._search.pool.ties:
            runs = self._tier(draft.ignored).counted_runs
            columns = np.flatnonzero(runs.sums(worth) - held(chain) @ worth > -_TINY)
            order = np.argsort(-(runs.lengths * runs.times)[columns], kind="stable")
            yield from (draft.replaced(chain, runs.chain(c)) for c in columns[order[:_RUNS]])

    def _match(self, ignored: frozenset[str], chain: Chain) -> Flags:
        return self._motif(chain).accepts(self._tier(ignored).strings)

    def _predicted(self, draft: Draft) -> NDArray[np.intp]:
        return draft.classify(partial(self._holders, draft.ignored), len(self._sample))

    def _count_errors(self, draft: Draft) -> float:
        return float(self._sample.weights @ (self._predicted(draft) != self._sample.labels))

    def _score(self, draft: Draft) -> float:
        sample, errors = self._sample, self._errors(draft)
        chains = [chain for tests, _ in draft.clauses for chain, _ in tests]
        price = sum(sample.price(chain) + sample.symbol_price for chain in chains)
        # A count must not be a cheap way to write a longer run, which overlaps itself.
        repeats = sum(split_times(chain)[1] - 1 for chain in chains)
        price += repeats * (sample.symbol_price + TIE_PRICES[1]) + tier_price(sample, draft.ignored)
        # A string is told by its predicted class, then by its symbols, and then by its label.
        predicted = self._predicted(draft)
        price += nats(np.bincount(predicted)) + nats(
            np.array([errors, sample.weights.sum() - errors])
        )
        price += errors * log(sample.classes - 1)
        return price + self._background.score(self._partition(draft), predicted)

    def _refit(self, draft: Draft) -> None:
        self._background.refit(self._partition(draft), self._predicted(draft))

    def _partition(self, draft: Draft) -> Partition:
        """A pattern that settles the class by itself makes all the others irrelevant."""
        chains = draft.chains
        settles = np.array([draft.is_settled_by(chain) for chain in chains], np.bool_)
        return Partition(
            [self._motif(chain) for chain in chains],
            lambda held: draft.classify(lambda chain: held[:, chains.index(chain)], len(held)),
            settles[:, None] | np.eye(len(chains), dtype=np.bool_),
            draft.ignored,
        )


def _covers(table: Flags) -> Iterator[list[int]]:
    """Small sets of rows that together hold every column, each from one of the fullest rows."""
    for first in np.argsort(-table.sum(axis=1), kind="stable")[:_SPLITS].tolist():
        cover, left = [first], ~table[first]
        while left.any() and len(cover) < _PARTS:
            cover.append(int(table[:, left].sum(axis=1).argmax()))
            left &= ~table[cover[-1]]
        if not left.any():
            yield cover
