"""Rule lists of counted runs, and the symbols that they had best ignore.

A list that was fitted to all symbols is too far from the right one for edits to get there. So lists
are fitted anew, to the strings without some symbols, and that set is improved in turn.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from shufflelab.language.motif import match_all
from shufflelab.learners.rules.chains import FIRST_SYMBOL, as_motif
from shufflelab.learners.rules.drafts import Clause, Draft
from shufflelab.learners.rules.list_cost import Rules
from shufflelab.learners.rules.list_search import ListSearch
from shufflelab.learners.rules.pool import Goal, Pool
from shufflelab.learners.rules.sample import WeightedSample, nats

MOST_SYMBOLS = 128
"""With more symbols than this, none is ignored."""

_FIRST_SIZES = (2, 3, 4)
_REFITS = 3
_RUNS_KEPT = 60
_QUICK_EFFORT, _QUICK_RULES = 0.375, 6
_PRICE_SHARE = 0.7


class _RunSearch(ListSearch):
    """It also tries every run, with counts. While `is_quick`, it tries nothing else."""

    def __init__(self, pool: Pool, tests: int, progress: Callable[[str], object]) -> None:
        super().__init__(pool, _QUICK_RULES, tests, progress)
        self.is_quick = True
        self.cost.price_share = _PRICE_SHARE

    def _seek_runs(self, goal: Goal) -> None:
        pass

    def _seek(self, goal: Goal) -> None:
        self.pool.add_runs(goal, self.pool.sample.counted_runs, _RUNS_KEPT)
        if not self.is_quick:
            super()._seek(goal)

    def _seek_edits(self, rules: Rules) -> None:
        if not self.is_quick:
            super()._seek_edits(rules)


class _Fit(NamedTuple):
    cost: float
    ignored: frozenset[str]
    search: _RunSearch
    rules: Rules


def tier_price(sample: WeightedSample, ignored: frozenset[str]) -> float:
    """The nats that it takes to list the ignored symbols, or the others."""
    return sample.symbol_price * min(len(ignored), len(sample.symbols) - len(ignored))


class TierSearch:
    def __init__(
        self, sample: WeightedSample, rules: int, tests: int, progress: Callable[[str], object]
    ) -> None:
        self._sample, self._rules, self._tests, self._progress = sample, rules, tests, progress
        self._fit = cache(self._quick_fit)

    def drafts(self, effort: float) -> list[Draft]:
        """Lists for all symbols and for the best tier found."""
        symbols, whole = frozenset(self._sample.symbols), self._fit(frozenset())
        fits = [whole]
        if 2 < len(symbols) <= MOST_SYMBOLS:
            ranked = self._telling_symbols()
            starts = [symbols.difference(ranked[:size]) for size in _FIRST_SIZES]
            if len(symbols) <= max(_FIRST_SIZES):
                starts += [frozenset([symbol]) for symbol in ranked]
            small = min(map(self._fit, filter(None, starts)), key=_cost)
            fits += [self._improved(small), self._improved(whole)]
        best = min(fits, key=_cost)
        drafts = [self._draft(fit) for fit in fits]
        best.search.resume(self._rules)
        best.search.is_quick = False
        return [*drafts, self._draft(best._replace(rules=best.search.run(best.rules, effort)))]

    def _quick_fit(self, ignored: frozenset[str]) -> _Fit:
        sample = self._sample
        search = _RunSearch(Pool(sample.ignoring(ignored), ties=True), self._tests, self._progress)
        search.most_rules = min(self._rules, max(_QUICK_RULES, sample.classes))
        rules = search.run((), _QUICK_EFFORT)
        return _Fit(search.cost(rules) + tier_price(sample, ignored), ignored, search, rules)

    def _improved(self, fit: _Fit) -> _Fit:
        for _ in range(_REFITS):
            following = self._fit(self._best_tier(self._draft(fit)))
            if following.cost >= fit.cost:
                break
            fit = following
        return fit

    def _best_tier(self, draft: Draft) -> frozenset[str]:
        """Ignore or heed one symbol after another, where that parts the classes better."""
        symbols = self._sample.symbols
        motifs = [as_motif(chain, symbols) for chain in draft.chains]

        def cost(ignored: frozenset[str]) -> float:
            sample = self._sample
            table = match_all(motifs, sample.ignoring(ignored).strings)
            held = dict(zip(draft.chains, table, strict=True))
            cells = draft.first_clauses(held.__getitem__, len(sample)) * sample.classes
            size = len(draft.clauses) * sample.classes
            counts = np.bincount(cells + sample.labels, sample.weights, size)
            return sum(map(nats, counts.reshape(-1, sample.classes))) + tier_price(sample, ignored)

        ignored, least = draft.ignored, cost(draft.ignored)
        for symbol in symbols:
            self._progress("tightening")
            option = ignored ^ {symbol}
            if len(option) < len(symbols) and (price := cost(option)) < least:
                ignored, least = option, price
        return ignored

    def _telling_symbols(self) -> list[str]:
        """The symbols, by how far their frequencies differ between the classes."""
        sample = self._sample
        text = sample.texts[0]
        counts = np.zeros((sample.code_count, sample.classes))
        np.add.at(counts, (text.codes, sample.labels[text.rows]), sample.weights[text.rows])
        counts = counts[FIRST_SYMBOL:]
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        scores = ((counts - expected) ** 2 / (expected + 1)).sum(axis=1)
        return [sample.symbols[index] for index in np.argsort(-scores, kind="stable")]

    def _draft(self, fit: _Fit) -> Draft:
        pool = fit.search.pool
        labels = fit.search.probabilities(fit.rules).argmax(axis=1).tolist()
        clauses = (
            Clause(tuple((pool.chains[index], has) for index, has in tests), label)
            for tests, label in zip((*fit.rules, ()), labels, strict=True)
        )
        return Draft(tuple(clauses), fit.ignored)


def _cost(fit: _Fit) -> float:
    return fit.cost
