"""Among the unions that keep a union's right labels, the one that makes the strings likeliest."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.motif import ShuffleIdeal
from shufflelab.learners.search.background import Background, Partition
from shufflelab.learners.search.candidates import Candidates, Member, Rows, as_rows, extends
from shufflelab.learners.search.gaps import MAX_SYMBOLS
from shufflelab.learners.search.objective import cost
from shufflelab.learners.search.sample import index_sample
from shufflelab.learners.search.tightening import Descent, Edits
from shufflelab.learners.search.union import Members, UnionSearch

Union = frozenset[Member]

# Unions that may be scored at effort 1.
_BUDGET = 2000
_REFITS = 3
# A *ban* is a pattern that no negative string holds. One is sought up to this many steps past the
# longest member, and up to this length.
_EXTRA_STEPS, _LONGEST_BAN = 1, 8


def tighten(search: UnionSearch, members: Members, most: int) -> Members:
    """The union of at most `most` members with the least cost plus background score found.

    It labels rightly every training string that `members` does.
    """
    steps = [step for member in members for step in member.pattern]
    if not steps or len(set().union(*steps)) > MAX_SYMBOLS:
        return members
    return _Tightening(search, members, most).run()


class _Tightening:
    def __init__(self, search: UnionSearch, members: Members, most: int) -> None:
        # The index puts positives first, so the rows of all arrays here are in that order.
        order = np.argsort(~search.positive, kind="stable")
        strings, self._positive = search.strings.take(order), search.positive[order]
        in_use = ShuffleIdeal(step for member in members for step in member.pattern)
        self._sample = index_sample(strings, self._positive, in_use)
        self._codes = [strings.alphabet.index(symbol) for symbol in self._sample.symbols]
        self._objective, self._most, self._sets = search.objective, most, search.sets
        self._start = frozenset(tuple(self._sample.steps(member).tolist()) for member in members)
        accepted = np.any([member.accepts(strings) for member in members], axis=0)
        self._required = as_rows(accepted & self._positive)
        self._candidates = Candidates(self._sample.text, as_rows(~accepted & ~self._positive))
        self._background, self._lengths = Background(strings), strings.lengths
        self._descent = Descent(self._score, _BUDGET * search.effort)

    def run(self) -> Members:
        best = self._start
        self._refit(best)
        if self._descent.score(best) == np.inf:
            return self._ideals(best)
        shrink = self._accepts_too_much(best)
        bans: list[Member] = []
        starts = [best]
        if not shrink:
            longest = min(max(map(len, best)) + _EXTRA_STEPS, _LONGEST_BAN)
            bans = self._candidates.absent(self._frequencies, longest)
        elif self._most > 1:
            starts += self._covered_anew()

        def banning(_: Union) -> list[Edits[Union]]:
            return [partial(self._with, ban=ban) for ban in bans]

        def editing(union: Union) -> list[Edits[Union]]:
            return [partial(self._edited, member=m, shrink=shrink) for m in sorted(union)]

        for _ in range(_REFITS):
            ends = [self._descent.run(union, banning, editing) for union in starts]
            best = min(ends, key=self._descent.score)
            if starts == [best]:
                break
            starts = [best]
            self._refit(best)
        return self._ideals(best)

    def _accepts_too_much(self, union: Union) -> bool:
        """Whether the sample has more accepted strings than the background would.

        The score then falls as the union shrinks, and otherwise as it grows.
        """
        probabilities = self._background.class_probabilities(self._partition(union))
        assert probabilities is not None
        expected = probabilities[np.minimum(self._lengths, len(probabilities) - 1), 1].sum()
        return bool(expected < self._predicted(union).sum())

    def _covered_anew(self) -> list[Union]:
        """A union of dense patterns, if one is found. Edits cannot split a member into several."""
        union: Union = frozenset()
        price = self._objective.symbol_cost
        for _ in range(2 * self._most):
            missing = self._missing(union)
            if not missing.any():
                break
            member = self._candidates.densest(missing, self._required, self._frequencies, price)
            if member is None:
                break
            union = self._pruned(union | {member})
        return [union] if len(union) <= self._most and not self._missing(union).any() else []

    def _with(self, union: Union, ban: Member) -> Iterator[Union]:
        if any(extends(ban, member) for member in union):
            return
        larger = frozenset(member for member in union if not extends(member, ban)) | {ban}
        if len(larger) <= self._most:
            yield larger
        else:
            fewer = (larger - {member} for member in sorted(larger - {ban}))
            yield from (option for option in fewer if not self._missing(option).any())

    def _edited(self, union: Union, member: Member, shrink: bool) -> Iterator[Union]:
        if member not in union:
            return
        others = union - {member}
        needed = self._missing(others)
        if not needed.any():
            yield others
            if shrink:
                return
        for edited in self._candidates.edits(member, needed, shrink, self._sets):
            if shrink:
                yield self._pruned(others | {edited})
            elif not any(extends(edited, other) for other in others):
                yield frozenset(other for other in others if not extends(other, edited)) | {edited}

    def _pruned(self, union: Union) -> Union:
        """Without the members that no required string needs, longest first."""
        missing = self._missing(union)
        for member in sorted(union, key=lambda member: (-len(member), member)):
            if (self._missing(union - {member}) == missing).all():
                union -= {member}
        return union

    def _score(self, union: Union) -> float:
        predicted = self._predicted(union)
        misses = int(np.count_nonzero(self._positive & ~predicted))
        alarms = int(np.count_nonzero(~self._positive & predicted))
        symbols = sum(step.bit_count() for member in union for step in member)
        description = cost(self._objective, misses, alarms, symbols + max(len(union) - 1, 0))
        return description + self._background.score(self._partition(union), predicted)

    def _refit(self, union: Union) -> None:
        self._background.refit(self._partition(union), self._predicted(union))
        self._frequencies = self._background.frequencies[self._codes]
        self._descent.known.clear()

    def _missing(self, union: Union) -> Rows:
        return self._required & ~self._covered(union)

    def _covered(self, union: Union) -> Rows:
        covered = np.zeros_like(self._required)
        for member in union:
            covered |= self._candidates.holders(member)
        return covered

    def _predicted(self, union: Union) -> NDArray[np.bool_]:
        octets = self._covered(union).view(np.uint8)
        return np.unpackbits(octets, count=len(self._positive), bitorder="little").view(np.bool_)

    def _partition(self, union: Union) -> Partition:
        return Partition.of_union(self._ideals(union))

    def _ideals(self, union: Union) -> Members:
        ideals = (self._sample.ideal(np.array(member, np.uint64)) for member in union)
        return sorted(ideals, key=lambda ideal: ideal.pattern)
