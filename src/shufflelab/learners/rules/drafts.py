"""Rule lists as tightening handles them: on chains, with labels but no probabilities, and edits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.notation import Ignored
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.learners.rules.chains import (
    END,
    FIRST_SYMBOL,
    LATER,
    MAX_DISTANCE,
    Chain,
    as_chain,
    as_motif,
    is_plain,
    neighbours,
    split_times,
    widest_tie,
    with_times,
)

Flags = NDArray[np.bool_]


class Clause(NamedTuple):
    tests: tuple[tuple[Chain, bool], ...]
    label: int


class Draft(NamedTuple):
    """The last clause has no tests. All patterns ignore the same symbols."""

    clauses: tuple[Clause, ...]
    ignored: frozenset[str] = frozenset()

    @classmethod
    def of(cls, model: RuleList, symbols: Sequence[str]) -> "Draft":
        return cls(
            tuple(
                Clause(tuple((as_chain(m, symbols), has) for m, has in rule.conditions), rule.label)
                for rule in model.rules
            )
        )

    def as_rules(self, symbols: Sequence[str], classes: int) -> tuple[Rule, ...]:
        """Rules that are sure of their labels. They list the ignored symbols, or fewer others."""
        seen = tuple(symbol for symbol in symbols if symbol not in self.ignored)
        ignored = Ignored(tuple(self.ignored))
        ignored = Ignored(seen, True) if 0 < len(seen) < len(self.ignored) else ignored
        return tuple(
            Rule(
                tuple(Condition(as_motif(chain, symbols, ignored), has) for chain, has in tests),
                (0,) * classes,
                tuple(float(each == label) for each in range(classes)),
            )
            for tests, label in self.clauses
        )

    @property
    def chains(self) -> list[Chain]:
        return list(dict.fromkeys(chain for tests, _ in self.clauses for chain, _ in tests))

    @property
    def codes(self) -> list[int]:
        """The symbol of every step."""
        return [code for chain in self.chains for _, code in chain if code >= FIRST_SYMBOL]

    def first_clauses(self, held: Callable[[Chain], Flags], size: int) -> NDArray[np.intp]:
        """For each of `size` strings, the clause that takes it."""
        applies = np.ones((len(self.clauses), size), np.bool_)
        for row, (tests, _) in zip(applies, self.clauses, strict=True):
            for chain, has in tests:
                row &= held(chain) if has else ~held(chain)
        return applies.argmax(axis=0)

    def classify(self, held: Callable[[Chain], Flags], size: int) -> NDArray[np.intp]:
        return np.array([label for _, label in self.clauses])[self.first_clauses(held, size)]

    def is_settled_by(self, chain: Chain) -> bool:
        """Whether all strings that hold the chain get the same label."""
        labels = set()
        for tests, label in self.clauses:
            if (chain, False) not in tests:
                labels.add(label)
                if tests in ((), ((chain, True),)):
                    break
        return len(labels) == 1

    def replaced(self, old: Chain, *new: Chain) -> "Draft":
        """Wherever `old` is tested, a test for any of `new` instead."""
        clauses = []
        for tests, label in self.clauses:
            others = tuple(test for test in tests if test[0] != old)
            if (old, True) in tests:
                clauses += [Clause((*others, (chain, True)), label) for chain in new]
            elif (old, False) in tests:
                clauses.append(Clause((*others, *((chain, False) for chain in new)), label))
            else:
                clauses.append(Clause(tests, label))
        return self._replace(clauses=tuple(clauses))

    def restricted(self, place: int, chain: Chain, has: bool) -> "Draft":
        """With a clause that takes only strings which also pass this test.

        The last clause loses the others to a new one, for the class of the clause before it.
        """
        before, (clause, *after) = self.clauses[:place], self.clauses[place:]
        if after:
            narrower = Clause((*clause.tests, (chain, has)), clause.label)
            return self._replace(clauses=(*before, narrower, *after))
        other = next(label for _, label in reversed(before) if label != clause.label)
        return self._replace(clauses=(*before, Clause(((chain, not has),), other), clause))

    def on_own_tier(self, symbols: Sequence[str]) -> Iterator["Draft"]:
        """Ignoring every symbol that is in no step; and then also with all steps tied."""
        named = {symbols[code - FIRST_SYMBOL] for code in self.codes}
        if named:
            yield (draft := self._replace(ignored=frozenset(symbols) - named))
            for chain in filter(is_plain, self.chains):
                draft = draft.replaced(chain, (chain[0], *((1, code) for _, code in chain[1:])))
            yield draft

    def shorter(self) -> Iterator["Draft"]:
        """Without one clause or one test."""
        for place, (tests, label) in enumerate(self.clauses[:-1]):
            before, after = self.clauses[:place], self.clauses[place + 1 :]
            yield self._replace(clauses=before + after)
            for index in range(len(tests) if tests[1:] else 0):
                fewer = Clause(tests[:index] + tests[index + 1 :], label)
                yield self._replace(clauses=(*before, fewer, *after))


def near(chain: Chain, codes: Iterable[int], ties: bool) -> list[Chain]:
    """The chains one edit away: in a step, in a tie, in all ties at once, or in the count."""
    bare, times = split_times(chain)
    ending = bare[-1:] if bare[-1][1] == END else ()
    steps, found = bare[: len(bare) - len(ending)], list(neighbours(bare, ties))
    distances = (LATER, 1) if ties else (LATER,)
    for code in codes:
        for cut in range(len(steps) + 1):
            before, after = bare[:cut], bare[cut:]
            if cut < len(steps):
                found.append((*before, (after[0][0], code), *after[1:]))
            for distance in distances if cut else {LATER, bare[0][0]}:
                found.append((*before, (distance, code), *after))
                if cut < len(steps):
                    rests = (((other, after[0][1]), *after[1:]) for other in distances)
                    found += [(*before, (distance, code), *rest) for rest in rests]
    if ties and steps:
        symbols = [code for _, code in steps]
        found.append((*steps, (1, END)))
        if min(symbols) >= FIRST_SYMBOL:
            found += [
                ((LATER, symbols[0]), *((d, code) for code in symbols[1:])) for d in distances
            ]
    # A longer run may stand for two overlapping matches of a shorter one.
    counts = (times, max(times - 1, 1))
    reach = max(MAX_DISTANCE, widest_tie(chain))
    found = [each for each in found if each and widest_tie(each) <= reach]
    edits = [with_times(each, n) for each in found for n in counts]
    if ties:
        edits += [with_times(bare, count) for count in (times - 1, times + 1) if count]
    return [each for each in dict.fromkeys(edits) if each != chain]
