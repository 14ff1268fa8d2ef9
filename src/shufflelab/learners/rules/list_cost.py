"""The description length of a rule list, and the best test to add to one, on bitsets.

A list costs the nats that it takes to write down its rules, and then the labels of the strings that
each rule takes. Those are coded with a Dirichlet prior, which charges for the rule's probabilities.
"""

from math import lgamma
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled, compiled_with, lean_loop, popcount
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.text import Floats

Test = tuple[int, bool]
"""The index of a pattern in the pool, and whether a string must have it or lack it."""
Tests = tuple[Test, ...]
Rules = tuple[Tests, ...]
"""Without the last rule, which has no tests."""
Words = NDArray[np.uint64]

_TEST_PRICE = 2.0
_RULE_PRICE = 0.5
# Weights within a sixteenth of an octave share a word of the bitsets, and count as their mean.
_BINS_PER_OCTAVE = 16
_OCTAVES = 16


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
        counts = np.arange(int(sample.weights.sum()) + 3)
        self._layout = Layout(
            self._pack(np.arange(len(sample))),
            np.repeat(distinct % sample.classes, words).astype(np.int64),
            np.repeat(np.bincount(groups, sample.weights) / sizes, words),
            sample.classes,
            np.append(0, np.cumsum(np.log(counts + self.prior))),
            np.array([lgamma(count + 1) for count in counts.tolist()]),
        )
        self.price_share = 1.0
        self._bits, self._prices = np.empty((self._words, 0), np.uint64), np.empty(0)
        self._masks: dict[Tests, Words] = {(): self._layout.everything}

    def refresh(self) -> None:
        """Take in the patterns that the pool has gained, and any change of `price_share`."""
        added = [self._pack(rows) for rows in self._pool.rows[self._bits.shape[1] :]]
        columns = np.array(added, np.uint64).reshape(len(added), self._words).T
        self._bits = np.ascontiguousarray(np.hstack([self._bits, columns]))
        self._prices = self.price_share * (np.array(self._pool.prices) + _TEST_PRICE)

    def __call__(self, rules: Rules) -> float:
        return self.price(rules) + _labels_cost(self._layout, self.counts(rules))

    def price(self, rules: Rules) -> float:
        """The nats that it takes to write down the rules alone."""
        tests = sum(self._prices[index] for rule in rules for index, _ in rule)
        return _RULE_PRICE * len(rules) + tests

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

    def _mask(self, tests: Tests) -> Words:
        if tests not in self._masks:
            index, has = tests[-1]
            column = self._bits[:, index]
            self._masks[tests] = self._mask(tests[:-1]) & (column if has else ~column)
        return self._masks[tests]

    def _stack(self, rules: Rules) -> Words:
        return np.array([self._mask(rule) for rule in (*rules, ())])


@compiled_with(inline="always")
def _at(table: Floats, count: float) -> float:
    """The table's value, interpolated, as weights make counts fractional."""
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
    taken, remainders = np.zeros((2, classes, patterns)), np.zeros((2, patterns))
    untouched = _labels_cost(layout, totals)
    for pattern in range(patterns):
        best[pattern] = np.inf
    for rule in range(len(cells) - 1, -1, -1):
        for word in range(len(base)):
            mask = cells[rule, word] & base[word]
            if mask:
                weight, row, column = layout.weights[word], inside[layout.labels[word]], bits[word]
                within[layout.labels[word]] += weight * popcount(mask)
                for pattern in range(patterns):
                    row[pattern] += weight * popcount(column[pattern] & mask)
        untouched -= _labels_cost(layout, totals[rule : rule + 1])
        for has in range(2):
            for pattern in range(patterns):
                kept_size = taken_size = kept_cost = taken_cost = 0.0
                for label in range(classes):
                    moved = inside[label, pattern]
                    moved = moved if has else within[label] - moved
                    taken[has, label, pattern] += moved
                    kept_size += totals[rule, label] - moved
                    kept_cost -= _at(class_logs, totals[rule, label] - moved)
                    taken_size += taken[has, label, pattern]
                    taken_cost -= _at(class_logs, taken[has, label, pattern])
                remainders[has, pattern] += kept_cost + _at(total_logs, kept_size)
                cost = untouched + remainders[has, pattern] + taken_cost
                cost += _at(total_logs, taken_size)
                # Of equally cheap choices, "has" wins, and then the earlier place.
                if cost < best[pattern] + (1e-7 if has else -1e-7):
                    best[pattern], choices[pattern] = cost, 2 * rule + has
        for label in range(classes):
            within[label] = 0.0
            for pattern in range(patterns):
                inside[label, pattern] = 0.0
    return best, choices
