"""Parsing by a draw from the posterior. Each distinct sentence's chart is built once."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat
from math import log

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.toric.chart_loops import (
    FRAME_ROOT,
    INNER_ROOT,
    NONE,
    Trie,
    build_charts,
    draw_pieces,
)
from shufflelab.toric.coding import Integers, Pieces, Vocabulary, code_pieces, to_array
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.text import Sentence

# A kept edge takes 20 bytes.
MAX_EDGES = 20_000_000
_NO_CHART = NONE - 1


class Parser:
    """Reads a grammar as a PCFG. Its methods take sentences coded by `vocabulary`."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.vocabulary = grammar, Vocabulary()
        self.pieces = code_pieces(grammar, self.vocabulary)
        self._trie = _make_trie(grammar, self.pieces)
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
        pieces = draw_pieces(tops[tops != NONE], self._links, self._thresholds, words, rng)
        return pieces, [text[index] for index in np.flatnonzero(tops == NONE).tolist()]

    def log_probabilities(self, sentences: Iterable[Sentence]) -> NDArray[np.float64]:
        """Of sentences as words, summed over all derivations; -inf where there is none."""
        coded, found = list(map(self.vocabulary.encode, sentences)), [np.empty(0)]
        # These charts are not kept, so small batches bound the memory.
        for start in range(0, len(coded), 100):
            words = to_array(coded[start : start + 100])
            fits, _, log_masses, _, _ = build_charts(self._trie, words, 0, MAX_EDGES)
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


def _make_trie(grammar: Grammar, pieces: Pieces) -> Trie:
    arcs: list[dict[int, int]] = [{}, {}]
    endings: list[list[int]] = [[], []]
    symbols = pieces.symbols.tolist()
    for piece, (start, end) in enumerate(pairwise(pieces.start.tolist())):
        node = INNER_ROOT if pieces.label[piece] else FRAME_ROOT
        for symbol in symbols[start:end]:
            node = arcs[node].setdefault(symbol, len(arcs))
            if node == len(arcs):
                arcs.append({})
                endings.append([])
        endings[node].append(piece)
    totals = grammar.label_totals()
    return Trie(
        np.cumsum([0, *map(len, arcs)], dtype=np.int32),
        np.array([symbol for out in arcs for symbol in sorted(out)], np.int32),
        np.array([out[symbol] for out in arcs for symbol in sorted(out)], np.int32),
        np.cumsum([0, *map(len, endings)], dtype=np.int32),
        np.array([piece for ending in endings for piece in ending], np.int32),
        pieces.label,
        np.array([log(weight) - log(totals[label]) for (label, _), weight in grammar.items()]),
    )
