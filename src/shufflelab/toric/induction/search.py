"""Descents to a local optimum, and restarts from part of the best draft."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from shufflelab.toric.induction import moves
from shufflelab.toric.induction.candidates import Spans, overlapping_labels
from shufflelab.toric.induction.draft import Change, Draft, is_slot
from shufflelab.toric.induction.parses import Parses

Move = Callable[[Draft], Iterable[Change]]
Option = TypeVar("Option")

_LEAST_GAIN = 1e-3
# A round also makes the further moves that gain at least this share of its best.
_SHARE_OF_BEST = 0.3
# A word class needs these log odds, and may lose this many nats: about what its own pieces cost.
_LEAST_ODDS, _CREDIT = 2.0, 15.0
_PIECES_A_ROUND = 500
# After a restart, each gain is lowered by a random share of up to this, to find another path.
_NOISE = 0.7


class Search:
    """Looks for the cheapest draft of a text, given as coded sentences and their counts."""

    def __init__(
        self,
        text: Mapping[str, int],
        max_span: int,
        candidates: int,
        on_round: Callable[[], object],
    ) -> None:
        self._text, self._max_span, self._candidates = text, max_span, candidates
        self._on_round = on_round
        # Fixed, so that a text always gives the same grammar.
        self._random = Random(0)
        self._noise = 0.0
        self._optima: dict[float, Draft] = {}

    def run(self, start: Draft, patience: float) -> Draft:
        """It ends with the budget, or after `patience` restarts in a row that gain nothing.

        While more than half the budget is left, it is twice as patient.
        """
        budget, half = start.budget, start.budget.steps / 2
        best = self._descend(self._with_word_classes(start))
        parses, failures, restarts = None, 0, 0
        while failures < patience * (1 + (budget.steps > half)) and not budget.is_spent:
            restarts += 1
            if restarts == 2:
                # The word classes may have been wrong.
                self._noise, trial = 0.0, start
            else:
                parses = parses or Parses(best, self._text)
                self._noise, trial = _NOISE, self._perturbed(parses, restarts)
            trial = self._descend(trial)
            failures += 1
            if trial.cost < best.cost - _LEAST_GAIN:
                best, parses, failures = trial, None, 0
        return best if best.cost <= start.cost else start

    def _perturbed(self, parses: Parses, restart: int) -> Draft:
        """The draft with some labels undone, or after a move that did not pay at once."""
        draft = parses.draft
        slots = list(draft.bodies)
        phrases = [s for s in slots if any(len(b) > 1 or is_slot(b) for b in draft.bodies[s])]
        if restart % 6 == 1:
            return self._with_word_classes(parses.without(phrases))
        if restart % 2:
            pool = phrases if phrases and self._random.random() < 0.7 else slots
            return parses.without({self._pick(pool) for _ in range(self._pick([1, 2, 3]))})
        rejected = [_best(draft, move(draft)) for tier in self._tiers(draft) for move in tier]
        rejected = sorted((each for each in rejected if each[1]), key=lambda each: -each[0])
        if not rejected:
            return draft
        forced = self._pick(rejected[:12])[1]
        draft = draft.after(forced)
        # The first tier would only undo it.
        _, *onward = self._tiers(draft)
        return self._round(draft, [m for tier in onward for m in tier]) or draft

    def _pick(self, options: Sequence[Option]) -> Option:
        # `random` is the one method whose draws Python promises to keep.
        return options[int(self._random.random() * len(options))]

    def _with_word_classes(self, draft: Draft) -> Draft:
        """Join the symbols that have the same neighbours, even before that pays.

        In a small text few sentences differ in one word, so a class pays only with the next ones.
        """
        prices = draft.prices
        # At this price, a class neither gains nor loses in the sentences that stand alone.
        draft = Draft(draft.weights, replace(prices, entropy=1.0), draft.budget)
        while not draft.budget.is_spent:
            joined: set[str] = set()
            for odds, pair in Spans(draft, 1).with_same_neighbours(self._candidates, True):
                if odds > _LEAST_ODDS and joined.isdisjoint(pair):
                    change = moves.join_everywhere(draft, *pair)
                    if draft.gain(change) + odds > -_CREDIT and not draft.has_unit_cycle(change):
                        joined.update(pair, draft.fresh_slot)
                        draft = draft.after(change)
            if not joined:
                break
            self._on_round()
        return Draft(draft.weights, prices, draft.budget)

    def _descend(self, draft: Draft) -> Draft:
        """Make moves until none gains. Those that need a parse of the text come last."""
        passed = []
        while not draft.budget.is_spent:
            if (key := round(draft.cost, 6)) in self._optima:
                draft = self._optima[key]
                break
            better = next(filter(None, (self._round(draft, t) for t in self._tiers(draft))), None)
            if not better:
                passed.append(key)
                better = None if draft.budget.is_spent else self._reparsed(draft)
            if not better:
                break
            draft = better
            self._on_round()
        self._optima |= dict.fromkeys(passed, draft)
        return draft

    def _tiers(self, draft: Draft) -> Iterator[list[Move]]:
        """The moves to try, the cheapest and likeliest first."""
        # Listing a large draft's spans is dear, so its rounds try more.
        wanted = self._candidates * (1 + len(draft.weights) // _PIECES_A_ROUND)
        labels = overlapping_labels(draft, wanted // 3 + 1)
        yield [_move(move, slot) for move in (moves.inline, moves.absorb) for slot in draft.bodies]
        spans = Spans(draft, self._max_span)
        known = spans.known_bodies(wanted // 2 + 1)
        rankings = [
            spans.in_same_contexts(wanted),
            [pair for _, pair in spans.with_same_neighbours(wanted // 3 + 1, False)],
            known,
        ]
        likeliest = dict.fromkeys(p for pairs in rankings for p in pairs[: len(pairs) // 4 + 1])
        yield [
            *(_move(moves.join, *pair) for pair in likeliest),
            *(_move(moves.merge, *pair) for pair in labels),
            *(_move(moves.share, *pair) for pair in labels),
        ]
        others = dict.fromkeys(p for pairs in rankings for p in pairs if p not in likeliest)
        yield [
            *(_move(moves.join, *pair) for pair in others),
            *(_move(moves.gather, *context) for context in spans.rich_contexts(wanted // 6 + 1)),
            *(_move(moves.fold, *pair) for pair in known[: wanted // 10 + 1]),
            *(_move(moves.chunk, span) for span in spans.repeated(wanted // 5 + 1)),
        ]

    def _round(self, draft: Draft, candidates: list[Move]) -> Draft | None:
        """The draft after the best of these moves and those nearly as good; None if none gains."""
        budget = draft.budget
        scored = [
            (_best(draft, move(draft))[0], move) for move in candidates if not budget.is_spent
        ]
        ranked = [
            (gain * (1 - self._noise * self._random.random()), move)
            for gain, move in scored
            if gain > _LEAST_GAIN
        ]
        if not ranked:
            return None
        ranked.sort(key=lambda each: -each[0])
        least = max(_SHARE_OF_BEST * ranked[0][0], _LEAST_GAIN)
        start = draft
        for promised, move in ranked:
            if promised >= least and (draft is start or not budget.is_spent):
                gain, change = _best(draft, move(draft))
                if gain >= max(least, 0.7 * promised):
                    draft = draft.after(change)
        return None if draft is start else draft

    def _reparsed(self, draft: Draft) -> Draft | None:
        """A cheaper draft from parsing the text again, and then narrowing labels."""
        parses = Parses(draft, self._text, frugal=True)
        if parses.draft.cost < draft.cost - _LEAST_GAIN:
            return parses.draft
        if parses.draft.cost > draft.cost + _LEAST_GAIN:
            parses = Parses(draft, self._text)
        parsed = parses.draft
        ways = [_best(parsed, parses.narrowings(slot)) for slot in parsed.bodies]
        gain, change = max(ways, key=lambda way: way[0])
        better = parsed.after(change) if gain > _LEAST_GAIN else parsed
        return better if better.cost < draft.cost - _LEAST_GAIN else None


def _best(draft: Draft, changes: Iterable[Change]) -> tuple[float, Change]:
    """The best of the ways to make a move, and its gain."""
    ways = [(draft.gain(change), change) for change in changes if any(change.values())]
    ways.sort(key=lambda way: -way[0])
    return next((way for way in ways if not draft.has_unit_cycle(way[1])), (0.0, {}))


def _move(make: Callable[..., Iterable[Change]], *spans: str) -> Move:
    return lambda draft: make(draft, *spans)
