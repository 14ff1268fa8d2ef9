"""The training strings with their classes and weights, indexed in both directions."""

from collections.abc import Collection
from copy import copy
from functools import cached_property
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.motif import on_tier
from shufflelab.language.notation import Ignored
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.rules.chains import FIRST_SYMBOL, RARE, Chain, price
from shufflelab.learners.rules.runs import MOST_TIMES, Runs
from shufflelab.learners.rules.text import (
    Floats,
    Indices,
    SymbolIndex,
    advance,
    earliest,
    index_text,
)

MAX_SYMBOLS = 4096
# Positions in the index are 32-bit.
_MAX_CELLS = 2**31 - 1024
# However small the sample, a pattern of about this many symbols that makes no error pays its way.
_ALWAYS_AFFORDABLE = 8


class WeightedSample:
    """Strings, their classes as indices from 0, and positive weights.

    A weight of 1 is the evidence of one string. `repeats` says how many of the user's strings each
    stands for.
    """

    def __init__(
        self,
        strings: EncodedStrings,
        labels: NDArray[np.intp],
        weights: Floats,
        classes: int,
        repeats: Floats | None = None,
    ) -> None:
        self.strings, self.labels, self.weights, self.classes = strings, labels, weights, classes
        self.repeats = np.ones(len(labels)) if repeats is None else repeats
        frequencies = np.bincount(strings.codes, minlength=len(strings.alphabet) + 1)[:-1]
        usable = np.argsort(-frequencies, kind="stable")[:MAX_SYMBOLS]
        usable = np.sort(usable[frequencies[usable] > 0])
        self._use(usable)
        self.class_weights = np.bincount(labels, self.weights, classes)
        self.entropy = nats(self.class_weights)
        self.symbol_price = min(log(max(len(usable), 2)), self.entropy / _ALWAYS_AFFORDABLE)

    def _use(self, usable: NDArray[np.intp]) -> None:
        """Let patterns have the symbols at these places of the alphabet."""
        self._usable = usable
        self.symbols = tuple(self.strings.alphabet[code] for code in usable)
        self.code_count = FIRST_SYMBOL + len(usable)

    @cached_property
    def texts(self) -> tuple[SymbolIndex, ...]:
        """The index of the strings, and that of their mirror images."""
        strings = self.strings
        if len(strings.codes) + 2 * len(strings) > _MAX_CELLS:
            raise InputError("The strings have over two billion symbols in all; use a sample.")
        table = np.full(len(strings.alphabet) + 1, RARE, np.uint16)
        table[self._usable] = np.arange(FIRST_SYMBOL, self.code_count)
        codes, lengths = table[strings.codes], strings.lengths
        owners = np.repeat(np.arange(len(lengths)), lengths)
        mirrored = (strings.offsets[:-1] + strings.offsets[1:] - 1)[owners] - np.arange(len(codes))
        return tuple(index_text(c, lengths, self.code_count) for c in (codes, codes[mirrored]))

    @cached_property
    def starts(self) -> Indices:
        return self.texts[0].starts

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.texts[0])

    @cached_property
    def counted_runs(self) -> Runs:
        return Runs(self.texts[0], MOST_TIMES)

    def __len__(self) -> int:
        return len(self.labels)

    def with_weights(self, weights: Floats) -> "WeightedSample":
        """The strings whose new weight is not 0."""
        rows = np.flatnonzero(weights)
        strings, labels = self.strings.take(rows), self.labels[rows]
        return WeightedSample(strings, labels, weights[rows], self.classes, self.repeats[rows])

    def ignoring(self, symbols: frozenset[str]) -> "WeightedSample":
        """The strings without these symbols. Codes and prices stay as they are."""
        if not symbols:
            return self
        tier = self._without_index()
        tier.strings = on_tier(self.strings, Ignored(tuple(symbols)))
        return tier

    def with_symbols(self, symbols: Collection[str]) -> "WeightedSample":
        """The same strings, for patterns of these symbols. Samples that share them share chains."""
        wanted, sample = set(symbols), self._without_index()
        sample._use(np.flatnonzero([symbol in wanted for symbol in self.strings.alphabet]))
        return sample

    def _without_index(self) -> "WeightedSample":
        sample = copy(self)
        for cached in ("texts", "starts", "runs", "counted_runs"):
            vars(sample).pop(cached, None)
        return sample

    def price(self, chain: Chain) -> float:
        return price(chain, self.symbol_price)

    def state(self, chain: Chain, backwards: bool = False, start: Indices | None = None) -> Indices:
        """Where matches of the chain end, in the strings whose opening cells are `start`."""
        state = self.starts if start is None else start
        for distance, code in chain:
            state = advance(self.texts[backwards], state, distance, code)
        return state

    def rows(self, state: Indices) -> Indices:
        """The strings that hold a match, in either direction."""
        return earliest(self.texts[0].rows, state)[0].copy()

    def information(self, rows: Indices) -> float:
        """The nats of the labels that parting these strings from the rest saves, beyond chance."""
        inside = np.bincount(self.labels[rows], self.weights[rows], self.classes)
        saved = self.entropy - nats(inside) - nats(self.class_weights - inside)
        return saved - (self.classes - 2)

    def counts(self, rows: NDArray[np.integer] | NDArray[np.bool_]) -> tuple[int, ...]:
        """How many of these strings are in each class."""
        return tuple(map(round, np.bincount(self.labels[rows], self.repeats[rows], self.classes)))


def nats(class_weights: NDArray[Any]) -> float:
    """The entropy of the classes, times their total weight."""
    present = class_weights[class_weights > 0]
    return float(-(present @ np.log(present / present.sum())))
