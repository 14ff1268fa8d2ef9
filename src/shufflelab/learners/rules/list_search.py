"""Fitting a rule list: improve it with the patterns in the pool, seek better ones, and repeat."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import TypeVar

import numpy as np

from shufflelab.learners.rules.list_cost import ListCost, Rules
from shufflelab.learners.rules.pool import Goal, Pool
from shufflelab.learners.rules.text import Floats

Item = TypeVar("Item")

_ROUNDS = 8
_WIDTH = 8
_KEEP = 30
_EDITS = 6
_SYMBOLS = 200
_RIDGE = 0.5
_OPENINGS = 3
_PRICE_SHARE = 0.7
# A round may add a rule for each class beyond these.
_FEW_CLASSES = 6


class ListSearch:
    """A local search for the list that describes the labels most briefly."""

    def __init__(
        self,
        pool: Pool,
        most_rules: int,
        most_tests: int,
        progress: Callable[[str], object],
    ) -> None:
        self.pool, self.cost = pool, ListCost(pool)
        self.most_rules, self.most_tests = most_rules, most_tests
        self.progress = progress
        self._explored: set[int] = set()
        pool.add_symbols(_SYMBOLS)

    def run(self, rules: Rules, effort: float) -> Rules:
        """A list that costs no more than `rules`."""
        self.cost.refresh()
        rounds = ceil(_ROUNDS * effort)
        for done in range(1, rounds + 1):
            before = self.cost(rules)
            self._seek_rules(rules)
            # Early rules are few, so that better patterns can be found before the list fills up.
            growth = max(2 * done, self.pool.sample.classes - _FEW_CLASSES)
            rules = self.settle(rules, growth if done < rounds else self.most_rules)
            self._seek_edits(rules)
            rules = self.settle(rules, growth=0)
            if self.cost(rules) > before - 1e-6:
                break
        return rules

    def resume(self, most_rules: int) -> None:
        """Allow this many rules, and forget which searches have been made."""
        self.most_rules = most_rules
        self._explored.clear()

    def settle(self, rules: Rules, growth: int) -> Rules:
        """Add up to `growth` rules, and revise every rule, with the patterns in the pool."""
        self.cost.refresh()
        for _ in range(growth):
            if len(rules) >= self.most_rules:
                break
            longer = self._cheapest(rules, self._with_new_rule(rules))
            if longer is rules:
                break
            rules = longer
        place = unchanged = 0
        while unchanged < len(rules):
            self.progress(f"{len(rules)} rules so far")
            place = (place + 1) % len(rules)
            revised = self._cheapest(rules, self._revisions(rules, place))
            rules, unchanged = revised, unchanged + 1 if revised is rules else 0
        return rules

    def probabilities(self, rules: Rules) -> Floats:
        counts = self.cost.counts(rules) + self.cost.prior
        return counts / counts.sum(axis=1, keepdims=True)

    def _cheapest(self, rules: Rules, options: Iterator[Rules]) -> Rules:
        best = min(options, key=self.cost, default=rules)
        return best if self.cost(best) < self.cost(rules) - 1e-6 else rules

    def _with_new_rule(self, rules: Rules, openings: int = _OPENINGS) -> Iterator[Rules]:
        """A first test need not pay by itself, so each of the best few is joined with others."""
        for longer, place in self.cost.insertions(rules, (), openings):
            yield longer
            for _ in range(self.most_tests - 1):
                [(joined, place)] = self.cost.insertions(rules, longer[place])
                if self.cost(joined) >= self.cost(longer):
                    break
                yield (longer := joined)

    def _revisions(self, rules: Rules, place: int) -> Iterator[Rules]:
        """The list with this rule dropped or replaced, or with a test dropped, changed or added."""
        rule, others = rules[place], _without(rules, place)
        yield others
        if len(rule) > 1:
            yield from self._with_new_rule(others, 1)
        for index in range(len(rule)):
            if fewer := _without(rule, index):
                yield (*others[:place], fewer, *others[place:])
            yield self.cost.insertions(others, fewer)[0][0]
        if len(rule) < self.most_tests:
            yield self.cost.insertions(others, rule)[0][0]

    def _seek_rules(self, rules: Rules) -> None:
        """Search for patterns that explain the labels which the list finds surprising."""
        pool, sample = self.pool, self.pool.sample
        takers, counts = self.cost.first_rules(rules), self.cost.counts(rules)
        outputs = slice(sample.classes == 2, None)
        shares = self.probabilities(rules)[takers].T[outputs]
        targets = (sample.labels == np.arange(sample.classes)[:, None])[outputs]
        slopes, curves = (targets - shares) * sample.weights, shares * (1 - shares) * sample.weights
        errors = counts.sum(axis=1) - counts.max(axis=1)
        worst = [rule for rule in np.argsort(-errors, kind="stable")[:2] if errors[rule] > 1e-9]
        parts = [takers == rule for rule in worst] + ([takers >= 0] if rules and worst else [])
        if parts and self._is_new("runs", bool(rules)):
            self._seek_runs(pool.goal(slopes, curves, _RIDGE, self._share))
        for part in parts:
            goal = pool.goal(slopes * part, curves * part, _RIDGE, self._share)
            if self._is_new(part.tobytes(), takers[part].tobytes()):
                self.progress(f"{len(rules)} rules so far")
                self._seek(goal)

    def _seek(self, goal: Goal) -> None:
        for backwards in (False, True):
            self.pool.search(goal, backwards, _WIDTH, _KEEP)

    def _seek_runs(self, goal: Goal) -> None:
        if self.pool.ties:
            self.pool.add_runs(goal, self.pool.sample.runs, _KEEP)

    def _seek_edits(self, rules: Rules) -> None:
        """For each test, search near its pattern for one that sends strings a better way."""
        sample = self.pool.sample
        logs, takers = np.log(self.probabilities(rules)), self.cost.first_rules(rules)
        # For each rule, the later one that would take each string in its absence.
        fallbacks = [np.full(len(sample), len(rules))]
        for place in range(len(rules) - 1, 0, -1):
            fallbacks.insert(0, np.where(self.cost.holds(rules[place]), place, fallbacks[0]))
        for place, rule in enumerate(rules):
            benefits = logs[place, sample.labels] - logs[fallbacks[place], sample.labels]
            benefits *= sample.weights
            for index, test in enumerate(rule):
                decided = (takers >= place) & self.cost.holds(_without(rule, index))
                chain = self.pool.chains[test[0]]
                # Nothing is cheaper than one symbol, so it stays if it sends every string aright.
                passes = self.cost.holds((test,))
                if chain[1:] == () and not (decided * benefits * (2 * passes - 1) < 0).any():
                    continue
                if self._is_new(chain, (decided * np.sign(benefits)).tobytes()):
                    self.progress(f"{len(rules)} rules so far")
                    self.pool.edit(self._goal(benefits * decided), chain, _EDITS)

    def _goal(self, benefits: Floats) -> Goal:
        """To part the strings that gain from those that lose, each by how much."""
        return self.pool.goal(benefits[None], np.abs(benefits)[None], _RIDGE, self._share)

    @property
    def _share(self) -> float:
        return _PRICE_SHARE * self.cost.price_share

    def _is_new(self, *question: object) -> bool:
        size = len(self._explored)
        self._explored.add(hash((self._share, question)))
        return len(self._explored) > size


def _without(items: tuple[Item, ...], index: int) -> tuple[Item, ...]:
    return items[:index] + items[index + 1 :]
