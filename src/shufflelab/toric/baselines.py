"""The usual estimates of a language, to set beside the chain's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import log

import numpy as np
from numpy.typing import NDArray

from shufflelab.toric.chain import split
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.text import Sentence

_ORDERS = range(2, 7)
_REFIT_ROUNDS = 20
# Pads a sentence at both ends. No word is empty.
_EDGE = ""


class NGram:
    """An n-gram model with interpolated Kneser-Ney smoothing, over the words of the text."""

    def __init__(self, text: Iterable[Sentence], order: int) -> None:
        self.order = order
        counts: Counter[Sentence] = Counter()
        for sentence, copies in Counter(text).items():
            for gram in self._grams(sentence):
                counts[gram] += copies
        self._after: defaultdict[Sentence, dict[str, int]] = defaultdict(dict)
        self._discount = {}
        for length in range(order - 1, -1, -1):
            often = Counter(counts.values())
            self._discount[length] = (often[1] + 1) / (often[1] + 2 * often[2] + 2)
            for gram, count in counts.items():
                self._after[gram[:-1]][gram[-1]] = count
            # A shorter gram counts the words that it follows, unless only padding can precede it.
            shorter: Counter[Sentence] = Counter()
            for gram, count in counts.items():
                shorter[gram[1:]] += count if length > 1 and gram[1] == _EDGE else 1
            counts = shorter
        self._totals = {history: sum(after.values()) for history, after in self._after.items()}
        self._conditional = cache(self._interpolate)

    @classmethod
    def tuned(cls, text: Sequence[Sentence]) -> "NGram":
        """Of the order from 2 to 6 that best predicts the last fifth of the text from the rest."""
        cut = max(len(text) * 4 // 5, 1)
        known = {word for sentence in text[:cut] for word in sentence}
        held_out = [sentence for sentence in text[cut:] if known.issuperset(sentence)]
        order = max(_ORDERS, key=lambda n: cls(text[:cut], n).log_probabilities(held_out).sum())
        return cls(text, order)

    def log_probabilities(self, sentences: Iterable[Sentence]) -> NDArray[np.float64]:
        factors = (list(map(self._conditional, self._grams(each))) for each in sentences)
        return np.array([sum(map(log, each)) if all(each) else -np.inf for each in factors])

    def _grams(self, sentence: Sentence) -> Iterator[Sentence]:
        padded = (_EDGE,) * (self.order - 1) + sentence + (_EDGE,)
        return (padded[start : start + self.order] for start in range(len(sentence) + 1))

    def _interpolate(self, gram: Sentence) -> float:
        history, word = gram[:-1], gram[-1]
        if not history:
            return self._after[()].get(word, 0) / self._totals[()]
        lower = self._conditional(gram[1:])
        if history not in self._totals:
            return lower
        after, discount = self._after[history], self._discount[len(history)]
        kept = max(after.get(word, 0) - discount, 0)
        return (kept + discount * len(after) * lower) / self._totals[history]


def refit(rules: Grammar, text: Sequence[Sentence], rng: np.random.Generator) -> Grammar:
    """The rules with weights fitted to the text by stochastic EM, from equal weights."""
    grammar = Grammar(dict.fromkeys(rules, 1))
    for _ in range(_REFIT_ROUNDS):
        fitted = split(text, grammar, seed=rng)
        if fitted == grammar:
            break
        grammar = fitted
    return grammar
