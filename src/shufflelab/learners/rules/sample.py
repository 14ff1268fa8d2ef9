"""The training strings with their classes and weights, indexed in both directions."""

from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.rules.chains import FIRST_SYMBOL, RARE, Chain, price
from shufflelab.learners.rules.text import Floats, Indices, advance, earliest, index_text

MAX_SYMBOLS = 4096
# However small the sample, a pattern of about this many symbols that makes no error pays its way.
_ALWAYS_AFFORDABLE = 8


class WeightedSample:
    """Strings, their classes as indices from 0, and positive weights."""

    def __init__(
        self, strings: EncodedStrings, labels: NDArray[np.intp], weights: Floats, classes: int
    ) -> None:
        self.strings, self.labels, self.classes = strings, labels, classes
        # Scaled to sum to Kish's effective sample size, so that weights cannot inflate evidence.
        weights = weights / weights.max()
        self.weights = weights * (weights.sum() / (weights @ weights))
        frequencies = np.bincount(strings.codes, minlength=len(strings.alphabet) + 1)[:-1]
        usable = np.argsort(-frequencies, kind="stable")[:MAX_SYMBOLS]
        usable = np.sort(usable[frequencies[usable] > 0])
        self.symbols = tuple(strings.alphabet[code] for code in usable)
        self.code_count = FIRST_SYMBOL + len(usable)
        table = np.full(len(strings.alphabet) + 1, RARE, np.uint16)
        table[usable] = np.arange(FIRST_SYMBOL, self.code_count)
        codes, lengths = table[strings.codes], strings.lengths
        owners = np.repeat(np.arange(len(lengths)), lengths)
        mirrored = (strings.offsets[:-1] + strings.offsets[1:] - 1)[owners] - np.arange(len(codes))
        self.texts = tuple(
            index_text(c, lengths, self.code_count) for c in (codes, codes[mirrored])
        )
        self.starts = self.texts[0].starts
        self.class_weights = np.bincount(labels, self.weights, classes)
        self.entropy = _nats(self.class_weights)
        self.symbol_price = min(log(max(len(usable), 2)), self.entropy / _ALWAYS_AFFORDABLE)

    def __len__(self) -> int:
        return len(self.labels)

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
        saved = self.entropy - _nats(inside) - _nats(self.class_weights - inside)
        return saved - (self.classes - 2)

    def counts(self, rows: NDArray[np.integer] | NDArray[np.bool_]) -> tuple[int, ...]:
        """How many of these strings are in each class."""
        return tuple(np.bincount(self.labels[rows], minlength=self.classes).tolist())


def _nats(class_weights: NDArray[Any]) -> float:
    """The entropy of the classes, times their total weight."""
    present = class_weights[class_weights > 0]
    return float(-(present @ np.log(present / present.sum())))
