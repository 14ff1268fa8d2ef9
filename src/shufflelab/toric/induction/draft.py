"""A grammar under construction, and its cost in nats.

A piece is a `str` here, which is quick to search and hash: a character for its label, called its
head, then one for each symbol. Slot j is `chr(j)`. A frame is always one slot and a final mark, so
that what fills it is an ordinary label, which may recur inside a sentence.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from math import lgamma, log

from shufflelab.toric.coding import FIRST_WORD

_FIRST_HEAD = 0x6000
FRAME = chr(_FIRST_HEAD)
_WORD = chr(FIRST_WORD)

Change = dict[str, int]
"""What a move adds to the weights of pieces. After it the pieces still make up the text."""
Place = tuple[str, int]
"""A piece, and an index into it."""


def combined(first: Change, second: Change) -> Change:
    return {piece: first.get(piece, 0) + second.get(piece, 0) for piece in {**first, **second}}


def head_of(slot: str) -> str:
    return chr(ord(slot) + _FIRST_HEAD)


def slot_of(piece: str) -> str:
    """The slot that this piece fills."""
    return chr(ord(piece[0]) - _FIRST_HEAD)


def is_slot(span: str) -> bool:
    return len(span) == 1 and span < FRAME


def is_unit(piece: str) -> bool:
    return len(piece) == 2 and piece[1] < FRAME


@dataclass(frozen=True)
class Prices:
    """What the grammar's size costs, beside the code of the text."""

    entropy: float
    """For each nat of the bodies, written with a code that fits their symbols' frequencies."""
    symbol: float
    label: float


@dataclass
class Budget:
    """The steps that a search has left. A step is one piece or span looked at."""

    steps: float

    @property
    def is_spent(self) -> bool:
        return self.steps <= 0


class Draft:
    """Weighted pieces that make up a text. It is never changed; `after` makes the next one."""

    def __init__(self, weights: Mapping[str, int], prices: Prices, budget: Budget) -> None:
        self.weights, self.prices, self.budget = weights, prices, budget
        budget.steps -= 10 + len(weights) / 2
        self.totals: dict[str, int] = {}
        for piece, weight in weights.items():
            self.totals[piece[0]] = self.totals.get(piece[0], 0) + weight
        self._class_sizes = Counter(p[0] for p in weights if _is_one_word(p))
        self._length = sum(map(len, weights))
        self.symbols = Counter("".join(weights))
        self._places: dict[str, list[Place]] = {}

    @cached_property
    def cost(self) -> float:
        """The grammar's size, plus the text's code under a Dirichlet process for each label."""
        bodies = sum(_x_log_x(n) for s, n in self.symbols.items() if not FRAME <= s < _WORD)
        entropy = _x_log_x(self._length) - _x_log_x(len(self.weights)) - bodies
        return (
            self.prices.entropy * entropy
            # The words of a class are a set, so their order need not be written.
            - self.prices.entropy * sum(lgamma(size + 1) for size in self._class_sizes.values())
            + self.prices.symbol * self._length
            + self.prices.label * len(self.totals)
            + sum(lgamma(total + 1) for total in self.totals.values())
            - sum(map(lgamma, self.weights.values()))
        )

    def gain(self, change: Change) -> float:
        """How much the change would lower `cost`, from the pieces that it touches alone."""
        self.budget.steps -= 10 + len(change)
        weights, prices, gain = self.weights, self.prices, 0.0
        growth: defaultdict[str, int] = defaultdict(int)
        added, removed = [], []
        for piece, more in change.items():
            if more:
                old = weights.get(piece, 0)
                growth[piece[0]] += more
                if old:
                    gain -= lgamma(old)
                else:
                    added.append(piece)
                if old + more:
                    gain += lgamma(old + more)
                else:
                    removed.append(piece)
        for head, more in growth.items():
            if more:
                old = self.totals.get(head, 0)
                gain += lgamma(old + 1) - lgamma(old + more + 1)
                gain += prices.label * (bool(old) - bool(old + more))
        come, gone = "".join(added), "".join(removed)
        longer, pieces = len(come) - len(gone), len(weights)
        entropy = _x_log_x(self._length + longer) - _x_log_x(self._length)
        entropy -= _x_log_x(pieces + len(added) - len(removed)) - _x_log_x(pieces)
        sizes: dict[str, int] = {}
        for changed, more in ((added, 1), (removed, -1)):
            for piece in filter(_is_one_word, changed):
                old = sizes.get(piece[0], self._class_sizes[piece[0]])
                sizes[piece[0]] = old + more
                entropy -= more * log(max(old, old + more))
        symbols = Counter(come)
        symbols.subtract(Counter(gone))
        for symbol, more in symbols.items():
            if more and not FRAME <= symbol < _WORD:
                old = self.symbols.get(symbol, 0)
                entropy -= _x_log_x(old + more) - _x_log_x(old)
        # Rounded, so that equal gains tie on every machine.
        return round(gain - prices.entropy * entropy - prices.symbol * longer, 6)

    def after(self, change: Change) -> "Draft":
        weights = dict(self.weights)
        for piece, more in change.items():
            if new := weights.get(piece, 0) + more:
                weights[piece] = new
            else:
                weights.pop(piece, None)
        return self.with_weights(weights)

    def with_weights(self, weights: Mapping[str, int]) -> "Draft":
        return Draft(weights, self.prices, self.budget)

    def size_of(self, piece: str) -> float:
        """About what the cost would fall by, if no sentence needed this piece."""
        counts = [len(self.weights), *map(self.symbols.__getitem__, piece[1:])]
        entropy = sum(log(self._length / n) for n in counts)
        return self.prices.entropy * entropy + self.prices.symbol * len(piece)

    def places(self, span: str) -> list[Place]:
        """Where the span starts, frames included."""
        if span not in self._places:
            found = self._places[span] = []
            for piece in [piece for piece in self.weights if span in piece]:
                start = piece.find(span)
                while start > 0:
                    found.append((piece, start))
                    start = piece.find(span, start + 1)
            self.budget.steps -= len(found) + len(self.weights) / 40
        return self._places[span]

    @cached_property
    def bodies(self) -> dict[str, dict[str, int]]:
        """For each slot, the bodies that fill it and their weights."""
        by_head: dict[str, dict[str, int]] = {head: {} for head in self.totals}
        for piece, weight in self.weights.items():
            by_head[piece[0]][piece[1:]] = weight
        return {slot_of(head): bodies for head, bodies in by_head.items() if head != FRAME}

    @cached_property
    def fresh_slot(self) -> str:
        return next(slot for slot in map(chr, count(1)) if head_of(slot) not in self.totals)

    def has_unit_cycle(self, change: Change) -> bool:
        """Whether the change would let a label derive itself alone, which no parser can count."""
        if not any(is_unit(piece) for piece, more in change.items() if more > 0):
            return False
        units = {*self._units, *filter(is_unit, change)}
        return _has_cycle(u for u in units if self.weights.get(u, 0) + change.get(u, 0))

    @cached_property
    def _units(self) -> list[str]:
        return list(filter(is_unit, self.weights))


def _is_one_word(piece: str) -> bool:
    return len(piece) == 2 and piece[1] >= _WORD


def _has_cycle(units: Iterable[str]) -> bool:
    arcs = [(slot_of(unit), unit[1]) for unit in units]
    while True:
        tails = {tail for tail, _ in arcs}
        onward = [arc for arc in arcs if arc[1] in tails]
        if len(onward) == len(arcs):
            return bool(arcs)
        arcs = onward


def _x_log_x(x: int) -> float:
    return x * log(x) if x else 0.0
