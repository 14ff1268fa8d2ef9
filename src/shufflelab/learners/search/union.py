"""Unions of patterns: cover the positives one pattern at a time, then refit and prune."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.search.objective import Objective, cost
from shufflelab.learners.search.sample import index_sample
from shufflelab.learners.search.single import PatternSearch

Members = list[ShuffleIdeal]

# How many misses a false alarm counts for while covering. A later member can mend a miss but not
# an alarm, so clean labels want the first; wrong labels want the others.
_CAUTIONS = (50.0, 3.0, 1.0)
# Covering may overshoot, since early members are often fragments that pruning removes.
_SPARE_MEMBERS = 2
_MEMBER_EFFORT = 0.1
_ERROR_COST = 4.0


@dataclass
class UnionSearch:
    strings: EncodedStrings
    positive: NDArray[np.bool_]
    objective: Objective
    sets: bool
    effort: float
    rng: np.random.Generator
    _accepted: dict[ShuffleIdeal, NDArray[np.bool_]] = field(default_factory=dict)

    def run(self, most: int) -> Members:
        """The cheapest union found of at most `most` members."""
        if not self.strings.alphabet:
            return min([], [ShuffleIdeal()], key=self._cost)
        alone = self._member([], self.objective, self.effort, decode=True)
        best = min([], [alone], key=self._cost)
        if most == 1 or not any(self.errors(self._covered(best))):
            return best
        for caution in _CAUTIONS:
            members = self._prune(self._refit(self._cover(caution, most + _SPARE_MEMBERS)), most)
            best = min(best, self._refit(members), key=self._cost)
        return sorted(best, key=lambda member: member.pattern)

    def errors(self, accepted: NDArray[np.bool_]) -> tuple[int, int]:
        """The numbers of misses and of false alarms."""
        hits = int(np.count_nonzero(accepted & self.positive))
        return self.objective.positives - hits, int(np.count_nonzero(accepted)) - hits

    def _cover(self, caution: float, most: int) -> Members:
        weight = self.objective.alarm_weight * caution
        objective = self.objective._replace(alarm_weight=weight, error_cost=_ERROR_COST)
        members: Members = []
        while len(members) < most and self.errors(self._covered(members))[0]:
            longer = [*members, self._member(members, objective, self.effort * _MEMBER_EFFORT)]
            if self._cost(longer, objective) >= self._cost(members, objective):
                break
            members = longer
        return members

    def _refit(self, members: Members) -> Members:
        """Drop each member or seek it again given the others, until none changes."""
        settled = 0
        while settled < len(members):
            oldest, *others = members
            options = [[*others, oldest], others]
            if self.errors(self._covered(others))[0]:
                effort = self.effort * _MEMBER_EFFORT
                options.append([*others, self._member(others, self.objective, effort, oldest)])
            members = min(options, key=self._cost)
            settled = settled + 1 if members is options[0] else 0
        return members

    def _prune(self, members: Members, most: int) -> Members:
        while len(members) > most:
            fewer = (members[:index] + members[index + 1 :] for index in range(len(members)))
            members = min(fewer, key=self._cost)
        return members

    def _member(
        self,
        others: Members,
        objective: Objective,
        effort: float,
        start: ShuffleIdeal | None = None,
        decode: bool = False,
    ) -> ShuffleIdeal:
        """The best pattern found for the strings that the other members reject."""
        best, covered = start or ShuffleIdeal(), self._covered(others)
        strings = self.strings.take(~covered) if others else self.strings
        positive = self.positive[~covered]
        objective = objective._replace(
            other_alarms=self.errors(covered)[1], other_symbols=_size(others) + bool(others)
        )
        while True:
            sample = index_sample(strings, positive, best)
            search = PatternSearch(sample.text, objective, self.sets, decode)
            before, best = best, sample.ideal(search.run(sample.steps(best), effort, self.rng))
            # In a large alphabet, a better pattern may point to symbols that were left out.
            if best == before or search.is_perfect or sample.symbols == strings.alphabet:
                return best

    def _covered(self, members: Members) -> NDArray[np.bool_]:
        covered = np.zeros(len(self.strings), np.bool_)
        for member in members:
            if member not in self._accepted:
                self._accepted[member] = member.accepts(self.strings)
            covered |= self._accepted[member]
        return covered

    def _cost(self, members: Members, objective: Objective | None = None) -> float:
        misses, alarms = self.errors(self._covered(members))
        return cost(objective or self.objective, misses, alarms, _size(members))


def _size(members: Members) -> int:
    """The symbols of a union, counting one for each plus sign."""
    symbols = sum(len(step) for member in members for step in member.pattern)
    return symbols + max(len(members) - 1, 0)
