"""Parsing by a draw from the posterior. Each distinct sentence's chart is built once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat
from math import log

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.toric.chart_loops import NONE, Trie, build_charts, draw_pieces
from shufflelab.toric.coding import Integers, Pieces, Vocabulary, code_pieces, to_array
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.text import Sentence
from shufflelab.toric.trie import SHARPEST, UnitChain, make_trie

# A kept edge takes 20 bytes.
MAX_EDGES = 20_000_000
_NO_CHART = NONE - 1
# A chart's work is at worst the cube of its sentence's length.
_BATCH_WORK = 300_000


class Parser:
    """Reads a grammar as a PCFG. Its methods take sentences coded by `vocabulary`."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.vocabulary = grammar, Vocabulary()
        self.pieces = code_pieces(grammar, self.vocabulary)
        self._trie, self._chains = _make_trie(grammar, self.pieces)
        self.charts_built = 0
        self._forget()

    def _forget(self) -> None:
        self._tops: dict[str, int] = {}
        self._links, self._thresholds, self._size = np.empty((0, 3), np.int32), np.empty(0), 0

    def draw(self, text: Sequence[str], rng: np.random.Generator) -> tuple[Integers, list[str]]:
        """The pieces of an independent draw for each sentence, and the sentences without one."""
        tops = np.fromiter(map(self._tops.get, text, repeat(_NO_CHART)), np.int32, len(text))
        missing = np.flatnonzero(tops == _NO_CHART)
        new = [text[index] for index in missing.tolist()]
        if self._chart(new):
            tops[missing] = [self._tops[sentence] for sentence in new]
        elif self._tops:
            self._forget()
            return self.draw(text, rng)
        else:
            raise _too_ambiguous()
        words = sum(map(len, text))
        rules = draw_pieces(tops[tops != NONE], self._links, self._thresholds, words, rng)
        unparsed = [text[index] for index in np.flatnonzero(tops == NONE).tolist()]
        return self._pieces_of(rules), unparsed

    def best_pieces(self, sentences: Iterable[Sentence]) -> Integers:
        """Those of each parsed sentence's most probable derivation, in `best_rules`' order."""
        coded = list(map(self.vocabulary.encode, sentences))
        return self._pieces_of(best_rules(self._trie, coded)[0])

    def _pieces_of(self, rules: Integers) -> Integers:
        if len(self._chains[-1]) == 1:
            return rules
        return np.array([p for rule in rules.tolist() for p in self._chains[rule]], np.int32)

    def log_probabilities(self, sentences: Iterable[Sentence]) -> NDArray[np.float64]:
        """Of sentences as words, summed over all derivations; -inf where there is none."""
        coded, found = list(map(self.vocabulary.encode, sentences)), [np.empty(0)]
        for batch in _batches(coded):
            fits, _, log_masses, _, _ = build_charts(self._trie, to_array(batch), 0, MAX_EDGES)
            if not fits:
                raise _too_ambiguous()
            found.append(log_masses)
        return np.concatenate(found)

    def _chart(self, text: Sequence[str]) -> bool:
        """Add the sentences' charts, unless they do not fit."""
        new = list(dict.fromkeys(text))
        if not new:
            return True
        fits, tops, _, links, thresholds = build_charts(
            self._trie, to_array(new), self._size, MAX_EDGES
        )
        if fits:
            start, self._size = self._size, self._size + len(links)
            if self._size > len(self._links):
                capacity = min(2 * self._size, MAX_EDGES)
                self._links = np.resize(self._links, (capacity, 3))
                self._thresholds = np.resize(self._thresholds, capacity)
            self._links[start : self._size] = links
            self._thresholds[start : self._size] = thresholds
            self._tops.update(zip(new, tops.tolist(), strict=True))
            self.charts_built += len(new)
        return fits


def _too_ambiguous() -> InputError:
    return InputError(
        f"The charts of the text are over the limit of {MAX_EDGES:,} edges. "
        "Use fewer or shorter sentences, or a less ambiguous grammar."
    )


def best_rules(trie: Trie, text: Sequence[str]) -> tuple[Integers, int]:
    """The rules of each coded sentence's most probable derivation, and the edges that it took.

    A rule comes before those that fill its slots, and they come from the right.
    """
    sharp = trie._replace(log_probability=trie.log_probability * SHARPEST)
    # The draw only chooses among equals.
    rng, found, edges = np.random.default_rng(0), [np.empty(0, np.int32)], 0
    for batch in _batches(text):
        words = to_array(batch)
        fits, tops, _, links, thresholds = build_charts(sharp, words, 0, MAX_EDGES)
        if not fits:
            raise _too_ambiguous()
        found.append(draw_pieces(tops[tops != NONE], links, thresholds, len(words), rng))
        edges += len(links)
    return np.concatenate(found), edges


def _batches(text: Sequence[str]) -> Iterator[Sequence[str]]:
    """Parts that are quick to parse, which bounds the memory and lets Ctrl-C through."""
    start = work = 0
    for end, sentence in enumerate(text, 1):
        work += len(sentence) ** 3
        if work > _BATCH_WORK or end == len(text):
            yield text[start:end]
            start, work = end, 0


def _make_trie(grammar: Grammar, pieces: Pieces) -> tuple[Trie, list[UnitChain]]:
    symbols, totals = pieces.symbols.tolist(), grammar.label_totals()
    return make_trie(
        pieces.label.tolist(),
        [symbols[start:end] for start, end in pairwise(pieces.start.tolist())],
        [log(weight) - log(totals[label]) for (label, _), weight in grammar.items()],
    )
