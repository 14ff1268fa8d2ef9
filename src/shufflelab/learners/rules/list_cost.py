"""The description length of a rule list, and the best test to add to one, on bitsets.

A list costs the nats that it takes to write down its rules, and then the labels of the strings that
each rule takes. Those are coded with a Dirichlet prior, which charges for the rule's probabilities.
"""

from functools import cache
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from shufflelab.common.compiled import compiled, inner_loop, lean_loop, popcount
from shufflelab.learners.bitsets import Words
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.text import Floats

Test = tuple[int, bool]
"""The index of a pattern in the pool, and whether a string must have it or lack it."""
Tests = tuple[Test, ...]
Rules = tuple[Tests, ...]
"""Without the last rule, which has no tests."""

_TEST_PRICE = 2.0
_RULE_PRICE = 0.5
# Weights within a sixteenth of an octave share a word of the bitsets, and count as their mean.
_BINS_PER_OCTAVE = 16
_OCTAVES = 24
_TABULATED = 1 << 17


class Layout(NamedTuple):
    """The strings in a word of a bitset all have one class and one weight."""

    everything: Words
    labels: NDArray[np.int64]
    weights: Floats
    classes: int
    class_logs: Floats
    """At n, the log of the rising factorial of a class's prior count."""
    total_logs: Floats
    """The same for the sum of the prior counts."""


class ListCost:
    """Prices rule lists over a pool, which may grow between calls."""

    def __init__(self, pool: Pool) -> None:
        self._pool, sample = pool, pool.sample
        octaves = np.minimum(np.log2(sample.weights.max() / sample.weights), _OCTAVES)
        keys = np.round(octaves * _BINS_PER_OCTAVE).astype(int) * sample.classes + sample.labels
        distinct, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        words = -(-sizes // 64)
        shifts = np.repeat(64 * (np.cumsum(words) - words) - (np.cumsum(sizes) - sizes), sizes)
        self._places = np.empty(len(sample), np.intp)
        self._places[np.argsort(groups, kind="stable")] = np.arange(len(sample)) + shifts
        self._words = int(words.sum())
        self.prior = 1 / max(sample.classes, 2)
        counts = np.arange(min(int(sample.weights.sum()) + 3, _TABULATED))
        self._layout = Layout(
            self._pack(np.arange(len(sample))),
            np.repeat(distinct % sample.classes, words).astype(np.int64),
            np.repeat(np.bincount(groups, sample.weights) / sizes, words),
            sample.classes,
            gammaln(counts + self.prior) - gammaln(self.prior),
            gammaln(counts + 1),
        )
        self.price_share = 1.0
        self._bits, self._prices = np.empty((self._words, 0), np.uint64), np.empty(0)
        self._mask = cache(self._make_mask)
        self.refresh()

    def refresh(self) -> None:
        """Take in the patterns that the pool has gained, and any change of `price_share`."""
        added = [self._pack(rows) for rows in self._pool.rows[self._bits.shape[1] :]]
        columns = np.array(added, np.uint64).reshape(len(added), self._words).T
        self._bits = np.ascontiguousarray(np.hstack([self._bits, columns]))
        self._prices = self.price_share * (np.array(self._pool.prices) + _TEST_PRICE)
        prices = self._prices.tolist()
        self._price_of = cache(lambda tests: _RULE_PRICE + sum(prices[i] for i, _ in tests))

    def __call__(self, rules: Rules) -> float:
        return self.price(rules) + _labels_cost(self._layout, self.counts(rules))

    def price(self, rules: Rules) -> float:
        """The nats that it takes to write down the rules alone."""
        return sum(map(self._price_of, rules))

    def counts(self, rules: Rules) -> Floats:
        """The weight of each class among the strings of each rule, the last one included."""
        return self._cells(rules)[1]

    def holds(self, tests: Tests) -> NDArray[np.bool_]:
        """For each string, whether it passes all the tests."""
        bits = np.unpackbits(self._mask(tests).view(np.uint8), bitorder="little")
        return bits.view(np.bool_)[self._places]

    def first_rules(self, rules: Rules) -> NDArray[np.intp]:
        """The index of the rule that takes each string."""
        return np.array([self.holds(rule) for rule in (*rules, ())]).argmax(axis=0)

    def _cells(self, rules: Rules) -> tuple[Words, Floats]:
        """The strings that each rule is the first to take, and their weight by class."""
        cells = self._stack(rules)
        totals = np.zeros((len(cells), self._layout.classes))
        _divide(self._layout, cells, totals)
        return cells, totals

    def insertions(self, rules: Rules, tests: Tests, count: int = 1) -> list[tuple[Rules, int]]:
        """The cheapest lists with one more rule, made of `tests` and one more; and its place."""
        cells, totals = self._cells(rules)
        costs, choices = _insertions(self._layout, self._bits, cells, totals, self._mask(tests))
        costs += self._prices
        found = []
        for _ in range(min(count, len(costs))):
            index = int(costs.argmin())
            place, has = divmod(int(choices[index]), 2)
            rule = tuple(sorted({*tests, (index, bool(has))}))
            found.append(((*rules[:place], rule, *rules[place:]), place))
            costs[index] = np.inf
        return found

    def _pack(self, rows: NDArray[np.integer]) -> Words:
        flags = np.zeros(64 * self._words, np.bool_)
        flags[self._places[rows]] = True
        return np.packbits(flags, bitorder="little").view(np.uint64)

    def _make_mask(self, tests: Tests) -> Words:
        if not tests:
            return self._layout.everything
        index, has = tests[-1]
        column = self._bits[:, index]
        return self._mask(tests[:-1]) & (column if has else ~column)

    def _stack(self, rules: Rules) -> Words:
        return np.array([*map(self._mask, rules), self._layout.everything])


@lean_loop
def _beyond(table: Floats, count: float) -> float:
    """Stirling's formula, from the end of a table whose value at 1 is the log of the prior."""
    prior, last = np.exp(table[1]), _TABULATED - 1
    rise = (count + prior - 0.5) * log(count + prior) - (last + prior - 0.5) * log(last + prior)
    return table[last] + rise - (count - last)


@inner_loop
def _at(table: Floats, count: float) -> float:
    """The table's value, interpolated, as weights make counts fractional."""
    if count >= _TABULATED - 1:
        return _beyond(table, count)
    whole = np.uint64(max(count, 0.0))
    return table[whole] + (count - whole) * (table[whole + np.uint64(1)] - table[whole])


@lean_loop
def _divide(layout: Layout, masks: Words, totals: Floats) -> None:
    """Keep in each mask only what no earlier one holds, and add its weight to `totals`."""
    for word in range(masks.shape[1]):
        left = layout.everything[word]
        for rule in range(len(masks)):
            masks[rule, word] = taken = left & masks[rule, word]
            totals[rule, layout.labels[word]] += layout.weights[word] * popcount(taken)
            left ^= taken


@compiled
def _labels_cost(layout: Layout, totals: Floats) -> float:
    cost = 0.0
    for rule in range(len(totals)):
        size = 0.0
        for label in range(layout.classes):
            size += totals[rule, label]
            cost -= _at(layout.class_logs, totals[rule, label])
        cost += _at(layout.total_logs, size)
    return cost


@compiled
def _insertions(
    layout: Layout, bits: Words, cells: Words, totals: Floats, base: Words
) -> tuple[Floats, NDArray[np.int64]]:
    """For each pattern, the least cost of the labels with a new rule of `base` and a test of it.

    Also the choice that gives it: twice the rule's place, plus 1 for "has". The rule moves up from
    the end of the list, and takes strings from one more rule at each step.
    """
    patterns, classes = bits.shape[1], layout.classes
    class_logs, total_logs = layout.class_logs, layout.total_logs
    best, choices = np.zeros(patterns), np.zeros(patterns, np.int64)
    inside, within = np.zeros((classes, patterns)), np.zeros(classes)
    # By "has" and by pattern: what the new rule takes, and what that adds to the cost.
    taken, sizes = np.zeros((2, classes, patterns)), np.zeros((2, patterns))
    changes, moved_sizes = np.zeros((2, patterns)), np.zeros(patterns)
    untouched, taken_logs = _labels_cost(layout, totals), np.zeros((2, classes, patterns))
    costs = np.zeros((2, patterns))
    for pattern in range(patterns):
        best[pattern] = np.inf
    for rule in range(len(cells) - 1, -1, -1):
        size = 0.0
        for word in range(len(base)):
            mask = cells[rule, word] & base[word]
            if mask:
                weight, row, column = layout.weights[word], inside[layout.labels[word]], bits[word]
                within[layout.labels[word]] += weight * popcount(mask)
                for pattern in range(patterns):
                    row[pattern] += weight * popcount(column[pattern] & mask)
        for label in range(classes):
            size += totals[rule, label]
        for has in range(2):
            # Only the classes that the new rule can take from this one change anything.
            is_touched = False
            for label in range(classes):
                if within[label] > 0:
                    is_touched, total = True, totals[rule, label]
                    before = _at(class_logs, total)
                    for pattern in range(patterns):
                        moved = inside[label, pattern]
                        moved = moved if has else within[label] - moved
                        if moved != 0:
                            moved_sizes[pattern] += moved
                            taken[has, label, pattern] += moved
                            logs = _at(class_logs, taken[has, label, pattern])
                            change = taken_logs[has, label, pattern] - logs
                            changes[has, pattern] += (
                                change + before - _at(class_logs, total - moved)
                            )
                            taken_logs[has, label, pattern] = logs
            before = _at(total_logs, size)
            for pattern in range(patterns * is_touched):
                moved = moved_sizes[pattern]
                if moved != 0:
                    sizes[has, pattern] += moved
                    changes[has, pattern] += _at(total_logs, size - moved) - before
                    costs[has, pattern] = changes[has, pattern] + _at(
                        total_logs, sizes[has, pattern]
                    )
                    moved_sizes[pattern] = 0.0
            # Of equally cheap choices, "has" wins, and then the earlier place.
            slack = 1e-7 if has else -1e-7
            for pattern in range(patterns):
                if untouched + costs[has, pattern] < best[pattern] + slack:
                    best[pattern], choices[pattern] = (
                        untouched + costs[has, pattern],
                        2 * rule + has,
                    )
        for label in range(classes):
            if within[label] > 0:
                within[label] = 0.0
                for pattern in range(patterns):
                    inside[label, pattern] = 0.0
    return best, choices
