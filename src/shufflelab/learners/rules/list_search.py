"""Fitting a rule list: improve it with the patterns in the pool, seek better ones, and repeat."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.learners.rules.chains import MAX_WIDE_DISTANCE, as_chain, as_motif, is_wide
from shufflelab.learners.rules.list_cost import ListCost, Rules
from shufflelab.learners.rules.pool import Goal, Pool
from shufflelab.learners.rules.sample import WeightedSample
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
# A pattern with a wide gap must save this many nats, since there are so many to choose from. If it
# saves this share of the cost, the whole search goes on with wide gaps.
_WIDE_SAVING, _WIDE_SHARE = 5.0, 0.05


class ListSearch:
    """A local search for the list that describes the labels most briefly.

    An empty pool is given the commonest symbols to start from.
    """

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
        if not len(pool):
            pool.add_symbols(_SYMBOLS)

    def in_sample(self, sample: WeightedSample) -> "ListSearch":
        """A new search of other strings, with the same limits."""
        return self.in_pool(Pool(sample, self.pool.ties))

    def in_pool(self, pool: Pool) -> "ListSearch":
        return ListSearch(pool, self.most_rules, self.most_tests, self.progress)

    def as_rules(self, rules: Rules) -> tuple[Rule, ...]:
        """The rules as a model has them, with probabilities but no counts yet."""
        chains, symbols = self.pool.chains, self.pool.sample.symbols
        written = []
        for tests, row in zip((*rules, ()), self.probabilities(rules).tolist(), strict=True):
            conditions = (Condition(as_motif(chains[i], symbols), has) for i, has in tests)
            written.append(Rule(tuple(conditions), (), tuple(row)))
        return tuple(written)

    def rules_of(self, model: RuleList) -> Rules:
        """The inverse of `as_rules`. The model's patterns join the pool."""
        symbols = self.pool.sample.symbols
        indices = {motif: self.pool.add(as_chain(motif, symbols)) for motif in model.motifs}
        self.cost.refresh()
        return tuple(
            tuple((indices[motif], has) for motif, has in rule.conditions)
            for rule in model.rules[:-1]
        )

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

    def with_wide_gaps(self, rules: Rules, effort: float) -> Rules:
        """`rules`, or a clearly cheaper list that has a pattern with a wide gap."""
        is_flawless = self.is_flawless(rules)
        if is_flawless and sum(map(len, rules)) <= 1:
            return rules
        # A list can spell out `a{3}b` with no error, by a rule `a{1}x{1}b` for each x. So wide
        # pairs are sought for the labels themselves, and not only for the list's errors.
        self._seek_wide_pairs(())
        if rules and not is_flawless:
            self._seek_wide_pairs(rules)
        wider = min(self.settle(rules, _OPENINGS), self.settle((), growth=1), key=self.cost)
        saving = self.cost(rules) - self.cost(wider)
        chains = [self.pool.chains[index] for rule in wider for index, _ in rule]
        if saving < _WIDE_SAVING or not any(map(is_wide, chains)):
            return rules
        if saving < _WIDE_SHARE * self.cost(rules):
            return wider
        self.pool.reach = MAX_WIDE_DISTANCE
        self.resume(self.most_rules)
        return min(wider, self.run((), effort), key=self.cost)

    def seek(self, rules: Rules) -> None:
        """Fill the pool with patterns of every kind that may improve the list."""
        self._seek_rules(rules)
        self._seek_wide_pairs(rules)
        self._seek_edits(rules)
        self.cost.refresh()

    def mended(self, rules: Rules) -> Rules:
        """The list after one revision of each rule that errs, which may add no error.

        On a long list, this takes a fraction of the time of `settle`.
        """
        if self.is_flawless(rules):
            return rules
        self._seek_edits(rules)
        self.cost.refresh()
        for rule in rules:
            self.progress(f"{len(rules)} rules so far")
            place = rules.index(rule)
            if np.count_nonzero(self.cost.counts(rules)[place]) != 1:
                errors, revisions = self.errors(rules), self._revisions(rules, place)
                harmless = (each for each in revisions if self.errors(each) <= errors)
                rules = self._cheapest(rules, harmless)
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
            longer = self._cheapest(rules, self.with_new_rule(rules))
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

    def errors(self, rules: Rules) -> float:
        """The weight of the strings that are not of their rule's commonest class."""
        counts = self.cost.counts(rules)
        return float(counts.sum() - counts.max(axis=1).sum())

    def is_flawless(self, rules: Rules) -> bool:
        return bool((np.count_nonzero(self.cost.counts(rules), axis=1) <= 1).all())

    def probabilities(self, rules: Rules) -> Floats:
        counts = self.cost.counts(rules) + self.cost.prior
        return counts / counts.sum(axis=1, keepdims=True)

    def _cheapest(self, rules: Rules, options: Iterator[Rules]) -> Rules:
        best = min(options, key=self.cost, default=rules)
        return best if self.cost(best) < self.cost(rules) - 1e-6 else rules

    def with_new_rule(self, rules: Rules, openings: int = _OPENINGS) -> Iterator[Rules]:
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
        rule, others = rules[place], without(rules, place)
        yield others
        if len(rule) > 1:
            yield from self.with_new_rule(others, 1)
        for index in range(len(rule)):
            if fewer := without(rule, index):
                yield (*others[:place], fewer, *others[place:])
            yield self.cost.insertions(others, fewer)[0][0]
        if len(rule) < self.most_tests:
            yield self.cost.insertions(others, rule)[0][0]

    def _seek_rules(self, rules: Rules) -> None:
        """Search for patterns that explain the labels which the list finds surprising."""
        pool = self.pool
        takers, counts = self.cost.first_rules(rules), self.cost.counts(rules)
        slopes, curves = self._derivatives(rules, takers)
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

    def _seek_wide_pairs(self, rules: Rules) -> None:
        slopes, curves = self._derivatives(rules, self.cost.first_rules(rules))
        goal = self.pool.goal(slopes, curves, _RIDGE, self._share)
        pairs = self.pool.wide_pairs(goal, _WIDTH)
        for chain in pairs:
            self.pool.add(chain)
        # A pair may pay only as a part of a longer pattern.
        for chain in pairs[:_OPENINGS]:
            self.pool.edit(goal, chain, _EDITS)

    def _derivatives(self, rules: Rules, takers: NDArray[np.intp]) -> tuple[Floats, Floats]:
        """The slope and curvature of the log-likelihood, by class and string.

        `takers` has each string's rule. Of two classes, only the second is needed.
        """
        sample = self.pool.sample
        outputs = slice(sample.classes == 2, None)
        shares = self.probabilities(rules)[takers].T[outputs]
        targets = (sample.labels == np.arange(sample.classes)[:, None])[outputs]
        return (targets - shares) * sample.weights, shares * (1 - shares) * sample.weights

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
                decided = (takers >= place) & self.cost.holds(without(rule, index))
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


def without(items: tuple[Item, ...], index: int) -> tuple[Item, ...]:
    return items[:index] + items[index + 1 :]
